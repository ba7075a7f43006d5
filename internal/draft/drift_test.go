package draft

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spotter/internal/skill"
	"spotter/internal/turn"
)

func parseTestUses(texts ...string) (uses []turn.Turn) {
	for _, run := range parseTestRuns(texts...) {
		uses = append(uses, run[0][0])
	}
	return uses
}

func TestReviseAppliesLatestUses(t *testing.T) {
	const body = "My own note.\n\n1. Test: `npm test`\n2. Run `npm run build`.\n3. If it fails, run `npm ci`.\n4. Run `git push`."
	for name, test := range map[string]struct {
		uses     []string
		expected string // empty for no change
	}{
		"the same steps":    {uses: expandThreeRuns("/x ;; git status ;; npm test ;; edit:a.go ;; npm run build ;; git push")},
		"too few uses":      {uses: expandThreeRuns("/x ;; make all")[:2]},
		"one differing use": {uses: append(expandThreeRuns("/x ;; npm test ;; npm run build ;; git push"), "/x ;; make all")},
		"another runner": {
			uses: expandThreeRuns("/x ;; pnpm test ;; npm run build ;; git push"), expected: strings.Replace(body, "npm test", "pnpm test", 1)},
		"a removed step": {uses: expandThreeRuns("/x ;; npm test ;; git push")},
		"a step inside the list": {
			uses:     expandThreeRuns("/x ;; npm test ;; make docs ;; npm run build ;; git push"),
			expected: strings.Replace(body, "2. ", "\n   Run:\n\n   ```sh\n   make docs\n   ```\n\n2. ", 1)},
		"an appended step": {
			uses:     expandThreeRuns("/x ;; npm test ;; npm run build ;; git push ;; fly deploy"),
			expected: body + "\n\n5. " + confirmationText + " Deploy:\n\n   ```sh\n   fly deploy\n   ```"},
	} {
		t.Run(name, func(t *testing.T) {
			s, uses := skill.Skill{Name: "x", Body: body}, parseTestUses(test.uses...)
			revised := Revise(s, uses, nil)
			if hasDrifted := HasDrifted(s, uses); hasDrifted != (test.expected != "") || hasDrifted && revised.Body != test.expected {
				t.Errorf("drifted: %v\n%s", hasDrifted, revised.Body)
			}
			if revised.IsManual != strings.Contains(test.expected, confirmationText) || HasDrifted(revised, uses) {
				t.Errorf("manual: %v, and then\n%s", revised.IsManual, Revise(revised, uses, nil).Body)
			}
		})
	}
}

func TestRevisionKeepsEveryLineButTheReplacedCommand(t *testing.T) {
	blocks := []string{
		"# Title", "## Step 2: test", "Stop the server first: `kill $PID`", "1. Look at step 7.", "7. Run `git push --force`.",
		"3) Never skip npm test here: `npm test`", "- Build with `npm run build`\n  - nested note", "> Mind `rm -rf data`.",
		"```sh\n# why\nnpm test # slow\nmake lint && npm test\n```", "<!-- note -->", "| a | `npm run build` |", "    indented",
	}
	commands := []string{"pnpm test", "npm run build", "make docs", "fly deploy", "git push"}
	random := rand.New(rand.NewPCG(3, 4))
	revisionCount := 0
	for range 500 {
		body, use := "Intro.", "/x"
		for range 6 {
			body += strings.Repeat("\n", 1+random.IntN(2)) + blocks[random.IntN(len(blocks))]
		}
		for _, index := range random.Perm(len(commands))[:3] {
			use += " ;; " + commands[index]
		}
		revised := Revise(skill.Skill{Name: "x", Body: body}, parseTestUses(expandThreeRuns(use)...), nil).Body
		if revised != body {
			revisionCount++
		}
		restored := strings.NewReplacer("`pnpm test`", "`npm test`", "pnpm test # slow", "npm test # slow").Replace(revised)
		remaining := strings.Split(restored, "\n")
		for line := range strings.SplitSeq(body, "\n") {
			index := slices.Index(remaining, line)
			if index < 0 {
				t.Fatalf("line %q of\n%s\nis missing from\n%s", line, body, revised)
			}
			remaining = remaining[index+1:]
		}
	}
	if revisionCount < 100 {
		t.Errorf("%d of 500 bodies were revised, expected at least 100", revisionCount)
	}
}

func TestRevisePreservesProhibitions(t *testing.T) {
	const prohibition = "## Never do these\n\n- Run `npm test`\n\n## Steps\n\n"
	const steps = "```sh\ngit push\n```"
	revised := Revise(skill.Skill{Name: "x", Body: prohibition + steps}, parseTestUses(expandThreeRuns("/x ;; pnpm test ;; git push")...), nil)
	if expected := prohibition + "Run the tests:\n\n```sh\npnpm test\n```\n\n" + steps; revised.Body != expected {
		t.Errorf("the body is\n%s\nexpected\n%s", revised.Body, expected)
	}
}

func TestMatchingUsesAreNotDrift(t *testing.T) {
	runs := expandThreeRuns("ship %s ;; edit:CHANGELOG.md ;; mcp:slack/post_message ;; npm test ;; git tag v%s ;; npm publish", "1.0", "1.1", "1.2")
	for name, test := range map[string]struct {
		body string
		uses []string
	}{
		"a fresh draft":                    {mustDraft(t, runs...).Body, runs},
		"uses that stop at a confirmation": {mustDraft(t, runs...).Body, expandThreeRuns("/x ;; edit:CHANGELOG.md ;; npm test ;; git tag v2.0")},
		"a skill in prose":                 {"Test it, then tag it.", runs},
		"a step in prose":                  {"1. Run the tests.\n2. Run `git push`.", expandThreeRuns("/x ;; pytest ;; git push")},
	} {
		if s := (skill.Skill{Body: test.body}); HasDrifted(s, parseTestUses(test.uses...)) {
			t.Errorf("%s became\n%s", name, Revise(s, parseTestUses(test.uses...), nil).Body)
		}
	}
}
