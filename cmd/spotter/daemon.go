package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/daemon"
	"spotter/internal/daemon/control"
)

func newDaemonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "daemon",
		Short:   "Control the background process that follows session logs",
		Example: "  spotter daemon status",
		Args:    cobra.NoArgs,
		RunE:    withHome(printDaemonStatus),
	}
	status := &cobra.Command{
		Use: "status", Short: "Report whether the daemon is running", Example: "  spotter daemon status --json",
		Args: cobra.NoArgs, RunE: withHome(printDaemonStatus),
	}
	status.Flags().Bool("json", false, "print JSON")
	cmd.AddCommand(status, newDaemonRunCommand(), &cobra.Command{
		Use: "start", Short: "Start the daemon in the background, until it is idle for half an hour", Example: "  spotter daemon start",
		Args: cobra.NoArgs,
		// Opening the app first reports a corrupt store or an invalid setting on the terminal, not only in the log.
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			if err := control.Start(application.Home); err != nil {
				return err
			}
			if err := control.WaitForState(application.Home, true); err != nil {
				return withHint(err, "`spotter daemon run` shows why")
			}
			return printDaemonStatus(application.Home, cmd, nil)
		}),
	}, &cobra.Command{
		Use: "stop", Short: "Stop the daemon, until the next session starts it", Example: "  spotter daemon stop",
		Args: cobra.NoArgs,
		RunE: withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
			if err := control.Stop(home); err != nil {
				return err
			}
			return printDaemonStatus(home, cmd, nil)
		}),
	})
	return cmd
}

func newDaemonRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run", Short: "Run the daemon in the foreground, for systemd or launchd", Example: "  spotter daemon run", Args: cobra.NoArgs,
	}
	untilIdle := cmd.Flags().Bool("until-idle", false, "exit after half an hour without a new turn")
	cmd.RunE = withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
		if *untilIdle {
			return daemon.RunUntilIdle(cmd.Context(), home)
		}
		return daemon.Run(cmd.Context(), home, 0)
	})
	return cmd
}

func newCatchUpCommand() *cobra.Command {
	return &cobra.Command{
		Use: daemon.CatchUpCommand, Short: "Run one large import and maintenance pass for the daemon", Example: "  spotter " + daemon.CatchUpCommand,
		Hidden: true, Args: cobra.NoArgs,
		RunE: withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
			return daemon.CatchUp(cmd.Context(), home)
		}),
	}
}

func printDaemonStatus(home config.Home, cmd *cobra.Command, _ []string) error {
	isRunning := control.IsRunning(home)
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return printJSON(cmd.OutOrStdout(), map[string]bool{"running": isRunning})
	}
	state := "stopped"
	if isRunning {
		state = "running"
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "The daemon is %s.\n", state)
	return err
}
