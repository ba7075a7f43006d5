package matcher_test

import (
	"fmt"
	"strings"
	"testing"

	"spotter/internal/pattern"
	"spotter/matcher"
)

func findSuggested(t *testing.T, script string) pattern.Group {
	t.Helper()
	for _, g := range replayScript(t, script).groups {
		if isSuggestible(g) {
			return g
		}
	}
	t.Fatalf("nothing is suggested for\n%s", script)
	return pattern.Group{}
}

func TestSkillCoversOnlyTheTaskThatItIsFor(t *testing.T) {
	long := strings.Repeat("Think about the design, and discuss it before going on.\n", 40)
	var failures []string
	total := 0
	// Each skill is "name | description | body".
	for body, skills := range map[string]struct{ covering, other []string }{
		changelog: {
			[]string{
				"changelog | | ", "release-notes | Write release notes from the recent commits |",
				"whats-new | Record what changed for users | Read `git log`, then add a section to CHANGELOG.md and update the changelog.",
				"notes | Use when the user asks to update the changelog. |", "kiroku | 変更履歴を更新する |",
			},
			[]string{
				"release | Update the changelog, bump the version and publish | Edit CHANGELOG.md, then `npm publish`",
				"ship | Update the changelog, tag and publish the package |",
				"translate | Translate the docs into Korean | Translate README.md and CHANGELOG.md",
				"commit | Commit the staged changes. Do not update the changelog. | `git commit -m`", "update-deps | Update the dependencies |",
			},
		},
		commit: {
			[]string{"commit | | ", "git-commit | Create a conventional commit |", "save | Commit the work with a good message, before opening a PR |", "ci | | Run `git add -A` and `git commit -m msg`"},
			[]string{
				"commit-lint | Lint commit messages |", "feature | Implement a feature from a ticket | Code it, then `git commit -am x`",
				"pr | Commit, push and open a pull request |", "standup | Summarize yesterday's commits |", "explain | Explain a commit |",
				"tdd | Work test first | " + long + "`git commit -m x`", "deploy | Deploy the app | `git commit -am x`, `fly deploy --now`",
			},
		},
		openPR: {
			[]string{"create-pr | | ", "ship | Push the branch and open a pull request |", "send-off | Hand the work to reviewers | ```bash\ngit push -u origin HEAD\ngh pr create --fill\n```"},
			[]string{"review-pr | Review a pull request | `gh pr diff 1`", "pr-description | Write the description of a PR |", "merge-pr | |", "pr-comments | Address the comments on a PR |", "commit | Commit without opening a PR |"},
		},
		"review the changes => $ git diff · read a.go": {
			[]string{"review | | ", "code-review | |", "second-look | Review the diff for bugs |"},
			[]string{"design-review | Review a mock-up for usability |", "security-review | Review the changes for vulnerabilities |", "seo-audit | Audit a site |"},
		},
		deploy: {
			[]string{
				"stage | Deploy the app to staging |", "deploy | Deploy to an environment | Run `./scripts/deploy.sh $ARGUMENTS`",
				"qa | Put the build where testers can reach it | ./scripts/deploy.sh staging",
			},
			[]string{
				"deploy-production | Deploy to production after staging is verified | `./scripts/deploy.sh production`",
				"deploy-docs | Deploy the documentation site | `mkdocs gh-deploy --force`", "staging-logs | Tail the logs of staging |",
				"release | Cut a release | `npm version minor`, `npm publish --tag next`, `./scripts/deploy.sh staging`",
			},
		},
		"add a migration => $ alembic revision -m x · edit migrations/1_x.py": {
			[]string{"new-migration | |", "schema | Create a database migration | `alembic revision -m NAME`"},
			[]string{"run-migrations | Apply the pending migrations | `alembic upgrade head`", "rollback-migration | Roll back the last migration |"},
		},
		"let the team know => mcp slack/post_message": {
			[]string{"announce | Post an announcement | Call mcp__slack__post_message with the text."},
			[]string{"team-directory | Look up who is on a team |", "incident | Run an incident | " + long + "Use post_message to report."},
		},
		joinTurns(changelog, openPR): {
			[]string{"finish | Update the changelog and open a PR |", "wrap-up | Finish the branch | Add to CHANGELOG.md, then `gh pr create --fill`"},
			[]string{"changelog | Update the changelog | Edit CHANGELOG.md", "create-pr | Open a pull request | `gh pr create --fill`"},
		},
	} {
		g := findSuggested(t, inThreeSessions(body))
		for expected, list := range map[bool][]string{true: skills.covering, false: skills.other} {
			for _, skill := range list {
				texts := strings.SplitN(skill, "|", 3)
				total++
				skillIndex := matcher.NewSkillIndex([]matcher.Skill{{Name: strings.TrimSpace(texts[0]), Description: texts[1], Body: texts[2]}})
				if (skillIndex.FindCovering(g.Signature) >= 0) != expected {
					failures = append(failures, fmt.Sprintf("%s: covered by %.90q = %v", g.Name, skill, !expected))
				}
			}
		}
	}
	assertShare(t, failures, total, 0.88)
}

