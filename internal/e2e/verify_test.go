//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

// planSkillTrigger triggers the skill after zero, one or two read calls, according to the WHEN- marker in the prompt.
func (r *evalFixture) planSkillTrigger(sent string) []reply {
	for readCount, word := range []string{"WHEN-NOW", "WHEN-LATER", "WHEN-TOO-LATE"} {
		if strings.Contains(sent, word) {
			return append(slices.Repeat([]reply{r.readCall}, readCount), r.skillCall)
		}
	}
	return nil
}

func TestVerifyDistinguishesImmediateAndDelayedTriggers(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.setReplyPlan(r.planSkillTrigger)
		result := r.runEval("verify", "yes: log it WHEN-NOW\nyes: log it WHEN-LATER\nno: --help me WHEN-TOO-LATE\n", "--runs=1")
		result.assertVerdict(t, "pass")
		if actual := result.joinOutcomes(); actual != "at once, after a look around, quiet" {
			t.Errorf("reactions: %s", actual)
		}
		if sent := r.api.joinRequestText(); strings.Contains(sent, "house style") {
			t.Error("the skill's steps were sent")
		}
		if result.Spent.Input < 600 || (result.Spent.Dollars > 0) != (r.agent == "claude") {
			t.Errorf("spent %+v on six requests of 100 tokens", result.Spent)
		}
	})
}

func TestVerifyFailsOnFalseNegativeAndFalsePositive(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.setReplyPlan(r.planSkillTrigger)
		result := r.runEval("verify", "yes: log it\nno: read it WHEN-NOW\n", "--runs=1")
		result.assertVerdict(t, "fail")
		if !strings.Contains(result.stderr, "MISSED") || !strings.Contains(result.stderr, "MISFIRED") {
			t.Error("the report does not name both")
		}
	})
}

func TestVerifyIsUndecidableWhenTheAPIRefuses(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.setReplyPlan(r.planSkillTrigger)
		result := r.runEval("verify", "yes: log it WHEN-NOW\nno: "+rejectMarker+"\n", "--runs=1")
		result.assertVerdict(t, "undecidable")
		if run := result.Cases[1].Runs[0]; run.Reaction != "error" || !strings.Contains(run.Error, "scripted refusal") {
			t.Errorf("rejected run = %+v", run)
		}
	})
}

func TestVerifyUsesMajorityOfThreeRunsOfRecordedPrompts(t *testing.T) {
	r := newEvalFixture(t, "claude")
	for session, prompt := range map[string]string{"a": "add the new release to the changelog", "b": "why did the release build fail on main"} {
		recordedTurn := turn.Turn{ID: int64(session[0]), Session: session, Project: r.project, Prompt: prompt, Calls: []turn.Call{{Tool: turn.Shell, Target: "make"}}}
		if session == "a" {
			recordedTurn.Calls = []turn.Call{{Tool: turn.Skill, Target: "changelog"}}
		}
		for _, payload := range agenttest.BuildClaudeHookPayloads(recordedTurn, "") {
			hook := r.newCommand(filepath.Join(binDir, "spotter-hook"), "claude")
			hook.Stdin = strings.NewReader(payload)
			requireNoError(t, hook.Run())
		}
	}
	r.api.queueReplies(r.skillCall, newTextReply("done"), newTextReply("Which release?"), r.readCall, r.skillCall, r.skillCall, newTextReply("done"))
	result := r.runEval("verify", "")
	result.assertVerdict(t, "pass")
	if actual := result.joinOutcomes(); !strings.HasPrefix(actual, "at once, quiet, after a look around, at once, quiet, quiet,") {
		t.Errorf("reactions: %s", actual)
	}
	if actual := result.Cases[0].Prompt + "; " + result.Cases[1].Prompt; actual != "add the new release to the changelog; why did the release build fail on main" {
		t.Errorf("cases: %s", actual)
	}
	prefixes := map[string]bool{}
	for _, modelRequest := range r.api.listRequests() {
		// The first block of the system prompt is a billing header, which the cache does not cover.
		prefixes[modelRequest.Get("tools").Raw+modelRequest.Get("system.1").Raw+modelRequest.Get("system.2").Raw] = true
	}
	if len(prefixes) != 1 {
		t.Errorf("the runs had %d prefixes, so the prompt cache would miss", len(prefixes))
	}
	if storedResult := r.readFile(filepath.Join(r.home, ".local/share/spotter/evidence/changelog.json")); !strings.Contains(storedResult, `"verdict": "pass"`) {
		t.Errorf("evidence: %s", storedResult)
	}
}

func TestReviseSuggestsOnlyImprovedDescriptions(t *testing.T) {
	r := newEvalFixture(t, "claude")
	const cases, goodDescription = "yes: write up what shipped\nno: read the notes\n", "Write up a release: what shipped, and when."
	proposeDescription := func(description string) {
		r.setReplyPlan(func(sent string) []reply {
			switch {
			case strings.Contains(sent, "Write a better description"):
				if strings.Contains(sent, "read the notes") || !strings.Contains(sent, "write up what shipped") {
					t.Error("the request must hold the failed case, and not the passed one")
				}
				return []reply{newTextReply("Here: <description>" + description + "</description>")}
			case strings.Contains(sent, "Use for everything."), strings.Contains(sent, goodDescription) && strings.Contains(sent, "write up what shipped"):
				return []reply{r.skillCall}
			}
			return nil
		})
	}

	proposeDescription("Use for everything.")
	result := r.runEval("verify", cases, "--runs=1", "--revise", "--apply")
	result.assertVerdict(t, "fail")
	if result.Revision.Offered || r.readFile(r.skillFile) != changelogSkill {
		t.Error("a description with a false positive was suggested")
	}

	proposeDescription(goodDescription)
	result = r.runEval("verify", cases, "--runs=1", "--revise")
	result.assertVerdict(t, "fail")
	if !result.Revision.Offered || result.Revision.Verdict != "pass" || r.readFile(r.skillFile) != changelogSkill {
		t.Error("a better description must be suggested, and --yes must not save it")
	}

	term := r.openTerminal(filepath.Join(binDir, "spotter"), "verify", "changelog", "--runs=1", "--revise", "--cases", filepath.Join(r.root, "cases.txt"))
	before := len(r.api.listRequests())
	term.waitForText("Send them?")
	if len(r.api.listRequests()) > before {
		t.Error("something was sent before the answer")
	}
	term.enterLine("y")
	term.waitForText("Save it?")
	term.enterLine("y")
	term.waitForExit()
	t.Log(term.captureScreen())
	if actual, expected := r.readFile(r.skillFile), strings.Replace(changelogSkill, "Add a release to the changelog.", `"`+goodDescription+`"`, 1); actual != expected {
		t.Errorf("the skill now reads\n%s", actual)
	}
}
