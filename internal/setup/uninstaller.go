package setup

import (
	"fmt"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
)

// Uninstaller runs the steps of `spotter uninstall`. The callbacks report them to the user.
type Uninstaller struct {
	Home   config.Home
	Agents []agents.Agent
	// OnDisconnect receives the result of Disconnect for each agent, and whether the agent was enabled before.
	OnDisconnect func(agent agents.Agent, wasEnabled bool, err error)
	// OnWarning receives an error that does not fail the uninstallation.
	OnWarning func(error)
}

// UninstallResult is the state after Uninstall.
type UninstallResult struct {
	// HasFailures is true if OnDisconnect received an error for at least one agent.
	HasFailures     bool
	HasDatabase     bool
	HasEnabledAgent bool
}

// Uninstall disconnects each of Agents even if one fails, stops the daemon
// if no agent remains enabled, and deletes the expired turns.
func (u Uninstaller) Uninstall() (result UninstallResult, err error) {
	for _, agent := range u.Agents {
		wasEnabled := IsAgentEnabled(u.Home, agent)
		err := Disconnect(u.Home, agent)
		u.OnDisconnect(agent, wasEnabled, err)
		result.HasFailures = result.HasFailures || err != nil
	}
	result.HasEnabledAgent = hasEnabledAgent(u.Home, registry.ListAgents())
	if !result.HasEnabledAgent {
		if err := control.Stop(u.Home); err != nil {
			return result, err
		}
	}
	result.HasDatabase = fsutil.Exists(u.Home.DatabaseFile())
	if result.HasDatabase {
		if err := app.OpenAndRun(u.Home, (*app.App).DeleteExpired); err != nil {
			u.OnWarning(fmt.Errorf("delete expired turns: %w", err))
		}
	}
	return result, nil
}
