package plugin

import (
	"path/filepath"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/skill"
)

// RenderPortableCommands returns the commands for an agent that cannot load
// the plugin. Their bodies are plain text, without Claude Code's escapes.
func RenderPortableCommands(cli string) []skill.Skill {
	var commands []skill.Skill
	for _, name := range []string{"status", "draft", "save", "rule", "discover"} {
		// The unreplaced placeholder under allowed-tools is valid YAML.
		command, _ := skill.Parse(readCommand(name))
		body := strings.ReplaceAll(command.Body, "{{spotter}}", agents.QuoteProgram(filepath.ToSlash(cli)))
		commands = append(commands, skill.Skill{Name: name, Description: command.Description, Body: body + "\n"})
	}
	return commands
}
