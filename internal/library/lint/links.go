package lint

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"spotter/internal/fsutil"
	"spotter/internal/project"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

// resourcePathPattern matches a path in the skill's directory, or in one of the open format's resource directories.
var resourcePathPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s"'])(\$\{CLAUDE_SKILL_DIR\}/[\w./-]+|(?:\./)?(?:scripts|references|assets)/[\w./-]+\.\w+)(?:$|[\s"';])`)
})

func (c *checker) checkLinks() {
	if c.Dir() == "" {
		return
	}
	// checkSecrets reports an unreadable directory.
	skipped, _ := c.ListSkippedFiles()
	for _, file := range skipped {
		c.report(Warning, "link", noOffset, "%s", file)
	}
	for _, reference := range outline.FindReferences(c.Body) {
		if reference.IsLink {
			c.checkLink(reference)
			continue
		}
		for _, match := range resourcePathPattern().FindAllStringSubmatch(reference.Target, -1) {
			c.checkResource(match[1], reference.Offset)
		}
	}
}

func (c *checker) existsInSkill(name string) bool { return fsutil.Exists(filepath.Join(c.Dir(), name)) }

// existsInProject reports whether name exists relative to the project root, where a project skill's paths may start.
func (c *checker) existsInProject(name string) bool {
	return fsutil.Exists(filepath.Join(project.Locate(c.Dir()).Checkout, name))
}

func (c *checker) checkLink(reference outline.Reference) {
	target, err := url.Parse(strings.TrimPrefix(reference.Target, skill.DirVariable+"/"))
	if err != nil || target.Scheme != "" || target.Host != "" || !isFilePath(target.Path) {
		return
	}
	switch name := target.Path; {
	case !filepath.IsLocal(name) && (c.existsInSkill(name) || path.IsAbs(name)) || strings.HasPrefix(name, "~"):
		c.report(Warning, "link", reference.Offset, "%s is outside the skill's directory, so a copy will lack it", name)
	case c.existsInSkill(name) || c.existsInProject(name):
	case c.isExample(reference.Offset) || !filepath.IsLocal(name):
		c.report(Warning, "link", reference.Offset, "the link target %s does not exist", name)
	default:
		c.report(Error, "link", reference.Offset, "the link target %s does not exist", name)
	}
}

// isFilePath distinguishes a path from a template placeholder, such as [title](url) or [x](path/to/{name}.md).
func isFilePath(target string) bool {
	return strings.ContainsAny(target, "./") && !strings.ContainsAny(target, "{$<*[") &&
		!strings.Contains(target, "...") && !strings.Contains(target, "path/to") && !strings.HasPrefix(path.Base(target), "path.")
}

func (c *checker) checkResource(mention string, offset int) {
	name, hasDirVariable := strings.CutPrefix(mention, skill.DirVariable+"/")
	topDir, _, _ := strings.Cut(path.Clean(name), "/")
	switch {
	case c.existsInSkill(name) || c.isExample(offset):
	case hasDirVariable:
		c.report(Error, "link", offset, "the skill has no file %s", name)
	// If the skill has no such directory, scripts/x refers to the project.
	case (c.existsInSkill(topDir) || topDir == "references") && !c.existsInProject(name):
		c.report(Warning, "link", offset, "the skill has no file %s", name)
	}
}

func (c *checker) isExample(offset int) bool {
	before, _ := c.splitLineAt(offset)
	before = strings.ToLower(before)
	return strings.Contains(before, "e.g.") || strings.Contains(before, "such as") || strings.Contains(before, "example")
}
