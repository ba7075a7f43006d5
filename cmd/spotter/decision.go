package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/report"
	"spotter/internal/suggest"
	"spotter/store"
)

var snoozeDurationText = fmt.Sprint(suggest.SnoozeDuration.Hours()/24, " days")

func newSnoozeCommand() *cobra.Command {
	return newDecisionCommand("snooze", "Suppress a pattern's suggestions for "+snoozeDurationText, func(a *app.App, id string) (store.Pattern, error) {
		return suggest.Snooze(a.Store, id, a.Now())
	})
}

func newDismissCommand() *cobra.Command {
	return newDecisionCommand("dismiss", "Never suggest a pattern again", func(a *app.App, id string) (store.Pattern, error) {
		return suggest.Dismiss(a.Store, id, a.Now())
	})
}

func newRestoreCommand() *cobra.Command {
	return newDecisionCommand("restore", "Undo a snooze or a dismissal, or reopen a covered pattern", func(a *app.App, id string) (store.Pattern, error) {
		return a.RestorePattern(getLocation(), id)
	})
}

func newDecisionCommand(name, short string, decide func(*app.App, string) (store.Pattern, error)) *cobra.Command {
	printState := func(s report.Screen, d app.Detail) { fmt.Fprintf(s, "%s is %s.\n", d.ID, d.Entry.FormatState()) }
	return configureReportCommand(&cobra.Command{
		Use:               name + " ID",
		Short:             short,
		Example:           "  spotter " + name + " p1",
		Args:              requirePatternID,
		ValidArgsFunction: completePatterns,
	}, printState, func(application *app.App, args []string) (app.Detail, error) {
		p, err := decide(application, args[0])
		if err != nil {
			return app.Detail{}, err
		}
		return application.LoadDetail(getLocation(), p.ID)
	})
}
