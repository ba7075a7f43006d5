package library

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Target is a program that loads skills. Every agents.Agent implements it.
type Target interface {
	Name() string

	IsPresent() bool
	SearchPaths(project string) skill.SearchPaths
}

// ListTargets returns the agents that spotter records, and those for which it only installs skills.
func ListTargets() []Target {
	var targets []Target
	for _, agent := range registry.ListAgents() {
		targets = append(targets, agent)
	}
	return append(targets, kimiTarget{}, sharedTarget{})
}

// ListTargetNames returns the name of each Target.
func ListTargetNames() (names []string) {
	for _, target := range ListTargets() {
		names = append(names, target.Name())
	}
	return names
}

// SharedTargetName is the name of the Target that represents all other agents that read the .agents directory.
const SharedTargetName = "shared"

// listSearchDirectories returns the directories of target in order of precedence. loadsDuplicates
// reports that target has no precedence, and loads every skill with the same name.
func listSearchDirectories(target Target, checkout string) (directories []skill.SearchPaths, loadsDuplicates bool) {
	user, project := target.SearchPaths(""), agents.CollectSearchPaths(target, checkout)
	skills, commands := slices.Concat(project.Skills, user.Skills), slices.Concat(project.Commands, user.Commands)
	switch user.Precedence {
	case skill.UserFirst:
		slices.Reverse(skills)
		slices.Reverse(commands)
	case skill.ProjectFirstReversed:
		skills = slices.Concat(user.Skills, project.Skills)
		slices.Reverse(skills)
	case skill.NoPrecedence:
		loadsDuplicates = true
	case skill.ProjectFirst:
	}
	if user.NestedSkills {
		skills = slices.Concat(skills, findGroupDirectories(skills))
	}
	for _, parent := range skills {
		directories = append(directories, skill.SearchPaths{Skills: []string{parent}})
	}
	for _, parent := range commands {
		directories = append(directories, skill.SearchPaths{Commands: []string{parent}})
	}
	return directories, loadsDuplicates
}

// findGroupDirectories returns the subdirectories that have no SKILL.md but may
// contain skills, such as a symlink to a collection.
func findGroupDirectories(directories []string) (groups []string) {
	for _, parent := range directories {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			if !strings.HasPrefix(entry.Name(), ".") && fsutil.IsDirectory(parent, entry) && !fsutil.Exists(filepath.Join(dir, skill.FileName)) {
				groups = append(groups, dir)
			}
		}
	}
	return groups
}

type kimiTarget struct{}

func (kimiTarget) Name() string { return "kimi" }

func (k kimiTarget) IsPresent() bool { return agents.IsAgentPresent(k.configDir(""), "kimi") }

func (k kimiTarget) SearchPaths(project string) skill.SearchPaths {
	return skill.SearchPaths{Skills: []string{filepath.Join(k.configDir(project), "skills"), joinProjectOrHome(project, ".agents", "skills")}}
}

func (kimiTarget) configDir(project string) string {
	if dir := os.Getenv("KIMI_CODE_HOME"); dir != "" && project == "" {
		return dir
	}
	return joinProjectOrHome(project, ".kimi-code")
}

type sharedTarget struct{}

func (sharedTarget) Name() string    { return SharedTargetName }
func (sharedTarget) IsPresent() bool { return fsutil.Exists(joinProjectOrHome("", ".agents")) }

func (sharedTarget) SearchPaths(project string) skill.SearchPaths {
	return skill.SearchPaths{Skills: []string{joinProjectOrHome(project, ".agents", "skills")}, Precedence: skill.NoPrecedence}
}

// joinProjectOrHome joins names to project, or to the home directory if project is empty.
func joinProjectOrHome(project string, names ...string) string {
	if project == "" {
		project, _ = os.UserHomeDir()
	}
	return filepath.Join(append([]string{project}, names...)...)
}
