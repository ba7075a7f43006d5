package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/headless"
	"spotter/internal/agents/registry"
	"spotter/internal/display"
	"spotter/internal/library"
	"spotter/internal/skill"
	"spotter/redact"
)

// maxConsecutiveErrors is the number of consecutive failed runs after which the Runner stops.
const maxConsecutiveErrors = 3

// ListRunnableAgents returns the agent called name or, if name is empty, every
// agent that supports headless runs. It fails unless one is on the PATH.
func ListRunnableAgents(name string) ([]headless.Agent, error) {
	candidates, missingDescription := registry.ListAgents(), "none of "+strings.Join(registry.ListNames(), ", ")
	if name != "" {
		agent, err := registry.FindAgent(name)
		if err != nil {
			return nil, err
		}
		candidates, missingDescription = []agents.Agent{agent}, "no "+agent.Name()
	}
	var usable []headless.Agent
	refusal := fmt.Errorf("this command runs an agent, and the PATH has %s", missingDescription)
	for _, candidate := range candidates {
		agent, ok := candidate.(headless.Agent)
		if _, err := exec.LookPath(candidate.Name()); !ok || err != nil {
			continue
		}
		if checker, ok := candidate.(headless.IsolationChecker); ok {
			if err := checker.CheckIsolation(); err != nil {
				refusal = err
				continue
			}
		}
		usable = append(usable, agent)
	}
	if len(usable) == 0 {
		return nil, refusal
	}
	return usable, nil
}

// SelectAgent returns the agent called name. If name is empty, it returns the first
// agent on the PATH that loads s, or else the first on the PATH.
func SelectAgent(name string, s skill.Skill, checkout string) (headless.Agent, error) {
	usable, err := ListRunnableAgents(name)
	if err != nil {
		return nil, err
	}
	entry := library.Open(checkout).FindEntry(s)
	loadsSkill := func(agent headless.Agent) bool { return entry != nil && slices.Contains(entry.Agents, agent.Name()) }
	return usable[max(slices.IndexFunc(usable, loadsSkill), 0)], nil
}

// Runner runs an agent in a temporary checkout, and keeps the total usage within Budget. Runs are sequential,
// because concurrent runs would each miss the prompt cache and could each exceed the budget.
type Runner struct {
	Agent    headless.Agent
	Checkout *TempCheckout
	Model    string
	Budget   headless.Budget
	Timeout  time.Duration // for one run
	// OnRunStart is called before each run.
	OnRunStart func(label string)

	// Usage is the total of all runs. Once StopErr is set, no further run starts.
	Usage   headless.Usage
	StopErr error

	peakUsage             map[headless.Access]headless.Usage
	consecutiveErrorCount int
}

// StopReason returns StopErr formatted for a report, or "".
func (r *Runner) StopReason() string { return formatError(r.StopErr) }

// stageSkills resets the checkout and saves skills in it. A failure sets r.StopErr.
func (r *Runner) stageSkills(ctx context.Context, skills ...skill.Skill) {
	if r.StopErr != nil {
		return
	}
	err := r.Checkout.Reset(ctx)
	for _, s := range skills {
		if err == nil {
			_, err = skill.Save(s, []skill.SearchPaths{r.Agent.SearchPaths(r.Checkout.Dir)})
		}
	}
	r.StopErr = cmp.Or(context.Cause(ctx), err)
}

// runTask runs task, or returns errNotRun if r has stopped. It sets r.StopErr if no further run may start.
func (r *Runner) runTask(ctx context.Context, label string, task headless.Task) (result headless.Result, err error) {
	// An aborted run costs tokens and gives no result, so none starts unless the budget covers the peak usage so far.
	if r.StopErr == nil && !r.Budget.AllowsUsage(r.Usage.Add(r.peakUsage[task.Access])) {
		r.StopErr = headless.ErrOverBudget
	}
	if r.StopErr == nil {
		task.StateDir, r.StopErr = r.Checkout.ResetStateDirectory()
	}
	if r.StopErr != nil {
		return result, errNotRun
	}
	r.OnRunStart(label)
	task.Dir, task.Env, task.Model, task.Budget = r.Checkout.Dir, BuildEnvironment(), r.Model, r.Budget.Subtract(r.Usage)
	timeoutCtx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("no result within %v", r.Timeout))
	defer cancel()
	result, err = r.Agent.Run(timeoutCtx, task)
	r.recordUsage(task.Access, result.Usage)

	r.consecutiveErrorCount++
	if err == nil {
		r.consecutiveErrorCount = 0
	}
	switch {
	case ctx.Err() != nil:
		r.StopErr = context.Cause(ctx)
	case errors.Is(err, headless.ErrOverBudget):
		r.StopErr = err
	case result.HasUnreportedCost || err == nil && result.Usage.TotalTokens() == 0:
		r.StopErr = errors.New("a run did not report its usage, so the budget cannot be enforced")
	case r.consecutiveErrorCount == maxConsecutiveErrors:
		r.StopErr = fmt.Errorf("%d consecutive runs failed", maxConsecutiveErrors)
	}
	return result, err
}

var errNotRun = errors.New("not run")

func (r *Runner) recordUsage(access headless.Access, usage headless.Usage) {
	r.Usage = r.Usage.Add(usage)
	if r.peakUsage == nil {
		r.peakUsage = map[headless.Access]headless.Usage{}
	}
	peak := r.peakUsage[access]
	r.peakUsage[access] = headless.Usage{Input: max(peak.TotalTokens(), usage.TotalTokens()), Dollars: max(peak.Dollars, usage.Dollars)}
}

// formatError returns err as one redacted line for a report. Agents' error messages can contain API keys.
func formatError(err error) string {
	const limit = 300
	if err == nil {
		return ""
	}
	return display.FormatLine(redact.Text(err.Error()), limit)
}
