package app

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"spotter/internal/draft"
	"spotter/internal/pattern"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/store"
)

//go:embed demo_history.json
var demoHistory []byte

// DemoResult is the result of analysing the embedded sample history.
type DemoResult struct {
	TurnCount int
	Status    Status
	// ID identifies the highest-ranked task, and Skill is its drafted SKILL.md.
	ID, Skill string
}

// RunDemo records and analyses the sample history. The store must be empty.
func (a *App) RunDemo() (result DemoResult, err error) {
	if result.TurnCount, err = a.recordDemoHistory(); err != nil {
		return result, err
	}
	if result.Status, err = a.LoadStatus(suggest.NewEmptyInventory(), store.Filter{}); err != nil {
		return result, err
	}
	taskIndex := slices.IndexFunc(result.Status.Patterns, func(p Pattern) bool { return p.Kind == pattern.Task })
	if taskIndex < 0 {
		return result, errors.New("no task was found in the sample history")
	}
	result.ID = result.Status.Patterns[taskIndex].ID
	result.Skill, err = a.draftDemoSkill(result.ID)
	return result, err
}

func (a *App) draftDemoSkill(id string) (string, error) {
	p, err := a.Store.GetPattern(id)
	if err != nil {
		return "", err
	}
	runs, err := a.LoadRuns(p)
	if err != nil {
		return "", err
	}
	drafted, err := draft.New(p.Group, runs, nil, nil)
	return drafted.Markdown(), err
}

// recordDemoHistory stores the sample history with timestamps relative to the current time, and returns its turn count.
func (a *App) recordDemoHistory() (int, error) {
	var entries []struct {
		DaysAgo int `json:"days_ago"`
		Session string
		Prompt  string
		Calls   []turn.Call
	}
	if err := json.Unmarshal(demoHistory, &entries); err != nil {
		return 0, fmt.Errorf("decode sample history: %w", err)
	}
	var events []turn.Event
	for i, entry := range entries {
		timestamp := a.Now().AddDate(0, 0, -entry.DaysAgo).Add(time.Duration(i-len(entries)) * 5 * time.Minute)
		t := turn.Turn{Agent: "claude", Session: entry.Session, Project: "shop", Time: timestamp, Prompt: entry.Prompt, Calls: entry.Calls}
		events = append(events, t.ToEvents()...)
	}
	if err := a.RecordEvents(events); err != nil {
		return 0, err
	}
	return len(entries), a.RunMaintenance()
}
