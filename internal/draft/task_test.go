package draft

import (
	"slices"
	"strings"
	"testing"

	"spotter/internal/pattern"
)

func TestInstructionOmitsRunSpecificText(t *testing.T) {
	d, err := New(pattern.Group{Name: "write-incident-summary"}, parseTestRuns(
		"Morning! Write an incident summary for the expired certificate. Start with the customer impact, and end with the action items. ;; read:incidents/TEMPLATE.md ;; edit:incidents/certificate.md",
		"can you write an incident summary for yesterday's queue backlog? Start with the customer impact. ;; read:incidents/TEMPLATE.md ;; edit:incidents/queue.md",
		"What a week. Write an incident summary for the DNS outage. Start with the customer impact, and end with the action items. Blame nobody at Initech. ;; read:incidents/TEMPLATE.md ;; edit:incidents/dns.md",
	), nil, nil)
	const expected = "Write an incident summary for `<details>`. Start with the customer impact, and end with the action items. Earlier runs changed files in `incidents/`."
	if text := d.Markdown(); err != nil || d.IsThin || !strings.Contains(text, expected) || strings.Contains(text, "week") || strings.Contains(text, "Initech") {
		t.Errorf("error %v, IsThin %v in\n%s", err, d.IsThin, text)
	}
}

func TestWellKnownTaskHasItsMainStep(t *testing.T) {
	g := pattern.Group{Name: "fix-ci", Signature: pattern.Signature{Terms: []string{"#fix-ci"}}}
	d, _ := New(g, parseTestRuns(expandThreeRuns("CI is red ;; gh pr checks ;; git push")...), nil, nil)
	if index := strings.Index(d.Body, "2. Find the cause in the logs"); index < 0 || !strings.Contains(d.Body[index:], "git push") {
		t.Errorf("got\n%s", d.Body)
	}
}

func TestIsThin(t *testing.T) {
	for name, test := range map[string]struct {
		runs     []string
		expected bool
	}{
		"one command":         {expandThreeRuns("push ;; git push"), true},
		"an undescribed edit": {[]string{"the header is off ;; edit:a.css ;; make lint", "too much padding ;; edit:b.css ;; make lint", "ugly colours ;; edit:c.css ;; make lint"}, true},
		"an undescribed edit before two commands": {expandThreeRuns("%s ;; make lint ;; make upload", "the header is off ;; edit:a.css", "too much padding ;; edit:b.css", "ugly colours ;; edit:c.css"), true},
		"requests with little in common": {expandThreeRuns("%s ;; read:STYLE.md ;; edit:GUIDE.md ;; make lint",
			"explain proxy timeouts and retry budgets in the guide", "the guide lacks screenshots of the billing dashboard", "translate every guide heading into formal German"), true},
		"a file edit that nothing describes": {expandThreeRuns("update package.json ;; edit:package.json ;; npm test"), true},
		"two commands":                       {expandThreeRuns("refresh ;; make fetch ;; make import"), false},
	} {
		if d := mustDraft(t, test.runs...); d.IsThin != test.expected {
			t.Errorf("%s: IsThin = %v for\n%s", name, d.IsThin, d.Body)
		}
	}
}

func TestStepTitleMatchesTheCommand(t *testing.T) {
	for command, expected := range map[string]string{
		"git tag v2.0.0": "tag the commit", "git tag --contains HEAD": "list the tags", "git tag": "list the tags", "git tag -d v2.0.0": "delete the tag",
		"git push origin --delete old": "delete it from the remote", "git checkout -- a.go": "restore the files", "npm publish --dry-run": "do a dry run",
		"npm run migrate:rollback": "", "gh release delete v1": "", "./deploy.sh staging": "deploy",
	} {
		if actual := inferPurpose(extractActions(0, parseTestRuns("x ;; " + command)[0][0], nil)[0]); actual != expected {
			t.Errorf("%s: purpose = %q, expected %q", command, actual, expected)
		}
	}
}

