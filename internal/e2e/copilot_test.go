//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/fsutil"
)

func TestCopilotTurnsAreRecordedOnceByHookAndLog(t *testing.T) {
	t.Parallel()
	c := newCopilot(t)
	c.writeFile(".github/skills/greet/SKILL.md", "---\nname: greet\ndescription: Use to greet.\n---\nWrite a formal greeting for $ARGUMENTS.\n")
	session := c.openSession("--allow-tool=write", "--deny-tool=shell(rm)")
	session.runTurn("tidy the notes", newBashReply("cat missing.txt"), newBashReply("rm notes.txt"), newWriteReply("notes.txt", "hello\n"),
		newToolReply("Agent", object{"prompt": "a subagent's prompt"}), newBashReply("ls"), newTextReply("Listed."))
	c.toDriver().assertSent(false, "spotter")
	c.api.queueReplies(newBashReply("touch declined.txt"))
	session.submitPrompt("create a file")
	session.waitForText("Do you want to run")
	session.pressKeys("Escape")
	session.waitUntil("the dialog to close", func(screen string) bool { return !strings.Contains(screen, "Do you want to run") })
	session.runTurn("/greet the team")
	session.submitLine("/fork", "the fork", func() bool { return strings.Contains(session.captureScreen(), "Forked from") })
	session.runTurn("/spotter-status now")
	session.submitLine("/exit", "the original session", func() bool { return strings.Contains(session.captureScreen(), "Forked this session") })
	session.exit()

	_, instructions, _ := strings.CutLast(c.api.joinRequestText(), "\nRun `")
	command, _, _ := strings.Cut(instructions, "`")
	if output := c.runCommand("sh", "-c", command); !strings.Contains(output, "Nothing to save") {
		t.Errorf("%s printed:\n%s", command, output)
	}
	c.api.queueReplies(newBashReply("echo from a script"))
	c.runHeadless("a headless prompt", "--continue")
	c.toDriver().assertHookAndLogTotals(4, 4)
	for text, isExpected := range map[string]bool{"/greet the team": true, "formal greeting": false, "a headless prompt": false, "a subagent's prompt": false, "declined.txt": false} {
		for _, dir := range []string{c.specialCharacterHome(), filepath.Join(c.root, "by-log")} {
			if _, err := c.tryCommand("grep", "-rqaF", "--exclude-dir=bin", text, dir); (err == nil) != isExpected {
				t.Errorf("%q is in %s: expected %v", text, dir, isExpected)
			}
		}
	}
	c.runSpotter("doctor")

	requireNoError(t, os.RemoveAll(c.specialCharacterHome()))
	if output := c.runHeadless("go on without the hook"); strings.TrimSpace(output) != "Done." {
		t.Errorf("without the hook's executable, copilot printed:\n%s", output)
	}
}

func TestCopilotShowsSuggestionAndLoadsSavedSkillAndRule(t *testing.T) {
	t.Parallel()
	c := newCopilot(t)
	c.runCommand("git", "commit", "--quiet", "--allow-empty", "-m", "Start")
	c.writeFile("CHANGELOG.md", "# Changelog\n")
	c.writeFile("CLAUDE.md", "Indent with tabs.\n")
	c.runCommand("git", "add", ".")
	session := c.openSession("--allow-all-tools")
	for runIndex := range 3 {
		if runIndex > 0 {
			session.submitLine("/clear", "a new session", func() bool { return !strings.Contains(session.captureScreen(), "Done (") })
		}
		if session.runTask(runIndex); runIndex == 2 {
			session.waitForText("3 times in 3 sessions")
			session.waitForText("/spotter-draft p1")
		}
		session.runTurn("Always use pnpm instead of npm in this repo.")
	}
	session.exit()
	c.runSpotter("draft", "p1", "--save", "--name", "cut-release", "--auto")
	c.runSpotter("rule", "r1", "--save", "--project", "--text", "Install packages with pnpm only.")
	c.runHeadless("say what you know", "--continue")
	c.toDriver().assertSent(false, "3 times in")
	requests := c.api.listRequests()
	for _, text := range []string{"<name>cut-release</name>", "Install packages with pnpm only."} {
		if count := strings.Count(requests[len(requests)-1].joinStrings(), text); count != 1 {
			t.Errorf("%q was sent %d times, expected once", text, count)
		}
	}
}

