package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/setup"
)

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "uninstall [AGENT]",
		Short:     "Disconnect spotter from your agents, and keep its data",
		Example:   "  spotter uninstall\n  spotter uninstall claude",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: registry.ListNames(),
		RunE:      withHome(runUninstall),
	}
}

func runUninstall(home config.Home, cmd *cobra.Command, args []string) error {
	selected, err := selectAgents(args, func(agent agents.Agent) bool { return agent.IsPresent() || setup.IsAgentEnabled(home, agent) })
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if len(selected) == 0 {
		fmt.Fprintln(out, "No agent is connected.")
	}
	result, err := setup.Uninstaller{
		Home: home, Agents: selected,
		OnDisconnect: func(agent agents.Agent, wasEnabled bool, err error) { printDisconnection(cmd, agent, wasEnabled, err) },
		OnWarning:    func(err error) { printWarning(cmd, err) },
	}.Uninstall()
	if err != nil {
		return err
	}
	if result.HasDatabase {
		newScreenFor(out).PrintLine("Your skills and rules stay, and so does the data in %s; `spotter forget` erases it.", display.FormatPath(string(home)))
		if !result.HasEnabledAgent {
			fmt.Fprintln(out, "Nothing runs in the background now, so turns expire only when you run spotter.")
		}
	}
	if result.HasFailures {
		return withHint(errReported, "fix that, and run `spotter uninstall` again")
	}
	return nil
}

func printDisconnection(cmd *cobra.Command, agent agents.Agent, wasEnabled bool, err error) {
	switch out := cmd.OutOrStdout(); {
	case err != nil:
		printWarning(cmd, fmt.Errorf("%s: %w", agent.Title(), err))
	case wasEnabled:
		fmt.Fprintf(out, "%s: disconnected, from its next session on.\n", agent.Title())
	default:
		fmt.Fprintf(out, "%s: not connected.\n", agent.Title())
	}
}
