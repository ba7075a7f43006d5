package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/library/eval"
	"spotter/store"
)

// An erasure first writes its ErasureScope to the erasure file, and deletes that file last. Every
// step in between is idempotent, so any later process can complete it.

const reserveFile = "erasure.reserve"

// Forget erases the data that scope matches, and all data derived from it.
func (a *App) Forget(scope ErasureScope) error {
	// Only one erasure can be pending. An erasure with scope.All supersedes the pending one.
	if !scope.All {
		if err := a.FinishErasure(); err != nil {
			return err
		}
	}
	return runWithErasureLock(a.Home, func() error {
		if err := writeErasure(a.Home, scope); err != nil {
			return err
		}
		return wrapUnfinished(a.eraseScope(scope))
	})
}

// ForgetAll erases all recorded data in home, even if the store is corrupt or the disk is full.
func ForgetAll(home config.Home) error {
	if err := home.Create(); err != nil {
		return err
	}
	return runWithErasureLock(home, func() error {
		if err := writeErasure(home, ErasureScope{All: true}); err != nil {
			return err
		}
		return wrapUnfinished(openAndErase(home, ErasureScope{All: true}))
	})
}

// ScheduleErasure writes scope to the erasure file for the next command to complete.
// cause is the disk-full error that prevented opening the store.
func ScheduleErasure(home config.Home, scope ErasureScope, cause error) error {
	return runWithErasureLock(home, func() error {
		if fsutil.Exists(home.ErasureFile()) {
			return cause
		}
		if err := writeErasure(home, scope); err != nil {
			return err
		}
		return wrapUnfinished(cause)
	})
}

// reserveSpace allocates one disk block, which writeErasure frees so that it succeeds on a full disk.
func reserveSpace(home config.Home) {
	const blockSize = 4096
	if info, err := os.Stat(home.Path(reserveFile)); err != nil || info.Size() < blockSize {
		_ = os.WriteFile(home.Path(reserveFile), make([]byte, blockSize), 0o600)
	}
}

// FinishErasure completes the interrupted erasure in home, if there is one.
func FinishErasure(home config.Home) error {
	return finishErasure(home, func(scope ErasureScope) error { return openAndErase(home, scope) })
}

// FinishErasure completes the interrupted erasure, if there is one, using the open store.
func (a *App) FinishErasure() error { return finishErasure(a.Home, a.eraseScope) }

func finishErasure(home config.Home, erase func(ErasureScope) error) error {
	if !fsutil.Exists(home.ErasureFile()) {
		return nil
	}
	return runWithErasureLock(home, func() error {
		scope, err := readErasure(home)
		if errors.Is(err, fs.ErrNotExist) {
			return nil // The process that held the lock completed the erasure.
		}
		if err != nil {
			return err
		}
		return wrapUnfinished(erase(scope))
	})
}

func runWithErasureLock(home config.Home, action func() error) error {
	return fsutil.RunWithLock(home.Path("erasure.lock"), action)
}

func wrapUnfinished(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("forget is unfinished, and the next command continues it: %w", err)
}

// writeErasure writes scope to the erasure file. scope.All is encoded as an empty file, which can be created on a full disk.
func writeErasure(home config.Home, scope ErasureScope) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("nothing was erased: %w", err)
		}
	}()
	if scope.All {
		return os.WriteFile(home.ErasureFile(), nil, 0o600)
	}
	data, err := json.Marshal(scope)
	if err != nil {
		return err
	}
	_ = os.Remove(home.Path(reserveFile))
	return fsutil.WriteFile(home.ErasureFile(), data, 0o600)
}

func readErasure(home config.Home) (scope ErasureScope, err error) {
	data, err := os.ReadFile(home.ErasureFile())
	if err != nil || len(data) == 0 {
		return ErasureScope{All: err == nil}, err
	}
	if err := json.Unmarshal(data, &scope); err != nil {
		return scope, fmt.Errorf("%s: %w; delete it, and run `spotter forget` again", home.ErasureFile(), err)
	}
	return scope, nil
}

