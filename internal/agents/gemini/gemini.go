// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/jsonc"
	"spotter/internal/skill"
)

// Agent implements agents.Agent for Gemini CLI.
type Agent struct {
	agents.HookInstaller[hookSetup]
}

// Name implements agents.Agent.
func (Agent) Name() string { return "gemini" }

// Title implements agents.Agent.
func (Agent) Title() string { return "Gemini CLI" }

// IsPresent implements agents.Agent.
func (Agent) IsPresent() bool { return agents.IsAgentPresent(resolveConfigDir(""), "gemini") }

// PathVariables implements agents.Agent.
func (Agent) PathVariables() []string { return []string{"GEMINI_CLI_HOME"} }

// FormatDraftCommand implements agents.Agent.
func (Agent) FormatDraftCommand(id string) string { return "/spotter:" + agents.FormatSaveCommand(id) }

// SearchPaths implements agents.Agent.
func (Agent) SearchPaths(project string) skill.SearchPaths {
	configDir := resolveConfigDir(project)
	var candidates []string
	for _, name := range listInstructionNames(project) {
		candidates = append(candidates, filepath.Join(cmp.Or(project, configDir), name))
	}
	loadedFiles := agents.FilterExistingPaths(candidates...)
	return skill.SearchPaths{
		Skills:       []string{filepath.Join(configDir, "skills"), filepath.Join(filepath.Dir(configDir), ".agents", "skills")},
		Commands:     []string{filepath.Join(configDir, "commands")},
		Instructions: loadedFiles,
		Rules:        slices.Concat(loadedFiles, candidates)[0],
		ManualOnly:   skill.ByCommand,
		Precedence:   skill.ProjectFirstReversed,
	}
}

// listInstructionNames returns the file names that Gemini CLI loads from a directory: those in context.fileName, and
// GEMINI.md. Non-local names are dropped, so a repository's settings cannot redirect a rule outside it.
func listInstructionNames(project string) (names []string) {
	configuredNames := readSetting(project, "context", "fileName")
	if !configuredNames.Exists() {
		configuredNames = readSetting("", "context", "fileName")
	}
	for _, value := range configuredNames.Array() {
		if name := strings.TrimSpace(value.Str); filepath.IsLocal(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if !slices.Contains(names, "GEMINI.md") {
		names = append(names, "GEMINI.md")
	}
	return names
}

// readSetting returns the value at keys in the settings of project, or in the user's settings if project is empty.
func readSetting(project string, keys ...string) gjson.Result {
	file, err := jsonc.Load(resolveSettingsPath(project))
	if err != nil {
		return gjson.Result{}
	}
	return gjson.Parse(file.Get(keys...))
}

func resolveSettingsPath(project string) string {
	return filepath.Join(resolveConfigDir(project), "settings.json")
}

// resolveConfigDir returns the .gemini directory of project, or the user's if project is empty.
func resolveConfigDir(project string) string {
	home, _ := os.UserHomeDir()
	dir, _ := filepath.Abs(filepath.Join(cmp.Or(project, os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"))
	return dir
}
