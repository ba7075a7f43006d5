package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"spotter/internal/agents/headless"
	"spotter/internal/display"
	"spotter/internal/library/eval"
	"spotter/internal/skill"
)

// EvalPrinter is the eval.Observer that prints the progress of verify and score.
type EvalPrinter struct {
	io.Writer
	Width int
	// Status is the terminal that shows the current run on one line, or nil.
	Status io.Writer

	hasStatus bool
}

// OnRunStart replaces the status line.
func (p *EvalPrinter) OnRunStart(label string, usage headless.Usage) {
	if p.Status != nil {
		fmt.Fprintf(p.Status, "\r\x1b[K%s (%s so far)", label, FormatUsage(usage))
		p.hasStatus = true
	}
}

// ClearStatus erases the status line.
func (p *EvalPrinter) ClearStatus() {
	if p.hasStatus {
		fmt.Fprint(p.Status, "\r\x1b[K")
		p.hasStatus = false
	}
}

// Write erases the status line before any other output.
func (p *EvalPrinter) Write(data []byte) (int, error) {
	p.ClearStatus()
	return p.Writer.Write(data)
}

// OnPlan prints every prompt of plan in full, as it will be sent, and the budget.
func (p *EvalPrinter) OnPlan(plan eval.Plan) {
	fmt.Fprintf(p, "Measuring %s with %s, in a temporary copy of %s.\n",
		display.FormatPath(plan.SkillPath), plan.Agent.Title(), display.FormatPath(plan.Checkout))
	for _, group := range []struct {
		title         string
		shouldTrigger bool
	}{{"Prompts for the skill:", true}, {"Prompts that are not for it:", false}} {
		var shown []eval.Case
		for _, c := range plan.Cases {
			if c.ShouldTrigger == group.shouldTrigger && !slices.Contains(shown, c) {
				shown = append(shown, c)
			}
		}
		if len(shown) > 0 {
			fmt.Fprintf(p, "\n%s\n", group.title)
		}
		for _, c := range shown {
			if c.ExpectedResult != "" {
				c.Prompt += "\n(for the judge: " + c.ExpectedResult + ")"
			}
			fmt.Fprintf(p, "  - %s\n", strings.ReplaceAll(display.EscapeText(c.Prompt), "\n", "\n    "))
		}
	}
	limit := humanize.Comma(plan.Budget.Tokens) + " tokens"
	if plan.Budget.Dollars > 0 {
		limit = formatDollars(plan.Budget.Dollars) + " or " + limit + ", whichever comes first"
	}
	fmt.Fprintf(p, "\n%s\nSpending cap: %s.\n", ansi.Wordwrap(describeMethod(plan), p.Width, ""), limit)
}

func describeMethod(plan eval.Plan) string {
	if plan.Kind == eval.ScoreCheck {
		return fmt.Sprintf("%s of runs, with and without the skill. The agent may change the copy. %s "+
			"Each pair's commands, changes and replies are then sent twice to be judged.",
			display.FormatCount(len(plan.Cases), "pair"), plan.Agent.Traits().ShellPolicy)
	}
	method := fmt.Sprintf("%s of at most two turns, %d for each prompt. The agent may read the copy. "+
		"It gets the skill's name and description, and not its steps.", display.FormatCount(plan.RunsPerCase*len(plan.Cases), "run"), plan.RunsPerCase)
	if plan.Revise {
		method += " After a fail, the steps are sent once to ask for a better description, and all runs are repeated with it."
	}
	return method
}

// OnStart prints an empty line between the plan and the results.
func (p *EvalPrinter) OnStart() { fmt.Fprintln(p) }

// OnFinish prints the total usage, and the stop reason if the runs ended early.
func (p *EvalPrinter) OnFinish(totals eval.Totals) {
	if totals.StopReason != "" {
		fmt.Fprintf(p, "Stopped early: %s.\n", totals.StopReason)
	}
	fmt.Fprintf(p, "Spent %s.\n", FormatUsage(totals.Usage))
}

// OnProposal announces the evaluation of a proposed description, or prints err if there is no proposal.
func (p *EvalPrinter) OnProposal(err error) {
	if err != nil {
		fmt.Fprintf(p, "\nNo new description: %v.\n", err)
	} else {
		fmt.Fprint(p, "\nMeasuring a new description.\n\n")
	}
}

// OnRevisionRejected prints that the proposed description was discarded.
func (p *EvalPrinter) OnRevisionRejected() {
	fmt.Fprintln(p, "The new description did not prove better, so it is not suggested.")
}

// OnRevisionSuggested prints the current and the proposed description.
func (p *EvalPrinter) OnRevisionSuggested(current, proposed string) {
	fmt.Fprintf(p, "\nThe new description did better.\n  now: %s\n  new: %s\n", display.FormatLine(current, skill.MaxDescriptionLength), display.EscapeText(proposed))
}

