package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"spotter/internal/agents/headless"
	"spotter/internal/display"
	"spotter/internal/skill"
)

// maxRepeats bounds VerifyOptions.RunsPerCase and ScoreOptions.PairCount.
const maxRepeats = 99

// Errors for which callers can suggest a fix. Each is wrapped in a longer message.
var (
	ErrManualOnly  = errors.New("is manual-only")
	ErrNoCases     = errors.New("your history holds no request in your own words")
	ErrNoCost      = errors.New("reports no cost")
	ErrNotApproved = errors.New("nothing was sent")
)

// InvalidSkillError is returned when the skill at Path violates the open format.
type InvalidSkillError struct {
	Path string
	Err  error
}

func (e *InvalidSkillError) Error() string { return display.FormatPath(e.Path) + ": " + e.Err.Error() }

func (e *InvalidSkillError) Unwrap() error { return e.Err }

// Options are the settings that verify and score share.
type Options struct {
	// Agent and Model are optional. Without CaseFile, the cases come from the history.
	Agent, Model, CaseFile string
	Budget                 headless.Budget
	// RequireCostLimit rejects an agent for which Budget.Dollars cannot be enforced.
	RequireCostLimit bool
	// Price is nil, or the price in dollars per million input, cached and output tokens.
	Price []float64
	// Timeout limits one run.
	Timeout time.Duration
}

// buildBudget validates o, and returns the budget that can be enforced with agent.
func (o Options) buildBudget(agent headless.Agent) (headless.Budget, error) {
	budget := o.Budget
	switch {
	case !(budget.Dollars > 0) || math.IsInf(budget.Dollars, 0) || budget.Tokens <= 0 || o.Timeout <= 0:
		return budget, errors.New("--max-cost, --max-tokens and --timeout must be above zero")
	case o.Price != nil:
		if len(o.Price) != 3 || !(min(o.Price[0], o.Price[2]) > 0 && o.Price[1] >= 0) {
			return budget, errors.New("--price takes three prices, such as 1.25,0.125,10")
		}
		budget.Price = headless.Price{Input: o.Price[0], Cached: o.Price[1], Output: o.Price[2]}
	case agent.Traits().ReportsCost:
	case o.RequireCostLimit:
		return budget, fmt.Errorf("%s %w, so --max-cost cannot be enforced", agent.Title(), ErrNoCost)
	default:
		budget.Dollars = 0
	}
	return budget, nil
}

// Method is VerifyOptions or ScoreOptions.
type Method interface {
	validate(skill.Skill) error
	run(context.Context, *Evaluation) (Report, error)
}

// VerifyOptions is the Method that tests whether a skill triggers.
type VerifyOptions struct {
	// RunsPerCase is the number of times that each prompt is sent.
	RunsPerCase int
	// Revise requests a better description after a failed verification. Apply saves it without confirmation.
	Revise, Apply bool
}

func (o VerifyOptions) validate(s skill.Skill) error {
	switch {
	case o.RunsPerCase < 1 || o.RunsPerCase > maxRepeats || o.RunsPerCase%2 == 0:
		return fmt.Errorf("--runs takes an odd number from 1 to %d, so that there is a majority", maxRepeats)
	case o.Apply && !o.Revise:
		return errors.New("--apply needs --revise")
	case s.IsManual:
		return fmt.Errorf("%s %w: no agent starts it by itself, so there is no trigger to verify", s.Name, ErrManualOnly)
	}
	return nil
}

// ScoreOptions is the Method that compares an agent's work with and without a skill.
type ScoreOptions struct {
	PairCount int
	// CoverAllCases raises PairCount to the number of positive cases.
	CoverAllCases bool
}

func (o ScoreOptions) validate(s skill.Skill) error {
	if o.PairCount < 1 || o.PairCount > maxRepeats {
		return fmt.Errorf("--pairs takes a number from 1 to %d", maxRepeats)
	}
	return CheckSafe(s)
}
