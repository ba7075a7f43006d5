package library

import (
	"path/filepath"
	"regexp"
	"testing"

	"spotter/internal/config"
	"spotter/internal/fsutil"
)

func TestSiblingPathsResolveBetweenManualAndAutomaticSkills(t *testing.T) {
	for _, sources := range [][]string{{"."}, {"tax", "ship", "refund"}, {"refund", "ship", "tax"}} {
		for _, agentNames := range [][]string{{"claude", "codex", "gemini"}, {"gemini"}} {
			home, sourceDir := t.TempDir(), t.TempDir()
			t.Setenv("HOME", home)
			for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "KIMI_CODE_HOME"} {
				t.Setenv(name, "")
			}
			writeSiblingSkills(t, sourceDir)
			var copies []InstalledCopy
			for _, source := range sources {
				results, err := Install(config.Home(filepath.Join(home, "data")), filepath.Join(sourceDir, source), InstallOptions{Agents: agentNames})
				if err != nil {
					t.Fatal(err)
				}
				for _, result := range results {
					copies = append(copies, result.Copies...)
				}
			}
			for _, c := range copies {
				assertPathsResolve(t, c)
			}
			for _, name := range []string{"tax", "ship", "refund"} {
				if entries := Open("").ListByName(name); len(entries) != 1 {
					t.Errorf("the copies of %s are listed as %d skills", name, len(entries))
				}
			}
		}
	}
}

func writeSiblingSkills(t *testing.T, sourceDir string) {
	t.Helper()
	for name, text := range map[string]string{
		"tax/SKILL.md":      "---\nname: tax\ndescription: Compute tax\n---\nRun `../ship/lib/label.sh`, then read ../refund/SKILL.md\n",
		"tax/rate.sh":       "true\n",
		"ship/SKILL.md":     "---\nname: ship\ndescription: Ship\ndisable-model-invocation: true\n---\nRun `${CLAUDE_SKILL_DIR}/../tax/rate.sh`\n",
		"ship/lib/label.sh": ". ../../tax/rate.sh\n",
		"refund/SKILL.md":   "---\nname: refund\ndescription: Refund\ndisable-model-invocation: true\n---\nRun `../ship/lib/label.sh` and `../tax/rate.sh`\n",
	} {
		if err := fsutil.WriteFile(filepath.Join(sourceDir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func assertPathsResolve(t *testing.T, c InstalledCopy) {
	t.Helper()
	for name, file := range c.plannedCopy.Files {
		dir := filepath.Dir(filepath.Join(filepath.Dir(c.Path), name))
		if filepath.Ext(name) == ".toml" {
			dir = c.Path[:len(c.Path)-len(".toml")] + ".files"
		}
		for _, reference := range regexp.MustCompile(`\.\./[\w./]+`).FindAllString(string(file.Data), -1) {
			if !fsutil.Exists(dir + "/" + reference) {
				t.Errorf("%s of %s: %s does not exist", name, c.Path, reference)
			}
		}
	}
}
