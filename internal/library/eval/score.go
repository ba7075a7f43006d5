package eval

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spotter/internal/agents/headless"
	"spotter/internal/display"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

// PairOutcome is the result of comparing the run with the skill to the run without it.
type PairOutcome string

// The outcomes.
const (
	Better PairOutcome = "better"
	// Cheaper and Costlier are ties in quality with a significant difference in tokens.
	Cheaper  PairOutcome = "as good and cheaper"
	Same     PairOutcome = "same"
	Costlier PairOutcome = "as good but dearer"
	Worse    PairOutcome = "worse"
	// Inconsistent means that the judge's choice depended on the order of the results.
	Inconsistent PairOutcome = "split"
	PairErrored  PairOutcome = "error"
	PairSkipped  PairOutcome = "not run"
)

// cheaperTokenRatio is the token ratio below which a saving exceeds the variance between runs.
const cheaperTokenRatio = 0.75

// Pair is the result of running one prompt with and without the skill.
type Pair struct {
	Prompt  string      `json:"prompt"`
	Outcome PairOutcome `json:"outcome"`
	Error   string      `json:"error,omitempty"`
	// UsageWithSkill and UsageWithoutSkill are set if both runs completed.
	UsageWithSkill    headless.Usage `json:"with,omitzero"`
	UsageWithoutSkill headless.Usage `json:"without,omitzero"`
	// DeniedCallCount is the number of tool calls that the sandbox denied in the run with the skill.
	DeniedCallCount int `json:"refused_calls,omitempty"`
}

// ScoreResult is the measured effect of a skill.
type ScoreResult struct {
	Verdict Verdict `json:"verdict"`
	Summary string  `json:"summary"`
	Pairs   []Pair  `json:"pairs"`
	Cost    Cost    `json:"cost_per_run,omitzero"`
}

// Cost is the mean usage over the pairs in which both runs completed, excluding the judge.
type Cost struct {
	WithSkill    MeanUsage `json:"with"`
	WithoutSkill MeanUsage `json:"without"`
	// Difference is WithSkill minus WithoutSkill.
	Difference MeanUsage `json:"difference"`
}

// MeanUsage is the mean usage of one run.
type MeanUsage struct {
	Tokens  float64 `json:"tokens"`
	Dollars float64 `json:"dollars,omitempty"`
}

// ErrDangerous is returned for a skill that must not be executed.
var ErrDangerous = errors.New("has dangerous steps, so it is never executed")

// CheckSafe returns an error that wraps ErrDangerous if s has a dangerous command.
func CheckSafe(s skill.Skill) error {
	const maxCommandLength = 60
	commands, err := outline.FindDangerousCommands(s)
	if err != nil || len(commands) == 0 {
		return err
	}
	return fmt.Errorf("%s %w: %s", s.Name, ErrDangerous, display.FormatLine(sanitizePrompt(strings.Join(commands, "; ")), len(commands)*maxCommandLength))
}

// DistributeCases returns one positive case for each of pairs, in round-robin order.
func DistributeCases(cases []Case, pairs int) []Case {
	cases = FilterPositiveCases(cases)
	distributed := make([]Case, pairs)
	for i := range distributed {
		distributed[i] = cases[i%len(cases)]
	}
	return distributed
}

// Score runs each case with and without s, and calls onPair after each pair.
func (r *Runner) Score(ctx context.Context, s skill.Skill, cases []Case, onPair func(Pair)) ScoreResult {
	if r.StopErr == nil {
		r.StopErr = CheckSafe(s)
	}
	var pairs []Pair
	for i, c := range cases {
		// The first run of a pair pays to fill the prompt cache, so the order alternates.
		pair, err := r.runPair(ctx, fmt.Sprintf("pair %d of %d", i+1, len(cases)), s.StripPrivileges(), c, i%2 == 0)
		if errors.Is(err, errNotRun) {
			pair.Outcome = PairSkipped
		} else if err != nil {
			pair.Outcome, pair.Error = PairErrored, formatError(err)
		}
		pairs = append(pairs, pair)
		onPair(pair)
	}
	cost := computeCost(pairs)
	return ScoreResult{computeScoreVerdict(pairs), summarizePairs(pairs) + cost.formatSummary(), pairs, cost}
}

// taskResult is the result of a run and the diff of its changes.
type taskResult struct {
	headless.Result
	diff string
}

