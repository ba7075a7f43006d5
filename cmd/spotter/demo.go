package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/report"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Show what spotter finds in a small sample history, and one drafted skill",
		Example: "  spotter demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			application, cleanup, err := app.OpenTemp()
			if err != nil {
				return err
			}
			defer cleanup()
			result, err := application.RunDemo()
			if err != nil {
				return err
			}
			screen := newScreen(cmd)
			fmt.Fprintf(screen, "In an invented history of %d turns, kept apart from yours, spotter finds:\n\n", result.TurnCount)
			report.PrintReadyTable(screen, result.Status)
			fmt.Fprintf(screen, "\n`spotter draft %s` makes this SKILL.md, without a model:\n\n%s\n", result.ID, result.Skill)
			fmt.Fprintln(screen, "`spotter install` does the same with your own history.")
			return nil
		},
	}
}
