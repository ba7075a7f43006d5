package app

import (
	"time"

	"spotter/internal/pattern"
	"spotter/internal/suggest"
)

// Pattern is the representation of a pattern in JSON output.
type Pattern struct {
	ID           string        `json:"id"`
	Kind         pattern.Kind  `json:"kind"`
	State        suggest.State `json:"state"`
	Name         string        `json:"name"`
	Count        int           `json:"count"`
	SessionCount int           `json:"sessions"`
	Project      string        `json:"project"`
	Prompt       string        `json:"prompt"`
	IsManualOnly bool          `json:"manual_only"`
	LastRun      time.Time     `json:"last_run"`
	Sentence     string        `json:"sentence,omitempty"`
	CoveredBy    string        `json:"covered_by,omitempty"`
	SavedAs      string        `json:"saved_as,omitempty"`
	SnoozedUntil time.Time     `json:"snoozed_until,omitzero"`
	// FailuresSinceSave is set for a saved failure. It is 0 if the failure has stopped.
	FailuresSinceSave *int `json:"failures_since_saved,omitempty"`

	Entry *suggest.Entry `json:"-"`
}

func newPattern(e *suggest.Entry) Pattern {
	var failuresSinceSave *int
	if e.Kind == pattern.Failure && e.State == suggest.Saved {
		failuresSinceSave = new(e.CountFailuresSinceSave())
	}
	return Pattern{
		ID: e.ID, Kind: e.Kind, State: e.State, Name: e.Name, Count: e.Count, SessionCount: e.SessionCount, Project: e.Project,
		Prompt: e.Prompt, LastRun: e.Runs.LastTime(), Sentence: e.Sentence, CoveredBy: e.CoveredBy, SavedAs: e.SavedAs,
		SnoozedUntil: e.SnoozeEnd, FailuresSinceSave: failuresSinceSave, Entry: e,
	}
}
