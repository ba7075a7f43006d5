package suggest

import (
	"fmt"

	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/store"
)

const (
	// maxCandidateAge limits suggestions to patterns with a recent run. The status command lists the others.
	maxCandidateAge = day
	// replyTimeout is the reply deadline for a session that never reports its end.
	replyTimeout = day
	// maxCandidateCount limits how many patterns are evaluated at the end of a turn.
	maxCandidateCount = 16
)

// ClaimSuggestion selects the pattern to suggest for the turn that stop ends and records it as shown, in the
// caller's transaction. It returns nil if no pattern qualifies or a suggestion limit is reached.
func ClaimSuggestion(s *store.Store, settings config.Settings, stop turn.Event) (*store.Pattern, error) {
	if !settings.Suggestions {
		return nil, nil
	}
	now := stop.Time
	if id, err := s.GetSuggestedPatternID(stop.Session); err != nil || id != "" {
		return nil, err
	}
	if recentCount, err := s.CountSuggestionsSince(now.Add(-day)); err != nil || recentCount >= settings.DailyLimit {
		return nil, err
	}
	candidates, err := s.ListSuggestible(stop.Dir, now.Add(-maxCandidateAge), maxCandidateCount)
	if err != nil {
		return nil, err
	}
	inventory := NewInventory(stop.Dir)
	for _, p := range candidates {
		if isReplyPending := p.UnansweredCount > 0 && now.Before(p.ReplyDeadline); isReplyPending || computeState(p, now) != Ready {
			continue
		}
		p.IsCovered = inventory.FindCoverage(p) != ""
		if p.IsCovered {
			if err := s.PutPattern(&p); err != nil {
				return nil, err
			}
			continue
		}
		p.UnansweredCount, p.ReplyDeadline = p.UnansweredCount+1, now.Add(replyTimeout)
		if err := s.PutPattern(&p); err != nil {
			return nil, err
		}
		return &p, s.AddSuggestion(stop.Session, p.ID, now)
	}
	return nil, nil
}

// FormatEvidence returns the run count, session count and text of p, such as `3 times in 2 sessions: "tag the release"`.
func FormatEvidence(p store.Pattern) string {
	const maxQuoteLength = 80
	if p.Kind == pattern.Failure {
		return display.EscapeText(p.Prompt)
	}
	return fmt.Sprintf(`%s in %s: "%s"`,
		display.FormatCount(p.Count, "time"), display.FormatCount(p.SessionCount, "session"), display.FormatLine(p.DisplayText(), maxQuoteLength))
}

// FormatMessage returns the suggestion text for p. It ends with command, which the user types to accept it.
func FormatMessage(p store.Pattern, command string) string {
	target := "a skill"
	if p.Kind.IsSavedAsRule() {
		target = "a rule"
	} else if p.Name != "" {
		target = "the skill " + p.Name
	}
	return fmt.Sprintf("%s. Save it as %s? %s", FormatEvidence(p), target, command)
}
