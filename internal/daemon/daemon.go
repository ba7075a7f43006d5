// Package daemon watches session logs and shell history for data that hooks do not receive, and runs deferred maintenance.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
)

// Errors with which Run returns without a stop request.
var (
	ErrRunning  = errors.New("the daemon is already running")
	ErrUpgraded = errors.New("daemon exiting: executable was replaced")
)

// Run runs the event loop until ctx is cancelled, the stop file appears, or no turn has
// changed for timeout. A timeout of 0 disables the idle exit.
func Run(ctx context.Context, home config.Home, timeout time.Duration) error {
	if err := home.Create(); err != nil {
		return err
	}
	// An interrupted control.Stop may have left a stale stop file.
	if !control.IsRunning(home) {
		_ = os.Remove(control.StopFile(home))
	}
	// control.IsRunning holds the lock briefly, so retry before returning ErrRunning.
	lock := control.NewLock(home)
	lockCtx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	if isAcquired, err := lock.TryLockContext(lockCtx, 5*time.Millisecond); !isAcquired {
		if lockCtx.Err() != nil {
			return ErrRunning
		}
		return fmt.Errorf("acquire the daemon lock: %w", err)
	}
	defer lock.Close()

	executable, err := os.Executable()
	if err != nil {
		return fmt.Errorf("locate the running executable: %w", err)
	}
	application, err := app.Open(home)
	if err != nil {
		return err
	}
	application.Store.IsBackground = true
	l := newEventLoop(application, newStartupFileSnapshot(home, executable))
	// The store closes first: kqueue holds its files open too, and closing those drops SQLite's locks.
	defer l.close()
	defer application.Close()
	return l.run(ctx, timeout)
}
