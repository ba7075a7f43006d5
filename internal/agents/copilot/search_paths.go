package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

const instructionsName = "copilot-instructions.md"

// SearchPaths implements agents.Agent.
func (Agent) SearchPaths(project string) skill.SearchPaths {
	searchPaths := skill.SearchPaths{VerbatimSkills: true, UnescapesManualSkills: true, NestedSkills: true}
	configDir := resolveConfigDir()
	var candidates, patterns []string
	if project == "" {
		searchPaths.Skills = []string{filepath.Join(configDir, "skills")}
		if home, _ := os.UserHomeDir(); os.Getenv(configDirVariable) == "" {
			searchPaths.Skills = append(searchPaths.Skills, filepath.Join(home, ".agents", "skills"))
		}
		candidates, patterns = joinPaths(configDir, instructionsName), []string{"instructions/**/*.instructions.md"}
	} else {
		searchPaths.Skills = joinPaths(project, ".github/skills", ".agents/skills", ".claude/skills")
		searchPaths.Commands = joinPaths(project, ".claude/commands")
		// Copilot CLI loads all of these together.
		candidates = joinPaths(project, ".github/"+instructionsName, "AGENTS.md", "CLAUDE.md", "GEMINI.md")
		patterns = []string{".github/instructions/**/*.instructions.md", ".claude/rules/**/*.md"}
	}
	existing := agents.FilterExistingPaths(candidates...)
	searchPaths.Rules, searchPaths.OptionalInstructions = slices.Concat(existing, candidates)[0], candidates
	// Many repositories have instructions for Copilot. They cover no rule of a user who has never started it.
	if fsutil.Exists(configDir) {
		searchPaths.Instructions = slices.Concat(existing, findUnscopedInstructions(cmp.Or(project, configDir), patterns))
	}
	return searchPaths
}

func joinPaths(dir string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// findUnscopedInstructions returns the files under dir that match one of patterns and are loaded in every session.
func findUnscopedInstructions(dir string, patterns []string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithNoFollow())
		paths = append(paths, joinPaths(dir, names...)...)
	}
	return slices.DeleteFunc(paths, isScoped)
}

// isScoped reports whether the frontmatter of the instruction file at path restricts it to some files.
func isScoped(path string) bool {
	text, _ := fsutil.ReadRegular(path)
	if !strings.HasPrefix(text, "---") {
		return false
	}
	frontmatter, _, _ := strings.Cut(text, "\n---")
	var scope struct {
		ApplyTo any `yaml:"applyTo"`
		Paths   any `yaml:"paths"`
	}
	_ = yaml.Unmarshal([]byte(frontmatter), &scope) // invalid frontmatter sets no scope
	return scope.Paths != nil || scope.ApplyTo != nil && scope.ApplyTo != "**" && scope.ApplyTo != "**/*"
}
