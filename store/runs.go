package store

import (
	"spotter/internal/pattern"
	"spotter/internal/turn"
)

// LoadRuns returns the turns of each part of each run. It omits a run of which a turn is no longer stored.
func (s *Store) LoadRuns(runs []pattern.Run) (loaded turn.Runs, err error) {
	turns, err := s.LoadTurns(pattern.CollectTurnIDs(runs)...)
	byID := map[int64]turn.Turn{}
	for _, t := range turns {
		byID[t.ID] = t
	}
	for _, run := range runs {
		parts, isComplete := make([][]turn.Turn, len(run.Parts)), true
		for i, part := range run.Parts {
			for _, id := range part {
				t, isStored := byID[id]
				parts[i], isComplete = append(parts[i], t), isComplete && isStored
			}
		}
		if isComplete {
			loaded = append(loaded, parts)
		}
	}
	return loaded, err
}
