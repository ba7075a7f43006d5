package agents

import (
	"path/filepath"
	"slices"

	"spotter/internal/project"
	"spotter/internal/skill"
)

// LaunchScoped is an agent that finds a project's skills and commands only in the directory where it was started.
type LaunchScoped interface {
	// ListLaunchDirectories returns the directories in checkout where the agent has been started, in any
	// worktree of the project. If sessions are given, it returns only their directories.
	ListLaunchDirectories(checkout string, sessions ...string) []string
}

// SearchPathsProvider is a program that loads skills.
type SearchPathsProvider interface {
	SearchPaths(project string) skill.SearchPaths
}

// ListSaveSearchPaths returns the search paths in checkout that need a copy of a skill, so that agent loads it in sessions like these.
func ListSaveSearchPaths(agent SearchPathsProvider, checkout string, sessions []string) (searchPaths []skill.SearchPaths) {
	if scoped, ok := agent.(LaunchScoped); ok && checkout != "" {
		for _, directory := range scoped.ListLaunchDirectories(checkout, sessions...) {
			searchPaths = append(searchPaths, agent.SearchPaths(directory))
		}
	}
	if len(searchPaths) == 0 {
		return []skill.SearchPaths{agent.SearchPaths(checkout)}
	}
	return searchPaths
}

// CollectSearchPaths returns agent.SearchPaths(checkout), extended by the skills and commands of its launch directories below checkout.
func CollectSearchPaths(agent SearchPathsProvider, checkout string) skill.SearchPaths {
	searchPaths := agent.SearchPaths(checkout)
	if scoped, ok := agent.(LaunchScoped); ok && checkout != "" {
		for _, directory := range scoped.ListLaunchDirectories(checkout) {
			if directory != checkout {
				nested := agent.SearchPaths(directory)
				searchPaths.Skills, searchPaths.Commands = append(searchPaths.Skills, nested.Skills...), append(searchPaths.Commands, nested.Commands...)
			}
		}
	}
	return searchPaths
}

// SelectInstallSearchPaths returns the search paths in checkout for a skill that has no recorded sessions: those of the
// working directory if agent has been started there, else of its only launch directory, else of checkout.
func SelectInstallSearchPaths(agent SearchPathsProvider, checkout string) skill.SearchPaths {
	if scoped, ok := agent.(LaunchScoped); ok && checkout != "" {
		location, _ := project.LocateWorkingDir() // without a working directory, Subdirectory is empty
		workingDirectory, directories := filepath.Join(checkout, location.Subdirectory()), scoped.ListLaunchDirectories(checkout)
		if slices.Contains(directories, workingDirectory) {
			return agent.SearchPaths(workingDirectory)
		} else if len(directories) == 1 {
			return agent.SearchPaths(directories[0])
		}
	}
	return agent.SearchPaths(checkout)
}
