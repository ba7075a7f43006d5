package setup

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"spotter/internal/agents"
	"spotter/internal/config"
	"spotter/internal/fsutil"
)

// getEnabledMarkerPath returns the path of the file that records that the user installed spotter into
// agent. It distinguishes a broken installation from one that was never requested.
func getEnabledMarkerPath(home config.Home, agent agents.Agent) string {
	return home.Path("agents", agent.Name())
}

// IsAgentEnabled reports whether spotter is installed in agent, or its installation was requested.
func IsAgentEnabled(home config.Home, agent agents.Agent) bool {
	return fsutil.Exists(getEnabledMarkerPath(home, agent)) || agent.IsInstalled(ReadInstalledBuild(home).Binaries())
}

// Connect registers the installed build with agent, and returns the steps that the user must perform manually.
func Connect(home config.Home, agent agents.Agent) (manualSteps []string, err error) {
	_ = os.Remove(home.DisconnectedFile(agent.Name()))
	if err := fsutil.WriteFile(getEnabledMarkerPath(home, agent), nil, 0o600); err != nil {
		return nil, err
	}
	return agent.Install(ReadInstalledBuild(home).Binaries())
}

// Disconnect removes spotter's entries from the settings of agent. It keeps the
// executables, because open sessions still run them.
func Disconnect(home config.Home, agent agents.Agent) error {
	if err := agent.Uninstall(ReadInstalledBuild(home).Binaries()); err != nil {
		return err
	}
	if err := os.Rename(getEnabledMarkerPath(home, agent), home.DisconnectedFile(agent.Name())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func hasEnabledAgent(home config.Home, adapters []agents.Agent) bool {
	return slices.ContainsFunc(adapters, func(agent agents.Agent) bool { return IsAgentEnabled(home, agent) })
}
