package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spotter/internal/skill"
)

// summarizeSteps formats each step as "condition? [commands] annotations", with its branches after a "/".
func summarizeSteps(body string) string {
	var steps []string
	for _, s := range ParseSteps(body) {
		var actions []string
		for _, a := range append([]Action{s.Action}, s.Branches...) {
			text := fmt.Sprint(a.Commands, " ", strings.Join(a.Annotations(), " "))
			if a.Condition != "" {
				text = a.Condition + "? " + text
			}
			actions = append(actions, strings.TrimSpace(text))
		}
		if s.IsIndependent {
			actions[0] = "apart " + actions[0]
		}
		steps = append(steps, strings.Join(actions, " / "))
	}
	return strings.Join(steps, "; ")
}

// replaceBackticks replaces ´ with a backtick, so that tests can write Markdown in raw strings.
func replaceBackticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

func TestParseStepsSupportsEveryLayout(t *testing.T) {
	const expected = "[make]; [git push]"
	for name, body := range map[string]string{
		"numbered list":     "Intro.\n\n1. Run ´make´.\n2. Push: ´git push´",
		"numbered headings": "## Step 1: Build\n´´´sh\nmake\n´´´\n## Step 2: Push\n1. Use ´git push´\n## Notes\n´rm x´",
		"unindented blocks": "1. Build\n´´´\nmake\n´´´\n1. Push\n´´´console\n$ git push\ndone\n´´´",
		"bullets":           "## Needs\n1. A compiler\n## Steps\n- ´make´\n- ´git push´",
		"paragraphs":        "# Ship\nBuild:\n\n    make\n\nThen ´git push´.",
	} {
		if actual := summarizeSteps(replaceBackticks(body)); actual != expected {
			t.Errorf("%s: %s", name, actual)
		}
	}
}

func TestParseStepsExtractsBranchesConfirmationsAndCommands(t *testing.T) {
	for body, expected := range map[string]string{
		"1. Run ´make´. If it fails, run ´make clean´.":                      "[make] / If it fails? [make clean]",
		"1. Run ´make´, and stop if it fails.":                               "[make] / if it fails? []",
		"1. Run ´npm ci´ if the lock file changed.":                          "if the lock file changed? [npm ci]",
		"1. Check if ´git status´ is clean.":                                 "[git status]",
		"1. Build. If that fails:\n   ´´´sh\n   make clean\n   ´´´":          "[] / If that fails? [make clean]",
		"1. Test, and go on only when they pass:\n   ´´´sh\n   make\n   ´´´": "[make] / only when they pass? []",
		"1. Ask the user before ´git push --force´.":                         "[git push --force] asks first DANGEROUS",
		"1. Never run ´git push --force´ or ´git reset --hard´.":             "[]",
		"1. Never run ´git push --force´ without asking.":                    "[git push --force] asks first DANGEROUS",
		"1. Run ´make´ without asking.":                                      "[make]",
		"1. Do not ask the user; run ´make´.":                                "[make]",
		"1. Run ´git reset --hard <target commit>´.":                         "[git reset --hard <target commit>] DANGEROUS",
		"1. Accept ´phase 1´, ´spec´ and ´README.md´.":                       "[]",
		"1. ´name´: the skill's name":                                        "[]",
		"1. Run ´lint´, then ´test´.":                                        "[lint test]",
		"Deploy:\n1. ´make´\n\nUndo:\n1. ´make undo´":                        "[make]; apart [make undo]",
		"## Start\n´make up´\n## Stop\n´make down´":                          "[make up]; apart [make down]",
	} {
		if actual := summarizeSteps(replaceBackticks(body)); actual != expected {
			t.Errorf("%q:\n got %s\nexpected %s", body, actual, expected)
		}
	}
}

func TestDangerousCommandsAreFoundOutsideSteps(t *testing.T) {
	body := "1. Run ´make´.\n\n## Notes\n\nIf ´terraform destroy´ hangs, wait. Never use ´git push -f´.\n\n´´´\n| Teardown | 2m |\nDELETE /orders/1\nrm -rf ~/data\n´´´"
	actual, err := FindDangerousCommands(skill.Skill{Body: replaceBackticks(body)})
	if expected := []string{"rm -rf ~/data", "terraform destroy"}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %q, %v", actual, err)
	}
}

func TestMermaidRendersBothBranchEdges(t *testing.T) {
	chart := RenderMermaid(ParseSteps(replaceBackticks("1. Run ´make´. If it fails, stop.\n2. If on \"main\", run ´npm publish´. Otherwise, say <why>.")))
	for _, line := range []string{
		"s1b1if -- yes --> s1b1", "s1b1if -- no --> s2if", `s2if{"If on #quot;main#quot;"}`,
		":::dangerous", "s2if -- no --> s2b1", "#lt;why#gt;", "s2 --> done", "s2b1 --> done",
	} {
		if !strings.Contains(chart, line) {
			t.Errorf("no %q in\n%s", line, chart)
		}
	}
	if strings.Contains(chart, "s1b1 -->") {
		t.Errorf("a terminal action has an outgoing edge:\n%s", chart)
	}
}

func FuzzOutline(f *testing.F) {
	f.Add(replaceBackticks("## Step 1: a\nIf x, run ´b <c> $0 \\$1´, and stop if it fails.\n´´´sh\nd && e <<F\nF\n´´´\n1. [a](b) In ´x´, ask me"))
	f.Fuzz(func(t *testing.T, body string) {
		steps := ParseSteps(body)
		if chart := RenderMermaid(steps); strings.Count(chart, `"`)%2 != 0 || RenderDiagram(steps) == "" {
			t.Errorf("unbalanced quotes:\n%s", chart)
		}
		for _, reference := range FindReferences(body) {
			if reference.Offset < 0 || reference.Offset > len(body) {
				t.Errorf("%+v is outside the body", reference)
			}
		}
		if script, err := GenerateScript(skill.Skill{Body: body}, nil, false); err == nil && !strings.HasPrefix(script, ScriptHeader) {
			t.Errorf("script %q", script)
		}
	})
}
