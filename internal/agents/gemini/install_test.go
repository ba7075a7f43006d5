package gemini

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
)

func TestInstallAndCheckReportDisabledHooks(t *testing.T) {
	binaries := agents.Binaries{CLI: "/opt/spotter", Hook: "/opt/spotter-hook"}
	for settings, expected := range map[string]string{
		`{"hooksConfig": {"disabled": ["other"]}}`:   "",
		`{"hooksConfig": {"disabled": ["spotter"]}}`: "/hooks enable spotter",
		`{"hooksConfig": {"enabled": false}}`:        "set hooksConfig.enabled to true",
	} {
		agenttest.SetTempHome(t)
		agenttest.WriteLines(t, resolveSettingsPath(""), settings)
		manualSteps, err := Agent{}.Install(binaries)
		agenttest.RequireNoError(t, err)
		problems := agenttest.FormatProblems(Agent{}.Check(binaries))
		if strings.Join(manualSteps, "\n") != problems || !strings.Contains(problems, expected) || expected == "" && problems != "" {
			t.Errorf("%s\ninstall: %s\ncheck: %s", settings, manualSteps, problems)
		}
	}
}

func TestCommandEscapesTemplateSyntaxInPath(t *testing.T) {
	for name, text := range (hookSetup{}).BuildCommands("/opt/!{a}/@{b}/{{args}}/spotter").Files {
		if strings.Contains(text, "!{") || strings.Contains(text, "@{") || strings.Count(text, "{{args}}") != 1 {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestRulesPathIsALoadedInstructionFile(t *testing.T) {
	for _, test := range []struct {
		fileName      string
		exist, loaded []string
		rules         string
	}{
		{`null`, []string{"AGENTS.md"}, nil, "GEMINI.md"},
		{`"AGENTS.md"`, nil, nil, "AGENTS.md"},
		{`["AGENTS.md"]`, []string{"GEMINI.md"}, []string{"GEMINI.md"}, "GEMINI.md"},
		{`["AGENTS.md"]`, []string{"GEMINI.md", "AGENTS.md"}, []string{"AGENTS.md", "GEMINI.md"}, "AGENTS.md"},
		{`"../outside.md"`, []string{"../outside.md"}, nil, "GEMINI.md"},
	} {
		project := filepath.Join(agenttest.SetTempHome(t), "shop")
		agenttest.WriteLines(t, resolveSettingsPath(project), `{"context": {"fileName": `+test.fileName+`}}`)
		for _, name := range test.exist {
			agenttest.WriteLines(t, filepath.Join(project, name), "Use tabs.")
		}
		searchPaths := Agent{}.SearchPaths(project)
		isProjectFile := func(path, name string) bool { return path == filepath.Join(project, name) }
		if !isProjectFile(searchPaths.Rules, test.rules) || !slices.EqualFunc(searchPaths.Instructions, test.loaded, isProjectFile) {
			t.Errorf("%+v: %+v", test, searchPaths)
		}
	}
}
