// Package codex is the adapter for OpenAI's Codex CLI.
package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Agent implements agents.Agent for Codex CLI.
type Agent struct {
	agents.HookInstaller[hookSetup]
}

// Name implements agents.Agent.
func (Agent) Name() string { return "codex" }

// Title implements agents.Agent.
func (Agent) Title() string { return "Codex CLI" }

// IsPresent implements agents.Agent.
func (Agent) IsPresent() bool { return agents.IsAgentPresent(resolveConfigDir(), "codex") }

// PathVariables implements agents.Agent.
func (Agent) PathVariables() []string { return []string{"CODEX_HOME"} }

// FormatDraftCommand implements agents.Agent.
func (Agent) FormatDraftCommand(id string) string {
	return "$" + skillPrefix + agents.FormatSaveCommand(id)
}

// SearchPaths implements agents.Agent. Codex has deprecated $CODEX_HOME/skills in favour of ~/.agents/skills, but its own
// skill installer still writes to the former. ~/.agents/skills comes first only if ~/.agents exists, because other agents load it too.
func (Agent) SearchPaths(project string) skill.SearchPaths {
	skillDirectories := []string{filepath.Join(project, ".codex", "skills"), filepath.Join(project, ".agents", "skills")}
	rulesDir := project
	if project == "" {
		home, _ := os.UserHomeDir()
		skillDirectories, rulesDir = []string{filepath.Join(home, ".agents", "skills"), filepath.Join(resolveConfigDir(), "skills")}, resolveConfigDir()
		if !fsutil.Exists(filepath.Join(home, ".agents")) {
			slices.Reverse(skillDirectories)
		}
	}
	rulesPath := selectInstructionFile(rulesDir, project != "")
	return skill.SearchPaths{
		Skills:               skillDirectories,
		Instructions:         agents.FilterExistingPaths(rulesPath),
		Rules:                rulesPath,
		InstructionLimit:     readInstructionLimit(project),
		VerbatimInstructions: true,
		ManualOnly:           skill.ByPolicyFile,
		Precedence:           skill.NoPrecedence,
		NestedSkills:         true,
	}
}

// selectInstructionFile returns the single file that Codex loads from dir: the first candidate
// name that exists. Creating AGENTS.md would shadow a fallback file.
func selectInstructionFile(dir string, isProjectDir bool) string {
	names := []string{"AGENTS.override.md", "AGENTS.md"}
	if isProjectDir {
		settings, _ := loadConfig()
		names = append(names, slices.DeleteFunc(settings.FallbackNames, func(name string) bool { return !filepath.IsLocal(name) })...)
	}
	for _, name := range names {
		// In its configuration directory, Codex skips a blank file.
		text, err := fsutil.ReadText(filepath.Join(dir, name))
		if err == nil && (isProjectDir || strings.TrimSpace(text) != "") {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(dir, "AGENTS.md")
}

func resolveConfigDir() string {
	if dir := os.Getenv("CODEX_HOME"); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".codex")
}
