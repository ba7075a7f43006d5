package skill

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/fsutil"
)

// predictSiblingCopies returns, by name, the existing or future copies of each skill that s refers to.
func predictSiblingCopies(s Skill, searchPaths []SearchPaths) map[string][]Copy {
	copies := map[string][]Copy{}
	for _, dependency := range s.dependencies {
		if _, isPredicted := copies[dependency.Skill]; dependency.Skill != "" && !isPredicted {
			// A sibling that cannot be installed has no copies, so the paths to it stay unchanged.
			copies[dependency.Skill], _ = assignPaths(Skill{Name: dependency.Skill, IsManual: dependency.isManual}, searchPaths, nil)
		}
	}
	return copies
}

// getResourceDir returns the directory of the resources of the SKILL.md or command file at path.
func getResourceDir(path string) string {
	if name, isCommand := strings.CutSuffix(path, ".toml"); isCommand {
		return name + resourcesSuffix
	}
	return filepath.Dir(path)
}

// selectSiblingPath returns the path of the sibling's copy that an agent of c loads. The default is the directory next to c.
func (c *Copy) selectSiblingPath(name string, candidates []Copy) string {
	adjacentPath := filepath.Join(getResourceDir(c.Path), "..", name, FileName)
	if fsutil.Exists(adjacentPath) {
		return adjacentPath
	}
	for _, agentIndex := range c.AgentIndexes {
		for _, candidate := range candidates {
			if slices.Contains(candidate.AgentIndexes, agentIndex) {
				return candidate.Path
			}
		}
	}
	return adjacentPath
}

// linkSiblings sets c.SiblingPaths, and returns s with its "../NAME" paths rewritten to those copies.
// Codex and Gemini CLI keep manual-only and automatic skills in different directories.
func (c *Copy) linkSiblings(s Skill, siblingCopies map[string][]Copy) Skill {
	c.SiblingPaths = map[string]string{}
	replacements, dir := map[string]string{}, getResourceDir(c.Path)
	for _, dependency := range s.dependencies {
		if dependency.Skill == "" {
			continue
		}
		siblingPath := c.selectSiblingPath(dependency.Skill, siblingCopies[dependency.Skill])
		c.SiblingPaths[dependency.Skill] = siblingPath
		if getResourceDir(siblingPath) == filepath.Join(dir, "..", dependency.Skill) {
			continue
		}
		prefix, resource, _ := strings.Cut(dependency.Path, "../"+dependency.Skill)
		target := fsutil.ResolvePath(getResourceDir(siblingPath)) + resource
		if resource == "/"+FileName {
			target = fsutil.ResolvePath(siblingPath)
		}
		if relative, err := filepath.Rel(fsutil.ResolvePath(dir), target); err == nil {
			replacements[dependency.Path] = prefix + filepath.ToSlash(relative)
		}
	}
	if len(replacements) == 0 {
		return s
	}
	rewrite := func(text string) string {
		return parentPathPattern().ReplaceAllStringFunc(text, func(reference string) string {
			if replacement, isFound := replacements[reference]; isFound {
				return replacement
			}
			return reference
		})
	}
	rewritten := Files{}
	for name, file := range s.rewritten {
		rewritten[name] = File{[]byte(rewrite(string(file.Data))), file.Executable}
	}
	s.Body, s.rewritten = rewrite(s.Body), rewritten
	return s
}

// linkedPathPattern matches the part of a path that linkSiblings writes in place of "../NAME", and captures NAME.
var linkedPathPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.\./(?:(?:[^\s/]+/)+?(?:skills|commands)/)?([\w-]+)(?:\.files|\.toml|/SKILL\.md)?`)
})

// normalizeSiblingPaths returns a form of body that is the same before and after linkSiblings.
func normalizeSiblingPaths(body string) string {
	if !strings.Contains(body, "../") {
		return body
	}
	return linkedPathPattern().ReplaceAllString(body, "../$1")
}
