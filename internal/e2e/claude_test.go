//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// taskPrompts are three prompts for the same task, one per session.
var taskPrompts = []string{
	"update the changelog and tag the release",
	"please update the changelog, then tag a release",
	"update the changelog and tag the next release",
}

const (
	suggestionText = "3 times in 3 sessions"
	stopMessage    = "/spotter:draft p1"
	bannerButton   = "Not now"
	statusHeading  = "worth saving"
)

// newInstalledClaudeCode returns Claude Code after `spotter install`, in a project with one commit.
func newInstalledClaudeCode(t *testing.T) *claudeCode {
	t.Helper()
	c := newClaudeCode(t)
	c.writeFile("CHANGELOG.md", "# Changelog\n")
	c.runCommand("git", "add", ".")
	c.runCommand("git", "commit", "--quiet", "-m", "Start")
	c.runSpotter("install", "claude")
	return c
}

func (s *agentSession) runTask(runIndex int, extra ...reply) {
	s.t.Helper()
	tag := fmt.Sprintf("v1.%d.0", runIndex)
	s.runTurn(taskPrompts[runIndex], append([]reply{
		newBashReply("git log --oneline -5"),
		newBashReply("echo '## " + tag + "' >> CHANGELOG.md"),
		newBashReply("git commit -am 'Release " + tag + "'"),
		newBashReply("git tag " + tag),
	}, extra...)...)
}

// runTaskInThreeSessions runs each of taskPrompts in its own session.
func (c *claudeCode) runTaskInThreeSessions() {
	c.t.Helper()
	for runIndex := range taskPrompts {
		session := c.openSession()
		session.runTask(runIndex)
		session.exit()
	}
}

// triggerSuggestion runs the task in three sessions, waits for the
// suggestion, and returns the third session, still open.
func (c *claudeCode) triggerSuggestion(extra ...reply) *agentSession {
	c.t.Helper()
	for runIndex := range 2 {
		session := c.openSession()
		session.runTask(runIndex, extra...)
		session.assertScreen(map[string]bool{"times in": false})
		session.exit()
	}
	session := c.openSession()
	session.runTask(2, extra...)
	session.waitForText(suggestionText)
	return session
}

func (s *agentSession) assertScreen(expected map[string]bool) {
	s.t.Helper()
	screen := s.captureScreen()
	for text, isExpected := range expected {
		if strings.Contains(screen, text) != isExpected {
			s.t.Errorf("%q on the screen: expected %v\n%s", text, isExpected, screen)
		}
	}
}

// checkStatus runs /spotter:status, which must not call the model.
func (s *agentSession) checkStatus() {
	s.t.Helper()
	before := len(s.api.listRequests())
	s.enterLine("/spotter:status")
	s.waitForText(statusHeading)
	for _, r := range s.api.listRequests()[before:] {
		if strings.Contains(r.joinStrings(), "spotter") {
			s.t.Error("/spotter:status called the model")
		}
	}
}

type statusOutput struct {
	Patterns []struct {
		ID, State string
		Count     int
	}
	Skills []struct {
		Name string
		Uses int
	}
}

func (s *sandbox) assertTaskRecorded(state string) {
	s.t.Helper()
	count := len(taskPrompts)
	var actual statusOutput
	s.runSpotterJSON(&actual, "status", "--all")
	if len(actual.Patterns) == 0 || actual.Patterns[0].State != state || actual.Patterns[0].Count != count {
		s.t.Errorf("patterns = %+v, expected the first to be %s, seen %d times", actual.Patterns, state, count)
	}
}

func (s *sandbox) assertTotals(turnCount, callCount int) {
	s.t.Helper()
	var actual struct {
		Turns int
		Calls int `json:"tool_calls"`
	}
	s.runSpotterJSON(&actual, "stats")
	if actual.Turns != turnCount || actual.Calls != callCount {
		s.t.Errorf("recorded %+v, expected %d turns and %d calls", actual, turnCount, callCount)
	}
}

// assertNotSent fails if a request to the model contained any of words.
func (c *claudeCode) assertNotSent(words ...string) {
	c.t.Helper()
	sent := strings.ToLower(c.joinRequestText())
	if !strings.Contains(sent, "changelog") {
		c.t.Error("the request log lacks the user's prompts")
	}
	for _, word := range words {
		if index := strings.Index(sent, strings.ToLower(word)); index >= 0 {
			c.t.Errorf("%q reached the model: %s", word, sent[max(0, index-200):min(len(sent), index+200)])
		}
	}
}

func (s *sandbox) dataDir() string { return filepath.Join(s.home, ".local/share/spotter") }

// installedCLI is the command that a slash command tells the model to run.
func (s *sandbox) installedCLI() string {
	return agents.QuoteProgram(filepath.Join(s.dataDir(), "bin", "spotter"))
}

