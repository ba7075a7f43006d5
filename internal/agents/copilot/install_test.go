package copilot

import (
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
)

var binaries = agents.Binaries{CLI: "/opt/spotter/bin/spotter", Hook: "/opt/spotter/bin/spotter-hook"}

func TestInstallReportsDisabledHooks(t *testing.T) {
	userSettings := filepath.Join(agenttest.SetTempHome(t), ".copilot", settingsFileName)
	t.Chdir(t.TempDir())
	agenttest.WriteLines(t, userSettings, "// mine", `{"disableAllHooks": true}`)
	manualSteps, err := Agent{}.Install(binaries)
	if agenttest.RequireNoError(t, err); len(manualSteps) != 1 || !strings.Contains(manualSteps[0], userSettings) {
		t.Errorf("manual steps: %q", manualSteps)
	}
	agenttest.WriteLines(t, filepath.Join(".github", "copilot", settingsFileName), `{"disableAllHooks": false}`)
	if problems := agenttest.FormatProblems(Agent{}.Check(binaries)); problems != "" {
		t.Error(problems)
	}
}

func TestUninstallKeepsOtherHooksInItsFile(t *testing.T) {
	const otherHooks = `{"hooks": {"agentStop": [{"type": "command", "bash": "notify-send done"}]}}`
	agenttest.SetTempHome(t)
	path := agenttest.WriteLines(t, hookSetup{}.HookFile().Path, otherHooks)
	_, err := Agent{}.Install(binaries)
	agenttest.RequireNoError(t, err)
	agenttest.RequireNoError(t, Agent{}.Uninstall(binaries))
	if actual := agenttest.ReadFile(t, path); actual != otherHooks+"\n" {
		t.Errorf("after Uninstall: %s", actual)
	}
}
