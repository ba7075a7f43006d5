package corpus

import (
	"fmt"
	"strings"

	"spotter/internal/pattern"
)

// Kinds lists the kinds of pattern that are scored.
var Kinds = []pattern.Kind{pattern.Task, pattern.Workflow, pattern.Rule}

// Report is the total score of several histories for each kind.
type Report map[pattern.Kind]Score

// Add scores the suggestions for h.
func (r Report) Add(h History, suggestions []Suggestion) {
	for _, kind := range Kinds {
		total := r[kind]
		total.Add(h.Score(suggestions, kind))
		r[kind] = total
	}
}

// Total sums the kinds.
func (r Report) Total() Score {
	var total Score
	for _, kind := range Kinds {
		total.Add(r[kind])
	}
	return total
}

func (r Report) String() string {
	var text strings.Builder
	for _, kind := range Kinds {
		fmt.Fprintf(&text, "%-10s %s\n", kind, r[kind])
	}
	fmt.Fprintf(&text, "%-10s %s\n", "all", r.Total())
	return text.String()
}
