package hook

import (
	"fmt"
	"time"

	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
	"spotter/store"
)

// MaintenanceCommand is the subcommand of spotter that finishes an interrupted forget and deletes expired turns.
const MaintenanceCommand = "maintain"

// maintenanceTimeout is how long the hook waits for MaintenanceCommand, which then continues on its own.
// A small store is done by then, so an agent that kills its hooks' descendants does not interrupt it.
const maintenanceTimeout = 250 * time.Millisecond

// startMaintenance runs MaintenanceCommand as a detached process, for when no daemon is running.
func startMaintenance(home config.Home) error {
	command, err := control.NewDetachedCommand(home, MaintenanceCommand)
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("start spotter %s: %w", MaintenanceCommand, err)
	}
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // the exit status does not affect the hook's reply
		close(exited)
	}()
	select {
	case <-exited:
	case <-time.After(maintenanceTimeout):
	}
	return nil
}

// maintainWhilePaused enforces retention while recording is off, because no hook starts the daemon in that state.
func maintainWhilePaused(home config.Home, settings config.Settings, event turn.Event) error {
	if event.Kind != turn.Stopped || !fsutil.Exists(home.DatabaseFile()) {
		return nil
	}
	db, err := store.Open(home.DatabaseFile(), lockTimeout)
	if err != nil {
		return err
	}
	isDue, err := catalog.IsExpiryDue(db, settings.Retention(), time.Now())
	_ = db.Close()
	if err != nil || !isDue && !fsutil.Exists(home.ErasureFile()) {
		return err
	}
	return startMaintenance(home)
}
