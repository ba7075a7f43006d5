package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/fsutil"
)

func newConfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Show or change the settings",
		Example: "  spotter config\n  spotter config set headless true\n  spotter config set exclude ~/clients ~/notes",
		Args:    cobra.NoArgs,
		RunE:    withHome(printSettings),
	}
	cmd.PersistentFlags().Bool("json", false, "print JSON")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && strings.ContainsAny(unknown.GetSpecifiedShortnames(), "0123456789") {
			return errors.New("no setting takes a negative number")
		}
		return cmd.Root().FlagErrorFunc()(cmd, err)
	})
	cmd.AddCommand(&cobra.Command{
		Use:       "get [KEY]",
		Short:     "Print a setting",
		Example:   "  spotter config get retention_days",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: config.ListKeys(),
		RunE:      withHome(printSettings),
	}, &cobra.Command{
		Use:       "set KEY VALUE...",
		Short:     "Change a setting, or add directories to exclude",
		Example:   "  spotter config set daily_limit 1\n  spotter config set exclude ~/clients",
		Args:      cobra.MinimumNArgs(2),
		ValidArgs: config.ListKeys(),
		RunE: withHome(func(home config.Home, cmd *cobra.Command, args []string) error {
			if err := app.SetSetting(home, args[0], args[1:]...); err != nil {
				return err
			}
			if err := printSettings(home, cmd, args[:1]); err != nil || !strings.EqualFold(args[0], "exclude") {
				return err
			}
			// The setting is saved, and takes effect even if the store is unusable now.
			if err := promptEraseExcluded(home, cmd); err != nil {
				printWarning(cmd, err)
			}
			return nil
		}),
	}, &cobra.Command{
		Use:       "unset KEY [DIR...]",
		Short:     "Reset a setting to its default, or remove directories from exclude",
		Example:   "  spotter config unset daily_limit\n  spotter config unset exclude ~/clients",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: config.ListKeys(),
		RunE: withHome(func(home config.Home, cmd *cobra.Command, args []string) error {
			if err := app.UnsetSetting(home, args[0], args[1:]...); err != nil {
				return err
			}
			return printSettings(home, cmd, args[:1])
		}),
	})
	return cmd
}

// promptEraseExcluded asks whether to erase the stored turns of excluded directories. It writes to
// standard error, because standard output carries the setting as JSON.
func promptEraseExcluded(home config.Home, cmd *cobra.Command) error {
	if !fsutil.Exists(home.DatabaseFile()) {
		return nil
	}
	return app.OpenAndRun(home, func(application *app.App) error {
		scope, err := application.FindExcludedScope()
		if err != nil || len(scope.Projects) == 0 {
			return err
		}
		selection, err := application.SelectScope(scope)
		if err != nil {
			return err
		}
		stderr, description := cmd.ErrOrStderr(), describeSelection(scope, selection)
		newErrorScreen(cmd).PrintLine("Excluded, but still stored: %s. Nothing lists, drafts or sends that any more.", description)
		if !promptConfirmation(cmd, "Erase it? This cannot be undone.") {
			fmt.Fprintln(stderr, "`spotter forget --project DIR` erases it.")
			return nil
		}
		if err := application.Forget(scope); err != nil {
			return err
		}
		fmt.Fprintf(stderr, "Erased %s.\n", description)
		return nil
	})
}

// printSettings prints all settings, or only the key args[0] if it is given.
func printSettings(home config.Home, cmd *cobra.Command, args []string) error {
	settings, err := home.LoadSettings()
	var value any = settings
	if err == nil && len(args) == 1 {
		value, err = settings.Get(args[0])
	}
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON || len(args) == 1 {
		return printJSON(out, value)
	}
	fmt.Fprintln(out, "#", display.FormatPath(home.SettingsFile()))
	return toml.NewEncoder(out).Encode(settings)
}
