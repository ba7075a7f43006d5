package catalog

import (
	"slices"
	"time"

	"spotter/internal/pattern"
	"spotter/store"
)

// EraseConstraints removes turnIDs from all constraints, with the text that may derive from these turns, and
// clears each name and sentence for which isErased returns true. The caller then rebuilds the index.
func EraseConstraints(s *store.Store, turnIDs []int64, isErased func(text string) bool) error {
	constraints, err := s.ListConstraints()
	if err != nil {
		return err
	}
	turnIDs = slices.Sorted(slices.Values(turnIDs))
	for _, c := range constraints {
		erasedIDs := selectTurnIDs(c, func(id int64) bool {
			_, isFound := slices.BinarySearch(turnIDs, id)
			return isFound
		})
		hadExamples := len(c.Examples) > 0
		if deleteTurns(&c, erasedIDs) {
			c.ClearDerivedText()
		}
		for _, text := range []*pattern.SourcedText{&c.Name, &c.Sentence} {
			if text.Text != "" && isErased(text.Text) {
				*text = pattern.SourcedText{}
			}
		}
		if err := putOrDeleteConstraint(s, c, hadExamples); err != nil {
			return err
		}
	}
	return nil
}

// ExpireConstraints removes the turns older than cutoff from all constraints. The later runs of a pattern replace its
// expired examples, so that its constraint lasts as long as it recurs. The caller then rebuilds the index.
func ExpireConstraints(s *store.Store, cutoff time.Time) error {
	constraints, err := s.ListConstraints()
	if err != nil {
		return err
	}
	for _, c := range constraints {
		expiredIDs := selectTurnIDs(c, func(id int64) bool { return c.Origins[id].UnixMillis < cutoff.UnixMilli() })
		if len(expiredIDs) == 0 {
			continue
		}
		p, err := s.GetPatternOrEmpty(c.PatternID)
		if err != nil {
			return err
		}
		for _, run := range p.Runs.All() {
			if !run.Time.Before(cutoff) {
				c.AddExample(pattern.Example{Parts: run.Parts})
			}
		}
		deleteTurns(&c, expiredIDs)
		if err := putOrDeleteConstraint(s, c, true); err != nil {
			return err
		}
	}
	return nil
}

func selectTurnIDs(c store.Constraint, isSelected func(id int64) bool) (ids []int64) {
	for id := range c.Origins {
		if isSelected(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// deleteTurns deletes every reference to ids from c, and reports whether an example had one.
func deleteTurns(c *store.Constraint, ids []int64) bool {
	c.RemovedTurnIDs = slices.DeleteFunc(c.RemovedTurnIDs, func(id int64) bool { return slices.Contains(ids, id) })
	return c.DeleteExamples(ids)
}

func putOrDeleteConstraint(s *store.Store, c store.Constraint, hadExamples bool) error {
	if hadExamples && len(c.Examples) == 0 {
		return s.DeleteConstraint(c.PatternID)
	}
	return s.PutConstraint(c)
}
