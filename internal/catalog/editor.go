package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher"
	"spotter/store"
)

// Editor changes constraints and updates their patterns.
type Editor struct {
	store       *store.Store
	matcher     *matcher.Matcher
	constraints map[string]*store.Constraint // by pattern ID
	// changedClusters has the ID of each constraint that Constrain returned since the
	// last flush, with the keys of the clusters of its examples before the change.
	changedClusters map[string][]int64
	// assertedTurnIDs has the examples of the assertions that this Editor has applied, by pattern ID.
	assertedTurnIDs map[string][]int64
}

// EditConstraints calls edit in one transaction, and stores its changes unless it fails.
func EditConstraints(s *store.Store, edit func(*Editor) error) error {
	return s.WriteDecision(func() error {
		if backlog, err := LoadBacklog(s); err != nil {
			return err
		} else if backlog.IsOutdated {
			return errors.New("the index is being rebuilt; run the command again")
		}
		constraints, err := s.ListConstraints()
		if err != nil {
			return err
		}
		storage := s.NewIndex()
		editor := &Editor{s, matcher.New(storage), map[string]*store.Constraint{}, map[string][]int64{}, map[string][]int64{}}
		for _, c := range constraints {
			editor.constraints[c.PatternID] = &c
		}
		if err := edit(editor); err != nil {
			return err
		}
		if err := editor.flush(); err != nil {
			return err
		}
		return storage.Err()
	})
}

// flush stores the changed constraints, and updates their patterns and those that share or shared a cluster with them.
func (e *Editor) flush() error {
	affected := map[string]store.Constraint{}
	var keys []int64
	for id, previousKeys := range e.changedClusters {
		keys = append(keys, previousKeys...)
		if c := e.constraints[id]; c != nil {
			if err := e.store.PutConstraint(*c); err != nil {
				return err
			}
			affected[id], keys = *c, append(keys, e.matcher.FindClusters(c.Constraint)...)
		}
	}
	clear(e.changedClusters)
	related, err := e.store.ListConstraintsByCluster(keys)
	if err != nil {
		return err
	}
	for _, c := range related {
		affected[c.PatternID] = c
	}
	constraints := slices.SortedFunc(maps.Values(affected), func(a, b store.Constraint) int { return cmp.Compare(a.PatternID, b.PatternID) })
	_, err = applyConstraints(e.store, e.matcher, constraints, nil)
	return err
}

// Constrain returns the constraint of p for changing. A new one has the current runs of p as its examples.
func (e *Editor) Constrain(p store.Pattern) *pattern.Constraint {
	if e.constraints[p.ID] == nil {
		c := pattern.Constraint{PatternID: p.ID, Kind: p.Kind}
		if p.Kind.IsEditable() && p.Key != 0 {
			c.Sentence.Text = p.Sentence
			for _, run := range p.Runs.All() {
				c.Examples = append(c.Examples, pattern.Example{Parts: run.Parts})
			}
		}
		e.constraints[p.ID] = &store.Constraint{Constraint: c}
	}
	c := &e.constraints[p.ID].Constraint
	if _, isChanged := e.changedClusters[p.ID]; !isChanged {
		e.changedClusters[p.ID] = e.matcher.FindClusters(*c)
	}
	return c
}

// BuildExamples returns an example for each of runs, which lists the first turn of each part.
func (e *Editor) BuildExamples(kind pattern.Kind, runs [][]int64, source pattern.Source) ([]pattern.Example, error) {
	if !kind.IsEditable() {
		return nil, fmt.Errorf("the runs of a pattern of kind %.40q cannot be chosen; the kind must be skill, workflow or rule", kind)
	}
	examples := make([]pattern.Example, len(runs))
	for i, ids := range runs {
		if len(ids) == 0 || kind == pattern.Workflow && len(ids) == 1 {
			return nil, errors.New("a run needs one turn, and a run of a workflow needs at least two turns of one session")
		}
		turns, err := e.store.LoadTurns(ids...)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if !slices.ContainsFunc(turns, func(t turn.Turn) bool { return t.ID == id }) {
				return nil, fmt.Errorf("%s: %w", turn.FormatID(id), store.ErrNoTurn)
			}
		}
		examples[i] = pattern.Example{Parts: e.buildParts(kind, turns), Source: source}
	}
	return examples, nil
}

// buildParts returns a part for each of turns, with the turns that complete its request. Any kind but a workflow has one part.
func (e *Editor) buildParts(kind pattern.Kind, turns []turn.Turn) (parts [][]int64) {
	for _, t := range turns {
		part := e.matcher.FindRequest(t.ID)
		if kind == pattern.Rule || len(part) == 0 || part[0] != t.ID {
			part = []int64{t.ID}
		}
		if !pattern.HasAnyTurn(parts, part) {
			parts = append(parts, part)
		}
	}
	if kind != pattern.Workflow {
		return [][]int64{slices.Concat(parts...)}
	}
	return parts
}

