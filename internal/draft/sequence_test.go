package draft

import (
	"slices"
	"strings"
	"testing"

	"spotter/internal/pattern"
)

func TestStepsFormACoherentSequence(t *testing.T) {
	for name, test := range map[string]struct {
		runs     []string
		expected string
	}{
		"steps that no run combined are not combined": {[]string{
			"go ;; make seed ;; make import", "go ;; make seed ;; make import", "go ;; make seed ;; make restore", "go ;; make seed ;; make restore",
		}, "make seed; make restore"},
		"staged files are committed before a push": {[]string{
			"go ;; git add -u ;; git commit --amend ;; git push", "go ;; git add -u ;; git commit -m wip ;; git push", "go ;; git add -u ;; git push",
		}, `git add -u; git commit -m wip; git push`},
		"a remote branch is fetched before a merge": {[]string{
			"go ;; git fetch upstream ;; git merge upstream/trunk", "go ;; git merge upstream/trunk", "go ;; git merge upstream/trunk",
		}, "git fetch upstream; git merge upstream/trunk"},
		"a squash merge is committed": {[]string{
			"go ;; git merge --squash next ;; git commit --no-edit", "go ;; git merge --squash next", "go ;; git merge --squash next",
		}, "git merge --squash next; git commit --no-edit"},
		"a push after a rebase is forced": {[]string{
			"go ;; git rebase trunk ;; git push --force-with-lease", "go ;; git rebase trunk ;; git push", "go ;; git rebase trunk ;; git push",
		}, "git rebase trunk; git push --force-with-lease"},
		"one run's branch is a parameter": {[]string{
			"go ;; git rebase trunk ;; git push --force origin parser", "go ;; git rebase trunk ;; git push", "go ;; git rebase trunk ;; git push",
		}, "git rebase trunk; git push --force origin <branch>"},
		"one run's query is not the command": {[]string{
			"go ;; gh api notifications --jq '.[].subject.title'", "go ;; gh api notifications --jq '.[].subject.url'",
			"go ;; gh api notifications --jq 'map(select(.reason == 1 and .unread)) | first'",
		}, "gh api notifications"},
		"a branch that other runs do not name is a parameter": {[]string{
			"go ;; git push origin main", "go ;; git push origin main", "go ;; git push",
		}, "git push origin <branch>"},
		"a branch that every run names is kept": {expandThreeRuns("go ;; git push heroku main"), "git push heroku main"},
		"one run's timeout is omitted": {
			expandThreeRuns("go ;; timeout %s make import", "30", "90", "600"), "make import"},
		"checkout and switch are one step": {[]string{
			"go ;; git checkout trunk", "go ;; git switch trunk", "go ;; git checkout trunk", "go ;; git switch trunk",
		}, "git switch trunk"},
		"a commit is preceded by staging": {[]string{
			"go ;; git add -u ;; git commit -m wip", "go ;; git commit -m wip", "go ;; git commit -m wip",
		}, "git add -u; git commit -m wip"},
		"a stash is restored": {[]string{
			"go ;; git stash ;; git pull ;; git stash pop", "go ;; git stash ;; git pull", "go ;; git stash ;; git pull",
		}, "git stash; git pull; git stash pop"},
		"a message file is a parameter": {expandThreeRuns("go ;; git commit -a -F /var/msg.txt"), "git commit -a -F <message-file>"},
		"an unused variable is omitted": {
			expandThreeRuns(`go ;; D=/var/%s && gh issue create --body-file "$D/a.md"`, "a", "b", "c"), `gh issue create --body-file "<body-file>"`},
		"the view of a CI run prints its logs": {[]string{
			"go ;; gh run view 1001 ;; gh run view 1001 --log-failed", "go ;; gh run view 1002", "go ;; gh run view 1003",
		}, "gh run view <run> --log-failed"},
		"a skill that commits is not followed by a commit": {
			expandThreeRuns("go ;; skill:commit ;; git add -u ;; git commit -m wip ;; git push"), "git push"},
		"a workflow commits once": {
			expandThreeRuns("save ;; git commit -am wip => publish ;; git status ;; git commit -am wip ;; git push"), "git commit -am wip; git push"},
		"a REST path keeps its resource": {
			expandThreeRuns("go ;; gh api repos/%s/comments", "acme/web-ui/pulls/7", "acme/api/pulls/81", "initech/cli/pulls/9"), "gh api repos/<repository>/pulls/<pr>/comments"},
		"a timestamp is a parameter": {
			expandThreeRuns("go ;; ./export.sh --filter 'time > 2025-04-07T09:30:00Z'"), "./export.sh --filter 'time > <timestamp>'"},
	} {
		if actual := extractCommands(mustDraft(t, test.runs...).Body); actual != test.expected {
			t.Errorf("%s:\ngot      %s\nexpected %s", name, actual, test.expected)
		}
	}
}

