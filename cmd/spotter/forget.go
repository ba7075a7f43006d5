package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/fsutil"
	"spotter/store"
)

type forgetFlags struct {
	isProject, isAll, assumeYes bool
	matchText                   string
}

func newForgetCommand() *cobra.Command {
	var flags forgetFlags
	cmd := &cobra.Command{
		Use:   "forget [ID | --project [DIR] | --matching TEXT | --all]",
		Short: "Erase a pattern's turns, a project's, those with some text, or everything",
		Long: "Erase a pattern's turns, a project's, those with some text, or everything. No later import brings them back.\n" +
			"Saved skills and rules, and your agents' own logs, stay.",
		Example: "  spotter forget p1\n  spotter forget --project\n  spotter forget --project ~/clients\n" +
			"  spotter forget --matching - --yes < secret.txt\n  spotter forget --all --yes",
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if flags.isProject {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return completePatterns(cmd, args, prefix)
		},
		RunE: withHomeSkippingErasure(flags.run),
	}
	cmd.Flags().BoolVar(&flags.isProject, "project", false, "erase this project, or every project at or below DIR")
	cmd.Flags().StringVar(&flags.matchText, "matching", "", "erase every turn that contains `TEXT`, in any letter case; - reads it from standard input")
	cmd.Flags().BoolVar(&flags.isAll, "all", false, "erase everything, which is the default")
	cmd.Flags().BoolVarP(&flags.assumeYes, "yes", "y", false, "do not ask")
	return cmd
}

func (f *forgetFlags) run(home config.Home, cmd *cobra.Command, args []string) error {
	scopes := slices.DeleteFunc([]bool{len(args) == 1 && !f.isProject, f.isProject, cmd.Flags().Changed("matching"), f.isAll},
		func(isGiven bool) bool { return !isGiven })
	switch {
	case len(scopes) > 1:
		return errors.New("forget takes only one of a pattern id, --project, --matching and --all")
	case f.isAll || len(scopes) == 0:
		return f.forgetAll(home, cmd)
	}
	scope, err := f.parseScope(cmd, args)
	if err != nil {
		return err
	}
	if err := app.FinishErasure(home); err != nil {
		return fmt.Errorf("nothing more was erased, because an earlier %w", err)
	}
	err = app.OpenAndRun(home, func(application *app.App) error { return f.forgetScope(application, cmd, scope) })
	switch {
	case errors.Is(err, store.ErrCorrupt):
		return withHint(err, "run `spotter doctor --repair` first, or erase everything with `spotter forget --all`")
	case store.IsDiskFull(err) && f.isConfirmed(cmd, scope):
		return app.ScheduleErasure(home, scope, err)
	}
	return err
}

// isConfirmed reports whether no prompt is needed: --yes is set, or scope is a
// single pattern and standard input is not a terminal.
func (f *forgetFlags) isConfirmed(cmd *cobra.Command, scope app.ErasureScope) bool {
	return f.assumeYes || scope.Pattern != "" && !isTerminal(cmd.InOrStdin())
}

func (f *forgetFlags) requireConfirmation(cmd *cobra.Command, description string) error {
	if f.assumeYes || promptConfirmation(cmd, "Erase "+description+"? This cannot be undone.") {
		return nil
	}
	return withHint(errors.New("nothing was erased"), "add --yes to erase "+description+" without a question")
}

// forgetAll erases all recorded data, even if the store cannot be opened.
func (f *forgetFlags) forgetAll(home config.Home, cmd *cobra.Command) error {
	const description = "all that was recorded"
	if err := f.requireConfirmation(cmd, description+", and the backups of replaced skills"); err != nil {
		return err
	}
	if err := app.ForgetAll(home); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Erased %s.\n", description)
	return nil
}

func (f *forgetFlags) forgetScope(application *app.App, cmd *cobra.Command, scope app.ErasureScope) error {
	scope, selection, err := application.PlanErasure(cmd.Context(), scope, func(warning error) { printWarning(cmd, warning) })
	if err != nil {
		return err
	}
	if selection.IsEmpty() {
		return explainNoMatch(application, scope)
	}
	description := describeSelection(scope, selection)
	if !f.isConfirmed(cmd, scope) {
		if err := f.requireConfirmation(cmd, description); err != nil {
			return err
		}
	}
	if err := application.Forget(scope); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Erased %s.\n", description)
	if len(scope.KeptProjects) > 0 {
		newScreen(cmd).PrintLine("Still stored, and possibly of the same repository: %s. `spotter forget --project DIR` erases each.",
			summarizePaths(scope.KeptProjects))
	}
	return nil
}

func (f *forgetFlags) parseScope(cmd *cobra.Command, args []string) (app.ErasureScope, error) {
	switch {
	case f.isProject && len(args) == 0:
		return app.NewCurrentScope()
	case len(args) == 1 && args[0] == "":
		return app.ErasureScope{}, errors.New("the argument is empty; nothing was erased")
	case f.isProject:
		return app.NewDirectoryScope(config.ExpandHome(args[0]))
	case len(args) == 1:
		return app.ErasureScope{Pattern: args[0]}, nil
	}
	text := f.matchText
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), fsutil.MaxTextSize))
		if err != nil {
			return app.ErasureScope{}, fmt.Errorf("read TEXT from standard input: %w", err)
		}
		text = string(data)
	}
	if text = strings.TrimSpace(text); text == "" {
		return app.ErasureScope{}, errors.New("--matching needs a TEXT that is not empty; nothing was erased")
	}
	return app.ErasureScope{Text: text}, nil
}

// describeSelection never quotes scope.Text, which may be a secret.
func describeSelection(scope app.ErasureScope, selection app.Selection) string {
	description := display.FormatCount(selection.TurnCount, "turn")
	switch {
	case scope.Pattern != "":
		description = scope.Pattern + " and its turns"
	case scope.Text == "":
		description += " in " + summarizePaths(scope.Projects)
	default:
		description += " with that text"
	}
	if len(selection.Files) > 0 {
		description += ", and " + summarizePaths(selection.Files)
	}
	return description
}

func explainNoMatch(application *app.App, scope app.ErasureScope) error {
	if scope.Text != "" {
		return withHint(errors.New("nothing that is stored contains that text; nothing was erased"),
			"text is stored redacted and cut to length, so try a shorter part of it")
	}
	roots, err := application.ListErasableProjects()
	if err != nil {
		return err
	}
	err = fmt.Errorf("nothing is recorded at or below %s; nothing was erased", display.FormatPath(scope.Trees[0]))
	if len(roots) == 0 {
		return err
	}
	return withHint(err, "`spotter forget --project DIR` takes any recorded project: "+summarizePaths(roots))
}

func summarizePaths(paths []string) string {
	const maxShown = 8
	var shown []string
	for _, path := range paths[:min(len(paths), maxShown)] {
		shown = append(shown, display.FormatPath(path))
	}
	if len(paths) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(paths)-maxShown)
	}
	return strings.Join(shown, ", ")
}