func TestSignaturesMatchOnlyForTheSamePattern(t *testing.T) {
	rule := func(text string) string {
		return inSessions("add dark mode. "+text, "support CSV export. "+text, "cache the avatars. "+text)
	}
	// Each row is one pattern, as it might form twice.
	patterns := [][2]string{
		{inThreeSessions(changelog), inThreeSessions("変更履歴を更新して => edit CHANGELOG.md")},
		{inThreeSessions(commit), inThreeSessions("commit this => $ git commit -am x")},
		{inThreeSessions(deploy), inThreeSessions("put it on the test server => $ ./scripts/deploy.sh staging")},
		{inThreeSessions("deploy to production => $ ./scripts/deploy.sh production"), inThreeSessions("deploy to production => $ make release")},
		{inThreeSessions("run the tests => $ go test ./..."), inThreeSessions("run the unit tests => $ go test ./pkg")},
		{inThreeSessions("fix lint => $ golangci-lint run · edit a.go"), inThreeSessions("fix the lint errors => $ golangci-lint run · edit b.go")},
		{inThreeSessions("add docstrings => edit a.py"), inThreeSessions("please add the docstrings => edit b.py · $ pytest")},
		{inThreeSessions("add logging => edit a.py"), inThreeSessions("add some logging => edit c.py")},
		{inThreeSessions("整理一下变量命名 => edit a.go"), inThreeSessions("请整理变量命名 => edit b.go")},
		{inThreeSessions(joinTurns(changelog, openPR)), inThreeSessions(joinTurns("add release notes => edit CHANGELOG.md", "make a PR => $ gh pr create"))},
		{inThreeSessions(joinTurns("/simplify => edit a.go", commit)), inThreeSessions(joinTurns("/simplify staged => edit b.go", commit))},
		{inThreeSessions(joinTurns("/polish => edit a.go", commit)), inThreeSessions(joinTurns("/polish => edit b.go · $ go vet", commit))},
		{rule("Always use tabs for indentation."), rule("Use tabs for indentation, always.")},
		{rule("Never use tabs for indentation."), rule("Don't use tabs for indentation.")},
		{rule("Always answer in Korean."), rule("Always answer in Korean please.")},
	}
	var first, second []pattern.Signature
	for _, p := range patterns {
		first, second = append(first, findSuggested(t, p[0]).Signature), append(second, findSuggested(t, p[1]).Signature)
	}
	for i, a := range first {
		for j, b := range second {
			if got := matcher.IsSamePattern(a, b); got != (i == j) {
				t.Errorf("IsSamePattern(%v, %v) = %v", a, b, got)
			}
		}
	}
	if matcher.IsSamePattern(pattern.Signature{}, pattern.Signature{}) {
		t.Error("two forgotten patterns match")
	}
}
