package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/config"
	"spotter/internal/library"
	"spotter/internal/report"
)

func newSkillsInstallCommand() *cobra.Command {
	var options library.InstallOptions
	var user, project, asJSON bool
	cmd := &cobra.Command{
		Use:   "install NAME|DIR",
		Short: "Give a skill, or a collection, to every agent on this machine",
		Example: "  spotter skills install release\n  spotter skills install ~/src/team-skills --dry-run\n" +
			"  spotter skills install release --project --agent codex,gemini",
		Args:              requireSkillName(cobra.ExactArgs(1)),
		ValidArgsFunction: completeSkillsAndPaths,
		RunE: withHome(func(home config.Home, cmd *cobra.Command, args []string) error {
			options.Checkout = getCheckoutDir()
			if user {
				options.Scope = library.User
			} else if project {
				options.Scope = library.Project
			}
			results, err := library.Install(home, args[0], options)
			if err != nil {
				return withSkillHint(err)
			}
			installation := report.Installation{IsDryRun: options.DryRun, Skills: results}
			if err := printReport(cmd, asJSON, installation, func(s report.Screen) { installation.Print(s, getWorkingDirectory()) }); err != nil {
				return err
			}
			if library.HasKeptCopy(results) {
				return withHint(errors.New("kept what differs from the source: it was edited, or is another skill of that name"),
					"--force replaces it and keeps a backup; --name installs the skill under another name")
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Agents, "agent", nil, "install only for these `agents`: "+strings.Join(library.ListTargetNames(), ", "))
	flags.BoolVar(&project, "project", false, "install into this project's directories, not your own")
	flags.BoolVar(&user, "user", false, "install into your own directories even for an agent that has the skill in this project")
	flags.StringVar(&options.Name, "name", "", "install the skill under this `name`")
	flags.BoolVar(&options.Force, "force", false, "replace copies that were edited, and keep a backup")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would be done, and write nothing")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("user", "project")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(library.ListTargetNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
