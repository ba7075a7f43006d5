package report

import (
	"fmt"
	"strings"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/suggest"
	"spotter/internal/turn"
)

// maxPromptLength is the maximum length of a prompt in the detail view, in runes.
const maxPromptLength = 300

// PrintDetail prints the pattern in d, its latest runs, and the tool calls of the most recent run.
func PrintDetail(s Screen, d app.Detail) {
	s.PrintLine("%s", s.renderBold(strings.TrimSpace(fmt.Sprintf("%s %s %s", d.Kind, d.ID, formatTitle(d.Pattern)))))
	project := "several, or none"
	if d.Project != "" {
		project = display.FormatPath(d.Project)
	}
	details := [][]string{
		{s.renderFaint("state"), d.Entry.FormatState()},
		{s.renderFaint("seen"), fmt.Sprintf("%s in %s, last %s  %s", display.FormatCount(d.Count, "time"), display.FormatCount(d.SessionCount, "session"),
			display.FormatAge(d.LastRun, d.Now), s.renderAccent(renderSparkline(d.Entry.Runs, d.Now)))},
		{s.renderFaint("project"), project},
	}
	if d.Kind == pattern.Failure {
		details = append(details, []string{s.renderFaint("evidence"), formatPromptText(d.Pattern, maxPromptLength)})
	}
	if d.Sentence != "" {
		details = append(details, []string{s.renderFaint("rule"), display.FormatLine(d.Sentence, maxPromptLength)})
	}
	s.printTable(nil, details)
	if len(d.Runs) == 0 {
		s.PrintLine("\nIts turns have expired. The last was: %s", formatPromptText(d.Pattern, maxPromptLength))
		return
	}
	printRuns(s, d)
	if d.Sentence == "" {
		printCalls(s, d.Runs[0].Calls)
	}
	if d.State == suggest.Ready {
		s.PrintLine("\n%s", s.renderFaint(fmt.Sprintf("Preview with `%s`, or say no with `spotter dismiss %s`.", formatSaveCommand(d.Pattern), d.ID)))
	}
}

func printRuns(s Screen, d app.Detail) {
	var rows [][]string
	for _, run := range d.Runs[:min(len(d.Runs), maxRows)] {
		rows = append(rows, []string{strings.Join(run.TurnIDs, ","), run.Time.Format("2006-01-02 15:04"), run.Agent, display.FormatLine(strings.Join(run.Prompts, " → "), s.Width)})
	}
	s.PrintLine("")
	s.printTable([]string{"TURN", "WHEN", "WHERE", "YOU TYPED"}, rows, "WHERE")
}

func printCalls(s Screen, calls []turn.Call) {
	const maxCalls = 15
	var rows [][]string
	for _, call := range calls[:min(len(calls), maxCalls)] {
		outcome := ""
		if call.Failed {
			outcome = s.renderWarning("failed")
		}
		rows = append(rows, []string{string(call.Tool), outcome, display.FormatLine(call.Target, s.Width)})
	}
	if len(rows) > 0 {
		s.PrintLine("\n%s", s.renderFaint("THE LATEST RUN"))
		s.printTable(nil, rows)
	}
	if len(calls) > maxCalls {
		s.PrintLine("%s", s.renderFaint(fmt.Sprintf("and %d more", len(calls)-maxCalls)))
	}
}