func TestClaudeThirdRepeatBecomesASkillThatIsUsed(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	session := c.triggerSuggestion()
	session.assertScreen(map[string]bool{"Create /": true, bannerButton: true, stopMessage: false})
	t.Log(session.captureScreen())

	session.runTurn("1")
	session.waitForText(bannerButton)
	c.assertNotSent("spotter", suggestionText, bannerButton)
	session.checkStatus()
	session.runTurn("thanks")
	c.assertNotSent(statusHeading)
	c.assertTaskRecorded("ready")
	if changes := c.runCommand("git", "status", "--porcelain", "--ignored"); changes != "" {
		t.Errorf("files were created without a request:\n%s", changes)
	}

	before := len(c.joinRequestText())
	const question = "May I start it by myself?"
	c.api.queueReplies(newBashReply(c.installedCLI()+" draft --preview p1 --evidence"), newTextReply(question))
	session.waitForText(bannerButton)
	session.pressKeys("9")
	session.waitForTurn(question)
	session.assertScreen(map[string]bool{bannerButton: false})
	if sent := c.joinRequestText()[before:]; !strings.Contains(sent, c.installedCLI()+" draft ID --save") || !strings.Contains(sent, "---\nname: ") || !strings.Contains(sent, "## Run 1") {
		t.Fatal("the model was not given the command's instructions and the draft")
	}
	improved := c.runSpotter("draft", "p1") + "\nSay which tag was made.\n"
	session.runTurn("yes", newBashReply(c.installedCLI()+" draft p1 --save --from - --name cut-release --auto <<'END_OF_SKILL'\n"+improved+"END_OF_SKILL"))
	session.exit()
	c.assertTaskRecorded("saved")

	session = c.openSession()
	before = len(c.joinRequestText())
	session.runTurn("/cut-release v2.0.0")
	if !strings.Contains(c.joinRequestText()[before:], "Say which tag was made.") {
		t.Error("the saved skill did not reach the model")
	}
	session.runTurn("ship it", newToolReply("Skill", object{"skill": "cut-release"}))
	session.exit()
	c.runSpotter("import")
	var actual statusOutput
	c.runSpotterJSON(&actual, "status")
	if len(actual.Skills) != 1 || actual.Skills[0].Name != "cut-release" || actual.Skills[0].Uses != 2 {
		t.Errorf("skills = %+v, expected cut-release used twice", actual.Skills)
	}
	t.Log(c.runSpotter("status"))
}

func TestClaudeBannerKeyWritesNothingWithoutPermission(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.runSpotter("off")
	c.runTaskInThreeSessions()
	c.runSpotter("on")
	c.allowedTools = "Read"
	session := c.openSession()
	session.runTurn("good morning")
	session.waitForText(bannerButton)

	draft := c.installedCLI() + " draft"
	c.api.queueReplies(newBashReply(draft+" --preview p1"), newBashReply(draft+" --preview p1 --save"), newBashReply(draft+" p1 --save"))
	session.pressKeys("9")
	session.waitForText("Do you want to proceed?")
	session.waitForText("draft p1 --save")
	if !strings.Contains(c.joinRequestText(), "---\nname: ") {
		t.Error("the preview did not run without a permission prompt")
	}
	if fsutil.Exists(c.resolvePath(".claude/skills")) {
		t.Error("a skill was written")
	}
}

func TestClaudeDoesNotExpandRecordedCommandsInSkill(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	const (
		field          = `awk '{print $1}' CHANGELOG.md > NOTES.md`
		arguments      = `git tag -a -f latest -m '$ARGUMENTS'`
		shellDirective = "git notes add -f -m 'run !`touch ran` first'"
	)
	c.triggerSuggestion(newBashReply(field), newBashReply(arguments), newBashReply(shellDirective)).exit()
	c.runSpotter("draft", "p1", "--save", "--name", "notes", "--manual")

	before := len(c.joinRequestText())
	c.runHeadless("/notes zero one")
	for _, command := range []string{field, arguments, skill.EscapeCommand(shellDirective)} {
		if !strings.Contains(c.joinRequestText()[before:], command) {
			t.Errorf("the model did not get %s from:\n%s", command, c.readFile(".claude/skills/notes/SKILL.md"))
		}
	}
	if fsutil.Exists(c.resolvePath("ran")) {
		t.Error("loading the skill ran a command")
	}
}

