package registry

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
	"spotter/internal/agents/codex"
	"spotter/internal/agents/gemini"
	"spotter/internal/skill"
)

var binaries = agents.Binaries{CLI: "/opt/spotter/bin/spotter", Hook: "/opt/spotter/bin/spotter-hook"}

// installation is a fixture for an agent that stores its hooks in a JSON file, with an empty home directory.
type installation struct {
	agents.Agent
	home, settingsPath, stopEvent, draftPath string
}

func runForEachAgent(t *testing.T, test func(*testing.T, installation)) {
	for _, fixture := range []installation{
		{codex.Agent{}, "", ".codex/hooks.json", "Stop", ".codex/skills/spotter-draft/SKILL.md"},
		{gemini.Agent{}, "", ".gemini/settings.json", "AfterAgent", ".gemini/commands/spotter/draft.toml"},
	} {
		t.Run(fixture.Name(), func(t *testing.T) {
			fixture.home = agenttest.SetTempHome(t)
			fixture.settingsPath, fixture.draftPath = filepath.Join(fixture.home, fixture.settingsPath), filepath.Join(fixture.home, fixture.draftPath)
			test(t, fixture)
		})
	}
}

func (fixture installation) mustInstall(t *testing.T, binaries agents.Binaries) {
	t.Helper()
	_, err := fixture.Install(binaries)
	agenttest.RequireNoError(t, err)
}

func (fixture installation) readStopCommands(t *testing.T) []gjson.Result {
	return gjson.Get(agenttest.ReadFile(t, fixture.settingsPath), "hooks."+fixture.stopEvent+".#.hooks.#.command|@flatten").Array()
}

func TestInstallIsIdempotentAndUninstallRestoresFiles(t *testing.T) {
	const otherHook = `{"hooks": [{"type": "command", "command": "notify-send done"}]}`
	for name, text := range map[string]string{
		"empty":       "{}",
		"other keys":  "{\n\t\"zebra\": 1.50,\n\t\"apple\": \"\\u00e9 <&>\"\n}",
		"other hooks": `{"hooks": {"STOP": [` + otherHook + `], "Elsewhere": [` + otherHook + `]}}`,
		"comments":    "// mine\n{\n  \"hooks\": {\n    // none yet\n  }\n}",
		"windows":     "\ufeff{\r\n    \"a\": true\r\n}\r",
	} {
		t.Run(name, func(t *testing.T) {
			runForEachAgent(t, func(t *testing.T, fixture installation) {
				agenttest.WriteLines(t, fixture.settingsPath, strings.ReplaceAll(text, "STOP", fixture.stopEvent))
				before := agenttest.ReadTree(t, fixture.home)
				fixture.mustInstall(t, binaries)
				installed := agenttest.ReadTree(t, fixture.home)
				if fixture.mustInstall(t, binaries); !fixture.IsInstalled(binaries) || !maps.Equal(installed, agenttest.ReadTree(t, fixture.home)) {
					t.Errorf("not installed, or a second install changed something:\n%s", agenttest.ReadFile(t, fixture.settingsPath))
				}
				agenttest.RequireNoError(t, fixture.Uninstall(binaries))
				if after := agenttest.ReadTree(t, fixture.home); fixture.IsInstalled(binaries) || !maps.Equal(before, after) {
					t.Errorf("before: %q\nafter: %q", before, after)
				}
			})
		})
	}
}

func TestInvalidSettingsAreReportedAndNotModified(t *testing.T) {
	for _, text := range []string{`{"hooks": {`, `[]`, `{"hooks": "none"}`, `{"hooks": {"SessionEnd": {}}}`} {
		runForEachAgent(t, func(t *testing.T, fixture installation) {
			agenttest.WriteLines(t, fixture.settingsPath, text)
			before := agenttest.ReadTree(t, fixture.home)
			if _, err := fixture.Install(binaries); err == nil || !strings.Contains(err.Error(), fixture.settingsPath) {
				t.Errorf("%s: %v", text, err)
			}
			_ = fixture.Uninstall(binaries)
			if !maps.Equal(before, agenttest.ReadTree(t, fixture.home)) || !strings.Contains(agenttest.FormatProblems(fixture.Check(binaries)), fixture.settingsPath) {
				t.Errorf("%s: files changed, or Check did not report the file", text)
			}
		})
	}
}

func TestUninstallWithoutInstallWritesNothing(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, fixture installation) {
		agenttest.RequireNoError(t, fixture.Uninstall(binaries))
		if entries, _ := os.ReadDir(fixture.home); len(entries) > 0 {
			t.Errorf("%v", entries)
		}
	})
}

func TestInstallFromAnotherDirectoryReplacesEntries(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, fixture installation) {
		fixture.mustInstall(t, agents.Binaries{CLI: "/old/spotter", Hook: "/old/spotter-hook"})
		if fixture.IsInstalled(binaries) {
			t.Error("IsInstalled accepted the entries of another directory")
		}
		fixture.mustInstall(t, binaries)
		for name, text := range agenttest.ReadTree(t, fixture.home) {
			if strings.Contains(text, "/old/") {
				t.Errorf("%s still contains the old directory", name)
			}
		}
		if commands := fixture.readStopCommands(t); len(commands) != 1 {
			t.Errorf("%v", commands)
		}
	})
}

func TestCommandWithoutOwnershipMarkerIsPreserved(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, fixture installation) {
		fixture.mustInstall(t, binaries)
		edited := strings.Replace(agenttest.ReadFile(t, fixture.draftPath), skill.OwnershipMarker, "", 1)
		agenttest.RequireNoError(t, os.WriteFile(fixture.draftPath, []byte(edited), 0o600))
		fixture.mustInstall(t, binaries)
		agenttest.RequireNoError(t, fixture.Uninstall(binaries))
		if agenttest.ReadFile(t, fixture.draftPath) != edited {
			t.Error("the file changed")
		}
		found, loadErrors := skill.Find(fixture.SearchPaths(""))
		if len(found) != 1 || len(loadErrors) > 0 || !found[0].IsManual || !strings.Contains(found[0].Body, binaries.CLI+" draft ID") {
			t.Errorf("%+v, %v", found, loadErrors)
		}
	})
}

func TestCheckReportsMissingCommand(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, fixture installation) {
		fixture.mustInstall(t, binaries)
		agenttest.RequireNoError(t, os.Remove(fixture.draftPath))
		if problems := agenttest.FormatProblems(fixture.Check(binaries)); !strings.Contains(problems, fixture.draftPath+" is missing") {
			t.Error(problems)
		}
	})
}

func TestHookCommandRunsFromAnyPathAndIsSilentWithoutTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	runForEachAgent(t, func(t *testing.T, fixture installation) {
		program := agenttest.WriteLines(t, filepath.Join(fixture.home, `it's "my" $HOME; é`, "spotter-hook"), "#!/bin/sh", `echo "$1"; cat`)
		agenttest.RequireNoError(t, os.Chmod(program, 0o700))
		fixture.mustInstall(t, agents.Binaries{Hook: program})
		command := fixture.readStopCommands(t)[0].Str
		if strings.Contains(command, "$HOME") {
			t.Errorf("Gemini CLI would expand a variable in %s", command)
		}
		for _, expected := range []string{fixture.Name() + "\npayload", ""} {
			shell := exec.Command("sh", "-c", command)
			shell.Stdin = strings.NewReader("payload")
			if output, err := shell.CombinedOutput(); err != nil || string(output) != expected {
				t.Errorf("%q, %v; expected %q", output, err, expected)
			}
			_ = os.Remove(program)
		}
	})
}
