// Package headless runs an agent non-interactively on one prompt, with the user's credentials but without their other
// configuration. Each adapter implements Agent. The hook binary links this package, so it does no work at start-up.
package headless

import (
	"context"
	"errors"

	"spotter/internal/skill"
)

// Agent is an agent that supports headless runs. Name is also the name of its executable.
type Agent interface {
	Name() string
	Title() string
	SearchPaths(project string) skill.SearchPaths
	Traits() Traits
	// Run executes a task without the user's plugins, hooks, MCP servers or skills, and leaves no session log. On an
	// error it also returns the partial result. Reaching Task.MaxTurns is not an error.
	Run(context.Context, Task) (Result, error)
}

// IsolationChecker is implemented by an Agent that only some of its releases can run as Run requires.
type IsolationChecker interface {
	// CheckIsolation returns an error that explains why the program on the PATH cannot be used, or nil.
	CheckIsolation() error
}

// Traits are the differences between agents that are shown to the user.
type Traits struct {
	// ReportsCost is true if the agent reports dollars as well as tokens.
	ReportsCost bool
	// ShellPolicy is a sentence that describes which commands run under AccessReadWrite.
	ShellPolicy string
}

// Access is the set of tools that an agent may use.
type Access int

// The access levels, in increasing order.
const (
	// AccessNone allows no tools.
	AccessNone Access = iota
	// AccessReadOnly allows reading files and loading skills.
	AccessReadOnly
	// AccessReadWrite also allows editing files in Task.Dir, and running commands if the agent can sandbox them to it.
	AccessReadWrite
)

// Task is one prompt and its limits.
type Task struct {
	Prompt string
	// Skill is the name of the skill in Dir whose trigger is recorded. If
	// InvokesSkill is set, the prompt invokes it explicitly.
	Skill        string
	InvokesSkill bool

	Access   Access
	MaxTurns int // maximum number of model replies; 0 means no limit
	Budget   Budget
	Model    string // empty selects the user's configured model

	// Dir is the working directory. StateDir is an empty directory for the agent's configuration and logs.
	Dir, StateDir string
	Env           []string
}

// Result is the outcome of a run.
type Result struct {
	Response string
	Commands []string // shell commands that were executed
	// DeniedCount is the number of commands and edits that were denied because they required approval.
	DeniedCount int
	TurnCount   int
	// TriggerTurn is the 1-based turn in which the skill was triggered, or 0 if it never was.
	TriggerTurn int
	Usage       Usage
	// HasUnreportedCost is true if the run cost more than Usage reports.
	HasUnreportedCost bool
}

// RecordTrigger sets TriggerTurn to turn, unless it is already set.
func (r *Result) RecordTrigger(turn int) {
	if r.TriggerTurn == 0 {
		r.TriggerTurn = turn
	}
}

// Usage is the token counts and cost of one or more runs.
type Usage struct {
	// Input includes cached tokens, and Output includes reasoning tokens.
	Input   int64   `json:"input_tokens"`
	Cached  int64   `json:"cached_tokens"`
	Output  int64   `json:"output_tokens"`
	Dollars float64 `json:"dollars,omitempty"`
}

// TotalTokens returns the sum of Input and Output.
func (u Usage) TotalTokens() int64 { return u.Input + u.Output }

// Add returns the sum of u and other.
func (u Usage) Add(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Cached + other.Cached, u.Output + other.Output, u.Dollars + other.Dollars}
}

// Price is the cost in dollars per million tokens.
type Price struct{ Input, Cached, Output float64 }

// Budget is a limit on both tokens and dollars.
type Budget struct {
	Tokens  int64   `json:"tokens"`
	Dollars float64 `json:"dollars,omitempty"` // 0 if the price is unknown
	// Price converts tokens to dollars for an agent that reports no cost.
	Price Price `json:"-"`
}

// ErrOverBudget is returned when a run is stopped at its budget.
var ErrOverBudget = errors.New("the spending cap was reached")

// AllowsUsage reports whether u is within b.
func (b Budget) AllowsUsage(u Usage) bool {
	return u.TotalTokens() <= b.Tokens && (b.Dollars == 0 || u.Dollars < b.Dollars)
}

// Subtract returns the budget that remains after u, which b must allow.
func (b Budget) Subtract(u Usage) Budget {
	b.Tokens -= u.TotalTokens()
	if b.Dollars > 0 {
		b.Dollars -= u.Dollars
	}
	return b
}

func (p Price) estimateCost(u Usage) Usage {
	if u.Dollars == 0 {
		u.Dollars = (float64(u.Input-u.Cached)*p.Input + float64(u.Cached)*p.Cached + float64(u.Output)*p.Output) / 1e6
	}
	return u
}
