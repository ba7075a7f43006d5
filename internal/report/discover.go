package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/suggest"
)

// PrintDiscoveryPlan prints what discover is about to send, and to which agent.
func PrintDiscoveryPlan(s Screen, plan app.DiscoveryPlan) {
	s.PrintLine("%s", s.renderBold(fmt.Sprintf("This sends %s to %s: about %s tokens, in %s.", display.FormatCount(plan.PromptCount, "prompt"),
		plan.Agent, formatTokenEstimate(plan.TokenCount), display.FormatCount(plan.RequestCount, "request"))))
	s.PrintLine("  Projects: %s", formatPromptCounts(plan.ProjectCounts, display.FormatPath))
	s.PrintLine("  Typed to: %s", formatPromptCounts(plan.AgentCounts, display.EscapeText))
	if plan.EarlierCount > 0 {
		s.PrintLine("  %d of them were read before, and summarise the earlier history.", plan.EarlierCount)
	}
	s.PrintLine("The prompts are redacted and shortened, and come with their main steps and your")
	s.PrintLine("known patterns. Add --digest to print the exact text.")
}

func formatPromptCounts(counts map[string]int, formatName func(string) string) string {
	var items []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		items = append(items, fmt.Sprintf("%s (%d)", cmp.Or(formatName(name), "unknown"), counts[name]))
	}
	return strings.Join(items, ", ")
}

func formatTokenEstimate(tokenCount int) string {
	const precision = 100
	return humanize.Comma(int64((tokenCount + precision - 1) / precision * precision))
}

// PrintNothingUnread explains an empty digest.
func PrintNothingUnread(s Screen, digest app.Digest) {
	if digest.Project == "" {
		s.PrintLine("There are no unread prompts.")
		return
	}
	s.PrintLine("There are no unread prompts in %s; --all reads every project.", display.FormatPath(digest.Project))
}

// PrintDiscovery prints the outcome of each proposal.
func PrintDiscovery(s Screen, d app.Discovery) {
	status := app.Status{Patterns: d.Patterns, Now: d.Now}
	if len(d.Patterns) == 0 {
		s.PrintLine("%s", s.renderBold("No repeat was found"))
	} else {
		s.PrintLine("%s\n", s.renderBold(display.FormatCount(len(d.Patterns), "repeat")+" found"))
		printPatterns(s, status, d.Patterns)
		s.PrintLine("")
	}
	if len(d.Rejected) > 0 {
		s.PrintLine("Not worth saving, and back to watching: %s", strings.Join(d.Rejected, ", "))
	}
	for _, skipped := range d.Skipped {
		s.PrintLine("%sSkipped %q: %s", s.renderWarning("! "), skipped.Title, display.EscapeText(skipped.Reason))
	}
	if d.Usage.TotalTokens() > 0 {
		s.PrintLine("Spent %s.", FormatUsage(d.Usage))
	}
	if i := slices.IndexFunc(d.Patterns, func(p app.Pattern) bool { return p.State == suggest.Ready }); i >= 0 {
		s.PrintLine("%s", s.renderFaint(fmt.Sprintf("Preview with `%s`, or go through them with `spotter review`.", formatSaveCommand(d.Patterns[i]))))
	}
}

// formatDiscoveryHint returns the line that mentions discover. st.Unread must not be zero.
func formatDiscoveryHint(st app.Status) string {
	command, count := "spotter discover", fmt.Sprint(st.Unread.PromptCount)
	if st.Project == "" {
		command += " --all"
	}
	tokens := formatTokenEstimate(st.Unread.TokenCount)
	if st.Unread.IsPartial {
		count, tokens = count+"+", tokens+"+"
	}
	return fmt.Sprintf("`%s` finds more: your agent reads %s prompts (~%s tokens).", command, count, tokens)
}
