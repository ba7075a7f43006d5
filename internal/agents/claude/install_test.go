package claude

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/fsutil"
)

// setUpSettings points CLAUDE_CONFIG_DIR at a temporary directory whose settings.json contains text.
func setUpSettings(t *testing.T, text string) (root string, binaries agents.Binaries) {
	t.Helper()
	root = t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(root, "config"))
	if err := fsutil.WriteFile(resolveSettingsPath(), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	bin := filepath.Join(root, "data", "bin")
	return root, agents.Binaries{CLI: filepath.Join(bin, "spotter"), Hook: filepath.Join(bin, "spotter-hook"), Version: "1.0.0"}
}

func readSettingsText() string {
	data, _ := os.ReadFile(resolveSettingsPath())
	return string(data)
}

func readModificationTimes(t *testing.T, root string) map[string]time.Time {
	t.Helper()
	times := map[string]time.Time{}
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func collectFixes(binaries agents.Binaries) (fixes string) {
	for _, finding := range (Agent{}).Check(binaries) {
		fixes += finding.Fix
	}
	return fixes
}

func TestInstallTwiceThenUninstallRestoresTheSettings(t *testing.T) {
	const otherPluginSettings = "{\n  \"zeta\": 1.50,\n  \"enabledPlugins\": {\n    \"lint@team\": true\n  },\n  \"hooks\": {\"Stop\": []}\n}\n"
	for name, before := range map[string]string{
		"empty":         "{}\n",
		"other plugins": otherPluginSettings,
		"from Windows":  "\ufeff" + strings.ReplaceAll(otherPluginSettings, "\n", "\r\n"),
		"one line":      `{"model":"opus"}`,
	} {
		t.Run(name, func(t *testing.T) {
			root, binaries := setUpSettings(t, before)
			if manualSteps, err := (Agent{}).Install(binaries); err != nil || manualSteps != nil || collectFixes(binaries) != "" {
				t.Fatalf("todo %q, error %v, fixes %q", manualSteps, err, collectFixes(binaries))
			}
			initialTimes := readModificationTimes(t, root)
			if _, err := (Agent{}).Install(binaries); err != nil || !maps.Equal(initialTimes, readModificationTimes(t, root)) {
				t.Errorf("the second install changed files (error %v)", err)
			}
			if err := (Agent{}).Uninstall(binaries); err != nil || readSettingsText() != before {
				t.Errorf("after uninstall: %q, error %v", readSettingsText(), err)
			}
		})
	}
}

func TestInstallDoesNotModifyInvalidSettings(t *testing.T) {
	for before, expected := range map[string]string{
		"{\n\"model\": }":        "settings.json: invalid JSON at line 2",
		`[]`:                     "expected an object",
		`{"enabledPlugins": []}`: "expected an object",
		`{"extraKnownMarketplaces": {"spotter": {"source": {"source": "github", "repo": "a/b"}}}}`: "another plugin marketplace",
	} {
		root, binaries := setUpSettings(t, before)
		initialTimes := readModificationTimes(t, root)
		if _, err := (Agent{}).Install(binaries); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error %v, expected %q", before, err, expected)
		}
		_ = Agent{}.Uninstall(binaries)
		if !maps.Equal(initialTimes, readModificationTimes(t, root)) {
			t.Errorf("%s: files were changed", before)
		}
	}
}

func TestInstallReportsSettingsThatDisableHooks(t *testing.T) {
	for before, expected := range map[string]string{
		"{\n  // mine\n  \"model\": \"opus\"\n}": "comments",
		`{"disableAllHooks": true}`:              "disableAllHooks",
	} {
		_, binaries := setUpSettings(t, before)
		manualSteps, err := Agent{}.Install(binaries)
		if err != nil || !strings.Contains(strings.Join(manualSteps, ""), expected) || collectFixes(binaries) == "" {
			t.Errorf("%s: todo %q, error %v, fixes %q", before, manualSteps, err, collectFixes(binaries))
		}
	}
}

func TestCheckDetectsIncompleteOrDisabledPlugin(t *testing.T) {
	for name, breakPlugin := range map[string]func(agents.Binaries) error{
		"file removed": func(b agents.Binaries) error {
			return os.Remove(filepath.Join(plugin.ResolveDir(b), "spotter", "hooks", "hooks.json"))
		},
		"disabled": func(agents.Binaries) error {
			return os.WriteFile(resolveSettingsPath(), []byte(strings.Replace(readSettingsText(), "true", "false", 1)), 0o644)
		},
	} {
		_, binaries := setUpSettings(t, "{}")
		if _, err := (Agent{}).Install(binaries); err != nil {
			t.Fatal(err)
		}
		if err := breakPlugin(binaries); err != nil || !strings.Contains(collectFixes(binaries), "spotter install claude") {
			t.Errorf("%s: error %v, fixes %q", name, err, collectFixes(binaries))
		}
		if _, err := (Agent{}).Install(binaries); err != nil || collectFixes(binaries) != "" {
			t.Errorf("%s, installed again: error %v, fixes %q", name, err, collectFixes(binaries))
		}
	}
}
