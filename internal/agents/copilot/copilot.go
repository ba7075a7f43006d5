// Package copilot is the adapter for GitHub Copilot CLI.
package copilot

import (
	"os"
	"path/filepath"

	"spotter/internal/agents"
)

const (
	configDirVariable = "COPILOT_HOME"
	sessionsDirName   = "session-state"
)

// Agent implements agents.Agent for Copilot CLI.
type Agent struct {
	agents.HookInstaller[hookSetup]
}

// Name implements agents.Agent.
func (Agent) Name() string { return "copilot" }

// Title implements agents.Agent.
func (Agent) Title() string { return "Copilot CLI" }

// IsPresent implements agents.Agent.
func (Agent) IsPresent() bool { return agents.IsAgentPresent(resolveConfigDir(), "copilot") }

// PathVariables implements agents.Agent.
func (Agent) PathVariables() []string { return []string{configDirVariable} }

// FormatDraftCommand implements agents.Agent.
func (Agent) FormatDraftCommand(id string) string {
	return "/" + skillPrefix + agents.FormatSaveCommand(id)
}

func resolveConfigDir() string {
	if dir := os.Getenv(configDirVariable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".copilot")
}

// resolveSessionsDir returns the directory that has one subdirectory for each session.
func resolveSessionsDir() string { return filepath.Join(resolveConfigDir(), sessionsDirName) }
