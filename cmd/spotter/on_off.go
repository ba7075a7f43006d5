package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/config"
)

func newOnCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "on",
		Short:   "Resume suggestions and recording",
		Example: "  spotter on",
		Args:    cobra.NoArgs,
		RunE: withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
			for _, key := range []string{"suggestions", "recording"} {
				if err := app.SetSetting(home, key, "true"); err != nil {
					return err
				}
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Suggestions and recording are on.")
			return nil
		}),
	}
}

func newOffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "off",
		Short:   "Stop suggestions; recording continues unless you stop it too",
		Example: "  spotter off\n  spotter off --recording",
		Args:    cobra.NoArgs,
	}
	recording := cmd.Flags().Bool("recording", false, "stop recording too; later imports skip this interval")
	cmd.RunE = withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
		key, message := "suggestions", "Suggestions are off."
		if *recording {
			key, message = "recording", "Suggestions and recording are off."
		}
		err := app.SetSetting(home, key, "false")
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), message, "`spotter on` resumes them.")
		}
		return err
	})
	return cmd
}
