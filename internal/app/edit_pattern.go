package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spotter/internal/catalog"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/store"
)

// CreateOptions describe a pattern that the user defines.
type CreateOptions struct {
	TurnIDs []int64
	// LastCount, if it is positive, selects that many of the latest requests of the latest session instead of TurnIDs.
	LastCount int
	// Kind defaults to a rule if Sentence is set, to a workflow for several latest requests, and else to a task.
	Kind           pattern.Kind
	Name, Sentence string
}

// CreatePattern makes a ready pattern from the turns that options select. root is the current project's.
func (a *App) CreatePattern(root string, options CreateOptions) (result AssertionResult, err error) {
	if options.LastCount > 0 {
		if options.TurnIDs, err = a.listLastRequests(root, options.LastCount); err != nil {
			return result, err
		}
	}
	switch {
	case options.Sentence != "":
		if options.Kind = cmp.Or(options.Kind, pattern.Rule); options.Kind != pattern.Rule {
			return result, errSentenceWithoutRule
		}
	case options.LastCount > 1:
		options.Kind = cmp.Or(options.Kind, pattern.Workflow)
	}
	assertion := Assertion{Source: pattern.UserSource, Kind: cmp.Or(options.Kind, pattern.Task), Name: options.Name, Sentence: options.Sentence}
	if assertion.Runs, err = a.groupIntoRuns(assertion.Kind, options.TurnIDs); err != nil {
		return result, err
	}
	results, err := a.AssertPatterns([]Assertion{assertion}, nil)
	if err != nil {
		return result, err
	}
	return results[0], nil
}

var errSentenceWithoutRule = errors.New("only a rule has a sentence")

// listLastRequests returns the turns that start the latest count requests of one session: the one
// that has the latest turn of the project at root. Requests of other sessions belong to other work.
func (a *App) listLastRequests(root string, count int) (ids []int64, err error) {
	const maxSkippedCount = 200
	latestIDs, err := a.Store.ListLatestTurnIDs(root, count+maxSkippedCount)
	if err != nil {
		return nil, err
	}
	turns, err := a.Store.LoadTurns(latestIDs...)
	if err != nil {
		return nil, err
	}
	slices.Reverse(turns)
	if len(turns) > 0 {
		session := turns[0].Session
		turns = slices.DeleteFunc(turns, func(t turn.Turn) bool { return t.Session != session })
	}
	turns = slices.DeleteFunc(turns, isSaveRequest)
	requestIDs, err := catalog.ListRequestIDs(a.Store, listTurnIDs(turns))
	if err != nil {
		return nil, err
	}
	for _, t := range turns {
		if len(ids) < count && slices.Contains(requestIDs, t.ID) {
			ids = append(ids, t.ID)
		}
	}
	if len(latestIDs) == 0 {
		return nil, errors.New("no request is recorded in this project")
	}
	if len(ids) < count {
		return nil, fmt.Errorf("cannot take the last %s: this project's latest session has %d; --turns takes turns of any session",
			display.FormatCount(count, "request"), len(ids))
	}
	return ids, nil
}

// isSaveRequest reports whether t is the agents' save command.
func isSaveRequest(t turn.Turn) bool {
	name, _ := turn.ParseSlashCommand(t.Prompt)
	return name == "spotter:save" || name == "spotter-save"
}

// groupIntoRuns returns a run for each of turnIDs or, for a workflow, for each of their sessions.
func (a *App) groupIntoRuns(kind pattern.Kind, turnIDs []int64) (runs [][]int64, err error) {
	turns, err := a.Store.LoadTurns(turnIDs...)
	if err != nil {
		return nil, err
	}
	storedIDs := listTurnIDs(turns)
	for _, id := range turnIDs {
		if !slices.Contains(storedIDs, id) {
			return nil, fmt.Errorf("%s: %w", turn.FormatID(id), store.ErrNoTurn)
		}
	}
	runIndexes := map[string]int{}
	for _, t := range turns {
		if i, isKnown := runIndexes[t.Session]; isKnown && kind == pattern.Workflow {
			runs[i] = append(runs[i], t.ID)
		} else {
			runIndexes[t.Session], runs = len(runs), append(runs, []int64{t.ID})
		}
	}
	return runs, nil
}

