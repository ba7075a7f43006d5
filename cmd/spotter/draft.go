package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/draft"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

type draftFlags struct {
	app.SkillOptions
	textPath                          string
	save, force, asJSON, showEvidence bool
}

func newDraftCommand() *cobra.Command {
	var flags draftFlags
	cmd := &cobra.Command{
		Use:               "draft ID",
		Short:             "Print the skill for a task or workflow that you repeat, or save it",
		Example:           "  spotter draft p1\n  spotter draft p1 --save --name ship --manual\n  spotter draft p1 --save --from edited.md",
		Args:              requirePatternID,
		ValidArgsFunction: completePatterns,
		RunE:              withApp(flags.run),
	}
	cmd.Flags().BoolVar(&flags.save, "save", false, "write the skill where your agents read it")
	cmd.Flags().StringVar(&flags.Name, "name", "", "call the skill this `name`")
	cmd.Flags().BoolVar(&flags.IsUserScope, "user", false, "save it for all your projects")
	cmd.Flags().BoolVar(&flags.IsManual, "manual", false, "only you may start the skill")
	cmd.Flags().BoolVar(&flags.IsAuto, "auto", false, "the agent may start the skill by itself")
	cmd.Flags().StringVar(&flags.textPath, "from", "", "read the skill's text from this `file`, or from standard input for -")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace the skill of this name without asking, and keep a backup")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	addPreviewFlags(cmd, &flags.showEvidence)
	cmd.MarkFlagsMutuallyExclusive("manual", "auto")
	return cmd
}

// addPreviewFlags adds --evidence and --preview, which exclude --save, so that the slash commands can be allowed without a permission
// prompt. Agents match permissions by command prefix, and any flag may follow the prefix.
func addPreviewFlags(cmd *cobra.Command, showEvidence *bool) {
	cmd.Flags().BoolVar(showEvidence, "evidence", false, "also print the redacted runs that it came from")
	cmd.Flags().Bool("preview", false, "only print, and refuse --save")
	cmd.MarkFlagsMutuallyExclusive("preview", "save")
	cmd.MarkFlagsMutuallyExclusive("evidence", "save")
}

func (f *draftFlags) run(application *app.App, cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("name") {
		if err := skill.ValidateName(f.Name); err != nil {
			return err
		}
	}
	p, err := application.Store.GetPattern(args[0])
	if err != nil {
		return err
	}
	if p.Kind.IsSavedAsRule() {
		return withHint(fmt.Errorf("%s is a %s, not a task", p.ID, p.Kind), "run `spotter rule "+p.ID+"`")
	}
	if cmd.Flags().Changed("from") {
		text, err := readSkillText(cmd, f.textPath)
		if err != nil {
			return err
		}
		f.Text = &text
	}
	location := getLocation() // without a working directory, the pattern's project is used
	s, err := application.DraftSkill(location, p, f.SkillOptions)
	switch {
	case errors.Is(err, draft.ErrNoRuns):
		return withHint(err, "run the task once more, or pass your own text with --from")
	case errors.Is(err, app.ErrDangerous):
		return withHint(err, "save it with --manual")
	case err != nil:
		return err
	}
	for _, correction := range s.Corrections {
		printWarning(cmd, errors.New(correction))
	}
	for _, command := range s.UnrecordedCommands {
		printWarning(cmd, fmt.Errorf("no recorded run has this command, so check it: %s", command))
	}
	if !f.save {
		return f.printSkill(cmd, s)
	}
	copies, err := saveSkill(application, cmd, s, f.force)
	if err != nil {
		return err
	}
	if f.asJSON {
		return f.printJSON(cmd, s, copies)
	}
	printSaved(cmd.OutOrStdout(), s, copies)
	return nil
}

func readSkillText(cmd *cobra.Command, path string) (string, error) {
	if path != "-" {
		return fsutil.ReadText(path)
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), draft.MaxTextBytes+1))
	if err != nil {
		return "", fmt.Errorf("read the skill from standard input: %w", err)
	}
	return string(data), nil
}

