package eval

import (
	"context"

	"spotter/internal/skill"
)

// VerifyReport is the outcome of VerifyOptions.
type VerifyReport struct {
	Totals
	Verification
	Revision *Revision `json:"revision,omitempty"`
}

// Revision is the verification of a proposed description.
type Revision struct {
	Verification
	IsSuggested  bool     `json:"offered"`
	ChangedPaths []string `json:"applied_to,omitempty"`
}

// Result implements Report.
func (r *VerifyReport) Result() Result {
	return Result{Kind: VerifyCheck, Verdict: r.Verdict, Agent: r.Agent, Detail: r.Summary}
}

func (o VerifyOptions) run(ctx context.Context, e *Evaluation) (_ Report, err error) {
	report := &VerifyReport{}
	plan := Plan{Kind: VerifyCheck, Cases: e.cases, RunsPerCase: o.RunsPerCase, Revise: o.Revise}
	report.Totals, err = e.executePlan(ctx, plan, func(ctx context.Context) {
		report.Verification = o.measureDescription(ctx, e, e.Skill)
		if o.Revise && report.Verdict == Fail && e.runner.StopErr == nil {
			report.Revision = o.measureRevision(ctx, e, report.Verification)
		}
	})
	if err == nil && report.Revision != nil && report.Revision.IsSuggested {
		err = o.confirmRevision(e, report)
	}
	return report, err
}

func (o VerifyOptions) measureDescription(ctx context.Context, e *Evaluation, s skill.Skill) Verification {
	verification := e.runner.Verify(ctx, s, e.cases, o.RunsPerCase, func(result CaseResult) {
		if ctx.Err() == nil {
			e.Observer.OnCase(result)
		}
	})
	if ctx.Err() == nil {
		e.Observer.OnVerdict(verification.Verdict, verification.Summary)
	}
	return verification
}

func (o VerifyOptions) measureRevision(ctx context.Context, e *Evaluation, before Verification) *Revision {
	description, err := e.runner.ProposeDescription(ctx, e.Skill, before)
	e.Observer.OnProposal(err)
	if err != nil {
		return nil
	}
	revised := e.Skill
	revised.Description = description
	after := o.measureDescription(ctx, e, revised)
	improved := after.ImprovesOn(before)
	if !improved && ctx.Err() == nil {
		e.Observer.OnRevisionRejected()
	}
	return &Revision{Verification: after, IsSuggested: improved}
}

// confirmRevision saves the revised description if the user approves, and updates report to match.
func (o VerifyOptions) confirmRevision(e *Evaluation, report *VerifyReport) (err error) {
	revision := report.Revision
	e.Observer.OnRevisionSuggested(e.Skill.Description, revision.Description)
	if !o.Apply && !e.Confirm(SaveDescription) {
		e.Observer.OnRevisionDeclined()
		return nil
	}
	revision.ChangedPaths, err = UpdateDescription(e.Skill, e.Location.Checkout, revision.Description)
	for _, path := range revision.ChangedPaths {
		e.Observer.OnFileChanged(path)
	}
	if err != nil {
		return err
	}
	// The saved verdict must describe the updated skill.
	report.Verdict, report.Summary, e.Skill.Description = revision.Verdict, revision.Summary, revision.Description
	return nil
}

// ScoreReport is the outcome of ScoreOptions.
type ScoreReport struct {
	Totals
	ScoreResult
}

// Result implements Report.
func (r *ScoreReport) Result() Result {
	return Result{Kind: ScoreCheck, Verdict: r.Verdict, Agent: r.Agent, Detail: r.Summary}
}

func (o ScoreOptions) run(ctx context.Context, e *Evaluation) (_ Report, err error) {
	if o.CoverAllCases {
		o.PairCount = max(o.PairCount, len(FilterPositiveCases(e.cases)))
	}
	report := &ScoreReport{}
	plan := Plan{Kind: ScoreCheck, Cases: DistributeCases(e.cases, o.PairCount)}
	report.Totals, err = e.executePlan(ctx, plan, func(ctx context.Context) {
		report.ScoreResult = e.runner.Score(ctx, e.Skill, plan.Cases, func(pair Pair) {
			if ctx.Err() == nil {
				e.Observer.OnPair(pair)
			}
		})
		if ctx.Err() == nil {
			e.Observer.OnCost(report.Cost)
			e.Observer.OnVerdict(report.Verdict, report.Summary)
		}
	})
	return report, err
}