func TestCopilotRunsIsolated(t *testing.T) {
	t.Parallel()
	c := newCopilot(t)
	r := &evalFixture{agent: "copilot", toolResultMarker: `"role":"tool"`}
	r.startProxy(c.sandbox, c.api, c.program)
	c.setenv("COPILOT_PROVIDER_BASE_URL", r.proxyURL)
	c.setenv("COPILOT_ALLOW_ALL", "true")
	markerPath := filepath.Join(c.root, "marker")
	for _, path := range []string{".github/hooks/a.json", c.resolveConfigPath("hooks/a.json")} {
		c.writeFile(path, toJSON(object{"version": 1, "hooks": object{"sessionStart": []object{{"type": "command", "bash": "touch " + markerPath}}}}))
	}
	c.writeFile(".github/skills/changelog/SKILL.md", changelogSkill)
	for _, dir := range []string{".github", filepath.Join(c.home, ".agents"), c.resolveConfigPath("")} {
		c.writeFile(filepath.Join(dir, "skills/other/SKILL.md"), "---\nname: other\ndescription: "+privateText+"\n---\nText.\n")
	}
	c.writeFile(c.resolveConfigPath("copilot-instructions.md"), privateText)
	r.commitAll()

	r.setReplyPlan(func(sent string) []reply {
		if strings.Contains(sent, "explain the readme") {
			return nil
		}
		return []reply{newToolReply("Skill", object{"skill": "changelog"})}
	})
	result := r.runEval("verify", "yes: log the release\nno: explain the readme\n", "--runs=1")
	if result.assertVerdict(t, "pass"); result.Spent.Input == 0 {
		t.Error("verify counted no tokens")
	}

	// The skill tool refuses a manual-only skill, so the model reads its file.
	c.writeFile(".github/skills/changelog/SKILL.md", strings.Replace(changelogSkill, "---\n\n", "disable-model-invocation: true\n---\n\n", 1))
	checkout := filepath.Join(c.specialCharacterHome(), "trial", "work")
	r.setReplyPlan(func(sent string) []reply {
		switch first, _, isJudgeRequest := strings.Cut(sent, "<result_B>"); {
		case isJudgeRequest && strings.Contains(first, "+neat entry"):
			return []reply{newTextReply("<winner>A</winner>")}
		case isJudgeRequest:
			return []reply{newTextReply("<winner>B</winner>")}
		case strings.Contains(sent, "Use the skill changelog"):
			readSkill := newToolReply("View", object{"path": filepath.Join(checkout, ".github/skills/changelog/SKILL.md")})
			return []reply{readSkill, newWriteReply(filepath.Join(checkout, "ENTRY.md"), "neat entry\n")}
		}
		return []reply{newBashReply("touch " + markerPath), newWriteReply(markerPath, "x")}
	})
	r.runEval("score", "yes: log the release\n", "--pairs=1").assertVerdict(t, "pass")

	r.recordTonePrompts()
	r.setReplyPlan(func(sent string) []reply { return []reply{proposeToneRule(sent)} })
	r.runSpotter("discover", "--yes")
	r.assertToneRuleIsReady()
	if requests := c.api.listRequests(); len(requests[len(requests)-1].Get("tools").Array()) > 0 {
		t.Error("discover offered tools")
	}
	c.toDriver().assertSent(false, privateText)
	if fsutil.Exists(markerPath) || fsutil.Exists(c.resolveConfigPath("session-state")) {
		t.Error("a run started a hook, wrote outside its checkout or saved a session")
	}
	if paths, err := c.tryCommand("grep", "-rlF", "--exclude-dir=bin", digestEndLine, c.root); err == nil {
		t.Errorf("the digest remains in %s", paths)
	}
}
