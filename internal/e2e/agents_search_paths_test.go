//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/registry"
	"spotter/internal/fsutil"
)

func TestCodexAndGeminiLoadFilesInSearchPaths(t *testing.T) {
	for _, test := range []struct {
		agent, settings string
		layout          []string
	}{
		{"codex", "", []string{"CLAUDE.md"}},
		{"codex", "", []string{"AGENTS.md", "AGENTS.override.md", "../home/.codex/AGENTS.md", "../home/.codex/AGENTS.override.md"}},
		{"codex", `project_doc_fallback_filenames = ["CLAUDE.md"]` + "\n", []string{"CLAUDE.md"}},
		{"gemini", "", []string{"AGENTS.md", "../home/.gemini/GEMINI.md"}},
		{"gemini", `"context": {"fileName": "AGENTS.md"},`, []string{"AGENTS.md", "GEMINI.md", "../home/.gemini/GEMINI.md"}},
	} {
		t.Run(test.agent+"+"+strings.Join(test.layout, "+"), func(t *testing.T) {
			a := newAgentDriver(newSandbox(t), test.agent)
			agent, err := registry.FindAgent(test.agent)
			requireNoError(t, err)
			t.Setenv("HOME", a.home)
			t.Setenv("CODEX_HOME", "")
			t.Setenv("GEMINI_CLI_HOME", "")
			if settings := filepath.Join(a.home, ".codex", "config.toml"); test.agent == "codex" {
				a.writeFile(settings, test.settings+a.readFile(settings))
			} else {
				settings = filepath.Join(a.home, ".gemini", "settings.json")
				a.writeFile(settings, "{"+test.settings+a.readFile(settings)[1:])
			}
			for _, name := range test.layout {
				a.writeFile(name, "Obey "+name+" always.\n")
			}
			var listedFiles, expectedTexts []string
			for _, project := range []string{a.project, ""} {
				searchPaths := agent.SearchPaths(project)
				listedFiles = append(listedFiles, searchPaths.Instructions...)
				if !fsutil.Exists(searchPaths.Rules) {
					a.writeFile(searchPaths.Rules, "")
				}
				expectedTexts = append(expectedTexts, "Obey the new rule in "+searchPaths.Rules)
				a.writeFile(searchPaths.Rules, a.readFile(searchPaths.Rules)+expectedTexts[len(expectedTexts)-1]+"\n")
				for _, dir := range searchPaths.Skills {
					name := "skill-" + strings.Repeat("x", len(expectedTexts)) + "-end"
					a.writeFile(filepath.Join(dir, name, "SKILL.md"), "---\nname: "+name+"\ndescription: Use for a test.\n---\nDo it.\n")
					expectedTexts = append(expectedTexts, name)
				}
			}

			a.runHeadless("hello")
			for _, text := range expectedTexts {
				a.assertSent(true, text)
			}
			for _, name := range test.layout {
				a.assertSent(slices.Contains(listedFiles, filepath.Join(a.project, name)), "Obey "+name+" always.")
			}
		})
	}
}
