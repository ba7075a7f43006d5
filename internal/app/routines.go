package app

import (
	"slices"

	"spotter/internal/suggest"
	"spotter/recorder/shellhistory"
	"spotter/store"
)

// Routines is the result of a shell history scan: the scanned files, and the patterns that have runs in a shell.
type Routines struct {
	Sources  []shellhistory.Source `json:"sources"`
	Routines []Routine             `json:"routines"`
}

// Routine is a pattern with the commands of its latest run in a shell.
type Routine struct {
	Pattern
	Commands []string `json:"commands"`
}

// LoadRoutines returns sources and the patterns that have runs in a shell, in the order of suggest.ListEntries.
func (a *App) LoadRoutines(projectRoot string, sources []shellhistory.Source) (Routines, error) {
	result := Routines{sources, []Routine{}}
	shellTurnIDs, err := a.Store.ListTurnIDsBySessionPrefix(shellhistory.SessionPrefix)
	if err != nil {
		return result, err
	}
	entries, err := suggest.ListEntries(a.Store, suggest.NewInventory(projectRoot), store.Filter{}, 0, a.Now())
	if err != nil {
		return result, err
	}
	for _, entry := range entries {
		ids := slices.DeleteFunc(entry.Runs.TurnIDs(), func(id int64) bool {
			_, ok := slices.BinarySearch(shellTurnIDs, id)
			return !ok
		})
		if len(ids) == 0 || entry.ParentKey != 0 {
			continue
		}
		latest, err := a.Store.LoadTurns(ids[len(ids)-1])
		if err != nil {
			return result, err
		}
		r := Routine{Pattern: newPattern(&entry)}
		for _, t := range latest {
			for _, call := range t.Calls {
				r.Commands = append(r.Commands, call.Target)
			}
		}
		result.Routines = append(result.Routines, r)
	}
	return result, nil
}
