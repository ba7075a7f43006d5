package library

import (
	"slices"
	"strings"

	"spotter/internal/agents/plugin"
	"spotter/internal/skill"
)

// listBundledSkills returns the plugin's draft and rule skills. Its other commands only wrap a CLI command.
func listBundledSkills() (skills []skill.Skill) {
	for _, s := range plugin.RenderPortableCommands(plugin.Name) {
		if s.Name == "draft" || s.Name == "rule" {
			s.Name, s.IsManual = plugin.Name+"-"+s.Name, true
			skills = append(skills, s)
		}
	}
	return skills
}

// IsReserved reports whether `spotter install` writes a skill or command called name for any agent.
func IsReserved(name string) bool {
	suffix, ok := strings.CutPrefix(strings.ToLower(name), plugin.Name)
	if !ok || suffix == "" || suffix[0] != '-' && suffix[0] != ':' {
		return false
	}
	return slices.ContainsFunc(plugin.RenderPortableCommands(plugin.Name), func(s skill.Skill) bool { return s.Name == suffix[1:] })
}
