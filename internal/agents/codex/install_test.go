package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
)

var binaries = agents.Binaries{CLI: "/opt/spotter", Hook: "/opt/spotter-hook"}

func mustInstall(t *testing.T) (manualSteps string) {
	t.Helper()
	lines, err := Agent{}.Install(binaries)
	agenttest.RequireNoError(t, err)
	return strings.Join(lines, "\n")
}

// formatTrustConfig returns the TOML that Codex adds to config.toml when the user trusts spotter's hook entries.
func formatTrustConfig(t *testing.T) (text string) {
	entries, err := hookSetup{}.HookFile().ListEntries(binaries.Hook)
	agenttest.RequireNoError(t, err)
	for _, entry := range entries {
		key := fmt.Sprintf("%s:%s:%d:0", hookSetup{}.HookFile().Path, toSnakeCase(entry.Event), entry.GroupIndex)
		text += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, computeTrustHash(entry))
	}
	return text
}

// A change to the entries invalidates the trust hash of every existing installation.
func TestHookEntriesNeverChange(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("requires POSIX entries")
	}
	agenttest.SetTempHome(t)
	mustInstall(t)
	const entry = `[{"hooks":[{"type":"command","command":"/opt/spotter-hook codex 2>/dev/null || cat >/dev/null","timeout":3}]}]`
	expected := strings.ReplaceAll(`{"hooks":{"SessionStart":@,"UserPromptSubmit":@,"PostToolUse":@,"Stop":@,"SessionEnd":@}}`, "@", entry)
	if actual := gjson.Get(agenttest.ReadFile(t, hookSetup{}.HookFile().Path), "@ugly").Raw; actual != expected {
		t.Error(actual)
	}
}

func TestInstallAndCheckReportDisabledHooks(t *testing.T) {
	agenttest.SetTempHome(t)
	mustInstall(t)
	trustConfig := formatTrustConfig(t)
	for settings, expected := range map[string]string{
		"":          "only after you approve them",
		trustConfig: "",
		"\ufeff" + strings.ReplaceAll(trustConfig, "\n", "\r\n"): "",
		trustConfig + "enabled = false":                          "only after you approve them",
		strings.Replace(trustConfig, "sha256:", "sha256:0", 1):   "only after you approve them",
		trustConfig + "[features]\nhooks = false":                "codex features enable hooks",
		"model = 'a'\nmodel_provider = SECRET":                   "config.toml: invalid TOML at line 2: fix",
	} {
		agenttest.WriteLines(t, resolveConfigPath(), settings)
		problems := agenttest.FormatProblems(Agent{}.Check(binaries))
		if manualSteps := mustInstall(t); manualSteps != problems || !strings.Contains(manualSteps, expected) || expected == "" && manualSteps != "" {
			t.Errorf("%s\ninstall: %s\ncheck: %s", settings, manualSteps, problems)
		}
	}
}

func TestUninstallPreservesIndexOfLaterHooks(t *testing.T) {
	agenttest.SetTempHome(t)
	mustInstall(t)
	otherHooks := hookSetup{}.HookFile()
	otherHooks.Agent, otherHooks.Events = "theirs", []string{"Stop"}
	agenttest.RequireNoError(t, otherHooks.Install("/opt/notify"))
	agenttest.RequireNoError(t, Agent{}.Uninstall(binaries))
	if entries, _ := otherHooks.ListEntries("/opt/notify"); len(entries) != 1 || entries[0].GroupIndex != 1 || (Agent{}).IsInstalled(binaries) {
		t.Error(agenttest.ReadFile(t, otherHooks.Path))
	}
}

func TestRulesPathIsTheLoadedInstructionFile(t *testing.T) {
	agenttest.SetTempHome(t)
	agenttest.WriteLines(t, resolveConfigPath(), `project_doc_fallback_filenames = ["../outside.md", "CLAUDE.md"]`)
	project := filepath.Join(t.TempDir(), "shop")
	agenttest.WriteLines(t, filepath.Join(project, "..", "outside.md"), "Not the project's.")
	if searchPaths := (Agent{}).SearchPaths(project); searchPaths.Rules != filepath.Join(project, "AGENTS.md") || len(searchPaths.Instructions) > 0 {
		t.Errorf("%+v", searchPaths)
	}
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", "AGENTS.override.md"} {
		path := agenttest.WriteLines(t, filepath.Join(project, name), "Use tabs.")
		if searchPaths := (Agent{}).SearchPaths(project); searchPaths.Rules != path || len(searchPaths.Instructions) != 1 || searchPaths.Instructions[0] != path {
			t.Errorf("with %s: %+v", name, searchPaths)
		}
	}
}

func TestCodexHomeOverridesAllPathsExceptSharedSkills(t *testing.T) {
	home, codexHome := agenttest.SetTempHome(t), t.TempDir()
	t.Setenv("CODEX_HOME", codexHome)
	mustInstall(t)
	searchPaths := Agent{}.SearchPaths("")
	if entries, _ := os.ReadDir(home); len(entries) > 0 || searchPaths.Rules != filepath.Join(codexHome, "AGENTS.md") ||
		searchPaths.Skills[0] != filepath.Join(codexHome, "skills") || searchPaths.Skills[1] != filepath.Join(home, ".agents", "skills") ||
		(Agent{}).LogRoots()[0] != filepath.Join(codexHome, "sessions") {
		t.Errorf("%v, %+v", entries, searchPaths)
	}
}

func TestExistingSharedDirectoryReceivesNewSkills(t *testing.T) {
	sharedDir := filepath.Join(agenttest.SetTempHome(t), ".agents")
	agenttest.RequireNoError(t, os.Mkdir(sharedDir, 0o700))
	if actual, expected := (Agent{}).SearchPaths("").Skills[0], filepath.Join(sharedDir, "skills"); actual != expected {
		t.Errorf("new skills go to %s, expected %s", actual, expected)
	}
}
