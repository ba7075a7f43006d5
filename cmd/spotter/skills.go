package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/library"
	"spotter/internal/report"
)

func newSkillsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "skills",
		Short:   "List, check and share your skills, across all agents",
		Example: "  spotter skills list\n  spotter skills install ./release",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSkillsListCommand(), newSkillsUseCommand(), newSkillsLintCommand(), newSkillsExplainCommand(),
		newSkillsInstallCommand(), newSkillsExportCommand(), newSkillsPackCommand())
	return cmd
}

func newSkillsListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List your skills and this project's, with their uses",
		Example: "  spotter skills list\n  spotter skills list --json",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			// Most allocations stay live until the command exits, so collect garbage less often.
			debug.SetGCPercent(800)
			uses, err := application.Store.LoadSkillUsage()
			if err != nil {
				return err
			}
			lib := library.Open(getCheckoutDir())
			list := report.NewSkills(lib, getCheckoutDir(), uses)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), list)
			}
			list.Print(newScreen(cmd))
			for _, err := range lib.ReadErrors {
				printWarning(cmd, fmt.Errorf("skipped %w", err))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newSkillsUseCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "use NAME [ARGUMENT...]",
		Short:             "Print a skill's instructions, as an agent gets them",
		Example:           "  spotter skills use release\n  spotter skills use release 1.4.0",
		Args:              requireSkillName(cobra.ArbitraryArgs),
		ValidArgsFunction: completeSkills,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := findSkill(cmd, args[0])
			if err != nil {
				return err
			}
			body := s.ExpandBody(strings.Join(args[1:], " "), args[1:])
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]string{"name": s.Name, "description": s.Description, "path": s.Path, "body": body})
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), display.EscapeText(body))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newSkillsExplainCommand() *cobra.Command {
	var asJSON, asMermaid bool
	cmd := &cobra.Command{
		Use:               "explain NAME",
		Short:             "Show a skill's steps, branches and dangers, without running it",
		Example:           "  spotter skills explain release\n  spotter skills explain release --mermaid",
		Args:              requireSkillName(cobra.ExactArgs(1)),
		ValidArgsFunction: completeSkills,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := findSkill(cmd, args[0])
			if err != nil {
				return err
			}
			explanation, err := report.NewExplanation(s)
			if err != nil {
				return err
			}
			if asMermaid {
				_, err = fmt.Fprint(cmd.OutOrStdout(), display.EscapeText(explanation.Mermaid))
				return err
			}
			return printReport(cmd, asJSON, explanation, explanation.Print)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMermaid, "mermaid", false, "print only the diagram, as Mermaid")
	cmd.MarkFlagsMutuallyExclusive("json", "mermaid")
	return cmd
}

func newSkillsLintCommand() *cobra.Command {
	var asJSON, strict bool
	cmd := &cobra.Command{
		Use:     "lint [NAME|DIR|FILE]...",
		Short:   "Find what would keep skills from loading, triggering or being safe to share",
		Long:    "Check the named skills, or else all of yours and this project's. The exit status is 1 if there is an error.",
		Example: "  spotter skills lint\n  spotter skills lint release\n  spotter skills lint .claude/skills --strict",
		RunE: func(cmd *cobra.Command, args []string) error {
			skillCount, findings, err := app.LintSkills(getCheckoutDir(), args)
			if err != nil {
				return withSkillHint(err)
			}
			result := report.NewLint(skillCount, findings)
			if err := printReport(cmd, asJSON, result, func(s report.Screen) { result.Print(s, getWorkingDirectory()) }); err != nil {
				return err
			}
			if result.ErrorCount > 0 || strict && result.WarningCount > 0 {
				return errReported
			}
			return nil
		},
		ValidArgsFunction: completeSkillsAndPaths,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}
