package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/report"
	"spotter/internal/suggest"
	"spotter/store"
)

func newImportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import",
		Short:   "Read what is new in your agents' session logs",
		Example: "  spotter import",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			if err := importWithProgress(application, cmd); err != nil {
				return err
			}
			return printRanking(application, cmd)
		}),
	}
}

func newTrainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "train",
		Short:   "Merge patterns that were split, and delete turns past retention",
		Example: "  spotter train",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			if err := application.RunMaintenance(); err != nil {
				return err
			}
			totals, err := application.Store.LoadTotals()
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Matched %s anew.\n", display.FormatCount(totals.TurnCount, "turn"))
			return printRanking(application, cmd)
		}),
	}
}

// importWithProgress imports the session logs, with a progress bar on a terminal, and prints the turn and log counts.
func importWithProgress(application *app.App, cmd *cobra.Command) error {
	stderr := cmd.ErrOrStderr()
	bar := progressbar.NewOptions64(1,
		progressbar.OptionSetWriter(stderr), progressbar.OptionSetVisibility(isTerminal(stderr)),
		progressbar.OptionSetDescription("Reading sessions"), progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	imported, err := application.Import(cmd.Context(), app.ImportCallbacks{
		OnProgress: func(done, total int64) {
			// Reserve one extra byte of progress for the matching phase.
			bar.ChangeMax64(total + 1)
			_ = bar.Set64(done)
		},
		OnError: func(warning error) {
			_ = bar.Clear()
			printWarning(cmd, warning)
		},
	})
	_ = bar.Finish()
	if cmd.Context().Err() != nil {
		return withHint(cmd.Context().Err(), "nothing is lost; `spotter import` resumes from here")
	}
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Imported %s from %s.\n", display.FormatCount(imported.TurnCount, "new turn"), display.FormatCount(imported.LogCount, "session log"))
	since, err := application.Store.GetFirstTurnTime()
	if imported.LogCount > 0 && since.IsZero() {
		newScreenFor(out).PrintLine("One-shot runs, excluded directories and turns older than %s are left out; see `spotter config`.",
			display.FormatCount(application.Settings.RetentionDays, "day"))
	}
	return err
}

// printRanking prints the highest-ranked ready patterns of all projects.
func printRanking(application *app.App, cmd *cobra.Command) error {
	status, err := application.LoadStatus(suggest.NewInventory(getProjectRoot()), store.Filter{})
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout())
		report.PrintRanking(newScreen(cmd), status)
	}
	return err
}
