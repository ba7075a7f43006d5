package main

import (
	"errors"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/report"
	"spotter/recorder/shellhistory"
)

func newScanShellCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scan-shell [FILE]",
		Short:   "Find the routines in your zsh, bash, fish or atuin history",
		Example: "  spotter scan-shell\n  spotter scan-shell ~/.zsh_history --json",
		Args:    cobra.MaximumNArgs(1),
	}
	return configureReportCommand(cmd, report.PrintRoutines, func(application *app.App, paths []string) (app.Routines, error) {
		if len(paths) == 0 {
			paths = shellhistory.FindHistoryFiles()
		}
		if len(paths) == 0 {
			return app.Routines{}, withHint(errors.New("found no shell history"), "name the file: spotter scan-shell \"$HISTFILE\"")
		}
		sources, err := application.ScanShell(paths, func(warning error) { printWarning(cmd, warning) })
		switch {
		case err != nil:
			return app.Routines{}, err
		case len(sources) == 0:
			return app.Routines{}, errReported
		}
		return application.LoadRoutines(getProjectRoot(), sources)
	})
}