// openAndErase opens home and erases scope. If scope.All is set and the database or the
// decisions file is unusable, it deletes that file and retries.
func openAndErase(home config.Home, scope ErasureScope) error {
	tryErase := func() error { return OpenAndRun(home, func(a *App) error { return a.eraseScope(scope) }) }
	err := tryErase()
	if scope.All && store.IsUnusable(err) {
		if err := store.Remove(home.DatabaseFile()); err != nil {
			return err
		}
		err = tryErase()
	}
	if scope.All && errors.Is(err, store.ErrCorruptDecisions) {
		if err := os.Remove(store.GetDecisionsPath(home.DatabaseFile())); err != nil {
			return err
		}
		err = tryErase()
	}
	return err
}

// eraseScope performs every step of an erasure. The caller holds the erasure lock.
func (a *App) eraseScope(scope ErasureScope) error {
	// Deleting files first frees disk space for the database operations.
	if err := removeLogsAndTempFiles(a.Home); err != nil {
		return err
	}
	if scope.All {
		files, err := listTextFiles(a.Home)
		if err != nil {
			return err
		}
		if err := removeAll(files); err != nil {
			return err
		}
	}
	if err := eval.RemoveStaleCheckout(a.Home); err != nil {
		return err
	}
	if err := a.drainSpool(); err != nil {
		return err
	}
	err := a.runWithRebuildLock(func() error {
		if err := a.Store.WriteDecision(func() error { return a.deleteScope(scope) }); err != nil {
			return err
		}
		if err := a.rebuildIndex(); err != nil {
			return err
		}
		// Rewrite the decisions file with the pattern summaries that the rebuild regenerated.
		if err := a.Store.WriteDecision(nil); err != nil {
			return err
		}
		return a.Store.Vacuum()
	})
	if err != nil {
		return err
	}
	return os.Remove(a.Home.ErasureFile())
}

// deleteScope deletes the data that scope matches and discards the index, in the caller's transaction.
func (a *App) deleteScope(scope ErasureScope) (err error) {
	if scope.All {
		err = a.Store.ForgetAll(a.Now())
	} else {
		err = a.deleteSelection(scope)
	}
	if err != nil {
		return err
	}
	return catalog.DiscardIndex(a.Store)
}

func (a *App) deleteSelection(scope ErasureScope) error {
	scope, err := a.ResolveScope(scope)
	if errors.Is(err, store.ErrNoPattern) {
		return nil // An interrupted erasure already deleted the pattern.
	}
	if err != nil {
		return err
	}
	selection, err := a.SelectScope(scope)
	if err != nil {
		return err
	}
	if err := removeAll(selection.Files); err != nil {
		return err
	}
	if selection.manifest != nil {
		if err := selection.manifest.Save(); err != nil {
			return err
		}
	}
	if err := catalog.ClearSummaries(a.Store, func(p store.Pattern) bool { return selection.clearedPatterns[p.ID] }); err != nil {
		return err
	}
	isErased := func(text string) bool { return scope.Text != "" && newTextMatcher(scope.Text)(text) }
	if err := catalog.EraseConstraints(a.Store, selection.turnIDs, isErased); err != nil {
		return err
	}
	for id := range selection.deletedPatterns {
		if err := a.Store.DeleteConstraint(id); err != nil {
			return err
		}
		if err := a.Store.DeletePattern(id, ""); err != nil {
			return err
		}
	}
	for _, name := range selection.skillNames {
		if err := a.Store.DeleteSkillUses(name); err != nil {
			return err
		}
	}
	var coveredUntil time.Time
	if len(scope.Projects)+len(scope.Trees) > 0 {
		coveredUntil = a.Now()
		if err := a.Store.ForgetProjects(scope.Projects, scope.Trees, coveredUntil); err != nil {
			return err
		}
	}
	if err := a.Store.ForgetTurns(selection.turnIDs, coveredUntil); err != nil || scope.Pattern != "" {
		return err
	}
	// Cursor.State may contain the working directory.
	return a.Store.ClearCursors()
}