func (f *draftFlags) printSkill(cmd *cobra.Command, s *app.SkillDraft) error {
	text, copies, err := buildPreview(s)
	if err != nil {
		return err
	}
	if f.asJSON {
		return f.printJSON(cmd, s, copies)
	}
	fmt.Fprint(cmd.OutOrStdout(), display.EscapeText(text))
	if f.showEvidence {
		fmt.Fprint(cmd.OutOrStdout(), "\n", display.EscapeText(s.FormatEvidence()))
	}
	switch {
	case s.IsRevision:
		printWarning(cmd, fmt.Errorf("the latest runs of /%s take other steps than it says; `spotter draft %s --save` makes this change",
			s.Name, s.Pattern.ID))
	case s.Existing != nil:
		printWarning(cmd, app.CoveredError{Existing: s.Existing})
	case s.IsThin:
		newErrorScreen(cmd).PrintLine("\nThis draft is thin: the runs do not show the whole procedure. Have your agent write it with %s, or see `spotter review`.",
			s.FormatAgentCommand())
	case isTerminal(cmd.OutOrStdout()):
		fmt.Fprintf(cmd.ErrOrStderr(), "\nSave it with `spotter draft %s --save`.\n", s.Pattern.ID)
	}
	return nil
}

// buildPreview returns a new skill's text, or the changes to an existing one.
func buildPreview(s *app.SkillDraft) (text string, copies []skill.Copy, err error) {
	if !s.IsRevision {
		return s.Markdown(), nil, nil
	}
	copies, err = s.PlanCopies()
	return app.DiffCopies(copies), copies, err
}

// saveSkill saves s, and asks before it changes an existing file unless force is set.
func saveSkill(application *app.App, cmd *cobra.Command, s *app.SkillDraft, force bool) ([]skill.Copy, error) {
	copies, err := application.SaveSkill(s, func(diff string) bool {
		if !force && isTerminal(cmd.InOrStdin()) {
			fmt.Fprint(cmd.ErrOrStderr(), display.EscapeText(diff))
		}
		return force || promptConfirmation(cmd, "Change /"+s.Name+" like this?")
	})
	if _, isCovered := errors.AsType[app.CoveredError](err); isCovered {
		return nil, withHint(err, "--name saves a second skill beside it")
	} else if errors.Is(err, skill.ErrExists) {
		return nil, withHint(err, "--force replaces it, and --name saves under another name")
	}
	return copies, err
}

func printSaved(out io.Writer, s *app.SkillDraft, copies []skill.Copy) {
	for _, c := range copies {
		verb := map[skill.CopyState]string{skill.CopyNew: "Saved", skill.CopyDiffers: "Updated", skill.CopyUnchanged: "Already saved:"}[c.State]
		fmt.Fprintln(out, verb, display.FormatPath(c.Path))
	}
	for _, backup := range s.BackupDirs {
		fmt.Fprintln(out, "What was there is in", display.FormatPath(backup))
	}
	if invocations := strings.Join(s.ListInvocations(), " or "); s.IsManual {
		fmt.Fprintf(out, "Only you can start it: type %s.\n", invocations)
	} else {
		fmt.Fprintf(out, "Type %s, or ask as you always have.\n", invocations)
	}
}

func (f *draftFlags) printJSON(cmd *cobra.Command, s *app.SkillDraft, copies []skill.Copy) error {
	paths := []string{}
	for _, c := range copies {
		paths = append(paths, c.Path)
	}
	result := map[string]any{
		"id": s.Pattern.ID, "name": s.Name, "description": s.Description, "manual_only": s.IsManual, "scope": s.Scope,
		"parameters": append([]string{}, s.Parameters...), "dangers": append([]string{}, s.DangerousSteps...),
		"text": s.Markdown(), "diff": app.DiffCopies(copies), "saved": f.save, "files": paths, "backups": append([]string{}, s.BackupDirs...),
		"thin": s.IsThin, "unrecorded_commands": append([]string{}, s.UnrecordedCommands...),
	}
	if f.showEvidence {
		result["evidence"] = s.FormatEvidence()
	}
	return printJSON(cmd.OutOrStdout(), result)
}
