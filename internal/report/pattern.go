package report

import (
	"cmp"
	"strings"
	"time"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/pattern"
)

// formatTitle returns the saved skill's slash command, else the pattern's name. It is empty for a rule.
func formatTitle(p app.Pattern) string {
	switch {
	case p.Kind.IsSavedAsRule():
		return ""
	case p.SavedAs != "":
		return "/" + display.EscapeText(p.SavedAs)
	}
	return display.EscapeText(p.Name)
}

// formatPromptText returns the prompt text of p, or the steps of a shell routine, or the outcome and evidence of a failure, truncated to limit runes.
func formatPromptText(p app.Pattern, limit int) string {
	if p.Kind == pattern.Failure {
		return display.FormatLine(strings.TrimPrefix(p.Entry.FormatOutcome()+"; "+p.Prompt, "; "), limit)
	}
	return display.FormatLine(cmp.Or(p.Sentence, p.Entry.DisplayText()), limit)
}

// formatSaveCommand returns the command line that saves p as a skill or a rule.
func formatSaveCommand(p app.Pattern) string {
	if p.Kind.IsSavedAsRule() {
		return "spotter rule " + p.ID
	}
	return "spotter draft " + p.ID
}

// renderSparkline renders the run counts of the 30 days before now, in buckets of three days.
func renderSparkline(runs pattern.Runs, now time.Time) string {
	const bucketCount = 10
	var counts [bucketCount]int
	// The scale is at least MinRunCount, so that a single run does not render as a full bar.
	maxCount := pattern.MinRunCount
	for runTime := range runs.Times() {
		if age := int(max(now.Sub(runTime), 0) / (pattern.RecurrenceWindow / bucketCount)); age < bucketCount {
			counts[bucketCount-1-age]++
			maxCount = max(maxCount, counts[bucketCount-1-age])
		}
	}
	bars, line := []rune("▁▂▃▄▅▆▇█"), make([]rune, bucketCount)
	for i, count := range counts {
		line[i] = bars[(count*(len(bars)-1)+maxCount-1)/maxCount]
	}
	return string(line)
}
