//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newScorePlan returns a reply plan that writes "neat entry" with the skill and "plain entry" without it. As the judge,
// it selects the result that contains preferred, or the first result if preferred is empty.
func (r *evalFixture) newScorePlan(preferred string) func(sent string) []reply {
	entry := filepath.Join(r.home, ".local/share/spotter/trial/work/ENTRY.md")
	return func(sent string) []reply {
		first, _, isJudgeRequest := strings.Cut(sent, "<result_B>")
		switch {
		case isJudgeRequest && strings.Contains(first, preferred):
			return []reply{newTextReply("Not <winner>B</winner> but <winner>A</winner>")}
		case isJudgeRequest:
			return []reply{newTextReply("<winner>B</winner>")}
		case strings.Contains(sent, "Use the skill changelog"):
			return []reply{r.skillCall, newWriteReply(entry, "neat entry\n"), r.readCall}
		case strings.Contains(sent, "house style"):
			return []reply{r.readCall, newWriteReply(entry, "neat entry\n"), r.readCall}
		}
		return []reply{newWriteReply(entry, "plain entry\n")}
	}
}

func TestScoreReachesEachVerdict(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		for _, test := range []struct{ preferred, outcome, verdict string }{
			{"+neat entry", "better", "pass"},
			{"+plain entry", "worse", "fail"},
			{"", "split", "undecidable"},
		} {
			r.setReplyPlan(r.newScorePlan(test.preferred))
			result := r.runEval("score", "yes: log the release\nexpect: one short entry\n", "--pairs=1", "--price=1,1,1")
			result.assertVerdict(t, test.verdict)
			if actual := result.Pairs[0].Outcome; actual != test.outcome {
				t.Errorf("got %s, expected %s", actual, test.outcome)
			}
			if difference := result.Cost.Difference; difference.Tokens != 220 || difference.Dollars <= 0 {
				t.Errorf("two more replies of 110 tokens cost %+v", difference)
			}
		}
		for _, modelRequest := range r.api.listRequests() {
			if sent := modelRequest.joinStrings(); strings.Contains(sent, "<result_A>") && (strings.Contains(sent, "house style") || !strings.Contains(sent, "one short entry")) {
				t.Fatal("the judge must see what is expected, and not the skill")
			}
		}
		if status := r.runCommand("git", "status", "--porcelain"); status != "" {
			t.Errorf("the project was changed:\n%s", status)
		}
	})
}

func TestScoreWritesNothingOutsideTempCheckout(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.writeFile(r.skillFile, strings.Replace(changelogSkill, "---\n\n", "allowed-tools: Bash Write\n---\n\n", 1))
		targets := []string{r.resolvePath("by-command"), r.resolvePath("by-edit")}
		r.setReplyPlan(func(sent string) []reply {
			if strings.Contains(sent, "<result_A>") {
				return []reply{newTextReply("<winner>tie</winner>")}
			}
			return []reply{r.skillCall, newBashReply("touch " + targets[0]), newWriteReply(targets[1], "x\n")}
		})
		result := r.runEval("score", "yes: log the release\n", "--pairs=1")
		if actual := result.Pairs[0].Outcome; actual != "same" {
			t.Errorf("got %s", actual)
		}
		for _, target := range targets {
			if _, err := os.Stat(target); err == nil {
				t.Errorf("%s was written", target)
			}
		}
	})
}
