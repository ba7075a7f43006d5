package app

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/display"
	"spotter/internal/project"
	"spotter/internal/skill"
	"spotter/internal/turn"
)

// SaveScope specifies whether a skill or rule applies to one project or to all of the user's projects.
type SaveScope string

// The SaveScope values.
const (
	ProjectScope SaveScope = "project"
	UserScope    SaveScope = "user"
)

// selectAgents returns the agents that recorded runs. For a shell routine or expired runs it returns
// all installed agents, or the first registered agent if none is installed.
func selectAgents(runs turn.Runs) []agents.Agent {
	isUsed := map[string]bool{}
	for _, run := range runs {
		for _, t := range slices.Concat(run...) {
			isUsed[t.Agent] = true
		}
	}
	if usedAgents := slices.DeleteFunc(registry.ListAgents(), func(agent agents.Agent) bool { return !isUsed[agent.Name()] }); len(usedAgents) > 0 {
		return usedAgents
	}
	if installedAgents := registry.ListPresentAgents(); len(installedAgents) > 0 {
		return installedAgents
	}
	return registry.ListAgents()[:1]
}

func collectSearchPaths(targetAgents []agents.Agent, dir string) []skill.SearchPaths {
	searchPaths := make([]skill.SearchPaths, len(targetAgents))
	for i, agent := range targetAgents {
		searchPaths[i] = agent.SearchPaths(dir)
	}
	return searchPaths
}

// resolveProjectDir returns the directory in which to save the files of the project at root: the
// current worktree if location is in that project, and root otherwise.
func resolveProjectDir(root string, location project.Location) (string, error) {
	if root == location.Root {
		root = cmp.Or(location.Checkout, root)
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return "", fmt.Errorf("project directory %s does not exist; --user saves for all projects", display.FormatPath(root))
	}
	return root, nil
}
