package daemon

import (
	"context"
	"fmt"
	"os/exec"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/recorder/importer"
)

// CatchUpCommand is the subcommand of spotter that calls CatchUp.
const CatchUpCommand = "catch-up"

// CatchUp runs one pass over all logs. The daemon delegates large passes to a child process that calls
// CatchUp, because the Go runtime does not return all of their memory to the OS.
func CatchUp(ctx context.Context, home config.Home) error {
	application, err := app.Open(home)
	if err != nil {
		return err
	}
	defer application.Close()
	application.Store.IsBackground = true
	logError := func(err error) { home.LogError("daemon", err) }
	return application.RunDaemonPass(ctx, app.FindLogs(logError), logError)
}

// delegateLargePass runs CatchUpCommand in a child process if logs or the pending maintenance
// is large. If the child fails, the caller's pass does the work.
func (l *eventLoop) delegateLargePass(ctx context.Context, logs []importer.Log) {
	const minLogCount, minChangeCount = 100, 1000
	isDue, _ := l.app.IsMaintenanceDue()
	changeCount, _ := l.app.Store.GetRevision()
	if len(logs) < minLogCount && (!isDue || changeCount < minChangeCount) {
		return
	}
	if err := exec.CommandContext(ctx, l.snapshot.executable, CatchUpCommand).Run(); err != nil && ctx.Err() == nil {
		l.logError(fmt.Errorf("%s: %w", CatchUpCommand, err))
	}
}
