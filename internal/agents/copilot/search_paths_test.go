package copilot

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
	"spotter/internal/agents/claude"
	"spotter/internal/agents/codex"
	"spotter/internal/agents/gemini"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
)

func TestAllUnscopedInstructionFilesAreLoaded(t *testing.T) {
	agenttest.SetTempHome(t)
	project := t.TempDir()
	for name, text := range map[string]string{
		"AGENTS.md": "one", "CLAUDE.md": "two", "GEMINI.md": "three", ".github/copilot-instructions.md": "four", ".claude/rules/a/b.md": "five",
		".github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\nsix", ".github/instructions/go.instructions.md": "---\napplyTo: '*.go'\n---\nscoped",
	} {
		agenttest.WriteLines(t, filepath.Join(project, name), text)
	}
	if text := instructions.Load(Agent{}.SearchPaths(project)); text != "" {
		t.Errorf("loaded without a configuration directory: %q", text)
	}
	agenttest.WriteLines(t, filepath.Join(resolveConfigDir(), "config.json"), "{}")
	text := instructions.Load(Agent{}.SearchPaths(project))
	for word := range strings.FieldsSeq("one two three four five six scoped") {
		if strings.Contains(text, word) == (word == "scoped") {
			t.Errorf("%q in %q", word, text)
		}
	}
}

func TestRuleGetsNoCopyForCopilotInAFileThatItLoads(t *testing.T) {
	for _, test := range []struct {
		otherAgents []agents.Agent
		files       map[string]string
		expected    string
	}{
		{nil, nil, "copilot-instructions.md"},
		{nil, map[string]string{"CLAUDE.md": "x"}, "CLAUDE.md"},
		{[]agents.Agent{codex.Agent{}}, nil, "AGENTS.md"},
		{[]agents.Agent{claude.Agent{}}, map[string]string{".github/copilot-instructions.md": "x"}, "CLAUDE.md"},
		{[]agents.Agent{claude.Agent{}}, map[string]string{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "x"}, "AGENTS.md"},
		{[]agents.Agent{codex.Agent{}, gemini.Agent{}}, nil, "AGENTS.md GEMINI.md"},
		{[]agents.Agent{codex.Agent{}}, map[string]string{"AGENTS.override.md": "x"}, "AGENTS.override.md copilot-instructions.md"},
	} {
		agenttest.SetTempHome(t)
		project := t.TempDir()
		for name, text := range test.files {
			agenttest.WriteLines(t, filepath.Join(project, name), text)
		}
		var searchPaths []skill.SearchPaths
		for _, agent := range append(test.otherAgents, Agent{}) {
			searchPaths = append(searchPaths, agent.SearchPaths(project))
		}
		var names []string
		for _, target := range instructions.SelectRuleTargets(searchPaths) {
			names = append(names, filepath.Base(target.Rules))
		}
		if actual := strings.Join(slices.Compact(names), " "); actual != test.expected {
			t.Errorf("files %v: the rule goes into %s, expected %s", test.files, actual, test.expected)
		}
	}
}

func TestOnlyManualSkillKeepsItsEscapes(t *testing.T) {
	agenttest.SetTempHome(t)
	for isManual, expected := range map[bool]string{true: `awk '{print \$1}' users.txt`, false: `awk '{print $1}' users.txt`} {
		s := skill.Skill{Name: "list-users", Description: "Use to list users.", Body: `awk '{print \$1}' ` + skill.DirVariable + "/users.txt", IsManual: isManual}
		copies, err := skill.Save(s, []skill.SearchPaths{Agent{}.SearchPaths(t.TempDir())})
		agenttest.RequireNoError(t, err)
		if text := agenttest.ReadFile(t, copies[0].Path); !strings.Contains(text, expected) {
			t.Errorf("expected %s in:\n%s", expected, text)
		}
	}
}

func TestCustomConfigDirHidesSharedSkills(t *testing.T) {
	agenttest.SetTempHome(t)
	t.Setenv(configDirVariable, t.TempDir())
	if directories := (Agent{}).SearchPaths("").Skills; slices.ContainsFunc(directories, skill.IsSharedDirectory) {
		t.Errorf("Skills = %v", directories)
	}
}