// overlap is a pattern with the number of examples of an assertion that are its runs.
type overlap struct {
	pattern      store.Pattern
	exampleCount int
}

// listOverlaps returns the patterns that have examples of assertion as runs, the largest overlap first.
func (e *Editor) listOverlaps(assertion pattern.Constraint) (overlaps []overlap, err error) {
	counts := map[string]int{}
	for i, key := range e.matcher.FindClusters(assertion) {
		ids, err := e.listOwners(assertion.Kind, assertion.Examples[i], key)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			counts[id]++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(counts)) {
		p, err := e.store.GetPatternOrEmpty(id)
		if err != nil {
			return nil, err
		}
		if p.Kind == assertion.Kind {
			overlaps = append(overlaps, overlap{p, counts[id]})
		}
	}
	slices.SortStableFunc(overlaps, func(a, b overlap) int { return b.exampleCount - a.exampleCount })
	return overlaps, nil
}

// listOwners returns the IDs of the patterns that have example, whose cluster is key, as a run.
func (e *Editor) listOwners(kind pattern.Kind, example pattern.Example, key int64) (ids []string, err error) {
	for id, c := range e.constraints {
		// One turn can state several rules, which only their clusters distinguish.
		if c.Kind == kind && (kind != pattern.Rule || key == 0) && pattern.HasAnyTurn(example.Parts, c.ListExampleTurnIDs()) {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 || key == 0 {
		return ids, nil
	}
	if p, err := e.store.FindPatternByGroupKey(key); err != nil {
		return nil, err
	} else if p != nil {
		return []string{p.ID}, nil
	}
	ids, err = e.store.ListClusterOwners(key)
	return slices.DeleteFunc(ids, func(id string) bool {
		c := e.constraints[id]
		return c == nil || example.Source == pattern.UserSource && pattern.HasAnyTurn(example.Parts, c.RemovedTurnIDs)
	}), err
}

// ApplyAssertion makes the examples of assertion runs of one pattern: assertion.PatternID if it is set, else the pattern
// that they mostly overlap, else a new one. It applies the name and the sentence, and returns the pattern's ID.
// An agent's assertion does not change a dismissed pattern.
func (e *Editor) ApplyAssertion(assertion pattern.Constraint) (id string, isNew bool, err error) {
	overlaps, err := e.listOverlaps(assertion)
	if err != nil {
		return "", false, err
	}
	target := store.Pattern{Kind: assertion.Kind}
	switch {
	case assertion.PatternID != "":
		target, err = e.store.GetPattern(assertion.PatternID)
	case len(overlaps) > 0 && 2*overlaps[0].exampleCount > min(len(assertion.Examples), overlaps[0].pattern.Count) && !e.isDistinctFromEarlier(assertion, overlaps[0].pattern.ID):
		target = overlaps[0].pattern
	default:
		isNew, err = true, e.store.PutPattern(&target)
	}
	isUser := assertion.AssertedBy == pattern.UserSource
	if err != nil || !isUser && target.Decision == store.Dismissed {
		return target.ID, false, err
	}
	c := e.Constrain(target)
	e.assertedTurnIDs[target.ID] = append(e.assertedTurnIDs[target.ID], assertion.ListExampleTurnIDs()...)
	for _, other := range overlaps {
		if other.pattern.ID != target.ID {
			if assertion.Examples, err = e.takeExamples(other.pattern, assertion.Examples, target.ID); err != nil {
				return "", false, err
			}
		}
	}
	for _, example := range assertion.Examples {
		c.AddExample(example)
	}
	if len(c.Examples) == 0 {
		// Every run belongs to a pattern that the user defined.
		delete(e.constraints, target.ID)
		return overlaps[0].pattern.ID, false, e.store.DeletePattern(target.ID, overlaps[0].pattern.ID)
	}
	// The description of a saved pattern must keep matching its file.
	if isUser || target.Decision != store.Saved {
		c.Name.Override(assertion.Name)
		c.Sentence.Override(assertion.Sentence)
	}
	// Runs that the user assigned elsewhere or removed do not count towards the thresholds.
	isRecurring, err := e.meetsThresholds(c)
	if err != nil {
		return "", false, err
	}
	if isUser || isRecurring {
		c.AssertedBy, c.IsRejected, c.IsUncovered = max(c.AssertedBy, assertion.AssertedBy), false, c.IsUncovered || assertion.IsUncovered
	}
	return target.ID, isNew, e.flush()
}

// isDistinctFromEarlier reports whether an earlier assertion to e defined the pattern patternID without most examples of
// assertion. The two were then told apart on purpose, although the matcher clusters them together.
func (e *Editor) isDistinctFromEarlier(assertion pattern.Constraint, patternID string) bool {
	turnIDs, isAsserted := e.assertedTurnIDs[patternID]
	others := slices.DeleteFunc(slices.Clone(assertion.Examples), func(example pattern.Example) bool { return pattern.HasAnyTurn(example.Parts, turnIDs) })
	return isAsserted && 2*len(others) >= len(assertion.Examples)
}

// meetsThresholds reports whether the examples of c have the run and session counts of a ready pattern.
func (e *Editor) meetsThresholds(c *pattern.Constraint) (bool, error) {
	turns, err := e.store.LoadTurns(c.ListExampleTurnIDs()...)
	sessions := map[string]bool{}
	for _, t := range turns {
		sessions[t.Session] = true
	}
	return len(c.Examples) >= pattern.MinRunCount && len(sessions) >= c.Kind.MinSessionCount(), err
}

// takeExamples removes examples from the runs of owner, and returns them without those that owner has by a decision that
// takes precedence. If owner has no run left, it becomes an alias of targetID.
func (e *Editor) takeExamples(owner store.Pattern, examples []pattern.Example, targetID string) ([]pattern.Example, error) {
	if e.constraints[owner.ID] == nil && !owner.IsReady && !owner.HasHistory() {
		return examples, nil // The target absorbs it.
	}
	c := e.Constrain(owner)
	if owner.Kind == pattern.Rule {
		return examples, nil
	}
	var taken []pattern.Example
	for _, example := range examples {
		ids := slices.Concat(example.Parts...)
		isRetained := slices.ContainsFunc(c.Examples, func(other pattern.Example) bool {
			isUserDecision := other.Source == pattern.UserSource || c.Name.Source == pattern.UserSource || owner.Decision != ""
			return isUserDecision && example.Source < pattern.UserSource && pattern.HasAnyTurn(other.Parts, ids)
		})
		if !isRetained {
			c.DeleteExamples(ids)
			taken = append(taken, example)
		}
	}
	if len(c.Examples) == 0 {
		return taken, e.deletePattern(owner.ID, targetID)
	}
	return taken, nil
}

func (e *Editor) deletePattern(id, successorID string) error {
	delete(e.constraints, id)
	if err := e.store.DeleteConstraint(id); err != nil {
		return err
	}
	return e.store.DeletePattern(id, successorID)
}

// RemoveRuns removes from p the runs that contain turnIDs.
func (e *Editor) RemoveRuns(p store.Pattern, turnIDs []int64) error {
	c := e.Constrain(p)
	memberIDs, err := ListPatternTurnIDs(e.store, p)
	if err != nil {
		return err
	}
	for _, id := range turnIDs {
		if !slices.Contains(memberIDs, id) {
			return fmt.Errorf("%s is not in a run of %s", turn.FormatID(id), p.ID)
		}
	}
	for _, run := range p.Runs.All() {
		c.AddExample(pattern.Example{Parts: run.Parts})
	}
	if c.DeleteExamples(turnIDs); len(c.Examples) == 0 {
		return fmt.Errorf("%[1]s would have no run left; `spotter dismiss %[1]s` suppresses it", p.ID)
	}
	c.RemovedTurnIDs = append(c.RemovedTurnIDs, turnIDs...)
	return nil
}

// Merge makes the runs of other runs of target, and the ID of other an alias of it. target keeps its own
// name, sentence and suggestion state, and inherits the saved state of other if it has no decision.
func (e *Editor) Merge(target, other store.Pattern) error {
	if target.Kind != other.Kind || !target.Kind.IsEditable() {
		return fmt.Errorf("%s is a %s and %s is a %s; only two skills, two workflows or two rules can be merged", target.ID, target.Kind, other.ID, other.Kind)
	}
	c, source := e.Constrain(target), e.Constrain(other)
	for _, example := range slices.Concat(c.Examples, source.Examples) {
		c.AddExample(pattern.Example{Parts: example.Parts, Source: pattern.UserSource})
	}
	exampleIDs := c.ListExampleTurnIDs()
	c.RemovedTurnIDs = append(c.RemovedTurnIDs, slices.DeleteFunc(source.RemovedTurnIDs, func(id int64) bool { return slices.Contains(exampleIDs, id) })...)
	if source.Name.Source > c.Name.Source {
		c.Name = source.Name
	}
	c.AssertedBy, c.IsRejected, c.IsUncovered = pattern.UserSource, false, c.IsUncovered || source.IsUncovered
	if err := e.deletePattern(other.ID, target.ID); err != nil {
		return err
	}
	if target.Decision == "" && other.Decision == store.Saved {
		target.SuggestionState = other.SuggestionState
		return e.store.PutPattern(&target)
	}
	return nil
}

// Reopen clears the snooze or dismissal of the pattern id.
func (e *Editor) Reopen(id string) error {
	p, err := e.store.GetPattern(id)
	if err != nil || p.Decision == store.Saved {
		return err
	}
	p.SuggestionState = store.SuggestionState{}
	return e.store.PutPattern(&p)
}

// IsRejected reports whether the agent judged the pattern id not worth a suggestion.
func (e *Editor) IsRejected(id string) bool {
	return e.constraints[id] != nil && e.constraints[id].IsRejected
}
