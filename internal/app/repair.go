package app

import (
	"context"
	"errors"

	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
	"spotter/store"
)

// RepairResult describes the outcome of Repair.
type RepairResult struct {
	WasCorrupt bool
	// KeptCount is the number of turns that were readable. ImportedCount is the
	// number added from the spool and the session logs.
	KeptCount, ImportedCount int
}

// Repair rebuilds the corrupt store in home from its readable rows and the session logs. It does not modify an intact store.
func Repair(ctx context.Context, home config.Home, onError func(error)) (result RepairResult, err error) {
	if !fsutil.Exists(home.DatabaseFile()) {
		return result, nil
	}
	err = fsutil.RunWithLock(home.Path("repair.lock"), func() error {
		if err := checkStore(home); !errors.Is(err, store.ErrCorrupt) {
			return err
		}
		result.WasCorrupt = true
		if err := control.Stop(home); err != nil {
			return err
		}
		return store.Repair(home.DatabaseFile(), lockTimeout)
	})
	if err != nil || !result.WasCorrupt {
		return result, err
	}
	return result, OpenAndRun(home, func(a *App) error {
		if result.KeptCount, err = a.Store.CountAllUserTurns(); err != nil {
			return err
		}
		if err := a.ImportConnectedLogs(ctx, FindLogs(onError), onError); err != nil {
			return err
		}
		totalCount, err := a.Store.CountAllUserTurns()
		if err != nil {
			return err
		}
		result.ImportedCount = totalCount - result.KeptCount
		if err := a.FinishErasure(); err != nil {
			return err
		}
		return a.RunMaintenance()
	})
}

func checkStore(home config.Home) error {
	s, err := store.Open(home.DatabaseFile(), lockTimeout)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.CheckIntegrity()
}
