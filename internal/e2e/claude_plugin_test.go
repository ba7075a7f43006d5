//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
)

func (s *sandbox) marketplaceDir() string {
	return filepath.Join(s.dataDir(), "claude-plugin")
}

func TestClaudePluginValidatesTypeChecksAndPassesItsTests(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	installed := filepath.Join(c.marketplaceDir(), "spotter")
	c.runCommand(c.program, "plugin", "validate", "--strict", c.marketplaceDir())
	c.runCommand(c.program, "plugin", "validate", "--strict", installed)

	requireNoError(t, os.CopyFS(filepath.Join(installed, "tests"), os.DirFS("../agents/plugin/spotter/tests")))
	t.Log(c.runCommand(c.program, "plugin", "test", installed))

	// Claude Code writes its type declarations into a plugin that is loaded with --plugin-dir.
	c.openSession("--plugin-dir", installed)
	if !waitUntil(func() bool { return fsutil.Exists(filepath.Join(installed, "tsconfig.json")) }) {
		t.Fatal("Claude Code wrote no tsconfig.json")
	}
	if checkedFiles := c.runCommand(findNPMProgram("tsc"), "--project", installed, "--listFiles"); !strings.Contains(checkedFiles, "band.tsx") {
		t.Errorf("tsc did not check the banner:\n%s", checkedFiles)
	}
}

func TestClaudeBannerAppearsAfterClearAndResume(t *testing.T) {
	t.Parallel()
	for _, restartMode := range []string{"clear", "resume"} {
		t.Run(restartMode, func(t *testing.T) {
			c := newInstalledClaudeCode(t)
			session := c.openSession()
			for runIndex := range 2 {
				session.runTask(runIndex)
				if restartMode == "resume" && runIndex == 1 {
					session.exit()
					session = c.openSession("--continue")
					continue
				}
				session.enterLine("/clear")
				session.waitUntil("an empty conversation", func(screen string) bool { return !strings.Contains(screen, "Done (") })
			}
			session.runTask(2)
			session.waitForText(bannerButton)
			session.assertScreen(map[string]bool{stopMessage: false})

			session.pressKeys("0")
			session.waitUntil("the banner to close", func(screen string) bool { return !strings.Contains(screen, bannerButton) })
			if !waitUntil(func() bool { return strings.Contains(c.runSpotter("status", "--all", "--json"), "snoozed") }) {
				t.Error("Not now did not snooze the pattern")
			}
		})
	}
}

func TestClaudeStopHookShowsSuggestionWithoutBanner(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.writeFile(filepath.Join(c.marketplaceDir(), "spotter/hooks/band.tsx"), `throw new Error("broken");`)
	session := c.triggerSuggestion()
	session.assertScreen(map[string]bool{stopMessage: true, bannerButton: false})

	session.runTurn("thanks")
	if screen := session.captureScreen(); strings.Count(screen, suggestionText) != 1 {
		t.Errorf("expected one suggestion:\n%s", screen)
	}
	c.assertNotSent("spotter", suggestionText)
	session.checkStatus()
	session.pressKeys("C-u")
	session.runTurn("good night")
	c.assertNotSent(statusHeading)
}

func TestClaudeSupportsCustomConfigAndDataDirectories(t *testing.T) {
	t.Parallel()
	c := newClaudeCode(t)
	config, data := filepath.Join(c.root, "claude config"), filepath.Join(c.root, "it's my $1 data")
	c.setenv("CLAUDE_CONFIG_DIR", config)
	c.writeFile(filepath.Join(config, ".claude.json"), c.readFile(filepath.Join(c.home, ".claude.json")))
	c.runCommand("env", "SPOTTER_HOME="+data, filepath.Join(binDir, "spotter"), "install", "claude")

	c.allowedTools = "Read"
	session := c.openSession()
	session.enterLine("/spotter:off")
	session.waitUntil("the setting", func(string) bool { return fsutil.Exists(filepath.Join(data, "config.toml")) })
	cli := agents.QuoteProgram(filepath.Join(data, "bin", "spotter"))
	session.runTurn("/spotter:draft $(touch ran); touch ran", newBashReply(cli+" status --json"))
	session.runTurn("tidy up the imports")
	session.exit()

	if sent := c.joinRequestText(); !strings.Contains(sent, cli+" draft --preview ID") || !strings.Contains(sent, `"patterns"`) {
		t.Error("the slash command's spotter did not run")
	}
	for _, path := range []string{c.resolvePath("ran"), c.dataDir()} {
		if fsutil.Exists(path) {
			t.Errorf("%s was created", path)
		}
	}
	c.setenv("SPOTTER_HOME", data)
	c.assertTotals(2, 1)
}
