// Package instructions reads the files that agents load as standing
// instructions, such as CLAUDE.md and AGENTS.md, and adds rules to them.
package instructions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/markdown"
	"spotter/internal/skill"
)

// maxImportDepth is Claude Code's limit on nested imports. Gemini CLI's is one higher.
const maxImportDepth = 4

// Load returns the instruction text that agents load from searchPaths: each file once, with its
// imports and without comments. An unreadable file is skipped, as in the agents.
func Load(searchPaths ...skill.SearchPaths) string {
	text, _ := loadFiles(searchPaths)
	return text
}

// IsLoaded reports whether the agent with agentPaths loads the file at path, directly or through an import.
func IsLoaded(agentPaths skill.SearchPaths, path string) bool {
	_, loaded := loadFiles([]skill.SearchPaths{agentPaths})
	target, _ := filepath.EvalSymlinks(path)
	return loaded[target]
}

// SelectRuleTargets returns the elements of searchPaths, one for each agent, whose rule files
// are needed for every agent to load a rule.
func SelectRuleTargets(searchPaths []skill.SearchPaths) []skill.SearchPaths {
	targets := searchPaths
	for _, candidate := range searchPaths {
		remaining := slices.DeleteFunc(slices.Clone(targets), func(other skill.SearchPaths) bool { return isSamePath(other.Rules, candidate.Rules) })
		missesRule := func(agentPaths skill.SearchPaths) bool {
			return !slices.ContainsFunc(remaining, func(target skill.SearchPaths) bool { return wouldLoad(agentPaths, target.Rules) })
		}
		if !slices.ContainsFunc(searchPaths, missesRule) {
			targets = remaining
		}
	}
	return targets
}

// wouldLoad reports whether the agent with agentPaths loads the file at path, once it exists.
func wouldLoad(agentPaths skill.SearchPaths, path string) bool {
	isTarget := func(other string) bool { return isSamePath(other, path) }
	return isTarget(agentPaths.Rules) || slices.ContainsFunc(agentPaths.OptionalInstructions, isTarget) || IsLoaded(agentPaths, path)
}

func isSamePath(a, b string) bool { return fsutil.ResolvePath(a) == fsutil.ResolvePath(b) }

func loadFiles(searchPaths []skill.SearchPaths) (text string, loaded map[string]bool) {
	var level []string
	var combined strings.Builder
	seen := map[string]bool{}
	for _, agentPaths := range searchPaths {
		if !agentPaths.VerbatimInstructions {
			level = append(level, agentPaths.Instructions...)
		}
	}
	// addFile appends the text of a file that is not loaded yet, and returns the paths that it imports.
	addFile := func(path string, limit *skill.ByteLimit) (imported []string) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil || seen[target] || combined.Len() > fsutil.MaxTextSize {
			return nil
		}
		seen[target] = true
		text := truncateToLimit(readText(target), limit)
		for kind, segment := range markdown.Segments(text) {
			if kind != markdown.Comment {
				combined.WriteString(segment)
			}
			if kind == markdown.Prose {
				imported = append(imported, findImports(segment, filepath.Dir(target))...)
			}
		}
		if offset, unclosed := markdown.FindUnclosed(text); unclosed {
			// Close a code block, which would otherwise enclose the next file.
			opening := strings.TrimLeft(text[offset:], " ")
			combined.WriteString("\n" + opening[:len(opening)-len(strings.TrimLeft(opening, "`~"))])
		}
		if text != "" {
			combined.WriteString("\n\n")
		}
		return imported
	}
	// Breadth-first, so that a file's depth is that of its shortest import chain.
	for range maxImportDepth + 1 {
		var next []string
		for _, path := range level {
			next = append(next, addFile(path, nil)...)
		}
		level = next
	}
	for _, agentPaths := range searchPaths {
		if agentPaths.VerbatimInstructions {
			for _, path := range agentPaths.Instructions {
				addFile(path, agentPaths.InstructionLimit)
			}
		}
	}
	return combined.String(), seen
}

// truncateToLimit returns the prefix of text that fits in limit, which may be nil.
func truncateToLimit(text string, limit *skill.ByteLimit) string {
	if limit == nil {
		return text
	}
	return text[:min(len(text), limit.Bytes)]
}

func readText(path string) string {
	text, err := fsutil.ReadRegular(path)
	if err != nil || strings.Contains(text, "\x00") {
		return ""
	}
	return text
}

// findImports returns the paths of the @path imports in prose, resolved against dir.
func findImports(prose, dir string) []string {
	if !strings.Contains(prose, "@") {
		return nil
	}
	var paths []string
	for field := range strings.FieldsSeq(strings.ReplaceAll(prose, `\ `, "\x00")) {
		path, ok := strings.CutPrefix(field, "@")
		path, _, _ = strings.Cut(strings.ReplaceAll(path, "\x00", " "), "#")
		if !ok || path == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir()
			path = filepath.Join(home, rest)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		paths = append(paths, path)
	}
	return paths
}
