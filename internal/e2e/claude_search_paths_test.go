//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/claude"
)

func TestClaudeLoadsInstructionsInSearchPaths(t *testing.T) {
	for _, layout := range [][]string{
		{},
		{"AGENTS.md", "../home/.claude/CLAUDE.md", ".claude/rules/go/style.md"},
		{"AGENTS.md", "CLAUDE.local.md"},
		{"AGENTS.md", ".claude/CLAUDE.md"},
		{"AGENTS.md", "../CLAUDE.md"},
		{"../AGENTS.md", "../.claude/rules/above.md"},
		{".claude/AGENTS.md"},
		// claudeMdExcludes matches the names that start with "!".
		{"!CLAUDE.md", "!.claude/rules/old.md"},
		{"!CLAUDE.md", "AGENTS.md"},
		{"!AGENTS.md"},
	} {
		t.Run(strings.Join(layout, "+"), func(t *testing.T) {
			c := newClaudeCode(t)
			t.Setenv("HOME", c.home)
			t.Setenv("CLAUDE_CONFIG_DIR", "")
			var patterns []string
			for i, name := range layout {
				name, isExcluded := strings.CutPrefix(name, "!")
				if layout[i] = name; isExcluded {
					patterns = append(patterns, `"**/`+filepath.Base(c.project)+"/"+name+`"`)
				}
				c.writeFile(name, "Obey "+name+" always.\n")
			}
			c.writeFile(".claude/settings.local.json", `{"claudeMdExcludes": [`+strings.Join(patterns, ",")+`]}`)
			project, user := claude.Agent{}.SearchPaths(c.project), claude.Agent{}.SearchPaths("")
			if !slices.Contains(project.Instructions, project.Rules) {
				c.writeFile(project.Rules, "")
			}
			c.writeFile(project.Rules, c.readFile(project.Rules)+"Obey the new rule.\n")

			c.runHeadless("hello")
			sent := c.joinRequestText()
			if !strings.Contains(sent, "Obey the new rule.") {
				t.Errorf("a rule in %s is not loaded", project.Rules)
			}
			for _, name := range layout {
				isListed := slices.Contains(slices.Concat(project.Instructions, user.Instructions), filepath.Join(c.project, name))
				if isLoaded := strings.Contains(sent, "Obey "+name+" always."); isLoaded != isListed {
					t.Errorf("%s: loaded = %v, listed = %v", name, isLoaded, isListed)
				}
			}
		})
	}
}
