package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/report"
	"spotter/internal/suggest"
	"spotter/store"
)

type statusFlags struct {
	all, asJSON          bool
	project, kind, since string
}

func newStatusCommand() *cobra.Command {
	var flags statusFlags
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "List what you repeat, ranked by the effort that saving it would spare",
		Example: "  spotter status\n  spotter status --all --kind rule --since 7d",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			// Most allocations stay live until the status is printed, so collect garbage less often.
			defer debug.SetGCPercent(debug.SetGCPercent(400))
			filter, err := flags.buildFilter(application.Now())
			if err != nil {
				return err
			}
			status, err := application.LoadStatus(suggest.NewInventory(getProjectRoot()), filter)
			if err == nil && flags.asJSON {
				err = status.ClassifyManualOnly(application, getLocation())
			}
			if err != nil {
				return err
			}
			render := report.PrintStatus
			if flags.all {
				render = report.PrintFullStatus
			}
			return printReport(cmd, flags.asJSON, status, func(s report.Screen) { render(s, status) })
		}),
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "list all projects, with dismissed and covered patterns")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&flags.project, "project", "", "list the project in this `directory`")
	cmd.Flags().StringVar(&flags.kind, "kind", "", "list only this `kind`: skill, workflow, rule or failure")
	cmd.Flags().StringVar(&flags.since, "since", "", "list only what ran since a `date` (2026-12-31), or in the last days (7d)")
	return cmd
}

func (f statusFlags) buildFilter(now time.Time) (buildFilter store.Filter, err error) {
	switch {
	case f.project != "":
		dir, err := filepath.Abs(f.project)
		if err != nil {
			return buildFilter, err
		}
		buildFilter.Project = project.Locate(dir).Root
	case !f.all:
		buildFilter.Project = getProjectRoot()
	}
	buildFilter.Kind = pattern.Kind(strings.TrimSuffix(strings.ToLower(f.kind), "s"))
	switch buildFilter.Kind {
	case "", pattern.Task, pattern.Workflow, pattern.Rule, pattern.Failure:
	default:
		return buildFilter, fmt.Errorf("--kind takes skill, workflow, rule or failure, not %q", f.kind)
	}
	if f.since != "" {
		buildFilter.Since, err = parseSince(f.since, now)
	}
	return buildFilter, err
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		return now.AddDate(0, 0, -int(days)), nil
	}
	date, err := time.ParseInLocation(time.DateOnly, text, time.Local)
	if err != nil {
		return date, fmt.Errorf("--since takes a date like 2026-12-31, or days like 7d, not %q", text)
	}
	return date, nil
}

func newShowCommand() *cobra.Command {
	return configureReportCommand(&cobra.Command{
		Use:               "show ID",
		Short:             "Show a pattern's evidence: what you typed, and what was done",
		Example:           "  spotter show p1",
		Args:              requirePatternID,
		ValidArgsFunction: completePatterns,
	}, report.PrintDetail, func(application *app.App, args []string) (app.Detail, error) {
		return application.LoadDetail(getLocation(), args[0])
	})
}

func newStatsCommand() *cobra.Command {
	return configureReportCommand(&cobra.Command{
		Use:     "stats",
		Short:   "Count what was recorded, suggested, saved and used",
		Example: "  spotter stats --json",
		Args:    cobra.NoArgs,
	}, report.PrintStats, func(application *app.App, _ []string) (app.Stats, error) {
		return application.LoadStats(getProjectRoot())
	})
}
