// Package app holds the settings and the store of an open data directory, and
// implements the operations that commands and the daemon run on them.
package app

import (
	"errors"
	"os"
	"time"

	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/store"
)

// App is an open data directory.
type App struct {
	Home     config.Home
	Settings config.Settings
	Store    *store.Store
	// Now returns the current time. A replay replaces it with the time of the replayed history.
	Now func() time.Time
}

const (
	// lockTimeout is longer than any transaction of this program, and than most transactions of other programs.
	lockTimeout = 20 * time.Second
	// batchSize is the number of turns per transaction, which limits its duration to tens of milliseconds.
	batchSize = 100
)

// Open opens the data directory home, creating it if necessary. Call Sync before reading.
func Open(home config.Home) (*App, error) {
	if err := home.Create(); err != nil {
		return nil, err
	}
	s, err := store.Open(home.DatabaseFile(), lockTimeout)
	if err != nil {
		return nil, err
	}
	a := &App{Home: home, Store: s, Now: time.Now}
	s.Now = func() time.Time { return a.Now() }
	if err := a.loadSettings(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	reserveSpace(home)
	if !fsutil.Exists(store.GetDecisionsPath(home.DatabaseFile())) {
		// A store of an earlier format has no decisions file. If the disk is full, the next command retries.
		_ = s.WriteDecision(nil)
	}
	return a, nil
}

// OpenAndRun opens the data directory home, calls action with it, and closes it.
func OpenAndRun(home config.Home, action func(*App) error) error {
	a, err := Open(home)
	if err != nil {
		return err
	}
	return errors.Join(action(a), a.Close())
}

// OpenTemp opens an empty App in a temporary directory. cleanup closes it and removes the directory.
func OpenTemp() (a *App, cleanup func(), err error) {
	dir, err := os.MkdirTemp("", "spotter-")
	if err != nil {
		return nil, nil, err
	}
	if a, err = Open(config.Home(dir)); err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	return a, func() { _, _ = a.Close(), os.RemoveAll(dir) }, nil
}

// Close closes the store.
func (a *App) Close() error { return a.Store.Close() }

// Sync ingests the spooled hook events and updates the patterns. It takes the write lock only if work is pending.
func (a *App) Sync() error {
	if err := a.drainSpool(); err != nil {
		return err
	}
	if err := a.resolvePendingProjects(); err != nil {
		return err
	}
	if err := a.resanitizeIfPending(); err != nil {
		return err
	}
	if err := a.applyExclusions(); err != nil {
		return err
	}
	for {
		if err := a.resolvePendingProjects(); err != nil {
			return err
		}
		backlog, err := catalog.LoadBacklog(a.Store)
		switch {
		case err != nil || !backlog.IsOutdated && backlog.ChangeCount == 0:
			return err
		case backlog.IsOutdated || backlog.ChangeCount > max(batchSize, backlog.MatchedRevision/4):
			// For a large backlog a rebuild is faster, and it processes old turns in chronological order.
			err = a.runWithRebuildLock(a.rebuildIndex)
		default:
			err = a.Store.WriteAndYield(func() error { return catalog.MatchChangedTurns(a.Store, batchSize) })
		}
		if err != nil {
			return err
		}
	}
}

func (a *App) drainSpool() error {
	names, err := recorder.ListSpoolFiles(a.Home)
	for hasMore := len(names) > 0; hasMore && err == nil; {
		hasMore, err = recorder.DrainSpool(a.Store, a.Home, 5*batchSize, func() error { return nil })
	}
	return err
}

// RecordEvents stores unredacted events whose source is neither a hook nor a session log, such as shell
// routines. The events of each turn must be adjacent. Call Sync afterwards.
func (a *App) RecordEvents(events []turn.Event) error {
	return recorder.RecordEvents(a.Store, a.Settings, a.Now(), events)
}