func TestTriggersAreServedByTheSteps(t *testing.T) {
	const commands = " ;; make seed ;; make upload"
	runs := slices.Concat(slices.Repeat([]string{"seed and upload" + commands}, 5),
		slices.Repeat([]string{"seed, upload and announce" + commands + " ;; make announce"}, 2), []string{"upload ;; make upload"})
	d := mustDraft(t, runs...)
	if !strings.HasSuffix(d.Description, `something like "seed and upload".`) {
		t.Errorf("Description = %q", d.Description)
	}
}

func TestTriggerNamesNoMissingStep(t *testing.T) {
	const commands = " ;; git add -u ;; git commit -m wip"
	d := mustDraft(t, "commit the work"+commands, "commit the work and push"+commands, "commit the work and push"+commands)
	if strings.Contains(d.Description, "push") {
		t.Errorf("Description = %q", d.Description)
	}
}

func TestStepConditions(t *testing.T) {
	const edit, delivery = "refresh the changelog ;; edit:CHANGELOG.md", " ;; git commit -am wip ;; git push"
	for name, test := range map[string]struct {
		category           string
		runs               []string
		included, excluded string
	}{
		"delivery that half of the runs lack is optional": {"update-changelog", []string{edit + delivery, edit, edit + delivery, edit},
			"Only if the user asks for it, push", "and push"},
		"delivery that every run has is unconditional": {"update-changelog", expandThreeRuns(edit + delivery), "3. Push", "Only if"},
		"another skill may have committed":             {"", expandThreeRuns("/tidy ;; edit:a.go => save" + delivery), "If there are uncommitted changes, commit", "Only if"},
		"an edit is committed before a push":           {"fix-ci", expandThreeRuns("CI is red ;; edit:a.go ;; git push"), "2. Commit the changes.", "git commit"},
		"the defining step is there without a command": {"open-pr", expandThreeRuns("PR ;; git push ;; !gh pr create"), "2. Open a pull request.", "gh pr"},
	} {
		g := pattern.Group{Name: test.category, Signature: pattern.Signature{Terms: []string{"#" + test.category}}}
		d, err := New(g, parseTestRuns(test.runs...), nil, nil)
		if text := d.Markdown(); err != nil || !strings.Contains(text, test.included) || strings.Contains(text, test.excluded) {
			t.Errorf("%s: error %v, expected %q and no %q in\n%s", name, err, test.included, test.excluded, text)
		}
	}
}

func TestAFlagThatRequestsNameIsOptional(t *testing.T) {
	const plain, draft = "open a PR ;; git push ;; gh pr create --fill", "open a draft PR ;; git push ;; gh pr create --fill --draft"
	text := mustDraft(t, plain, draft, plain, draft, plain).Markdown()
	if !strings.Contains(text, "gh pr create --fill\n") || !strings.Contains(text, "   Add `--draft` if the request asks for it.") {
		t.Errorf("expected --draft to be optional in\n%s", text)
	}
}

func TestARuleAboutAnotherStepIsLeftOut(t *testing.T) {
	rules := []pattern.Group{{Sentence: "Cite the commit in PR replies."}, {Sentence: "Sign each commit."}}
	d, err := New(pattern.Group{Name: "commit"}, parseTestRuns(expandThreeRuns("commit ;; git add -u ;; git commit -m wip")...), rules, nil)
	if text := d.Markdown(); err != nil || strings.Contains(text, "PR replies") || !strings.Contains(text, "Sign each commit.") {
		t.Errorf("error %v, expected only the rule on signing in\n%s", err, text)
	}
}

func TestARuleGainsNoConditionOfAnotherClause(t *testing.T) {
	const sentence = "Use the staging bucket."
	runs := parseTestRuns(expandThreeRuns("use the staging bucket and link the ticket so it closes when the PR is merged")...)
	if completed, _ := CompleteRule(sentence, runs); completed != sentence {
		t.Errorf("CompleteRule = %q, expected %q", completed, sentence)
	}
}

func TestControlCharactersAreNotQuoted(t *testing.T) {
	d := mustDraft(t, expandThreeRuns("\x0f\x0fseed the database ;; make seed")...)
	if !strings.HasSuffix(d.Description, `something like "seed the database".`) {
		t.Errorf("Description = %q", d.Description)
	}
}
