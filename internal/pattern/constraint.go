package pattern

import "slices"

// Source is the origin of a part of a Constraint. A greater value takes precedence. The values are stored.
type Source int

// The Source values.
const (
	// MatcherSource marks what the matcher had found when the pattern was first constrained.
	MatcherSource Source = iota
	AgentSource
	UserSource
)

// Constraint holds the decisions about the runs and the description of one pattern.
type Constraint struct {
	PatternID string `json:"id"`
	Kind      Kind   `json:"kind"`
	// Examples are runs that belong to the pattern. Runs that the matcher clusters with them belong to it too.
	Examples []Example `json:"examples"`
	// RemovedTurnIDs are the turns that the user removed from the pattern.
	RemovedTurnIDs []int64     `json:"removed,omitempty"`
	Name           SourcedText `json:"name,omitzero"`
	Sentence       SourcedText `json:"sentence,omitzero"`
	// AssertedBy is who asserted that the pattern is ready. It is MatcherSource if nobody did.
	AssertedBy Source `json:"asserted_by,omitempty"`
	// IsRejected reports whether the agent judged the pattern not worth a suggestion.
	IsRejected bool `json:"rejected,omitempty"`
	// IsUncovered reports whether the user decided that no skill, instruction or other pattern covers it.
	IsUncovered bool `json:"uncovered,omitempty"`
}

// IsEditable reports whether the runs and the description of a pattern of kind k can be constrained.
func (k Kind) IsEditable() bool { return k == Task || k == Workflow || k == Rule }

// Example is a run in a Constraint.
type Example struct {
	Parts  [][]int64 `json:"parts"` // as in Run
	Source Source    `json:"source"`
}

// SourcedText is a name or sentence with its Source.
type SourcedText struct {
	Text   string `json:"text"`
	Source Source `json:"source"`
}

// Override replaces t with other, unless other is empty or t takes precedence.
func (t *SourcedText) Override(other SourcedText) {
	if other.Text != "" && (t.Text == "" || other.Source >= t.Source) {
		*t = other
	}
}

// HasAnyTurn reports whether parts contains one of ids.
func HasAnyTurn(parts [][]int64, ids []int64) bool {
	return slices.ContainsFunc(parts, func(part []int64) bool {
		return slices.ContainsFunc(part, func(id int64) bool { return slices.Contains(ids, id) })
	})
}

// HasUserDecision reports whether the user asserted, reopened or corrected the pattern.
func (c *Constraint) HasUserDecision() bool {
	return slices.Contains([]Source{c.AssertedBy, c.Name.Source, c.Sentence.Source}, UserSource) || c.IsUncovered || len(c.RemovedTurnIDs) > 0
}

// ListExampleTurnIDs returns the turn IDs of all examples.
func (c *Constraint) ListExampleTurnIDs() (ids []int64) {
	for _, example := range c.Examples {
		ids = append(ids, slices.Concat(example.Parts...)...)
	}
	return ids
}

// AddExample adds example in place of the examples that share a turn with it. It does nothing
// if a decision that takes precedence concerns one of its turns.
func (c *Constraint) AddExample(example Example) {
	ids := slices.Concat(example.Parts...)
	overlaps := func(other Example) bool { return HasAnyTurn(other.Parts, ids) }
	if example.Source < UserSource && HasAnyTurn(example.Parts, c.RemovedTurnIDs) ||
		slices.ContainsFunc(c.Examples, func(other Example) bool { return other.Source > example.Source && overlaps(other) }) {
		return
	}
	c.RemovedTurnIDs = slices.DeleteFunc(c.RemovedTurnIDs, func(id int64) bool { return slices.Contains(ids, id) })
	c.Examples = append(slices.DeleteFunc(c.Examples, overlaps), example)
}

// DeleteExamples deletes the examples that contain one of turnIDs, and reports whether there were any.
func (c *Constraint) DeleteExamples(turnIDs []int64) bool {
	previousCount := len(c.Examples)
	c.Examples = slices.DeleteFunc(c.Examples, func(example Example) bool { return HasAnyTurn(example.Parts, turnIDs) })
	return len(c.Examples) < previousCount
}

// ClearDerivedText clears the name and the sentence unless the user wrote them, because they may quote any example.
func (c *Constraint) ClearDerivedText() {
	for _, text := range []*SourcedText{&c.Name, &c.Sentence} {
		if text.Source != UserSource {
			*text = SourcedText{}
		}
	}
}