// PatternEdit is a correction of a pattern. Empty fields change nothing.
type PatternEdit struct {
	Name, Sentence               string
	AddedTurnIDs, RemovedTurnIDs []int64
}

// EditPattern applies edit to the pattern id. After an error, nothing has changed.
func (a *App) EditPattern(id string, edit PatternEdit) error {
	for _, turnID := range edit.AddedTurnIDs {
		if slices.Contains(edit.RemovedTurnIDs, turnID) {
			return fmt.Errorf("%s cannot be both added and removed", turn.FormatID(turnID))
		}
	}
	return catalog.EditConstraints(a.Store, func(editor *catalog.Editor) error {
		p, err := a.Store.GetPattern(id)
		if err != nil {
			return err
		}
		switch {
		case p.Kind == pattern.Failure:
			return fmt.Errorf("%[1]s is a failure, which cannot be edited; `spotter rule %[1]s --save --text SENTENCE` saves it with another sentence", p.ID)
		case !p.Kind.IsEditable():
			return fmt.Errorf("%s is a %s, which cannot be edited", p.ID, p.Kind)
		case edit.Sentence != "" && p.Kind != pattern.Rule:
			return fmt.Errorf("%s is a %s: %w", p.ID, p.Kind, errSentenceWithoutRule)
		}
		name, sentence, err := buildDescription(p.Kind, edit.Name, edit.Sentence, pattern.UserSource)
		if err != nil {
			return err
		}
		if err := a.addRuns(editor, p, edit.AddedTurnIDs); err != nil {
			return err
		}
		c := editor.Constrain(p)
		if len(c.Examples) == 0 {
			return fmt.Errorf("%s cannot be edited, because it has no stored run", p.ID)
		}
		c.Name.Override(name)
		c.Sentence.Override(sentence)
		if len(edit.RemovedTurnIDs) == 0 {
			return nil
		}
		return editor.RemoveRuns(p, edit.RemovedTurnIDs)
	})
}

func (a *App) addRuns(editor *catalog.Editor, p store.Pattern, turnIDs []int64) error {
	if len(turnIDs) == 0 {
		return nil
	}
	runs, err := a.groupIntoRuns(p.Kind, turnIDs)
	if err != nil {
		return err
	}
	examples, err := editor.BuildExamples(p.Kind, runs, pattern.UserSource)
	if err != nil {
		return err
	}
	_, _, err = editor.ApplyAssertion(pattern.Constraint{PatternID: p.ID, Kind: p.Kind, Examples: examples, AssertedBy: pattern.UserSource})
	return err
}

// MergePatterns merges the patterns otherIDs into the pattern id. Their IDs become aliases of it.
func (a *App) MergePatterns(id string, otherIDs ...string) error {
	return catalog.EditConstraints(a.Store, func(editor *catalog.Editor) error {
		for _, otherID := range otherIDs {
			target, err := a.Store.GetPattern(id)
			if err != nil {
				return err
			}
			other, err := a.Store.GetPattern(otherID)
			if err != nil {
				return err
			}
			if other.ID == target.ID {
				return fmt.Errorf("%s and %s are the same pattern", id, otherID)
			}
			if err := editor.Merge(target, other); err != nil {
				return err
			}
		}
		return nil
	})
}

// RestorePattern clears the snooze or dismissal of the pattern id. If the agent rejected it, or it
// has neither and is covered, the pattern becomes ready. location is the working directory's.
func (a *App) RestorePattern(location project.Location, id string) (store.Pattern, error) {
	p, err := a.Store.GetPattern(id)
	if err != nil {
		return p, err
	}
	entry, err := suggest.DescribePattern(a.Store, suggest.NewInventory(location.Root), p, a.Now())
	if err != nil {
		return p, err
	}
	if entry.State == suggest.Covered || !p.IsReady {
		err := catalog.EditConstraints(a.Store, func(editor *catalog.Editor) error {
			if entry.State == suggest.Covered || editor.IsRejected(p.ID) {
				c := editor.Constrain(p)
				c.IsUncovered, c.IsRejected = true, false
			}
			return nil
		})
		if err != nil {
			return p, err
		}
	}
	return suggest.Restore(a.Store, p.ID, a.Now())
}
