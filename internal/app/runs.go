package app

import (
	"cmp"
	"database/sql"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"spotter/internal/draft"
	"spotter/internal/draft/script"
	"spotter/internal/fsutil"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/turn"
	"spotter/store"
)

// LoadRuns returns the turns of p, grouped by run and part. It omits expired runs.
func (a *App) LoadRuns(p store.Pattern) (turn.Runs, error) { return a.Store.LoadRuns(p.Runs.All()) }

// NewScriptInspector returns an Inspector that reads the current project's scripts from the worktree at location.
func (a *App) NewScriptInspector(location project.Location) *script.Inspector {
	return script.NewInspector(func(root string) string {
		// If a lookup fails, the recorded root is the best directory to read.
		recordedProject, _, err := a.Store.LookUpProject(root)
		if err != nil {
			return root
		}
		if currentProject, _, _ := a.Store.LookUpProject(location.Root); currentProject == recordedProject {
			return cmp.Or(location.Checkout, location.Root)
		} else if fsutil.Exists(root) {
			return root
		}
		return recordedProject
	})
}

// ClassifyManualOnly sets IsManualOnly on each of patterns. The result of inspecting project
// scripts is not cached, because the scripts can change at any time.
func (a *App) ClassifyManualOnly(patterns []*store.Pattern, location project.Location) error {
	if err := a.classifyManualOnlyByCommands(patterns); err != nil {
		return err
	}
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(p *store.Pattern) bool { return p.IsManualOnly.Bool })
	turnsByID, err := a.loadScriptTurns(patterns)
	if err != nil {
		return err
	}
	scripts := a.NewScriptInspector(location)
	isDangerous := func(call pattern.CallReference) bool {
		t, isStored := turnsByID[call.TurnID]
		// An expired turn may have represented the same command in other turns.
		return !isStored || draft.MayRunDangerousScript(t, call.CallIndex, scripts)
	}
	for _, p := range patterns {
		if !slices.ContainsFunc(p.ScriptCalls, isDangerous) {
			continue
		}
		runs, err := a.Store.LoadRuns(pattern.SelectLatest(p.Runs.All()))
		if err != nil {
			return err
		}
		p.IsManualOnly.Bool = draft.IsManualOnly(runs, scripts)
	}
	return nil
}

// loadScriptTurns returns, by ID, the turns that the ScriptCalls of patterns refer to.
func (a *App) loadScriptTurns(patterns []*store.Pattern) (map[int64]turn.Turn, error) {
	var ids []int64
	for _, p := range patterns {
		for _, call := range p.ScriptCalls {
			ids = append(ids, call.TurnID)
		}
	}
	slices.Sort(ids)
	turns, err := a.Store.LoadTurns(slices.Compact(ids)...)
	turnsByID := make(map[int64]turn.Turn, len(turns))
	for _, t := range turns {
		turnsByID[t.ID] = t
	}
	return turnsByID, err
}

// classifyManualOnlyByCommands sets IsManualOnly and ScriptCalls, where they are null, from the recorded commands only.
// This loads the runs of each pattern, so the result is cached in the store.
func (a *App) classifyManualOnlyByCommands(patterns []*store.Pattern) (err error) {
	var classified []*store.Pattern
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range patterns {
		if p.IsManualOnly.Valid && p.ScriptCalls != nil || p.Kind.IsSavedAsRule() {
			continue
		}
		var runs turn.Runs
		if runs, err = a.Store.LoadRuns(pattern.SelectLatest(p.Runs.All())); err != nil {
			break
		}
		classified = append(classified, p)
		workers.Go(func() error {
			if !p.IsManualOnly.Valid {
				p.IsManualOnly = sql.NullBool{Bool: draft.IsManualOnly(runs, nil), Valid: true}
			}
			if !p.IsManualOnly.Bool {
				p.ScriptCalls = draft.ListScriptCalls(runs)
			}
			return nil
		})
	}
	_ = workers.Wait()
	a.Store.CacheManualOnly(classified)
	return err
}

// classifyAllManualOnly caches IsManualOnly after a rebuild, so that the next
// listing does not load the runs of every risky pattern.
func (a *App) classifyAllManualOnly() error {
	patterns, err := a.Store.ListUnclassifiedPatterns()
	if err != nil {
		return err
	}
	pointers := make([]*store.Pattern, len(patterns))
	for i := range patterns {
		pointers[i] = &patterns[i]
	}
	return a.classifyManualOnlyByCommands(pointers)
}
