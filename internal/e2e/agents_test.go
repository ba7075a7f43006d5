//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// agentDriver drives Codex or Gemini CLI through one interface.
type agentDriver struct {
	*sandbox
	api           *scriptedModel
	openSession   func(args ...string) *agentSession
	runHeadless   func(prompt string, args ...string) string
	resumeArgs    []string // the arguments that resume the latest session
	skillPrefix   string   // the prefix that invokes a skill
	commandPrefix string   // the prefix of spotter's bundled commands
}

func newAgentDriver(s *sandbox, name string) agentDriver {
	if name == "codex" {
		c := newCodex(s)
		return agentDriver{s, c.api, c.openSession, c.runHeadless, []string{"resume", "--last"}, "$", "$spotter-"}
	}
	g := newGemini(s)
	return agentDriver{s, g.api, g.openSession, g.runHeadless, []string{"--resume=latest"}, "/", "/spotter:"}
}

// runForCodexAndGemini runs test for both agents, with spotter installed in a
// directory whose name contains shell metacharacters.
func runForCodexAndGemini(t *testing.T, test func(*testing.T, agentDriver)) {
	for _, name := range []string{"codex", "gemini"} {
		t.Run(name, func(t *testing.T) {
			a := newAgentDriver(newSandbox(t), name)
			a.setenv("SPOTTER_HOME", a.specialCharacterHome())
			a.runSpotter("install", name)
			test(t, a)
		})
	}
}

func (s *sandbox) specialCharacterHome() string { return filepath.Join(s.home, `it's "my" $HOME`) }

// assertHookAndLogTotals asserts the totals after the hooks, after an
// additional import, and after an import into an empty store.
func (a agentDriver) assertHookAndLogTotals(turns, calls int) {
	a.t.Helper()
	a.assertTotals(turns, calls)
	a.runSpotter("import")
	a.assertTotals(turns, calls)
	importOnly := *a.sandbox
	importOnly.setenv("SPOTTER_HOME", filepath.Join(a.root, "by-log"))
	importOnly.runSpotter("import")
	importOnly.assertTotals(turns, calls)
	if log, err := os.ReadFile(filepath.Join(a.specialCharacterHome(), "spotter.log")); err == nil {
		a.t.Errorf("the hook logged:\n%s", log)
	}
}

func (a agentDriver) assertSent(expected bool, text string) {
	a.t.Helper()
	if strings.Contains(a.api.joinRequestText(), text) != expected {
		a.t.Errorf("%q was sent to the model: expected %v", text, expected)
	}
}

func TestCodexAndGeminiTurnsAreRecordedOnceByHookAndLog(t *testing.T) {
	runForCodexAndGemini(t, func(_ *testing.T, a agentDriver) {
		a.writeFile("AGENTS.md", "Use tabs.\n")
		a.writeFile("GEMINI.md", "Use tabs.\n")
		session := a.openSession()
		session.runTurn("tidy the notes", newBashReply("ls"), newBashReply("cat missing.txt"), newWriteReply("notes.txt", "hello\n"))
		session.runTurn("tidy the notes", newBashReply("ls"))
		session.exit()
		session = a.openSession(a.resumeArgs...)
		session.waitForText("Done (")
		session.runTurn("thank you")
		session.exit()
		a.api.queueReplies(newBashReply("echo from a script"))
		a.runHeadless("a headless prompt")
		a.assertSent(true, "from a script")
		if matchingFiles, err := a.tryCommand("grep", "-rlaF", "a headless prompt", a.specialCharacterHome()); err == nil {
			a.t.Errorf("a headless run's prompt is in %s", matchingFiles)
		}
		a.assertHookAndLogTotals(3, 4)
	})
}

func TestCodexAndGeminiHeadlessRunsAreRecordedWhenEnabled(t *testing.T) {
	runForCodexAndGemini(t, func(_ *testing.T, a agentDriver) {
		a.openSession().exit() // Codex prompts for hook trust only in the terminal UI
		a.runSpotter("config", "set", "headless", "true")
		a.api.queueReplies(newBashReply("ls"), newWriteReply("notes.txt", "hello\n"))
		a.runHeadless("a headless prompt")
		a.assertTotals(1, 2)
		a.runSpotter("import")
		a.assertTotals(1, 2)
	})
}

