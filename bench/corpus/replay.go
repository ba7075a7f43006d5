package corpus

import (
	"fmt"
	"time"

	"spotter/internal/app"
	"spotter/internal/pattern"
	"spotter/store"
)

// Replay feeds entries through the shipped recorder, matcher and store, at their
// own timestamps, and returns each pattern as it was when it first became ready.
func Replay(entries []Entry) ([]Suggestion, error) { return ReplayAndVisit(entries, skipPattern) }

func skipPattern(*app.App, store.Pattern) error { return nil }

// ReplayAndVisit is Replay, and also calls visit after each entry with each pattern that is ready then.
func ReplayAndVisit(entries []Entry, visit func(*app.App, store.Pattern) error) (suggestions []Suggestion, err error) {
	err = runReplay(entries, visit, func(r *replayedHistory) error {
		suggestions = r.suggestions
		return nil
	})
	return suggestions, err
}

// replayedHistory is a temporary store that holds a whole history.
type replayedHistory struct {
	application *app.App
	names       map[int64]string // entry names by turn ID
	suggestions []Suggestion
}

// runReplay replays entries, and calls action before it removes the store.
func runReplay(entries []Entry, visit func(*app.App, store.Pattern) error, action func(*replayedHistory) error) error {
	w, remove, err := app.OpenTemp()
	if err != nil {
		return fmt.Errorf("create temporary store: %w", err)
	}
	defer remove()
	r, isSuggested := &replayedHistory{application: w, names: map[int64]string{}}, map[string]bool{}
	for _, entry := range entries {
		w.Now = func() time.Time { return entry.Time }
		id, err := recordEntry(w, entry)
		if err != nil {
			return fmt.Errorf("record turn %s: %w", entry.Name, err)
		}
		if r.names[id] == "" {
			r.names[id] = entry.Name
		}
		// Stop chooses from these patterns, before it applies its rate limits.
		ready, err := w.Store.ListSuggestible(entry.Project, time.Time{}, -1)
		if err != nil {
			return fmt.Errorf("list ready patterns: %w", err)
		}
		for _, p := range ready {
			if err := visit(w, p); err != nil {
				return fmt.Errorf("visit %s: %w", p.ID, err)
			}
			if !isSuggested[p.ID] {
				isSuggested[p.ID] = true
				r.suggestions = append(r.suggestions, r.newSuggestion(p, entry.Name))
			}
		}
	}
	return action(r)
}

func (r *replayedHistory) newSuggestion(p store.Pattern, entryName string) Suggestion {
	return Suggestion{p.Kind, p.ID, entryName, ListEvidence(p.Group, func(id int64) string { return r.names[id] }), p.Name}
}

// recordEntry stores and matches entry, and returns the id of the turn that changed, or 0.
func recordEntry(w *app.App, entry Entry) (int64, error) {
	revision, err := w.Store.GetRevision()
	if err != nil {
		return 0, err
	}
	if err := w.RecordEvents(entry.ToEvents()); err != nil {
		return 0, err
	}
	if err := w.Sync(); err != nil {
		return 0, err
	}
	changed, err := w.Store.ListRecordsChangedSince(revision, 1)
	if err != nil || len(changed) == 0 {
		return 0, err
	}
	return changed[0].ID, nil
}

// ListEvidence returns the name of each request in the runs of g, without the turns that only continue them.
func ListEvidence(g pattern.Group, getName func(turnID int64) string) []string {
	var names []string
	for _, run := range g.Runs.All() {
		for _, part := range run.Parts {
			names = append(names, getName(part[0]))
		}
	}
	return names
}
