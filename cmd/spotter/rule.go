package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/pattern"
)

type ruleFlags struct {
	text                                      string
	save, project, user, asJSON, showEvidence bool
}

func newRuleCommand() *cobra.Command {
	var flags ruleFlags
	cmd := &cobra.Command{
		Use:   "rule ID",
		Short: "Print an instruction that you repeat, or add it to the file that your agents load",
		Example: "  spotter rule r1\n  spotter rule r1 --save --project\n" +
			"  spotter rule r1 --save --user --text 'Write the test first.'",
		Args:              requirePatternID,
		ValidArgsFunction: completePatterns,
		RunE:              withApp(flags.run),
	}
	cmd.Flags().BoolVar(&flags.save, "save", false, "add the rule to the instruction file")
	cmd.Flags().BoolVar(&flags.project, "project", false, "apply the rule in its project")
	cmd.Flags().BoolVar(&flags.user, "user", false, "apply the rule in all your projects")
	cmd.Flags().StringVar(&flags.text, "text", "", "save the rule as this `sentence`")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	addPreviewFlags(cmd, &flags.showEvidence)
	cmd.MarkFlagsMutuallyExclusive("project", "user")
	return cmd
}

func (f *ruleFlags) run(application *app.App, cmd *cobra.Command, args []string) error {
	p, err := application.Store.GetPattern(args[0])
	if err != nil {
		return err
	}
	if !p.Kind.IsSavedAsRule() {
		return withHint(fmt.Errorf("%s is a task, not a rule", p.ID), "run `spotter draft "+p.ID+"`")
	}
	var text *string
	if cmd.Flags().Changed("text") {
		text = &f.text
	}
	location := getLocation() // without a working directory, the pattern's project is used
	r, err := application.DraftRule(location, p, text)
	if err != nil {
		return err
	}
	scope, err := f.resolveScope(cmd, r)
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return f.runJSON(application, cmd, r, scope)
	case f.save:
		return saveRule(application, cmd.OutOrStdout(), r, scope)
	}
	printRule(cmd.OutOrStdout(), r)
	if r.IsThin {
		newScreen(cmd).PrintLine("\nThis sentence may be unclear outside the conversation. Have your agent write it with %s, or pass your own with --text.",
			r.FormatAgentCommand())
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "\nSave it with `spotter rule %s --save --%s`.\n", p.ID, scope)
	}
	if f.showEvidence {
		fmt.Fprint(cmd.OutOrStdout(), "\n", display.EscapeText(r.FormatEvidence()))
	}
	return nil
}

// resolveScope returns the scope that the flags select. Without one, it prompts
// if --save is set, or else returns the proposed scope.
func (f *ruleFlags) resolveScope(cmd *cobra.Command, r *app.RuleDraft) (app.SaveScope, error) {
	switch {
	case f.project:
		return app.ProjectScope, nil
	case f.user:
		return app.UserScope, nil
	case !f.save:
		return r.ProposedScope, nil
	case !isTerminal(cmd.InOrStdin()):
		return "", withHint(errors.New("--save needs --project or --user"), "--"+string(r.ProposedScope)+" is the proposed scope")
	}
	printRule(cmd.ErrOrStderr(), r)
	return promptScope(cmd)
}

var errNothingSaved = errors.New("nothing was saved")

func promptScope(cmd *cobra.Command) (app.SaveScope, error) {
	switch promptChoice(cmd, "project", "user", "cancel") {
	case "project":
		return app.ProjectScope, nil
	case "user":
		return app.UserScope, nil
	}
	return "", errNothingSaved
}

func printRule(out io.Writer, r *app.RuleDraft) {
	fmt.Fprintf(out, "%s\n\n", display.EscapeText(r.Sentence))
	reasons := map[app.SaveScope]string{app.ProjectScope: "you said it in this project only", app.UserScope: "you said it in several projects"}
	if r.Pattern.Kind == pattern.Failure {
		reasons = map[app.SaveScope]string{app.ProjectScope: "the cause belongs to this project", app.UserScope: "the cause belongs to this machine"}
	}
	for _, scope := range []app.SaveScope{app.ProjectScope, app.UserScope} {
		paths, err := r.ListFiles(scope)
		if err != nil {
			continue // omit a scope that has no directory
		}
		fmt.Fprintf(out, "  %-8s %s", scope, joinPaths(paths))
		if scope == r.ProposedScope {
			fmt.Fprintf(out, " (proposed: %s)", reasons[scope])
		}
		fmt.Fprintln(out)
	}
}

func joinPaths(paths []string) string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = display.FormatPath(path)
	}
	return strings.Join(shown, " and ")
}

func saveRule(application *app.App, out io.Writer, r *app.RuleDraft, scope app.SaveScope) error {
	changed, err := application.SaveRule(r, scope)
	if len(changed) > 0 {
		newScreenFor(out).PrintLine("Added to %s: %s", joinPaths(changed), display.EscapeText(r.Sentence))
	} else if err == nil {
		fmt.Fprintln(out, "Your instructions have this rule already.")
	}
	return err
}

func (f *ruleFlags) runJSON(application *app.App, cmd *cobra.Command, r *app.RuleDraft, scope app.SaveScope) error {
	paths, err := r.ListFiles(scope)
	if err == nil && f.save {
		_, err = application.SaveRule(r, scope)
	}
	if err != nil {
		return err
	}
	result := map[string]any{
		"id": r.Pattern.ID, "sentence": r.Sentence, "proposed": r.ProposedScope, "scope": scope, "files": paths, "saved": f.save, "thin": r.IsThin,
	}
	if f.showEvidence {
		result["evidence"] = r.FormatEvidence()
	}
	return printJSON(cmd.OutOrStdout(), result)
}
