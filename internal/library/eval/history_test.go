package eval

import (
	"slices"
	"testing"

	"spotter/internal/skill"
	"spotter/internal/turn"
)

func newRequest(prompt string, edited ...string) request {
	r := request{turn.Turn{Prompt: prompt}, extractStemSet(prompt)}
	for _, file := range edited {
		r.Calls = append(r.Calls, turn.Call{Tool: turn.Edit, Target: file})
	}
	return r
}

func TestTaskPredicateMatchesLikelyRuns(t *testing.T) {
	h := skillHistory{skill: skill.Skill{Name: "release-notes"}, requests: []request{
		newRequest("summarize what shipped", "CHANGELOG.md", "version.go"),
		newRequest("summarize what shipped in May", "CHANGELOG.md", "version.go"),
		newRequest("list the fixes", "CHANGELOG.md"),
	}}
	for _, test := range []struct {
		request
		expected bool
	}{
		{newRequest("are the notes for the release ready"), true},
		{newRequest("could you summarize everything we shipped"), true},
		{newRequest("jot it down somewhere", "CHANGELOG.md"), true},
		{newRequest("summarize this stack trace"), false},
		{newRequest("fix the release build", "version.go"), false},
	} {
		if actual := h.buildTaskPredicate()(test.request); actual != test.expected {
			t.Errorf("%s: got %v", test.Prompt, actual)
		}
	}
}

func TestTypicalPromptsRankFirst(t *testing.T) {
	h := skillHistory{skill: skill.Skill{Name: "fix-ci"}}
	for _, prompt := range []string{
		"that second option sounds better", "the build is failing", "The build is failing!", "why is the build failing on main",
		"the lint step of the build is failing", "build failing again after the merge", "main has a red build",
	} {
		h.requests = append(h.requests, newRequest(prompt))
	}
	h.skill.Description = "Mend a failing build."
	if actual := h.selectPositivePrompts(); len(actual) != maxCasesPerLabel || slices.Contains(actual, "that second option sounds better") || slices.Contains(actual, "The build is failing!") {
		t.Errorf("got %q", actual)
	}
}

func TestMergeRunJoinsWorkflowPrompts(t *testing.T) {
	run := [][]turn.Turn{{{Prompt: "Run the tests."}, {Prompt: "yes"}}, {{Prompt: "open a PR"}}}
	if actual := mergeRun(run).Prompt; actual != "Run the tests, then open a PR" {
		t.Errorf("got %q", actual)
	}
}
