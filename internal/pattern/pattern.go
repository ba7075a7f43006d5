// Package pattern defines the matcher's output: recurring tasks, workflows, rules and failures.
package pattern

import "time"

// Kind is the type of a pattern, which determines whether it is saved as a skill or a rule.
type Kind string

// The Kind values.
const (
	Task     Kind = "skill"
	Workflow Kind = "workflow"
	Rule     Kind = "rule"
	Failure  Kind = "failure"
)

// IsSavedAsRule reports whether a pattern of kind k becomes a line of an instruction file, and not a skill.
func (k Kind) IsSavedAsRule() bool { return k == Rule || k == Failure }

const (
	// MinRunCount is the number of runs within RecurrenceWindow that a pattern needs to be suggested.
	MinRunCount = 3
	// RecurrenceWindow is the period during which a run counts towards MinRunCount.
	RecurrenceWindow = 30 * 24 * time.Hour
	// MaxRuns limits the runs stored per group, so that the cost of matching a turn does not grow with the history.
	MaxRuns = 64
)

// MinSessionCount returns the number of distinct sessions that the runs of a pattern of kind k must span.
func (k Kind) MinSessionCount() int {
	if k == Task {
		return 2
	}
	return 3
}

// Group is the matcher's representation of a pattern. It is derived from turns, and excludes
// the ID and the user's decisions, which persist across rebuilds.
type Group struct {
	Key     int64 // identifies the group until the index is rebuilt
	Kind    Kind
	Project string // empty if the runs span several projects or have no known project
	Name    string // empty if no suitable name can be derived
	// Prompt is the text of the latest run: a task's request, a workflow's requests
	// joined by " → ", the text that states a rule, or the evidence of a failure.
	Prompt string
	// Sentence is a rule as one imperative sentence, for an instruction file. It is empty for a failure without a known remedy.
	Sentence string

	Count        int
	SessionCount int
	Runs         Runs // the newest MaxRuns
	CallCount    int  // tool calls in a typical run
	Signature    Signature

	// IsRisky reports whether a run from SelectLatest may contain a destructive step.
	IsRisky bool
	// IsReady reports whether the group has reached the suggestion threshold.
	IsReady bool
	// Command is the existing slash command or skill that the runs already use.
	Command string
	// ParentKey is the Key of the workflow or similar group that covers this group, or 0.
	ParentKey int64
	// IsDeleted reports whether the group was removed. ParentKey is then the Key of its successor, or 0.
	IsDeleted bool
}

// Signature contains the terms and step templates that most runs of a group share. It identifies a
// pattern where turn IDs cannot: after its turns have expired, or in a skill's text.
type Signature struct {
	Terms []string `json:"Words"`
	Steps []string
}
