package eval

import (
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"spotter/internal/agents/headless"
	"spotter/internal/config"
	"spotter/internal/project"
	"spotter/internal/skill"
	"spotter/store"
)

// Evaluation measures one skill by one Method, and saves the verdict for `skills export`.
type Evaluation struct {
	Options
	Method   Method
	Home     config.Home
	Store    *store.Store
	Skill    skill.Skill
	Location project.Location
	Observer Observer
	// Confirm prompts the user. No prompt is sent and no skill is modified unless it returns true.
	Confirm func(Confirmation) bool

	cases  []Case
	runner *Runner
}

// Report is a *VerifyReport or a *ScoreReport.
type Report interface {
	// Result returns the verdict in its stored form.
	Result() Result
}

// Totals holds the fields that are common to all reports.
type Totals struct {
	Skill      string          `json:"skill"`
	Agent      string          `json:"agent"`
	Budget     headless.Budget `json:"cap"`
	Usage      headless.Usage  `json:"spent"`
	StopReason string          `json:"stopped,omitempty"`
}

// InterruptedError is returned when a signal stops the evaluation. Usage is the total up to that point.
type InterruptedError struct{ Usage headless.Usage }

func (*InterruptedError) Error() string { return "interrupted" }

// LoadCases validates the skill for e.Method, and returns the cases that Run would use.
func (e *Evaluation) LoadCases() ([]Case, error) {
	if e.Skill.Path == "" {
		return nil, fmt.Errorf("%s is part of spotter; only your own skills can be measured", e.Skill.Name)
	}
	if err := e.Skill.Validate(); err != nil {
		return nil, &InvalidSkillError{e.Skill.Path, err}
	}
	if err := e.Method.validate(e.Skill); err != nil {
		return nil, err
	}
	if e.CaseFile != "" {
		return ReadCases(e.CaseFile)
	}
	cases, err := LoadHistoryCases(e.Store, e.Skill, e.Location.Root)
	if err == nil && len(cases) == 0 {
		return nil, fmt.Errorf("%w for what %s does", ErrNoCases, e.Skill.Name)
	}
	return cases, err
}

// Run performs the evaluation. If only saving the verdict fails, it returns the report with the error.
func (e *Evaluation) Run(ctx context.Context) (Report, error) {
	var err error
	if e.cases, err = e.LoadCases(); err != nil {
		return nil, err
	}
	agent, err := SelectAgent(e.Agent, e.Skill, e.Location.Checkout)
	if err != nil {
		return nil, err
	}
	budget, err := e.buildBudget(agent)
	if err != nil {
		return nil, err
	}
	e.runner = &Runner{Agent: agent, Model: e.Model, Budget: budget, Timeout: e.Timeout, OnRunStart: func(label string) {
		e.Observer.OnRunStart(label, e.runner.Usage)
	}}
	report, err := e.Method.run(ctx, e)
	if err != nil {
		return nil, err
	}
	return report, SaveResult(e.Home, e.Skill, report.Result())
}

// executePlan shows plan, asks for confirmation, and then calls measure with a temporary checkout.
func (e *Evaluation) executePlan(ctx context.Context, plan Plan, measure func(context.Context)) (Totals, error) {
	plan.SkillPath, plan.Checkout, plan.Agent, plan.Budget = e.Skill.Path, e.Location.Checkout, e.runner.Agent, e.runner.Budget
	e.Observer.OnPlan(plan)
	if !e.Confirm(SendPrompts) {
		return Totals{}, ErrNotApproved
	}
	e.Observer.OnStart()

	// The agent is detached from this terminal, so it does not receive SIGHUP when the terminal closes.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	var err error
	if e.runner.Checkout, err = NewTempCheckout(ctx, e.Home, e.Location.Checkout); err != nil {
		return Totals{}, err
	}
	measure(ctx)
	err = e.runner.Checkout.Close()
	if ctx.Err() != nil {
		return Totals{}, &InterruptedError{e.runner.Usage}
	}
	totals := Totals{e.Skill.Name, e.runner.Agent.Name(), e.runner.Budget, e.runner.Usage, e.runner.StopReason()}
	e.Observer.OnFinish(totals)
	return totals, err
}
