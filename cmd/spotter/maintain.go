package main

import (
	"github.com/spf13/cobra"

	"spotter/hook"
	"spotter/internal/app"
)

func newMaintainCommand() *cobra.Command {
	return &cobra.Command{
		Use: hook.MaintenanceCommand, Short: "Finish an interrupted forget and delete expired turns, for the hook",
		Example: "  spotter " + hook.MaintenanceCommand, Hidden: true, Args: cobra.NoArgs,
		// withApp performs the maintenance when it opens the app.
		RunE: withApp(func(*app.App, *cobra.Command, []string) error { return nil }),
	}
}
