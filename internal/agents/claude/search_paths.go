package claude

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/skill"
)

// IsPresent implements agents.Agent. The editor extensions and the desktop app
// create the configuration directory but add nothing to PATH.
func (Agent) IsPresent() bool { return agents.IsAgentPresent(resolveConfigDir(), "claude") }

// SearchPaths implements agents.Agent.
func (Agent) SearchPaths(project string) skill.SearchPaths {
	dir := filepath.Join(project, ".claude")
	if project == "" {
		dir = resolveConfigDir()
	}
	searchPaths := skill.SearchPaths{
		Skills:               []string{filepath.Join(dir, "skills")},
		Commands:             []string{filepath.Join(dir, "commands")},
		Precedence:           skill.UserFirst,
		SubstitutesArguments: true,
	}
	mode, excluded := readInstructionMode(), readExclusions(project)
	if project == "" {
		searchPaths.Rules = filepath.Join(dir, "CLAUDE.md")
		searchPaths.Instructions = append(listRegularFiles(dir, "CLAUDE.md"), listMarkdownFiles(filepath.Join(dir, "rules"), maxRuleDepth)...)
	} else {
		searchPaths.Instructions, searchPaths.Rules = findProjectInstructions(project, mode, excluded)
	}
	searchPaths.Instructions = excluded.removeMatches(searchPaths.Instructions)
	if match := excluded.findMatch(searchPaths.Rules); match != nil {
		searchPaths.InstructionLimit = &skill.ByteLimit{
			Reason: fmt.Sprintf("Claude Code loads none of them, because claudeMdExcludes in %s has %q", match.settingsPath, match.pattern),
		}
	}
	if mode == managedOnly {
		searchPaths.Instructions = nil
		searchPaths.InstructionLimit = &skill.ByteLimit{Reason: `Claude Code loads none of them, because its instructionFiles option is "managed-only"`}
	}
	return searchPaths
}

// findProjectInstructions returns the instruction files that load from project and its ancestors,
// and the file for new rules. In the default mode AGENTS.md loads only if no CLAUDE.md variant
// exists, so saving a rule must not create one next to it.
func findProjectInstructions(project, mode string, excluded exclusions) (loadedFiles []string, rulesPath string) {
	home, _ := os.UserHomeDir()
	userFile := filepath.Join(home, ".claude", "CLAUDE.md")
	var claudeFiles, agentsFiles, ruleFiles []string
	for dir := project; ; dir = filepath.Dir(dir) {
		claudeFiles = append(claudeFiles, listRegularFiles(dir, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")...)
		agentsFiles = append(agentsFiles, listRegularFiles(dir, "AGENTS.md", ".claude/AGENTS.md")...)
		ruleFiles = append(ruleFiles, listMarkdownFiles(filepath.Join(dir, ".claude", "rules"), maxRuleDepth)...)
		if dir == filepath.Dir(dir) {
			break
		}
	}
	claudeFiles, agentsFiles = excluded.removeMatches(claudeFiles), excluded.removeMatches(agentsFiles)
	loadedFiles, name := slices.DeleteFunc(claudeFiles, func(path string) bool { return path == userFile }), "CLAUDE.md"
	if mode != claudeMDOnly && len(loadedFiles) == 0 && len(agentsFiles) > 0 {
		loadedFiles, name = agentsFiles, "AGENTS.md"
	} else if mode == claudeMDAndAgentsMD {
		loadedFiles = append(loadedFiles, agentsFiles...)
	}
	// Prefer an existing file that loads, then a new one that would load.
	candidates := excluded.removeMatches([]string{filepath.Join(project, name), filepath.Join(project, ".claude", name)})
	rulesPath = slices.Concat(listRegularFiles("", candidates...), candidates, []string{filepath.Join(project, name)})[0]
	return append(loadedFiles, ruleFiles...), rulesPath
}

func listRegularFiles(dir string, names ...string) []string {
	var paths []string
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// maxRuleDepth limits recursion in rule directories, which can contain symlink cycles.
const maxRuleDepth = 4

// listMarkdownFiles returns the .md files in dir, up to depth levels below it. It follows
// symlinks, because users share rules between projects with them.
func listMarkdownFiles(dir string, depth int) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		switch {
		case strings.HasSuffix(entry.Name(), ".md"):
			paths = append(paths, listRegularFiles(dir, entry.Name())...)
		case depth > 0 && entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0:
			paths = append(paths, listMarkdownFiles(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return paths
}
