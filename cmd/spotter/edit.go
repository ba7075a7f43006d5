package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/report"
	"spotter/internal/turn"
)

func newEditCommand() *cobra.Command {
	var edit app.PatternEdit
	cmd := &cobra.Command{
		Use:               "edit ID",
		Short:             "Rename a pattern, or add and remove its runs",
		Example:           "  spotter edit p1 --name ship-release\n  spotter edit p1 --add t12,t40 --remove t77",
		Args:              requirePatternID,
		ValidArgsFunction: completePatterns,
	}
	addDescriptionFlags(cmd, &edit.Name, &edit.Sentence)
	addTurnsFlag(cmd, &edit.AddedTurnIDs, "add", "add the turns with these `ids` as runs")
	addTurnsFlag(cmd, &edit.RemovedTurnIDs, "remove", "remove the runs that contain the turns with these `ids`")
	return configureReportCommand(cmd, report.PrintDetail, func(application *app.App, args []string) (app.Detail, error) {
		if edit.Name == "" && edit.Sentence == "" && len(edit.AddedTurnIDs)+len(edit.RemovedTurnIDs) == 0 {
			return app.Detail{}, errors.New("edit needs a value for --name, --text, --add or --remove")
		}
		if err := application.EditPattern(args[0], edit); err != nil {
			return app.Detail{}, err
		}
		return application.LoadDetail(getLocation(), args[0])
	})
}

func addDescriptionFlags(cmd *cobra.Command, name, sentence *string) {
	cmd.Flags().StringVar(name, "name", "", "the pattern's `name`")
	cmd.Flags().StringVar(sentence, "text", "", "the `sentence` of a rule")
	_ = cmd.RegisterFlagCompletionFunc("name", cobra.NoFileCompletions)
	_ = cmd.RegisterFlagCompletionFunc("text", cobra.NoFileCompletions)
}

// addTurnsFlag adds a repeatable flag that appends comma-separated turn ids to ids.
func addTurnsFlag(cmd *cobra.Command, ids *[]int64, name, usage string) {
	cmd.Flags().Func(name, usage, func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			id, err := turn.ParseID(text)
			if err != nil {
				return err
			}
			*ids = append(*ids, id)
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, completeTurns)
}

// completeTurns completes the last element of a list of turn ids with the latest turns of the current project.
func completeTurns(cmd *cobra.Command, args []string, partial string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	const maxTurnCount, hintLength = 30, 50
	prefix := partial[:strings.LastIndex(partial, ",")+1]
	// Completion cannot display errors.
	_ = withPreparedApp((*app.App).Sync, func(application *app.App, _ *cobra.Command, _ []string) error {
		turns, err := application.ListLatestTurns(getProjectRoot(), maxTurnCount)
		for _, t := range turns {
			ids = append(ids, cobra.CompletionWithDesc(prefix+t.ID, display.FormatLine(t.Prompt, hintLength)))
		}
		return err
	})(cmd, args)
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
