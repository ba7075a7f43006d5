package matcher_test

import (
	"strings"
	"testing"

	"spotter/internal/pattern"
)

func joinTurns(turns ...string) string { return strings.Join(turns, "\n") }

func TestWorkflows(t *testing.T) {
	const (
		seed   = "reseed the database => $ npm run db:seed"
		lint   = "fix lint => $ npm run lint · edit a.ts"
		tests  = "run the tests => $ npm test"
		push   = "push => $ git push"
		aside  = "what does this flag do? => read a.go"
		review = "/review => $ git diff · read a.go"
	)
	release := joinTurns(changelog, deploy)
	for _, c := range []struct{ name, script, expected string }{
		{"two steps, and neither by itself", inThreeSessions(release), "update-changelog-then-deploy-staging@6"},
		{"three steps, and no part of them", inThreeSessions(joinTurns(commit, push, openPR)), "commit-then-push-then-open-pr@9"},
		{"a commit or a push, whichever is left", inSessions(joinTurns(commit, openPR), joinTurns(push, openPR), joinTurns(commit, openPR)), "commit-then-open-pr@6"},
		{"four steps", inThreeSessions(joinTurns(lint, tests, changelog, openPR)), "fix-lint-to-open-pr@12"},
		{"after different work", inSessions(
			joinTurns("add dark mode"+feature, release), joinTurns("support CSV export"+feature, release), joinTurns("cache avatars"+feature, release),
		), "update-changelog-then-deploy-staging@9"},
		{"with small talk between", inSessions(
			joinTurns(changelog, "thanks!", deploy), joinTurns(changelog, "/context", deploy), joinTurns(changelog, aside, "/clear", deploy),
		), "update-changelog-then-deploy-staging@10"},
		{"with a slash command for a step", inThreeSessions(joinTurns(review, commit)), "review-then-commit@6"},
		{"of slash commands only", inThreeSessions(joinTurns("/simplify => edit a.go", "/handoff")), "simplify-then-handoff@6"},
		{"in Korean, Japanese and Chinese", inSessions(
			joinTurns("체인지로그 업데이트해줘 => edit CHANGELOG.md", "PR 올려줘 => $ gh pr create"),
			joinTurns("変更履歴を更新して => edit CHANGELOG.md", "プルリクを作成して => $ gh pr create"),
			joinTurns("更新日志写一下 => edit CHANGELOG.md", "帮我开个 PR => $ gh pr create"),
		), "update-changelog-then-open-pr@6"},
		{"a step is held back while it forms", inSessions(joinTurns(release, release), release), ""},
		{"a step that also stands alone", inSessions(deploy, release, release, release), "deploy-staging@5 update-changelog-then-deploy-staging@7"},
		{"a step that later stands alone", inSessions(release, release, release, deploy), "update-changelog-then-deploy-staging@6 deploy-staging@7"},
		{"a step whose workflow fell apart", inSessions(release, release, joinTurns(changelog, "add dark mode"+feature)), "update-changelog@6"},
		{"other work between", inSessions(
			joinTurns(seed, "add dark mode"+feature, deploy), joinTurns(seed, "support CSV export"+feature, deploy), joinTurns(seed, "cache avatars"+feature, deploy),
		), "reseed-database@7 deploy-staging@9"},
		{"the commit that ends everything", strings.Repeat(inSessions(commit)+"\n", 10) + inThreeSessions(joinTurns(seed, commit)), "commit@3 reseed-database@16"},
		{"a commit that also stands alone", inThreeSessions(commit) + "\n" + inThreeSessions(joinTurns(seed, commit)), "commit@3 reseed-database-then-commit@9"},
	} {
		if got := replayScript(t, c.script).formatSuggestions(); got != c.expected {
			t.Errorf("%s: suggestions = %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestStepsOfAWorkflowPointToIt(t *testing.T) {
	tasks := replayScript(t, inThreeSessions(joinTurns(changelog, deploy, openPR))).listTasks()
	var whole pattern.Group
	for _, g := range tasks {
		if isSuggestible(g) {
			whole = g
		}
	}
	if whole.Prompt != "update the changelog → deploy to staging → open a PR" || whole.Count != 3 || len(whole.Runs.All()[0].Parts) != 3 {
		t.Fatalf("workflow = %+v", whole)
	}
	for _, g := range tasks {
		if g.Key != whole.Key && g.ParentKey != whole.Key {
			t.Errorf("%s is not within the workflow", g.Name)
		}
	}
}
