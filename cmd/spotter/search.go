package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/report"
)

func newSearchCommand() *cobra.Command {
	var isAllProjects bool
	var limit int
	cmd := &cobra.Command{
		Use:               "search TEXT",
		Short:             "Find past prompts, with their turn ids",
		Example:           "  spotter search release notes\n  spotter search --all 배포",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&isAllProjects, "all", false, "search all projects")
	cmd.Flags().IntVar(&limit, "limit", 50, "list at most this `number` of turns")
	render := func(s report.Screen, result app.SearchResult) { report.PrintSearchResult(s, result, isAllProjects) }
	return configureReportCommand(cmd, render, func(application *app.App, args []string) (app.SearchResult, error) {
		if limit < 1 {
			return app.SearchResult{}, fmt.Errorf("--limit takes a positive number, not %d", limit)
		}
		root := ""
		if !isAllProjects {
			root = getProjectRoot()
		}
		return application.SearchTurns(strings.Join(args, " "), root, min(limit, math.MaxInt32-1))
	})
}
