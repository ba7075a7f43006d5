package app

import (
	"spotter/internal/catalog"
	"spotter/internal/fsutil"
	"spotter/store"
)

// vacuumPendingKey is the key of a flag that is set while the database file may contain the text of expired turns.
const vacuumPendingKey store.MetadataKey = "unscrubbed"

// RunMaintenance deletes expired turns and rebuilds the index, which merges the patterns that incremental matching split.
func (a *App) RunMaintenance() error {
	if err := a.drainSpool(); err != nil {
		return err
	}
	// A symlink or a rename may have moved a project into an excluded directory.
	if err := catalog.ResetExclusions(a.Store); err != nil {
		return err
	}
	if err := a.applyExclusions(); err != nil {
		return err
	}
	err := a.runWithRebuildLock(func() error {
		if err := a.deleteExpiredTurns(); err != nil {
			return err
		}
		if err := a.rebuildIndex(); err != nil {
			return err
		}
		if err := a.Store.WriteDecision(func() error { return catalog.MarkMaintained(a.Store, a.Now()) }); err != nil {
			return err
		}
		return a.vacuumIfPending()
	})
	if err != nil {
		return err
	}
	return a.Sync()
}

func (a *App) deleteExpiredTurns() error {
	cutoff := a.getRetentionCutoff()
	hasExpired, err := a.Store.HasTurnsBefore(cutoff)
	if hasExpired {
		err = a.Store.SetMetadata(vacuumPendingKey, 1)
	}
	if err != nil {
		return err
	}
	if err := a.Store.Write(func() error { return catalog.ExpireConstraints(a.Store, cutoff) }); err != nil {
		return err
	}
	if err := a.Store.DeleteExpired(cutoff); err != nil {
		return err
	}
	if pendingFlag, err := a.Store.GetMetadataInt(vacuumPendingKey); err != nil || pendingFlag == 0 {
		return err
	}
	return a.Store.Write(a.Store.DropSearchIndex)
}

// vacuumIfPending vacuums the database after turns have expired, because its free
// pages contain old versions of turns and of the index.
func (a *App) vacuumIfPending() error {
	if pendingFlag, err := a.Store.GetMetadataInt(vacuumPendingKey); err != nil || pendingFlag == 0 {
		return err
	}
	if err := a.Store.Vacuum(); err != nil {
		return err
	}
	return a.Store.SetMetadata(vacuumPendingKey, 0)
}

// Refresh calls Sync, and deletes expired turns when that is due. Commands call it, because the daemon may not be running.
func (a *App) Refresh() error {
	if err := a.Sync(); err != nil {
		return err
	}
	if err := a.resolveCurrentProject(); err != nil {
		return err
	}
	return a.runMaintenanceOrSync(a.isExpiryDue)
}

// DeleteExpired runs maintenance if any turn has expired, regardless of the daily interval. Otherwise it calls Sync.
func (a *App) DeleteExpired() error {
	return a.runMaintenanceOrSync(func() (bool, error) { return a.Store.HasTurnsBefore(a.getRetentionCutoff()) })
}

func (a *App) isExpiryDue() (bool, error) {
	if pendingFlag, err := a.Store.GetMetadataInt(vacuumPendingKey); err != nil || pendingFlag != 0 {
		return true, err
	}
	return catalog.IsExpiryDue(a.Store, a.Settings.Retention(), a.Now())
}

// IsMaintenanceDue reports whether a day has passed since the last maintenance.
func (a *App) IsMaintenanceDue() (bool, error) {
	return catalog.IsMaintenanceDue(a.Store, a.Now())
}

// runMaintenanceOrSync calls RunMaintenance if isDue returns true, and Sync otherwise.
func (a *App) runMaintenanceOrSync(isDue func() (bool, error)) error {
	shouldRun, err := isDue()
	if err != nil {
		return err
	}
	if !shouldRun {
		return a.Sync()
	}
	return a.RunMaintenance()
}

func (a *App) rebuildIndex() error {
	if err := a.resolveProjects(); err != nil {
		return err
	}
	totals, err := a.Store.LoadTotals()
	if err != nil {
		return err
	}
	defer setMemoryBudget(totals.TurnCount)()
	if err := catalog.RebuildIndex(a.Store); err != nil {
		return err
	}
	return a.classifyAllManualOnly()
}

// runWithRebuildLock runs action while holding the lock that serialises rebuilds and
// erasures, so that a rebuild cannot restore erased data.
func (a *App) runWithRebuildLock(action func() error) error {
	return fsutil.RunWithLock(a.Home.Path("rebuild.lock"), action)
}