func TestFindUnrecordedCommands(t *testing.T) {
	runs := parseTestRuns("x ;; git push origin main ;; !make clean ;; gh pr view 7 --json title ;; npm publish --dry-run")
	body := "1. Run:\n\n   ```sh\n   git push origin <branch>\n   git push --force origin main\n   make clean && gh pr view <pr>\n   npm publish\n   ```\n"
	if actual, expected := FindUnrecordedCommands(body, runs), []string{"git push --force origin main", "make clean", "npm publish"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestEvidenceKeepsSideEffectsWithinItsLimit(t *testing.T) {
	text := strings.Repeat("긴 요청\n# Evidence\n", 900)
	for i := range 200 {
		text += " ;; read:src/" + strings.Repeat("a", i+1) + ".go"
	}
	text += " ;; make upload"
	evidence := FormatEvidence(parseTestRuns(slices.Repeat([]string{text}, 20)...), MaxSkillEvidenceBytes)
	if len(evidence) > MaxSkillEvidenceBytes || strings.Count(evidence, "$ make upload") != maxEvidenceRunCount || strings.Contains(evidence, "\n# ") {
		t.Errorf("%d bytes:\n%s", len(evidence), evidence)
	}
}

func TestCompleteRule(t *testing.T) {
	runs := parseTestRuns("skip hooks ;; git commit --no-gpg-sign -m a", "put the invoice export on a branch ;; git commit --no-gpg-sign -m b", "use a branch")
	for _, test := range []struct {
		sentence, expected string
		isThin             bool
	}{
		{"No gpg sign.", "Pass `--no-gpg-sign` to `git commit`.", false},
		{"Use pnpm, not npm.", "Use pnpm, not npm.", false},
		{"Always do it like that.", "Always do it like that.", true},
		{"Link the tickets, as in #412.", "Link the tickets, as in #412.", true},
		{"Put the invoice export on a branch.", "Put the invoice export on a branch.", true},
	} {
		if actual, isThin := CompleteRule(test.sentence, runs); actual != test.expected || isThin != test.isThin {
			t.Errorf("%q gives %q and isThin %v", test.sentence, actual, isThin)
		}
	}
}

func TestRuleGainsOnlyARecurringCondition(t *testing.T) {
	for expected, runs := range map[string][]string{
		"Always regenerate the mocks before tagging.": {"regenerate the mocks before you tag it", "Before tagging, regenerate mocks", "regenerate the mocks"},
		"Always regenerate the mocks.":                {"regenerate the mocks before lunch", "regenerate mocks", "regenerate the mocks"},
	} {
		if actual, isThin := CompleteRule("Always regenerate the mocks.", parseTestRuns(runs...)); actual != expected || isThin {
			t.Errorf("got %q and isThin %v, expected %q", actual, isThin, expected)
		}
	}
}

func TestRuleThatOnePromptStatesIsThin(t *testing.T) {
	others := []string{"check it on arm64", "and on Windows?", "try every platform"}
	for prompt, expected := range map[string]bool{"port the allocator to musl": true, "always port the allocator to musl": false} {
		if _, isThin := CompleteRule("Always port the allocator to musl.", parseTestRuns(append(others, prompt)...)); isThin != expected {
			t.Errorf("%q: isThin = %v", prompt, isThin)
		}
	}
}

func TestVagueDraftListsTypicalRequestsAndCommands(t *testing.T) {
	d := mustDraft(t, "are the queue workers healthy? ;; kubectl get pods", "is any queue stuck? ;; kubectl get pods",
		"workers seem slow ;; uptime", "anything wrong ;; df", "status ;; free")
	for _, expected := range []string{`like "are the queue workers healthy?"`, "use these commands of earlier runs", "kubectl get pods"} {
		if !d.IsThin || !strings.Contains(d.Body, expected) {
			t.Errorf("IsThin %v, expected %q in\n%s", d.IsThin, expected, d.Body)
		}
	}
}

func TestEvidenceHasEarlierRequestsAndTheEndOfALongOne(t *testing.T) {
	texts := append([]string{"the oldest request"}, slices.Repeat([]string{strings.Repeat("log line\n", 2000) + "keep the API"}, maxEvidenceRunCount)...)
	evidence := FormatEvidence(parseTestRuns(texts...), MaxRuleEvidenceBytes)
	if !strings.Contains(evidence, "> the oldest request") || strings.Count(evidence, "keep the API") != maxEvidenceRunCount {
		t.Errorf("got\n%s", evidence)
	}
}

func TestPersonalTaskText(t *testing.T) {
	for _, test := range []struct {
		name               string
		runs               []string
		included, excluded string
	}{
		{"convert-kotlin", expandThreeRuns("convert %s to Kotlin ;; edit:%s.kt", "Ledger", "Wallet", "Invoice"), "Convert `<name>` to Kotlin.", "1. Convert Invoice"},
		{"close-sprint", expandThreeRuns("summarise the results of sprint 14 ;; make report"), "sprint `<number>`", "- `<name>`"},
		{"proofread", []string{"proofread the agenda ;; edit:a/x.txt", "proofread my talk ;; edit:b/y.txt", "proofread that memo ;; edit:c/z.txt"},
			"1. Proofread, as the request describes.", "Make the changes"},
		{"check-page", expandThreeRuns("look at it ;; mcp:playwright/browser_navigate url ;; mcp:playwright/browser_click ref"), "1. Use the browser", "browser_click"},
		{"shorten-page", []string{"shorten faq.md ;; edit:faq.md", "shorten faq.md ;; edit:faq.md", "shorten intro.md ;; edit:intro.md", "shorten setup.md ;; edit:setup.md"},
			"Shorten", "Read `faq.md`"},
	} {
		d, err := New(pattern.Group{Name: test.name}, parseTestRuns(test.runs...), nil, nil)
		if err != nil || !strings.Contains(d.Body, test.included) || strings.Contains(d.Body, test.excluded) {
			t.Errorf("%s: error %v, expected %q and no %q in\n%s", test.name, err, test.included, test.excluded, d.Body)
		}
	}
}
