// Package claude is the adapter for Claude Code.
package claude

import (
	"os"
	"path/filepath"

	"spotter/internal/agents"
)

// Agent implements agents.Agent for Claude Code.
type Agent struct{}

// Name implements agents.Agent.
func (Agent) Name() string { return "claude" }

// Title implements agents.Agent.
func (Agent) Title() string { return "Claude Code" }

// PathVariables implements agents.Agent.
func (Agent) PathVariables() []string { return []string{"CLAUDE_CONFIG_DIR"} }

// FormatDraftCommand implements agents.Agent.
func (a Agent) FormatDraftCommand(id string) string {
	return a.HookCommandPrefix() + agents.FormatSaveCommand(id)
}

// HookCommandPrefix implements agents.HookCommander.
func (Agent) HookCommandPrefix() string { return "/spotter:" }

func resolveConfigDir() string {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".claude")
}
