package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/setup"
)

func newInstallCommand() *cobra.Command {
	var noImport bool
	cmd := &cobra.Command{
		Use:       "install [AGENT]",
		Short:     "Connect spotter to your agents, and show what you already repeat",
		Example:   "  spotter install\n  spotter install claude --no-import",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: registry.ListNames(),
		RunE: withHome(func(home config.Home, cmd *cobra.Command, args []string) error {
			selected, err := selectAgents(args, agents.Agent.IsPresent)
			if err != nil {
				return err
			}
			if len(selected) == 0 {
				printNoAgent(cmd)
				return nil
			}
			return runInstall(home, cmd, selected, noImport)
		}),
	}
	cmd.Flags().BoolVar(&noImport, "no-import", false, "leave past sessions unread, until you run import")
	return cmd
}

// selectAgents returns the agent named by args[0], or all agents that satisfy isEligible if args is empty.
func selectAgents(args []string, isEligible func(agents.Agent) bool) ([]agents.Agent, error) {
	if len(args) == 0 {
		return slices.DeleteFunc(registry.ListAgents(), func(agent agents.Agent) bool { return !isEligible(agent) }), nil
	}
	agent, err := registry.FindAgent(args[0])
	return []agents.Agent{agent}, err
}

func printNoAgent(cmd *cobra.Command) {
	newScreen(cmd).PrintLine(`No coding agent was found, so nothing was installed.

  spotter install AGENT   connects one all the same (%s)
  spotter scan-shell      finds the routines in your shell history
  spotter demo            shows what spotter does, on a sample history`, strings.Join(registry.ListNames(), ", "))
}

func runInstall(home config.Home, cmd *cobra.Command, selected []agents.Agent, noImport bool) error {
	build, err := setup.FindRunningBuild(getBuildVersion())
	if errors.Is(err, setup.ErrNoHook) {
		return withHint(err, "unpack both executables into one directory, or build both with `go install ./cmd/...`")
	} else if err != nil {
		return err
	}
	err = setup.Installer{
		Home: home, Agents: selected, SkipImport: noImport,
		OnConnect: func(agent agents.Agent, manualSteps []string, err error) {
			printConnection(cmd, agent, manualSteps, err)
		},
		OnRecordingOff: func() { fmt.Fprintln(cmd.OutOrStdout(), "Recording is off; `spotter on` resumes it.") },
		OnWarning:      func(err error) { printWarning(cmd, err) },
		Import: func(application *app.App) error {
			if err := importWithProgress(application, cmd); err != nil {
				return err
			}
			return printRanking(application, cmd)
		},
	}.Install(build)
	if errors.Is(err, setup.ErrNotConnected) {
		return withHint(errReported, "fix that, and run `spotter install` again")
	}
	return err
}

func printConnection(cmd *cobra.Command, agent agents.Agent, manualSteps []string, err error) {
	switch out := cmd.OutOrStdout(); {
	case err != nil:
		printWarning(cmd, fmt.Errorf("%s is not connected: %w", agent.Title(), err))
	case len(manualSteps) > 0:
		newScreenFor(out).PrintLine("%s: connected, once you have done this:\n  %s", agent.Title(), display.EscapeText(strings.Join(manualSteps, "\n  ")))
	default:
		fmt.Fprintf(out, "%s: connected, from its next session on.\n", agent.Title())
	}
}
