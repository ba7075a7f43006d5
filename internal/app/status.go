package app

import (
	"time"

	"spotter/internal/draft"
	"spotter/internal/fsutil"
	"spotter/internal/project"
	"spotter/internal/suggest"
	"spotter/store"
)

// maxBelowThresholdCount limits how many patterns below the threshold are listed. The most recent are selected.
const maxBelowThresholdCount = 100

// Status contains the ranked patterns, skill usage and notices that the status command shows.
type Status struct {
	Patterns              []Pattern            `json:"patterns"`
	Skills                []suggest.SkillUsage `json:"skills"`
	Notices               []suggest.Notice     `json:"notices"`
	AreSuggestionsEnabled bool                 `json:"suggestions"`
	IsRecording           bool                 `json:"recording"`

	// Project is the selected project, or "" for all.
	Project string `json:"-"`
	// OtherProjectReadyCount counts the ready patterns of other projects.
	OtherProjectReadyCount int           `json:"-"`
	HasTurns               bool          `json:"-"`
	IsInstalled            bool          `json:"-"`
	IsExcluded             bool          `json:"-"`
	Now                    time.Time     `json:"-"`
	Unread                 UnreadHistory `json:"-"`
}

// LoadStatus returns the Status for the patterns that filter selects.
func (a *App) LoadStatus(inventory *suggest.Inventory, filter store.Filter) (Status, error) {
	status := Status{
		AreSuggestionsEnabled: a.Settings.Suggestions, IsRecording: a.Settings.Recording,
		Project: filter.Project, Now: a.Now(),
		IsExcluded: filter.Project != "" && a.Settings.IsExcluded(project.Location{Root: filter.Project}),
	}
	inventory.Preload(filter.Kind)
	entries, err := suggest.ListEntries(a.Store, inventory, filter, maxBelowThresholdCount, status.Now)
	if err != nil {
		return status, err
	}
	status.Patterns = make([]Pattern, len(entries))
	for i := range entries {
		status.Patterns[i] = newPattern(&entries[i])
	}
	if status.Skills, err = suggest.ListSkillUsage(a.Store, inventory); err != nil {
		return status, err
	}
	checker := suggest.HealthChecker{Store: a.Store, Inventory: inventory, Now: status.Now, HasDrifted: draft.HasDrifted}
	if status.Notices, err = checker.ListNotices(entries, status.Skills); err != nil {
		return status, err
	}
	if status.OtherProjectReadyCount, err = a.Store.CountSuggestibleInOtherProjects(filter.Project); err != nil {
		return status, err
	}
	if status.Unread, err = a.measureUnreadHistory(filter.Project); err != nil {
		return status, err
	}
	firstTurnTime, err := a.Store.GetFirstTurnTime()
	status.HasTurns, status.IsInstalled = !firstTurnTime.IsZero(), fsutil.Exists(a.Home.BinStampFile())
	return status, err
}

// ClassifyManualOnly sets IsManualOnly on each of st.Patterns. Only JSON output includes that field.
func (st Status) ClassifyManualOnly(a *App, location project.Location) error {
	patterns := make([]*store.Pattern, len(st.Patterns))
	for i, p := range st.Patterns {
		patterns[i] = &p.Entry.Pattern
	}
	err := a.ClassifyManualOnly(patterns, location)
	for i, p := range patterns {
		st.Patterns[i].IsManualOnly = p.IsManualOnly.Bool
	}
	return err
}
