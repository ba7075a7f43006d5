// Package suggest computes pattern states, ranks patterns and selects the ones to suggest.
package suggest

import (
	"time"

	"spotter/store"
)

// State is the user-visible state of a pattern.
type State string

// The State values.
const (
	Watching  State = "watching"
	Ready     State = "ready"
	Snoozed   State = "snoozed"
	Dismissed State = "dismissed"
	Saved     State = "saved"
	Covered   State = "covered"
)

const (
	day = 24 * time.Hour
	// SnoozeDuration is how long a snoozed or ignored pattern is not suggested.
	SnoozeDuration = 14 * day
	// maxIgnoredCount is the number of unanswered suggestions after which a pattern is treated as dismissed.
	maxIgnoredCount = 2
)

// computeState returns the state of p at the time now, without checking whether the user's files cover it.
func computeState(p store.Pattern, now time.Time) State {
	switch {
	case p.Decision == store.Saved:
		return Saved
	case p.Decision == store.Dismissed, isIgnored(p, now) && p.UnansweredCount >= maxIgnoredCount:
		return Dismissed
	case now.Before(computeSnoozeEnd(p, now)):
		return Snoozed
	case p.Command != "" || p.ParentKey != 0:
		return Covered
	case p.IsReady && p.Key != 0:
		return Ready
	}
	return Watching
}

func isIgnored(p store.Pattern, now time.Time) bool {
	return p.UnansweredCount > 0 && !now.Before(p.ReplyDeadline)
}

func computeSnoozeEnd(p store.Pattern, now time.Time) time.Time {
	if implicitEnd := p.ReplyDeadline.Add(SnoozeDuration); isIgnored(p, now) && implicitEnd.After(p.SnoozedUntil) {
		return implicitEnd
	}
	return p.SnoozedUntil
}

// Snooze suppresses the pattern id until now plus SnoozeDuration. It is a reply, so it resets UnansweredCount.
func Snooze(s *store.Store, id string, now time.Time) (store.Pattern, error) {
	return updateSuggestionState(s, id, func(p *store.Pattern) {
		if computeState(*p, now) != Dismissed {
			p.SnoozedUntil, p.UnansweredCount = now.Add(SnoozeDuration), 0
		}
	})
}

// Dismiss permanently suppresses the pattern id.
func Dismiss(s *store.Store, id string, now time.Time) (store.Pattern, error) {
	return updateSuggestionState(s, id, func(p *store.Pattern) {
		p.SuggestionState = store.SuggestionState{Decision: store.Dismissed, DecidedAt: now}
	})
}

// Restore clears the snooze or dismissal of the pattern id. A saved pattern stays saved until its skill or rule is deleted.
func Restore(s *store.Store, id string, now time.Time) (store.Pattern, error) {
	return updateSuggestionState(s, id, func(p *store.Pattern) {
		if p.Decision != store.Saved || NewInventory("").FindCoverage(*p) == "" {
			p.SuggestionState, p.IsCovered = store.SuggestionState{DecidedAt: now}, false
		}
	})
}

// MarkSaved records that the pattern id was saved. savedAs is the skill name, or the path of the instruction file.
func MarkSaved(s *store.Store, id, savedAs string, now time.Time) error {
	_, err := updateSuggestionState(s, id, func(p *store.Pattern) {
		// Revising a skill keeps DecidedAt, so that uses since the first save still count.
		if p.Kind.IsSavedAsRule() || p.Decision != store.Saved || p.SavedAs != savedAs {
			p.SuggestionState = store.SuggestionState{Decision: store.Saved, DecidedAt: now, SavedAs: savedAs}
		}
	})
	return err
}

func updateSuggestionState(s *store.Store, id string, change func(*store.Pattern)) (p store.Pattern, err error) {
	err = s.WriteDecision(func() error {
		if p, err = s.GetPattern(id); err != nil {
			return err
		}
		change(&p)
		return s.PutPattern(&p)
	})
	return p, err
}
