package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spotter/internal/agents/headless"
	"spotter/internal/display"
	"spotter/internal/skill"
)

// maxTriggerTurns allows the agent one turn of reads before it selects a skill.
const maxTriggerTurns = 2

// stubBody replaces the skill's body during verification. An agent selects a skill before it
// reads the body, so the real body is not needed and cannot be executed.
const stubBody = "This skill is only being tested. Do nothing more, and reply with the one word: done"

// TriggerOutcome is whether and when the agent invoked the skill in one run.
type TriggerOutcome string

// The trigger outcomes.
const (
	TriggeredImmediately TriggerOutcome = "at once"
	TriggeredAfterReads  TriggerOutcome = "after a look around"
	NotTriggered         TriggerOutcome = "quiet"
	Errored              TriggerOutcome = "error"
	NotRun               TriggerOutcome = "not run"
)

// Attempt is one run of a case.
type Attempt struct {
	Outcome TriggerOutcome `json:"reaction"`
	Error   string         `json:"error,omitempty"`
}

// CaseResult is a case with all the runs that were planned for it.
type CaseResult struct {
	Case
	Runs    []Attempt `json:"runs"`
	Verdict Verdict   `json:"verdict"`
}

// Verification is the result of testing one description on all cases.
type Verification struct {
	Description string       `json:"description"`
	Verdict     Verdict      `json:"verdict"`
	Summary     string       `json:"summary"`
	Cases       []CaseResult `json:"cases"`
}

// Verify runs each case runsPerCase times, and calls onCase after each case.
func (r *Runner) Verify(ctx context.Context, s skill.Skill, cases []Case, runsPerCase int, onCase func(CaseResult)) Verification {
	stub := s.StripPrivileges()
	stub.Body, stub.Path = stubBody, ""
	r.stageSkills(ctx, stub)
	v := Verification{Description: s.Description}
	for i, c := range cases {
		result := CaseResult{Case: c}
		for run := range runsPerCase {
			label := fmt.Sprintf("run %d of %d", i*runsPerCase+run+1, len(cases)*runsPerCase)
			task := headless.Task{Prompt: c.Prompt, Skill: s.Name, Access: headless.AccessReadOnly, MaxTurns: maxTriggerTurns}
			result.Runs = append(result.Runs, classifyAttempt(r.runTask(ctx, label, task)))
		}
		result.Verdict = result.computeMajorityVerdict()
		v.Cases = append(v.Cases, result)
		onCase(result)
	}
	v.Verdict, v.Summary = computeVerifyVerdict(v.Cases), summarizeCases(v.Cases)
	return v
}

func classifyAttempt(result headless.Result, err error) Attempt {
	switch {
	case errors.Is(err, errNotRun):
		return Attempt{Outcome: NotRun}
	case err != nil:
		return Attempt{Errored, formatError(err)}
	case result.TriggerTurn == 1:
		return Attempt{Outcome: TriggeredImmediately}
	case result.TriggerTurn > 1 && result.TriggerTurn <= maxTriggerTurns:
		return Attempt{Outcome: TriggeredAfterReads}
	}
	return Attempt{Outcome: NotTriggered}
}

// CountRuns returns the number of runs whose outcome is in outcomes.
func (r CaseResult) CountRuns(outcomes ...TriggerOutcome) (count int) {
	for _, run := range r.Runs {
		if slices.Contains(outcomes, run.Outcome) {
			count++
		}
	}
	return count
}

// computeMajorityVerdict requires more than half of the planned runs to agree. An
// errored or skipped run counts for neither verdict.
func (r CaseResult) computeMajorityVerdict() Verdict {
	correctCount, incorrectCount := r.CountRuns(TriggeredImmediately, TriggeredAfterReads), r.CountRuns(NotTriggered)
	if !r.ShouldTrigger {
		correctCount, incorrectCount = incorrectCount, correctCount
	}
	switch {
	case 2*correctCount > len(r.Runs):
		return Pass
	case 2*incorrectCount > len(r.Runs):
		return Fail
	}
	return Undecidable
}

func computeVerifyVerdict(cases []CaseResult) Verdict {
	switch {
	case countCases(cases, Fail) > 0:
		return Fail
	case countCases(cases, Undecidable) > 0:
		return Undecidable
	}
	return Pass
}

func countCases(cases []CaseResult, verdict Verdict) (count int) {
	for _, c := range cases {
		if c.Verdict == verdict {
			count++
		}
	}
	return count
}

// summarizeCases returns a summary that contains no prompt, because it is exported with the skill.
func summarizeCases(cases []CaseResult) string {
	var positives, negatives []CaseResult
	delayedCount := 0
	for _, c := range cases {
		if !c.ShouldTrigger {
			negatives = append(negatives, c)
			continue
		}
		positives = append(positives, c)
		if c.Verdict == Pass && 2*c.CountRuns(TriggeredImmediately) <= len(c.Runs) {
			delayedCount++
		}
	}
	summary := fmt.Sprintf("triggered on %d of %s", countCases(positives, Pass), display.FormatCount(len(positives), "wording"))
	if delayedCount > 0 {
		summary += fmt.Sprintf(" (%d %s)", delayedCount, TriggeredAfterReads)
	}
	if len(negatives) == 0 {
		summary += ", and was tried on no other prompt"
	} else {
		summary += fmt.Sprintf(", and stayed quiet on %d of %s", countCases(negatives, Pass), display.FormatCount(len(negatives), "other prompt"))
	}
	if undecidedCount := countCases(cases, Undecidable); undecidedCount > 0 {
		summary += "; no majority for " + display.FormatCount(undecidedCount, "case")
	}
	return summary
}
