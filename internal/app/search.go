package app

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"spotter/internal/catalog"
	"spotter/internal/turn"
)

// SearchResult lists the turns that match a search, newest first.
type SearchResult struct {
	Turns []FoundTurn `json:"turns"`
	// HasMore reports whether older turns match too.
	HasMore bool `json:"more"`
}

// FoundTurn is a turn in a SearchResult.
type FoundTurn struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Agent     string    `json:"agent"`
	Session   string    `json:"session"`
	Project   string    `json:"project"`
	Prompt    string    `json:"prompt"`
	PatternID string    `json:"pattern"` // empty if the turn is in none
}

// SearchTurns returns the latest limit turns whose prompts have every word of text. If root is not empty, they are in its project.
func (a *App) SearchTurns(text, root string, limit int) (result SearchResult, err error) {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return result, fmt.Errorf("the search text %.40q has no letter or digit", text)
	}
	if err := a.Store.UpdateSearchIndex(); err != nil {
		return result, fmt.Errorf("update the search index: %w", err)
	}
	ids, err := a.Store.SearchTurnIDs(text, root, limit+1)
	if err != nil {
		return result, fmt.Errorf("search prompts: %w", err)
	}
	if result.HasMore = len(ids) > limit; result.HasMore {
		ids = ids[:limit]
	}
	result.Turns, err = a.describeTurns(ids)
	return result, err
}

// ListLatestTurns returns the latest limit turns of the project at root, newest first.
func (a *App) ListLatestTurns(root string, limit int) ([]FoundTurn, error) {
	ids, err := a.Store.ListLatestTurnIDs(root, limit)
	if err != nil {
		return nil, err
	}
	return a.describeTurns(ids)
}

func (a *App) describeTurns(ids []int64) ([]FoundTurn, error) {
	turns, err := a.Store.LoadTurns(ids...)
	if err != nil {
		return nil, err
	}
	slices.Reverse(turns)
	patternIDs, err := catalog.FindPatternIDs(a.Store, listTurnIDs(turns))
	if err != nil {
		return nil, err
	}
	found := make([]FoundTurn, len(turns))
	for i, t := range turns {
		found[i] = FoundTurn{turn.FormatID(t.ID), t.Time, t.Agent, t.Session, t.Project, t.Prompt, patternIDs[i]}
	}
	return found, nil
}

func listTurnIDs(turns []turn.Turn) []int64 {
	ids := make([]int64, len(turns))
	for i, t := range turns {
		ids[i] = t.ID
	}
	return ids
}
