package library

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// maxDepth is deep enough for packages/app/plugins/NAME/skills/GROUP/NAME, and
// bounds the walk of mutually symlinked directories.
const maxDepth = 7

// collectSkills reads the skills at path: a skill directory or any file in it, a
// slash command file, or a directory tree of skills.
func collectSkills(path string) (skills []skill.Skill, errs []error) {
	path, _ = filepath.Abs(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil, []error{err}
	}
	c := skillCollector{visited: map[string]bool{}}
	if info.IsDir() {
		c.visitDirectory(path, maxDepth)
	} else {
		c.visitFile(path)
	}
	return c.skills, c.errs
}

type skillCollector struct {
	skills  []skill.Skill
	errs    []error
	visited map[string]bool
}

func (c *skillCollector) addResult(s skill.Skill, err error) {
	if err != nil {
		c.errs = append(c.errs, err)
	} else {
		c.skills = append(c.skills, s)
	}
}

func (c *skillCollector) visitDirectory(dir string, depth int) {
	resolved := fsutil.ResolvePath(dir)
	if c.visited[resolved] {
		return
	}
	c.visited[resolved] = true
	if s, err := skill.Read(dir); !errors.Is(err, fs.ErrNotExist) {
		c.addResult(s, err)
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		c.errs = append(c.errs, err)
	}
	for _, entry := range entries {
		if depth > 0 && !skill.IsIgnoredName(entry.Name()) && fsutil.IsDirectory(dir, entry) {
			c.visitDirectory(filepath.Join(dir, entry.Name()), depth-1)
		}
	}
}

// visitFile reads the skill or command that contains path. Pre-commit hooks pass the paths of changed files.
func (c *skillCollector) visitFile(path string) {
	dir := filepath.Dir(path)
	if strings.EqualFold(filepath.Base(path), skill.FileName) {
		c.addResult(skill.Read(dir))
		return
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if fsutil.Exists(filepath.Join(dir, skill.FileName)) {
			c.addResult(skill.Read(dir))
			return
		}
	}
	if ext := filepath.Ext(path); ext == ".md" || ext == ".toml" {
		c.addResult(skill.ReadCommand(path, strings.TrimSuffix(filepath.Base(path), ext)))
	}
}
