package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/library/eval"
	"spotter/internal/library/export"
	"spotter/internal/report"
)

type exportFlags struct {
	outputDir                       string
	smoke, assumeYes, force, asJSON bool
}

func newSkillsExportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:               "export NAME [--smoke [-- ARGUMENT...]]",
		Short:             "Write a directory that works without spotter: the skill, a script and the evidence",
		Example:           "  spotter skills export release --out ~/src/team-skills\n  spotter skills export release --smoke -- 1.4.0",
		Args:              requireSkillName(cobra.ArbitraryArgs),
		ValidArgsFunction: completeSkills,
		RunE:              withHome(flags.run),
	}
	cmd.Flags().StringVarP(&flags.outputDir, "out", "o", ".", "create the skill's directory inside this `directory`")
	cmd.Flags().BoolVar(&flags.smoke, "smoke", false, "first run the script in a temporary copy of the project, after asking")
	cmd.Flags().BoolVarP(&flags.assumeYes, "yes", "y", false, "approve the smoke run without being asked")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace conflicting files, and keep a backup")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return cmd
}

func (f *exportFlags) run(home config.Home, cmd *cobra.Command, args []string) error {
	if len(args) > 1 && !f.smoke {
		return withHint(errors.New("export takes one name"), "--out names the directory to export into")
	}
	s, err := findSkill(cmd, args[0])
	if err != nil {
		return err
	}
	e, err := export.New(home, s, f.outputDir)
	if err != nil {
		return err
	}
	verdict := eval.Pass
	if f.smoke {
		if verdict, err = f.runSmokeTest(home, cmd, e, args[1:]); err != nil {
			return err
		}
	}
	if err = e.Write(home, f.force); errors.Is(err, export.ErrModified) {
		return withHint(err, "choose another directory with --out, or replace the files with --force")
	} else if err != nil {
		return err
	}
	err = printReport(cmd, f.asJSON, e, func(s report.Screen) { report.PrintExport(s, getWorkingDirectory(), e) })
	if err == nil && verdict != eval.Pass {
		return errors.New("the smoke run did not pass")
	}
	return err
}

func (f *exportFlags) runSmokeTest(home config.Home, cmd *cobra.Command, e *export.Export, args []string) (eval.Verdict, error) {
	if err := e.ValidateSmokeTest(); err != nil {
		return eval.None, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), display.EscapeText(e.ScriptText()))
	if !f.assumeYes && !promptConfirmation(cmd, "Run this in a temporary copy of the project? It runs as you, with your network and credentials.") {
		return eval.None, withHint(errors.New("the smoke run was not approved, so nothing was run or exported"), "--yes approves it")
	}
	return e.RunSmokeTest(cmd.Context(), home, getCheckoutDir(), args, cmd.InOrStdin(), cmd.ErrOrStderr())
}