// OnRevisionDeclined prints how to apply the proposed description later.
func (p *EvalPrinter) OnRevisionDeclined() {
	fmt.Fprintln(p, "The skill is unchanged. Paste the description in, or add --apply next time.")
}

// OnFileChanged prints the path of a file whose description was updated.
func (p *EvalPrinter) OnFileChanged(path string) {
	fmt.Fprintf(p, "Changed %s.\n", display.FormatPath(path))
}

// OnCase prints the verdict of r and the count of each run outcome.
func (p *EvalPrinter) OnCase(r eval.CaseResult) {
	statusLabel := map[eval.Verdict]string{eval.Pass: "ok", eval.Fail: "MISSED", eval.Undecidable: "open"}[r.Verdict]
	if r.Verdict == eval.Fail && !r.ShouldTrigger {
		statusLabel = "MISFIRED"
	}
	var outcomeCounts, errs []string
	for _, outcome := range []eval.TriggerOutcome{eval.TriggeredImmediately, eval.TriggeredAfterReads, eval.NotTriggered, eval.Errored, eval.NotRun} {
		if count := r.CountRuns(outcome); count > 0 {
			outcomeCounts = append(outcomeCounts, fmt.Sprint(count, " ", outcome))
		}
	}
	for _, run := range r.Runs {
		if run.Error != "" && !slices.Contains(errs, run.Error) {
			errs = append(errs, run.Error)
		}
	}
	p.printRow(statusLabel, len("MISFIRED"), r.Prompt, strings.Join(outcomeCounts, ", "), errs...)
}

// OnPair prints the outcome of pair and the token counts of its two runs.
func (p *EvalPrinter) OnPair(pair eval.Pair) {
	var cost string
	var notes []string
	if pair.UsageWithSkill.TotalTokens() > 0 {
		cost = fmt.Sprintf("%s against %s tokens", humanize.Comma(pair.UsageWithSkill.TotalTokens()), humanize.Comma(pair.UsageWithoutSkill.TotalTokens()))
	}
	if pair.Error != "" {
		notes = append(notes, pair.Error)
	}
	if pair.DeniedCallCount > 0 {
		notes = append(notes, "the isolation refused the skill "+display.FormatCount(pair.DeniedCallCount, "tool call"))
	}
	p.printRow(string(pair.Outcome), len(eval.Cheaper), pair.Prompt, cost, notes...)
}

func (p *EvalPrinter) printRow(statusLabel string, labelWidth int, prompt, detail string, notes ...string) {
	const detailWidth, minPromptWidth, maxPromptWidth = 36, 20, 56
	width := min(max(p.Width-labelWidth-detailWidth, minPromptWidth), maxPromptWidth)
	prompt = ansi.Truncate(display.FormatLine(prompt, width+1), width, "…")
	printCost := fmt.Sprintf("%-*s  %s%s  %s", labelWidth, statusLabel, prompt, strings.Repeat(" ", width-ansi.StringWidth(prompt)), detail)
	fmt.Fprintln(p, strings.TrimRight(printCost, " "))
	for _, note := range notes {
		fmt.Fprintf(p, "%*s  %s\n", labelWidth, "", note)
	}
}

// OnCost prints the mean usage of a run with and without the skill, and the difference.
func (p *EvalPrinter) OnCost(c eval.Cost) {
	if c == (eval.Cost{}) {
		return
	}
	fmt.Fprintln(p, "\nA run costs on average:")
	printCost := func(label, positiveSign string, m eval.MeanUsage) {
		formatSigned := func(value float64, text string) string {
			if value < 0 {
				return "-" + text
			}
			return positiveSign + text
		}
		fmt.Fprintf(p, "  %-17s %10s tokens", label, formatSigned(m.Tokens, humanize.Comma(int64(math.Round(math.Abs(m.Tokens))))))
		if c.WithSkill.Dollars > 0 {
			fmt.Fprintf(p, " %9s", formatSigned(m.Dollars, formatDollars(math.Abs(m.Dollars))))
		}
		fmt.Fprintln(p)
	}
	printCost("with the skill", "", c.WithSkill)
	printCost("without", "", c.WithoutSkill)
	printCost("difference", "+", c.Difference)
}

// OnVerdict prints verdict and its summary.
func (p *EvalPrinter) OnVerdict(verdict eval.Verdict, summary string) {
	fmt.Fprintf(p, "\n%s\n", ansi.Wordwrap(fmt.Sprintf("%s: %s.", verdict, summary), p.Width, ""))
}

// FormatUsage returns the tokens of u, and its cost if known.
func FormatUsage(u headless.Usage) string {
	text := humanize.Comma(u.TotalTokens()) + " tokens"
	if u.Dollars > 0 {
		text += ", " + formatDollars(u.Dollars)
	}
	return text
}

// formatDollars uses four decimal places below $0.10, because one run may cost less than a cent.
func formatDollars(dollars float64) string {
	if dollars > 0 && dollars < 0.1 {
		return fmt.Sprintf("$%.4f", dollars)
	}
	return fmt.Sprintf("$%.2f", dollars)
}