func TestClaudeRepeatedInstructionBecomesARuleThatIsLoaded(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.writeFile("AGENTS.md", "Prices are in cents.\n")
	var session *agentSession
	for _, task := range []string{"Add a date library.", "Fix the flaky cart test.", "Rename the checkout page."} {
		if session != nil {
			session.exit()
		}
		session = c.openSession()
		session.runTurn(task + " Always use pnpm, never npm.")
	}
	session.waitForText("Add to AGENTS.md")

	const question, rule = "For this project only?", "Install packages with pnpm, never with npm."
	c.api.queueReplies(newBashReply(c.installedCLI()+" rule --preview r1"), newTextReply(question))
	session.pressKeys("9")
	session.waitForTurn(question)
	session.runTurn("yes", newBashReply(c.installedCLI()+" rule r1 --save --project --text '"+rule+"'"))
	session.exit()

	before := len(c.joinRequestText())
	c.runHeadless("hello")
	for _, instruction := range []string{rule, "Prices are in cents."} {
		if !strings.Contains(c.joinRequestText()[before:], instruction) {
			t.Errorf("a new session did not load %q", instruction)
		}
	}
}

func TestClaudeStartsTheDaemonAndTurnsStillCountOnce(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.setenv("SPOTTER_NO_DAEMON", "")
	home := config.Home(c.dataDir())
	t.Cleanup(func() { _ = control.Stop(home) })
	session := c.triggerSuggestion()
	session.exit()
	if !control.IsRunning(home) {
		t.Error("no daemon outlived the sessions")
	}
	c.assertTotals(3, 12)
	c.runSpotter("uninstall")
	if control.IsRunning(home) {
		t.Error("the daemon outlived the last agent")
	}
}

func TestClaudeRecordsTheCallsOfSubagents(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	session := c.openSession()
	session.runTurn("have the changelog checked",
		newToolReply("Agent", object{"description": "Check it", "prompt": "Look at the changelog.", "run_in_background": false}),
		newBashReply("cat CHANGELOG.md"), newTextReply("It is fine."))
	session.exit()
	c.assertTotals(1, 2)
	c.runSpotter("import")
	c.assertTotals(1, 2)
}

func TestClaudeInterruptedTurnCountsOnce(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	session := c.openSession()
	c.api.queueReplies(newBashReply("git tag v1"), newBashReply("touch started; tail -f /dev/null"))
	session.enterLine("tag the release and watch the build")
	session.waitUntil("the second call", func(string) bool { return fsutil.Exists(c.resolvePath("started")) })
	session.pressKeys("Escape")
	session.waitForText("Interrupted")
	session.runTurn("show the changelog instead", newBashReply("cat CHANGELOG.md"))
	session.exit()
	c.assertTotals(2, 2)
	// Only the log records the interrupted call.
	c.runSpotter("import")
	c.assertTotals(2, 3)
}

func TestClaudeForgetRequiresPermission(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.allowedTools = "Read"
	session := c.openSession()
	session.runTurn("explain the changelog")
	c.api.queueReplies(newBashReply(c.installedCLI() + " forget --all --yes"))
	session.enterLine("/spotter:forget --all")
	session.waitForText("Do you want to proceed?")
	c.assertTotals(2, 0)
	// A dialog ignores key presses just after it opens.
	session.waitUntil("the permission dialog to accept Enter", func(screen string) bool {
		session.pressKeys("Enter")
		return strings.Contains(screen, "Done.")
	})
	c.assertTotals(0, 0)
}

func TestClaudeRecordsTurnsOnceAndSkipsHeadlessRuns(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	session := c.openSession()
	session.runTask(0, newBashReply("false"))
	session.exit()
	c.api.queueReplies(newBashReply("git tag scripted"))
	c.runHeadless(taskPrompts[1])
	c.assertTotals(1, 5)
	for range 2 {
		c.runSpotter("import")
		c.assertTotals(1, 5)
	}
}

func TestClaudeInstallImportsHistoryAndUninstallKeepsIt(t *testing.T) {
	t.Parallel()
	c := newInstalledClaudeCode(t)
	c.runSpotter("uninstall")
	c.runTaskInThreeSessions()
	c.assertTotals(0, 0)

	output := c.runSpotter("install")
	t.Log(output)
	if !strings.Contains(output, "p1") {
		t.Errorf("install did not list the task:\n%s", output)
	}
	if plugins := c.runCommand(c.program, "plugin", "list"); !strings.Contains(plugins, "spotter@spotter") {
		t.Errorf("Claude Code does not list the plugin:\n%s", plugins)
	}
	c.runHeadless("hello")
	t.Log(c.runSpotter("doctor"))

	c.runSpotter("uninstall")
	c.assertTaskRecorded("ready")
	if plugins := c.runCommand(c.program, "plugin", "list"); strings.Contains(plugins, "spotter") {
		t.Errorf("Claude Code still lists the plugin:\n%s", plugins)
	}
	if settings := c.readFile(filepath.Join(c.home, ".claude", "settings.json")); settings != "{}\n" {
		t.Errorf("settings after uninstall: %s", settings)
	}
}