func TestCodexAndGeminiIgnoreMissingHookBinary(t *testing.T) {
	runForCodexAndGemini(t, func(t *testing.T, a agentDriver) {
		requireNoError(t, os.RemoveAll(a.specialCharacterHome()))
		session := a.openSession()
		session.runTurn("tidy the notes", newBashReply("ls"))
		session.assertScreen(map[string]bool{"failed": false, "No such file": false, "blocked": false, "warning ·": false})
	})
}

func TestCodexAndGeminiBundledCommandsAreManualOnly(t *testing.T) {
	runForCodexAndGemini(t, func(t *testing.T, a agentDriver) {
		session := a.openSession()
		session.runTurn("tidy the notes")
		a.assertSent(false, "spotter")
		session.runTurn(a.commandPrefix + "status --all")
		_, instructions, _ := strings.Cut(a.api.joinRequestText(), "Run `")
		command, _, _ := strings.Cut(instructions, "`")
		if output := a.runCommand("sh", "-c", command); !strings.Contains(output, "Nothing to save") {
			t.Errorf("%s printed:\n%s", command, output)
		}
	})
}

func TestCodexAndGeminiShareSavedSkillAndRule(t *testing.T) {
	const rule = "Always use pnpm instead of npm in this repo."
	s := newSandbox(t)
	drivers := []agentDriver{newAgentDriver(s, "codex"), newAgentDriver(s, "gemini")}
	s.runCommand("git", "commit", "--quiet", "--allow-empty", "-m", "Start")
	s.writeFile("CHANGELOG.md", "# Changelog\n")
	s.runCommand("git", "add", ".")
	s.runSpotter("install")
	for runIndex, a := range []agentDriver{drivers[0], drivers[1], drivers[0]} {
		session := a.openSession()
		if session.runTask(runIndex); runIndex == 2 {
			session.waitForText(suggestionText)
			session.waitForText("$spotter-draft p1")
		}
		session.runTurn(rule)
		session.exit()
	}
	s.assertTaskRecorded("ready")

	// A session shows one suggestion, so the rule's appears in the next session.
	session := drivers[1].openSession()
	session.runTurn(rule)
	session.waitForText("/spotter:rule r1")
	session.runTurn("thank you")
	session.exit()
	drivers[1].runHeadless("go on", drivers[1].resumeArgs...)
	for _, a := range drivers {
		a.assertSent(false, "Save it as")
		a.assertSent(false, "spotter")
	}

	s.runSpotter("draft", "p1", "--save", "--name", "cut-release", "--auto")
	s.runSpotter("rule", "r1", "--save", "--project", "--text", "Install packages with pnpm only.")
	for _, a := range drivers {
		a.openSession().runTurn("say what you know")
		a.assertSent(true, "cut-release")
		a.assertSent(true, "Install packages with pnpm only.")
	}
}

func TestCodexAndGeminiHideManualSkillFromModel(t *testing.T) {
	runForCodexAndGemini(t, func(t *testing.T, a agentDriver) {
		source := filepath.Join(a.root, "wipe-cache")
		a.writeFile(filepath.Join(source, "SKILL.md"), "---\nname: wipe-cache\ndescription: Use to wipe the cache.\ndisable-model-invocation: true\n---\nDelete the folder .cache.\n")
		a.runSpotter("skills", "install", source)
		session := a.openSession()
		session.runTurn("say what you know")
		a.assertSent(false, "wipe-cache")
		session.runTurn(a.skillPrefix + "wipe-cache right now")
		a.assertSent(true, "Delete the folder .cache.")
		session.exit()
		a.runSpotter("import")
		var actual statusOutput
		if a.runSpotterJSON(&actual, "status"); len(actual.Skills) != 1 || actual.Skills[0].Name != "wipe-cache" || actual.Skills[0].Uses != 1 {
			t.Errorf("skills = %+v, expected one use of wipe-cache", actual.Skills)
		}
	})
}