func (r *Runner) runPair(ctx context.Context, label string, s skill.Skill, c Case, skillFirst bool) (runPair Pair, err error) {
	runPair.Prompt = c.Prompt
	var withSkill, withoutSkill taskResult
	for _, usesSkill := range []bool{skillFirst, !skillFirst} {
		task := headless.Task{Prompt: c.Prompt, Access: headless.AccessReadWrite}
		if usesSkill {
			task.Skill, task.InvokesSkill = s.Name, true
			withSkill, err = r.runInCleanCheckout(ctx, label+", with the skill", task, s)
		} else {
			withoutSkill, err = r.runInCleanCheckout(ctx, label+", without the skill", task)
		}
		if err != nil {
			return runPair, err
		}
	}
	runPair.UsageWithSkill, runPair.UsageWithoutSkill, runPair.DeniedCallCount = withSkill.Usage, withoutSkill.Usage, withSkill.DeniedCount

	// Reset the checkout, so that the judge loads no instruction file that a run wrote.
	r.stageSkills(ctx)
	first, err := r.judgeResults(ctx, label, c, withSkill, withoutSkill)
	if err != nil {
		return runPair, err
	}
	second, err := r.judgeResults(ctx, label, c, withoutSkill, withSkill)
	runPair.Outcome = classifyPair(first, -second, float64(withSkill.Usage.TotalTokens())/float64(withoutSkill.Usage.TotalTokens()))
	return runPair, err
}

func (r *Runner) runInCleanCheckout(ctx context.Context, label string, task headless.Task, skills ...skill.Skill) (w taskResult, err error) {
	r.stageSkills(ctx, skills...)
	if w.Result, err = r.runTask(ctx, label, task); err != nil {
		return w, err
	}
	if task.InvokesSkill && w.TriggerTurn == 0 {
		return w, errors.New("the agent did not load the skill when told to")
	}
	w.diff, err = r.Checkout.Diff(ctx)
	return w, err
}

// classifyPair combines the judge's preferences in both orders, where preferFirst favors the skill.
// tokenRatio is the tokens with the skill divided by the tokens without it.
func classifyPair(first, second preference, tokenRatio float64) PairOutcome {
	switch {
	case first != second:
		return Inconsistent
	case first == preferFirst:
		return Better
	case first == preferSecond:
		return Worse
	case tokenRatio <= cheaperTokenRatio:
		return Cheaper
	case tokenRatio >= 1/cheaperTokenRatio:
		return Costlier
	}
	return Same
}

func countOutcomes(pairs []Pair) map[PairOutcome]int {
	counts := map[PairOutcome]int{}
	for _, pair := range pairs {
		counts[pair.Outcome]++
	}
	return counts
}

// computeScoreVerdict returns Pass if wins minus losses exceed half of pairs, counting each missing
// pair as a loss. With six pairs and random outcomes, that happens 7 times in 64. It returns Fail if
// the margin would not be positive even with every missing or inconsistent pair won, unless the
// sandbox denied the skill's calls in most pairs.
func computeScoreVerdict(pairs []Pair) Verdict {
	n := countOutcomes(pairs)
	margin, missingCount := n[Better]+n[Cheaper]-n[Worse]-n[Costlier], n[PairErrored]+n[PairSkipped]
	switch {
	case 2*(margin-missingCount) > len(pairs):
		return Pass
	case margin+missingCount+n[Inconsistent] <= 0 && 2*countDeniedPairs(pairs) <= len(pairs):
		return Fail
	}
	return Undecidable
}

func countDeniedPairs(pairs []Pair) (n int) {
	for _, pair := range pairs {
		n += min(pair.DeniedCallCount, 1)
	}
	return n
}

func summarizePairs(pairs []Pair) string {
	counts := countOutcomes(pairs)
	var parts []string
	for _, outcome := range []PairOutcome{Better, Cheaper, Same, Costlier, Worse, Inconsistent, PairErrored, PairSkipped} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
		}
	}
	summary := display.FormatCount(len(pairs), "pair") + " (" + strings.Join(parts, ", ") + ")"
	if n := countDeniedPairs(pairs); n > 0 {
		summary += fmt.Sprintf("; the isolation hindered the skill in %d", n)
	}
	return summary
}

func computeCost(pairs []Pair) Cost {
	var withSkill, withoutSkill headless.Usage
	var n float64
	for _, pair := range pairs {
		if pair.UsageWithSkill.TotalTokens() > 0 {
			withSkill, withoutSkill, n = withSkill.Add(pair.UsageWithSkill), withoutSkill.Add(pair.UsageWithoutSkill), n+1
		}
	}
	if n == 0 {
		return Cost{}
	}
	return Cost{
		WithSkill:    MeanUsage{float64(withSkill.TotalTokens()) / n, withSkill.Dollars / n},
		WithoutSkill: MeanUsage{float64(withoutSkill.TotalTokens()) / n, withoutSkill.Dollars / n},
		Difference:   MeanUsage{float64(withSkill.TotalTokens()-withoutSkill.TotalTokens()) / n, (withSkill.Dollars - withoutSkill.Dollars) / n},
	}
}

func (c Cost) formatSummary() string {
	if c.WithoutSkill.Tokens == 0 {
		return ""
	}
	return fmt.Sprintf("; %+.0f%% tokens with the skill", 100*c.Difference.Tokens/c.WithoutSkill.Tokens)
}
