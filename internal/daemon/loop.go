package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/recorder"
	"spotter/store"
)

const (
	// debounceDelay batches consecutive writes into one pass, and avoids lock
	// contention with the Stop hook whose event scheduled the pass.
	debounceDelay = 400 * time.Millisecond
	// retryDelay is the delay before a failed pass is retried.
	retryDelay = 10 * time.Second
)

// eventLoop waits for file changes, and runs a pass debounceDelay after each.
type eventLoop struct {
	app      *app.App
	snapshot startupFileSnapshot
	logDirs  *logDirectories

	// watcher is a zero Watcher, whose nil channels never deliver, if fsnotify.NewWatcher failed.
	watcher *fsnotify.Watcher
	// settingsModTime is the modification time of the settings file at the last pass.
	settingsModTime int64
	// agentHomes are the parent directories of the log roots, where an agent also writes its prompt history.
	agentHomes []string

	nextPass <-chan time.Time // nil while no pass is scheduled
	nextScan time.Time
	revision int64 // store revision after the last pass
}

func newEventLoop(application *app.App, snapshot startupFileSnapshot) *eventLoop {
	watcher, err := fsnotify.NewWatcher()
	l := &eventLoop{app: application, snapshot: snapshot, logDirs: newLogDirectories(watcher, registry.ListAgents()), watcher: watcher, nextPass: time.After(0)}
	if err != nil {
		l.watcher = new(fsnotify.Watcher)
		return l
	}
	_, _ = watcher.Add(string(application.Home)), watcher.Add(application.Home.SpoolDir()) // polling covers a watch that fails
	for _, agent := range registry.ListAgents() {
		for _, root := range agent.LogRoots() {
			if watcher.Add(filepath.Dir(root)) == nil {
				l.agentHomes = append(l.agentHomes, filepath.Dir(root))
			}
		}
	}
	return l
}

func (l *eventLoop) close() {
	if l.watcher.Events != nil {
		_ = l.watcher.Close()
	}
}

func (l *eventLoop) run(ctx context.Context, timeout time.Duration) error {
	idleTimer, pollTimer := time.NewTimer(timeout), time.NewTimer(l.logDirs.getPollInterval())
	for {
		if shouldExit, err := l.snapshot.shouldExit(); shouldExit {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-idleTimer.C:
			if timeout > 0 {
				return nil
			}
		case event := <-l.watcher.Events:
			l.handleEvent(event, pollTimer)
		case watchErr := <-l.watcher.Errors:
			l.logError(fmt.Errorf("watch log directories: %w; rescanning all logs", watchErr))
			l.logDirs.reset()
			l.schedulePass()
		case <-pollTimer.C:
			if l.logDirs.pollChanges() || l.pollDataDirectory() {
				l.schedulePass()
			}
			l.rescanShell()
			pollTimer.Reset(l.logDirs.getPollInterval())
		case <-l.nextPass:
			hasChanges, err := l.runPass(ctx)
			if errors.Is(err, store.ErrCorrupt) || errors.Is(err, store.ErrNewerFormat) {
				return err
			}
			l.nextPass = nil
			if err != nil && ctx.Err() == nil {
				l.logError(err)
				l.logDirs.reset()
				l.nextPass = time.After(retryDelay)
			}
			if hasChanges {
				idleTimer.Reset(timeout)
			}
		}
	}
}

func (l *eventLoop) handleEvent(event fsnotify.Event, pollTimer *time.Timer) {
	home, dir := l.app.Home, filepath.Dir(event.Name)
	switch {
	case l.logDirs.handleEvent(event), dir == home.SpoolDir() && event.Has(fsnotify.Create), event.Name == home.SettingsFile():
		l.schedulePass()
	case slices.Contains(l.agentHomes, dir):
		// The agent is active, possibly in an unwatched directory, so poll early.
		pollTimer.Reset(debounceDelay)
	}
}

// pollDataDirectory reports whether events are spooled or the settings have changed.
func (l *eventLoop) pollDataDirectory() bool {
	spooled, _ := recorder.ListSpoolFiles(l.app.Home) // an unreadable spool counts as empty
	return len(spooled) > 0 || l.getSettingsModTime() != l.settingsModTime
}

func (l *eventLoop) getSettingsModTime() int64 {
	info, _ := os.Stat(l.app.Home.SettingsFile())
	return getModTime(info)
}

func (l *eventLoop) schedulePass() {
	if l.nextPass == nil {
		l.nextPass = time.After(debounceDelay)
	}
}

// runPass ingests the spool and the changed logs, and reports whether the store revision changed.
func (l *eventLoop) runPass(ctx context.Context) (hasChanges bool, err error) {
	application := l.app
	defer l.releaseMemoryIfSlow(time.Now())
	l.settingsModTime = l.getSettingsModTime()
	logs := l.logDirs.collectChangedLogs()
	l.delegateLargePass(ctx, logs)
	if err := application.RunDaemonPass(ctx, logs, l.logError); err != nil {
		return false, err
	}
	previousRevision := l.revision
	l.revision, err = application.Store.GetRevision()
	return l.revision != previousRevision, err
}

// rescanShell rescans the shell history. It reads whole files, so the next scan is delayed by
// 100 times the duration of this one, or by an hour after an error.
func (l *eventLoop) rescanShell() {
	start := time.Now()
	if start.Before(l.nextScan) {
		return
	}
	defer l.releaseMemoryIfSlow(start)
	l.nextScan = start.Add(time.Hour)
	if err := l.app.RescanShell(l.logError); err != nil {
		l.logError(err)
		return
	}
	l.nextScan = start.Add(100 * time.Since(start))
}

func (l *eventLoop) logError(err error) { l.app.Home.LogError("daemon", err) }

func (l *eventLoop) releaseMemoryIfSlow(start time.Time) {
	if isSlow := time.Since(start) > 20*time.Millisecond; isSlow {
		l.app.Store.ReleaseMemory()
		debug.FreeOSMemory()
	}
}
