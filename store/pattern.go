package store

import (
	"database/sql"
	"strconv"
	"strings"
	"time"

	"spotter/internal/pattern"
)

// Decision is the user's persistent decision on a pattern.
type Decision string

// The Decision values. The empty string means undecided.
const (
	Saved     Decision = "saved"
	Dismissed Decision = "dismissed"
)

// SuggestionState records the suggestions shown for a pattern, and the user's
// response. Its JSON keys are part of the decisions file format.
type SuggestionState struct {
	Decision        Decision  `json:"Verdict"`
	DecidedAt       time.Time `json:"Decided"` // without a Decision, when the user restored the pattern
	SavedAs         string    // the skill's name, or the instruction file
	SnoozedUntil    time.Time
	UnansweredCount int       `json:"Shown"`    // suggestions shown without a reply
	ReplyDeadline   time.Time `json:"AnswerBy"` // when the latest suggestion counts as ignored
}

// IsRestored reports whether the user restored the pattern, and has neither saved nor dismissed it since.
func (a SuggestionState) IsRestored() bool { return a.Decision == "" && !a.DecidedAt.IsZero() }

// HasHistory reports whether the pattern was restored, or has a decision, an unanswered suggestion or a snooze.
func (a SuggestionState) HasHistory() bool {
	return a.Decision != "" || a.IsRestored() || a.UnansweredCount > 0 || !a.SnoozedUntil.IsZero()
}

// Pattern is a group with its persistent ID and suggestion state. Key is 0 while the pattern is
// detached from any group, for example after its turns have expired.
type Pattern struct {
	ID string
	pattern.Group
	SuggestionState
	// IsCovered caches, until the pattern's next run, that an existing skill or rule covers it.
	IsCovered bool
	// IsManualOnly caches whether the pattern's draft is manual-only. It is null for a risky
	// group that is not classified yet; IsRisky itself is not stored.
	IsManualOnly sql.NullBool
	// ScriptCalls caches the calls in the pattern's procedure that run a project script. It is
	// nil if they are not known, and PutPattern resets it. It holds no text, so erasure need not visit it.
	ScriptCalls []pattern.CallReference
	// ConstraintFlags comes from the pattern's Constraint. PutPattern does not store it.
	ConstraintFlags ConstraintFlags
}

// DisplayText returns the latest prompt or, for a shell routine, which has no prompt, the joined step templates.
func (p Pattern) DisplayText() string {
	if p.Prompt != "" {
		return p.Prompt
	}
	return strings.Join(p.Signature.Steps, "; ")
}

// SequenceNumber returns the numeric part of ID. Older patterns have lower numbers.
func (p Pattern) SequenceNumber() int {
	number, _ := strconv.Atoi(p.ID[1:])
	return number
}
