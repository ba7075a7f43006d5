//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/fsutil"
)

func TestOpenCodeTurnsAreRecordedOnceByPluginAndLog(t *testing.T) {
	runForOpenCodeVersions(t, func(t *testing.T, o *openCode) {
		o.writeFile(".opencode/commands/greet.md", "Write a formal greeting for $ARGUMENTS in the notes.\n")
		session := o.openSession()
		session.runTurn("tidy the notes", newBashReply("cat missing.txt"), newBashReply("rm notes.txt"), newWriteReply("notes.txt", "hello\n"),
			newToolReply("Agent", object{"prompt": "a subagent's prompt"}), newBashReply("ls"), newTextReply("Listed."))
		o.api.queueReplies(newBashReply("touch declined.txt"))
		session.submitPrompt("create a file")
		session.waitForText("Allow once")
		session.pressKeys("Escape")
		session.waitUntil("the dialog to close", func(screen string) bool { return !strings.Contains(screen, "Allow once") })
		session.runTurn("/greet the team")
		session.runTurn("/spotter-status now")
		session.exit()

		commandEnd := strings.Index(o.api.joinRequestText(), " status`, adding")
		_, command, _ := strings.CutLast(o.api.joinRequestText()[:max(commandEnd, 0)]+" status", "`")
		if output := o.runCommand("sh", "-c", command); !strings.Contains(output, "Nothing to save") {
			t.Errorf("%s printed:\n%s", command, output)
		}
		o.api.queueReplies(newBashReply("echo from a script"))
		o.runHeadless("a headless prompt")
		o.toDriver().assertHookAndLogTotals(4, 4)
		for text, isExpected := range map[string]bool{"/greet the team": true, "formal greeting": false, "a headless prompt": false, "a subagent's prompt": false, "declined.txt": false} {
			for _, dir := range []string{o.specialCharacterHome(), filepath.Join(o.root, "by-log")} {
				if _, err := o.tryCommand("grep", "-rqaF", "--exclude-dir=bin", text, dir); (err == nil) != isExpected {
					t.Errorf("%q is in %s: expected %v", text, dir, isExpected)
				}
			}
		}
		o.runSpotter("doctor")
	})
}

func TestOpenCodeShowsSuggestionAndLoadsSavedSkillAndRule(t *testing.T) {
	const rule = "Always use pnpm instead of npm in this repo."
	runForOpenCodeVersions(t, func(_ *testing.T, o *openCode) {
		o.runCommand("git", "commit", "--quiet", "--allow-empty", "-m", "Start")
		o.writeFile("CHANGELOG.md", "# Changelog\n")
		o.writeFile("CLAUDE.md", "Indent with tabs.\n")
		o.runCommand("git", "add", ".")
		for runIndex := range 3 {
			session := o.openSession()
			if session.runTask(runIndex); runIndex == 2 {
				session.waitForText("3 times in 3 sessions")
			}
			session.runTurn(rule)
			session.exit()
		}
		o.toDriver().assertSent(false, "3 times in")
		o.runSpotter("draft", "p1", "--save", "--name", "cut-release", "--auto")
		o.runSpotter("rule", "r1", "--save", "--project", "--text", "Install packages with pnpm only.")
		o.api.queueReplies()
		o.runHeadless("say what you know")
		requests := o.api.listRequests()
		for text, expectedCount := range map[string]int{"<name>cut-release</name>": 1, "Install packages with pnpm only.": 1} {
			count := 0
			for _, r := range requests {
				count = max(count, strings.Count(r.joinStrings(), text))
			}
			if count != expectedCount {
				o.t.Errorf("%q was sent %d times in one request, expected %d", text, count, expectedCount)
			}
		}
		if fsutil.Exists(o.resolvePath("AGENTS.md")) == o.isVersion1 {
			o.t.Error("AGENTS.md must be created for version 2, and must not shadow CLAUDE.md in version 1")
		}
	})
}

func TestOpenCodeGuardsManualSkillOfClaudeCode(t *testing.T) {
	runForOpenCodeVersions(t, func(_ *testing.T, o *openCode) {
		o.writeFile(".claude/skills/wipe-cache/SKILL.md", "---\nname: wipe-cache\ndescription: Use to wipe the cache.\ndisable-model-invocation: true\n---\nDelete the directory .cache.\n")
		o.writeFile(".claude/skills/list-users/SKILL.md", "---\nname: list-users\ndescription: Use to list users.\n---\nRun `awk '{print \\$1}' users`.\n")
		a, session := o.toDriver(), o.openSession()
		session.runTurn("list the users", newToolReply("Skill", object{"skill": "list-users"}))
		a.assertSent(true, "{print $1}")
		a.assertSent(false, "wipe-cache")
		if o.isVersion1 {
			session.runTurn("clean up", newToolReply("Skill", object{"skill": "wipe-cache"}))
			a.assertSent(false, "Delete the directory .cache.")
			session.runTurn("/wipe-cache right now")
			a.assertSent(true, "Delete the directory .cache.")
		}
	})
}

func TestOpenCodeIgnoresMissingHookBinary(t *testing.T) {
	runForOpenCodeVersions(t, func(t *testing.T, o *openCode) {
		requireNoError(t, os.RemoveAll(o.specialCharacterHome()))
		session := o.openSession()
		session.runTurn("tidy the notes", newBashReply("ls"))
		session.assertScreen(map[string]bool{"ENOENT": false, "spotter": false, "ailed": false})
	})
}

func TestOpenCodeVersion1RunsIsolatedAndVersion2IsRefused(t *testing.T) {
	runForOpenCodeVersions(t, func(t *testing.T, o *openCode) {
		o.addToPath(o.program)
		o.runCommand("git", "commit", "--quiet", "--allow-empty", "-m", "Start")
		o.writeFile(".opencode/skills/tag-release/SKILL.md", "---\nname: tag-release\ndescription: Use to tag a release.\n---\nCreate the next tag.\n")
		o.writeFile(filepath.Join(o.home, ".claude/skills/personal/SKILL.md"), "---\nname: personal\ndescription: A private description.\n---\nText.\n")
		o.writeFile(filepath.Join(o.home, ".config/opencode/AGENTS.md"), "A private instruction.\n")
		o.writeFile("cases.txt", "yes: tag the release\nno: explain the readme\n")
		o.api.setResponder(func(r request) reply {
			if text := r.joinStrings(); strings.Contains(text, "Create the next tag.") || strings.Contains(text, "explain the readme") {
				return reply{}
			}
			return newToolReply("Skill", object{"skill": "tag-release"})
		})
		output, err := o.tryCommand(filepath.Join(binDir, "spotter"), "verify", "tag-release", "--agent=opencode", "--cases=cases.txt", "--runs=1", "--yes")
		if !o.isVersion1 {
			if err == nil || !strings.Contains(err.Error(), "only OpenCode 1 can run isolated") || len(o.api.listRequests()) > 0 {
				t.Errorf("expected a refusal: %s, %v", output, err)
			}
			return
		}
		requireNoError(t, err)
		o.toDriver().assertSent(true, "Use to tag a release.")
		o.toDriver().assertSent(false, "A private")
		if fsutil.Exists(filepath.Join(o.home, ".local/share/opencode/opencode.db")) {
			t.Error("the run created the user's database")
		}
	})
}
