// Package registry lists the supported coding agents.
package registry

import (
	"fmt"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/agents/claude"
	"spotter/internal/agents/codex"
	"spotter/internal/agents/copilot"
	"spotter/internal/agents/gemini"
	"spotter/internal/agents/opencode"
)

// ListAgents returns every supported agent, installed or not.
func ListAgents() []agents.Agent {
	return []agents.Agent{claude.Agent{}, codex.Agent{}, gemini.Agent{}, opencode.Agent{}, copilot.Agent{}}
}

// ListPresentAgents returns the agents that are installed on this machine.
func ListPresentAgents() []agents.Agent {
	return slices.DeleteFunc(ListAgents(), func(agent agents.Agent) bool { return !agent.IsPresent() })
}

// ListNames returns the names of all supported agents.
func ListNames() []string {
	var names []string
	for _, agent := range ListAgents() {
		names = append(names, agent.Name())
	}
	return names
}

// ListPathVariables returns the PathVariables of all supported agents.
func ListPathVariables() (names []string) {
	for _, agent := range ListAgents() {
		names = append(names, agent.PathVariables()...)
	}
	return names
}

// FindAgent returns the agent called name, ignoring case.
func FindAgent(name string) (agents.Agent, error) {
	if i := slices.Index(ListNames(), strings.ToLower(name)); i >= 0 {
		return ListAgents()[i], nil
	}
	return nil, fmt.Errorf("unknown agent %.40q; the agents are %s", name, strings.Join(ListNames(), ", "))
}
