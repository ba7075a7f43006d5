package app

import (
	"slices"
	"time"

	"spotter/internal/draft"
	"spotter/internal/project"
	"spotter/internal/suggest"
	"spotter/internal/turn"
)

// Detail is a pattern with its common steps and its runs.
type Detail struct {
	Pattern
	// Steps are the step templates that most runs share.
	Steps []string `json:"steps"`
	Runs  []Run    `json:"runs"` // newest first

	Now time.Time `json:"-"`
}

// Run is one occurrence of a pattern.
type Run struct {
	Time    time.Time   `json:"time"`
	Agent   string      `json:"agent"`
	Session string      `json:"session"`
	Project string      `json:"project"`
	TurnIDs []string    `json:"turns"`
	Prompts []string    `json:"prompts"`
	Calls   []turn.Call `json:"calls"`
}

// LoadDetail returns the pattern with the given id, with its state and runs. location is the working directory's.
func (a *App) LoadDetail(location project.Location, id string) (Detail, error) {
	p, err := a.Store.GetPattern(id)
	if err != nil {
		return Detail{}, err
	}
	inventory := suggest.NewInventory(location.Root)
	inventory.Preload(p.Kind)
	runs, err := a.LoadRuns(p)
	if err != nil {
		return Detail{}, err
	}
	isManualOnly := !p.Kind.IsSavedAsRule() && draft.IsManualOnly(runs, a.NewScriptInspector(location))
	entry, err := suggest.DescribePattern(a.Store, inventory, p, a.Now())
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{newPattern(&entry), append([]string{}, p.Signature.Steps...), []Run{}, a.Now()}
	detail.IsManualOnly = isManualOnly
	for _, parts := range slices.Backward(runs) {
		detail.Runs = append(detail.Runs, newRun(slices.Concat(parts...)))
	}
	return detail, nil
}

func newRun(turns []turn.Turn) Run {
	run := Run{turns[0].Time, turns[0].Agent, turns[0].Session, turns[0].Project, nil, []string{}, []turn.Call{}}
	for _, t := range turns {
		run.TurnIDs = append(run.TurnIDs, turn.FormatID(t.ID))
		if t.Prompt != "" {
			run.Prompts = append(run.Prompts, t.Prompt)
		}
		run.Calls = append(run.Calls, t.Calls...)
	}
	return run
}
