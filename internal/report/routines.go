package report

import (
	"fmt"
	"strings"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/suggest"
)

// PrintRoutines prints the history files and the routines in r, with their commands.
func PrintRoutines(s Screen, r app.Routines) {
	for _, source := range r.Sources {
		s.PrintLine("Read %s from %s.", display.FormatCount(source.CommandCount, "command"), display.FormatPath(source.Path))
		if source.ExcludedCount > 0 {
			s.PrintLine("Left out %d that may have run in an excluded directory.", source.ExcludedCount)
		}
	}
	if len(r.Routines) == 0 {
		s.PrintLine("\n%s\n%s", s.renderBold("No routine found"),
			s.renderFaint("A routine is two or more commands that were run together 3 times, in more than one shell session."))
		return
	}
	s.PrintLine("\n%s", s.renderBold(display.FormatCount(len(r.Routines), "routine")))
	for _, routine := range r.Routines {
		printRoutine(s, routine)
	}
	if topRoutine := r.Routines[0]; topRoutine.State == suggest.Ready {
		s.PrintLine("\n%s", s.renderFaint(fmt.Sprintf("Preview with `%s`, or go through them with `spotter review`.", formatSaveCommand(topRoutine.Pattern))))
	}
}

func printRoutine(s Screen, r app.Routine) {
	const indent = "    "
	details := display.FormatCount(r.Count, "time")
	if r.Project != "" {
		details += " in " + display.FormatPath(r.Project)
	}
	if r.State != suggest.Ready {
		details += ", " + string(r.State)
	}
	s.PrintLine("\n%s  %s", s.renderBold(strings.TrimSpace(r.ID+"  "+formatTitle(r.Pattern))), s.renderFaint(details))
	for _, command := range r.Commands {
		s.PrintLine("%s", indent+display.FormatLine(command, max(s.Width, 2*len(indent))-len(indent)))
	}
}
