package app

import (
	"spotter/internal/suggest"
	"spotter/store"
)

// Stats contains the counts of recorded turns, patterns, suggestions and skill uses.
type Stats struct {
	store.Totals
	PatternCount int                    `json:"patterns"`
	Suggestions  store.SuggestionTotals `json:"suggestions"`
	Skills       []suggest.SkillUsage   `json:"skills"`
}

// LoadStats returns the counts for all projects. projectRoot selects the project whose skills are listed.
func (a *App) LoadStats(projectRoot string) (stats Stats, err error) {
	if stats.Totals, err = a.Store.LoadTotals(); err != nil {
		return stats, err
	}
	if stats.PatternCount, err = a.Store.CountPatterns(); err != nil {
		return stats, err
	}
	if stats.Suggestions, err = a.Store.LoadSuggestionTotals(); err != nil {
		return stats, err
	}
	stats.Skills, err = suggest.ListSkillUsage(a.Store, suggest.NewInventory(projectRoot))
	return stats, err
}
