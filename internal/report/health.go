package report

import (
	"fmt"
	"strings"

	"spotter/internal/display"
	"spotter/internal/setup"
)

// PrintHealth prints each finding in health, with the fix for each fault.
func PrintHealth(out Screen, health setup.HealthReport) {
	const rowFormat, logLineLength = "  %-5s  %-10s  %s", 200
	for _, section := range health.Sections {
		fmt.Fprintln(out, section.Title)
		for _, finding := range section.Findings {
			if finding.Fix == "" {
				out.PrintLine(rowFormat, "ok", finding.Subject, abbreviatePaths(finding.Detail))
				continue
			}
			out.PrintLine(rowFormat, "FAULT", finding.Subject, abbreviatePaths(finding.Detail))
			out.PrintLine(rowFormat, "", "", "fix: "+abbreviatePaths(finding.Fix))
		}
	}
	if len(health.Log) > 0 {
		fmt.Fprintln(out, "Latest lines of the log")
	}
	for _, line := range health.Log {
		fmt.Fprintln(out, " ", display.FormatLine(line, logLineLength))
	}
	if health.IsHealthy {
		fmt.Fprintln(out, "\nAll checks passed.")
	} else {
		fmt.Fprintf(out, "\n%s to fix.\n", display.FormatCount(health.CountFaults(), "fault"))
	}
}

func abbreviatePaths(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = display.FormatPath(word)
	}
	return strings.Join(words, " ")
}
