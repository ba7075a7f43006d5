package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/pattern"
	"spotter/internal/report"
)

func newCreateCommand() *cobra.Command {
	var options app.CreateOptions
	var lastCount string
	cmd := &cobra.Command{
		Use:               "create (--turns IDS | --last [N])",
		Short:             "Make a ready pattern from turns that you choose, even from one",
		Example:           "  spotter create --last\n  spotter create --last 3 --name ship-release\n  spotter create --turns t12,t40 --kind rule",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addTurnsFlag(cmd, &options.TurnIDs, "turns", "use the turns with these `ids`, which spotter search prints")
	cmd.Flags().StringVar(&lastCount, "last", "", "use the last `N` requests of this project's latest session")
	cmd.Flags().Lookup("last").NoOptDefVal = "1"
	cmd.Flags().StringVar((*string)(&options.Kind), "kind", "", "the `kind` of pattern: skill, workflow or rule")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(
		[]cobra.Completion{string(pattern.Task), string(pattern.Workflow), string(pattern.Rule)}, cobra.ShellCompDirectiveNoFileComp))
	addDescriptionFlags(cmd, &options.Name, &options.Sentence)
	return configureReportCommand(cmd, report.PrintDetail, func(application *app.App, args []string) (_ app.Detail, err error) {
		if (lastCount == "") == (len(options.TurnIDs) == 0) || lastCount == "" && len(args) > 0 {
			return app.Detail{}, withHint(errors.New("create takes either --turns or --last"), "usage: "+cmd.UseLine())
		}
		// pflag takes the value of a flag that has a default only in the form --last=N.
		if len(args) > 0 {
			lastCount = args[0]
		}
		if lastCount != "" {
			if options.LastCount, err = strconv.Atoi(lastCount); err != nil || options.LastCount < 1 || options.LastCount > pattern.MaxRuns {
				return app.Detail{}, fmt.Errorf("--last takes a number from 1 to %d, not %.40q", pattern.MaxRuns, lastCount)
			}
		}
		result, err := application.CreatePattern(getProjectRoot(), options)
		if err != nil {
			return app.Detail{}, err
		}
		if !result.IsNew {
			printWarning(cmd, fmt.Errorf("these turns overlap %s, which now includes them all", result.ID))
		}
		return application.LoadDetail(getLocation(), result.ID)
	})
}
