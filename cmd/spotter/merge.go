package main

import (
	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/report"
)

func newMergeCommand() *cobra.Command {
	return configureReportCommand(&cobra.Command{
		Use:     "merge ID ID...",
		Short:   "Merge patterns into the first",
		Example: "  spotter merge p1 p4",
		Args:    cobra.MinimumNArgs(2),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, partial string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completePatterns(cmd, nil, partial)
		},
	}, report.PrintDetail, func(application *app.App, args []string) (app.Detail, error) {
		if err := application.MergePatterns(args[0], args[1:]...); err != nil {
			return app.Detail{}, err
		}
		return application.LoadDetail(getLocation(), args[0])
	})
}
