// Package opencode is the adapter for OpenCode. Its major versions 1 and 2 share a
// command and their directories, but differ in their plugin APIs and session tables.
package opencode

import (
	"cmp"
	"os"
	"path/filepath"

	"spotter/internal/agents"
	"spotter/internal/skill"
)

// Agent implements agents.Agent for OpenCode.
type Agent struct{}

// Name implements agents.Agent.
func (Agent) Name() string { return "opencode" }

// Title implements agents.Agent.
func (Agent) Title() string { return "OpenCode" }

// IsPresent implements agents.Agent.
func (Agent) IsPresent() bool { return agents.IsAgentPresent(resolveConfigDir(), "opencode") }

// PathVariables implements agents.Agent.
func (Agent) PathVariables() []string {
	return []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_CONFIG_DIR", "OPENCODE_DB"}
}

// FormatDraftCommand implements agents.Agent.
func (Agent) FormatDraftCommand(id string) string {
	return "/" + commandPrefix + agents.FormatSaveCommand(id)
}

// SearchPaths implements agents.Agent. Version 1 ignores disable-model-invocation, so the plugin enforces it there.
func (Agent) SearchPaths(project string) skill.SearchPaths {
	home, _ := os.UserHomeDir()
	configDir, base := resolveConfigDir(), cmp.Or(project, home)
	rulesPath, fallbacks := filepath.Join(configDir, "AGENTS.md"), []string{filepath.Join(home, ".claude", "CLAUDE.md")}
	if project != "" {
		configDir, rulesPath = filepath.Join(project, ".opencode"), filepath.Join(project, "AGENTS.md")
		fallbacks = []string{filepath.Join(project, "CLAUDE.md"), filepath.Join(project, "CONTEXT.md")}
	}
	// Version 1 loads only the first file that exists, so a new AGENTS.md would shadow a fallback. Version 2 has no fallbacks.
	if existing := agents.FilterExistingPaths(append([]string{rulesPath}, fallbacks...)...); len(existing) > 0 && existing[0] != rulesPath && hasVersion1Database() {
		rulesPath = existing[0]
	}
	return skill.SearchPaths{
		Skills:               []string{filepath.Join(configDir, "skills"), filepath.Join(base, ".claude", "skills"), filepath.Join(base, ".agents", "skills")},
		Commands:             listCommandDirs(configDir),
		Instructions:         agents.FilterExistingPaths(rulesPath),
		Rules:                rulesPath,
		VerbatimInstructions: true,
		VerbatimSkills:       true,
		NestedSkills:         true,
	}
}

// resolveXDGDir returns the directory in variable, or else defaultPath under the home directory. OpenCode does so on every system.
func resolveXDGDir(variable, defaultPath string) string {
	home, _ := os.UserHomeDir()
	dir, _ := filepath.Abs(cmp.Or(os.Getenv(variable), filepath.Join(home, defaultPath)))
	return dir
}

func resolveConfigDir() string {
	dir, _ := filepath.Abs(cmp.Or(os.Getenv("OPENCODE_CONFIG_DIR"), filepath.Join(resolveXDGDir("XDG_CONFIG_HOME", ".config"), "opencode")))
	return dir
}

func resolveDataDir() string {
	return filepath.Join(resolveXDGDir("XDG_DATA_HOME", ".local/share"), "opencode")
}

// resolveDatabasePath returns the path of the database of a stable release.
func resolveDatabasePath() string {
	name := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(resolveDataDir(), name)
}

// listConfigFiles returns the paths of the settings files in dir, in increasing precedence.
func listConfigFiles(dir string) []string {
	return []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
}
