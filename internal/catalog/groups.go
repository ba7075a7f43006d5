package catalog

import (
	"cmp"
	"database/sql"
	"slices"

	"spotter/internal/pattern"
	"spotter/matcher"
	"spotter/store"
)

// storeGroups creates, updates or merges the pattern of each of groups.
func storeGroups(s *store.Store, groups []pattern.Group) error {
	var detached []store.Pattern
	isDetachedLoaded := false
	for _, g := range groups {
		if g.IsDeleted {
			continue
		}
		p, err := s.FindPatternByGroupKey(g.Key)
		if err == nil && p == nil && !isDetachedLoaded {
			detached, err = s.ListDetachedPatterns()
			isDetachedLoaded = true
		}
		if err != nil {
			return err
		}
		if p == nil {
			// A group that matches a detached pattern, such as one whose turns expired, reuses its ID.
			p = new(store.Pattern)
			if i := slices.IndexFunc(detached, func(old store.Pattern) bool { return isSamePattern(old.Group, g) }); i >= 0 {
				*p = detached[i]
				detached = slices.Delete(detached, i, i+1)
			}
		}
		if err := updatePattern(s, *p, g); err != nil {
			return err
		}
	}
	for _, g := range groups {
		if g.IsDeleted {
			if err := mergeIntoSuccessor(s, g); err != nil {
				return err
			}
		}
	}
	return nil
}

func isSamePattern(a, b pattern.Group) bool {
	return a.Kind == b.Kind && (a.Project == b.Project || a.Project == "" || b.Project == "") && matcher.IsSamePattern(a.Signature, b.Signature)
}

func updatePattern(s *store.Store, p store.Pattern, g pattern.Group) (err error) {
	if g.Project, err = selectProject(s, g); err != nil {
		return err
	}
	// A group that becomes ready inherits the dismissal or snooze of any similar pattern.
	if g.IsReady && !p.IsReady && !p.HasHistory() {
		patternsWithHistory, err := s.ListPatternsWithHistory(g.Kind)
		if err != nil {
			return err
		}
		for _, other := range patternsWithHistory {
			if other.Decision != store.Saved && isSamePattern(other.Group, g) {
				p.SuggestionState = mergeSuggestionStates(p.SuggestionState, other.SuggestionState)
			}
		}
	}
	p.Group, p.IsCovered, p.IsManualOnly = g, false, sql.NullBool{Valid: !g.IsRisky}
	return s.PutPattern(&p)
}

// mergeIntoSuccessor merges the pattern of deleted into that of the group
// deleted.ParentKey. Without a successor, the pattern is detached or deleted.
func mergeIntoSuccessor(s *store.Store, deleted pattern.Group) error {
	p, err := s.FindPatternByGroupKey(deleted.Key)
	if err != nil || p == nil {
		return err
	}
	successor, err := s.FindPatternByGroupKey(deleted.ParentKey)
	if err != nil {
		return err
	}
	if successor == nil {
		p.IsReady = false
		return detachOrDeletePattern(s, *p)
	}
	if compareIDPriority(*p, *successor) < 0 {
		p.ID, successor.ID = successor.ID, p.ID
	}
	successor.SuggestionState = mergeSuggestionStates(successor.SuggestionState, p.SuggestionState)
	if err := s.DeletePattern(p.ID, successor.ID); err != nil {
		return err
	}
	return s.PutPattern(successor)
}

// detachOrDeletePattern detaches p from its group if the user may have seen it and
// its summary is not cleared. Otherwise it deletes p.
func detachOrDeletePattern(s *store.Store, p store.Pattern) error {
	if isCleared := p.DisplayText() == ""; isCleared || !p.HasHistory() && !p.IsReady {
		return s.DeletePattern(p.ID, "")
	}
	p.Key, p.ParentKey = 0, 0
	return s.PutPattern(&p)
}

// compareIDPriority orders first the pattern whose ID the user is more likely to know: one
// with suggestion history, then a ready one, then the older one.
func compareIDPriority(a, b store.Pattern) int {
	return cmp.Or(compareTrueFirst(a.HasHistory(), b.HasHistory()), compareTrueFirst(a.IsReady, b.IsReady), cmp.Compare(a.SequenceNumber(), b.SequenceNumber()))
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// mergeSuggestionStates returns the state for two merged patterns: the first non-empty
// decision, the later snooze end and the higher unanswered count.
func mergeSuggestionStates(a, b store.SuggestionState) store.SuggestionState {
	if a.Decision == "" && (b.Decision != "" || b.IsRestored()) {
		a.Decision, a.DecidedAt, a.SavedAs = b.Decision, b.DecidedAt, b.SavedAs
	}
	if b.SnoozedUntil.After(a.SnoozedUntil) {
		a.SnoozedUntil = b.SnoozedUntil
	}
	if b.UnansweredCount > a.UnansweredCount {
		a.UnansweredCount, a.ReplyDeadline = b.UnansweredCount, b.ReplyDeadline
	}
	return a
}
