// Command spotter shows what you repeat to your coding agents, and saves it as a skill or a rule.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Restore the default handlers after the first signal, so that a second one terminates a command that ignores ctx.
	context.AfterFunc(ctx, stop)
	root := newRootCommand()
	err := root.ExecuteContext(ctx)
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		printWarning(root, err)
	}
	if hint := getHint(err); hint != "" {
		newErrorScreen(root).PrintLine("spotter: hint: %s", hint)
	}
	os.Exit(1)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:              "spotter",
		Short:            "Notice what you repeat to your coding agents, and save it as a skill or a rule",
		Example:          "  spotter install\n  spotter status\n  spotter draft p1 --save",
		SilenceErrors:    true,
		SilenceUsage:     true,
		Version:          getBuildVersion(),
		PersistentPreRun: upgradeInstalled,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return withHint(err, "see `"+cmd.CommandPath()+" --help`")
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(newCatchUpCommand(), newMaintainCommand())
	addGroup(root, "Set up:", newInstallCommand(), newUninstallCommand(), newDoctorCommand(), newDemoCommand())
	addGroup(root, "See what you repeat:", newStatusCommand(), newShowCommand(), newSearchCommand(), newStatsCommand(),
		newDiscoverCommand(), newImportCommand(), newScanShellCommand(), newTrainCommand())
	addGroup(root, "Decide:", newReviewCommand(), newDraftCommand(), newRuleCommand(),
		newSnoozeCommand(), newDismissCommand(), newRestoreCommand())
	addGroup(root, "Correct:", newCreateCommand(), newEditCommand(), newMergeCommand())
	addGroup(root, "Work with skills:", newSkillsCommand(), newVerifyCommand(), newScoreCommand(), newMCPCommand())
	addGroup(root, "Stay in control:", newOffCommand(), newOnCommand(), newForgetCommand(), newConfigCommand(), newDaemonCommand())
	addCompletion(root)
	configureHelp(root)
	showUsageOnWrongArguments(root)
	return root
}

// showUsageOnWrongArguments makes the subcommands of parent report their usage
// line instead of cobra's "accepts N arg(s)" error.
func showUsageOnWrongArguments(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		showUsageOnWrongArguments(cmd)
		validateArgs := cmd.Args
		if validateArgs == nil || cmd.HasSubCommands() {
			continue
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := validateArgs(cmd, args); err == nil || getHint(err) != "" {
				return err
			}
			return withHint(errors.New("wrong number of arguments"), "usage: "+cmd.UseLine())
		}
	}
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
