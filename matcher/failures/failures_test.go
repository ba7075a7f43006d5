package failures

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"spotter/internal/errorclass"
	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher/index"
)

// replayFailure observes the same failure twice in each of three sessions, and returns the last group.
func replayFailure(failed, errorText, fixed string, interval time.Duration) (group pattern.Group) {
	storage := index.Memory{}
	for i := range 6 {
		clusterer, number := New(storage), i/2
		clusterer.Observe(Extract(turn.Turn{
			ID: int64(number + 1), Session: strconv.Itoa(number), Project: "/shop", Time: time.Unix(0, 0).Add(time.Duration(number) * interval),
			Calls: []turn.Call{{Tool: turn.Shell, Target: failed, Failed: true, Cause: errorclass.Classify(errorText).String()}, {Tool: turn.Shell, Target: fixed}},
		}))
		if groups := clusterer.Flush(); len(groups) > 0 {
			group = groups[len(groups)-1]
		}
	}
	return group
}

func TestRemedies(t *testing.T) {
	for _, test := range []struct{ failed, errorText, fixed, expectedSentence, expectedProject string }{
		{"python a.py", "bash: line 1: python: command not found", "python3 a.py", "Use `python3` instead of `python`.", ""},
		{"rspec", "zsh:1: command not found: rspec", "bundle exec rspec", "Use `bundle exec rspec` instead of `rspec`.", "/shop"},
		{"cargo build", "error: could not find `Cargo.toml` in `/shop`", "cd /shop/core && cargo build", "Run `cargo` in the directory that has its project file, such as `core/`.", "/shop"},
		{"gh pr list", "HTTP 401: Bad credentials", "unset GH_TOKEN && gh pr list", "Use `env -u GH_TOKEN gh` instead of `gh`.", ""},
		{"jest --grep a", "Unknown option '--grep'", "jest -t a", "`jest` has no `--grep` option: use `-t`.", "/shop"},
		{"seed load", "Fehler: Profil fehlt", "seed load --profile dev", "Pass `--profile dev` to `seed load`.", "/shop"},
		{"seed load", "no profile", "PROFILE=dev seed load", "Run `seed load` with `PROFILE=dev`.", "/shop"},
		{"render site --rolling", "strategy is disabled", "render site --recreate", "With `render site`, use `--recreate` instead of `--rolling`.", "/shop"},
		{"go vet ./api/...", "directory prefix api does not contain main module\nFAIL\t./api", "cd api && go vet ./...", "`api/`", "/shop"},
		{"jq .name a.json", "sh: 1: jq: not found", `node -p "require('a.json').name"`, "`jq` is not installed: use `node -p` instead.", ""},
		{`python3 -c "import toml; toml.load('a.toml')"`, "No module named 'toml'", `ruby -e "parse('a.toml')"`, "`python3` has no `toml` module: use `ruby -e`", ""},
		{"git push", "fatal: The current branch a has no upstream branch.", "ls", "git push -u origin HEAD", "/shop"},
		{"ls *.md", "(eval):1: no matches found: *.md", "ls", "unmatched glob", ""},
	} {
		g := replayFailure(test.failed, test.errorText, test.fixed, time.Hour)
		if !g.IsReady || g.Count != 3 || !strings.Contains(g.Sentence, test.expectedSentence) || g.Project != test.expectedProject {
			t.Errorf("%s: group = %+v, expected %q in project %q", test.failed, g, test.expectedSentence, test.expectedProject)
		}
		if !IsCovered("- "+g.Sentence, g) || IsCovered("- Write tests first.", g) {
			t.Errorf("%s: expected only its own sentence to cover it", test.failed)
		}
		if replayFailure(test.failed, test.errorText, test.fixed, 16*24*time.Hour).IsReady {
			t.Errorf("%s: ready with sessions that span 32 days", test.failed)
		}
	}
}

func TestUnsafeEditsAndExpectedFailuresHaveNoSentence(t *testing.T) {
	for _, test := range [][3]string{
		{"git commit -m a", "lint found issues", "git commit -m a -n"},
		{"git commit -m a", "lint found issues", "LEFTHOOK=0 git commit -m a"},
		{"git branch -d a", "error: not fully merged", "git branch -d a --force"},
		{"apt install jq", "are you root?", "sudo apt install jq"},
		{"chromium a.html", "cannot start", "chromium a.html --no-sandbox"},
		{"seed load", "no token", "TOKEN=[REDACTED] seed load"},
		{"go test ./...", "--- FAIL: TestA", "go test ./... -short"},
		{"grep a b", "Exit code 1", "grep a b -i"},
		{"curl localhost", "Connection refused", "curl localhost --retry 3"},
		{"styler src --check", "2 files differ", "styler src --apply"},
		{"gh pr merge --auto", "not mergeable", "gh pr merge --admin"},
		{"jq .name a.json", "sh: 1: jq: not found", "git add a.json"},
		{"jq .name a.json", "sh: 1: jq: not found", `node -p "require('b.json')"`},
		{`python3 -c "load('a.toml')"`, "No module named 'obey'", `ruby -e "parse('a.toml')"`},
		{"cat notes", "zsh:1: command not found: obey", "ls"},
	} {
		if g := replayFailure(test[0], test[1], test[2], time.Hour); g.IsReady || g.Sentence != "" {
			t.Errorf("%s: sentence = %q, expected none", test[2], g.Sentence)
		}
	}
}

func TestDirectoryIsNamedForItsOwnProgram(t *testing.T) {
	clusterer := New(index.Memory{})
	for i, c := range [][3]string{
		{"cargo build", "error: could not find `Cargo.toml` in `/shop`", "cd core && cargo build"},
		{"npm run build", "npm error enoent Could not read package.json", "cd web && npm run build"},
		{"cargo build", "error: could not find `Cargo.toml` in `/shop`", "cd core && cargo build"},
	} {
		clusterer.Observe(Extract(turn.Turn{
			ID: int64(i + 1), Session: strconv.Itoa(i), Project: "/shop", Time: time.Unix(int64(i), 0),
			Calls: []turn.Call{{Tool: turn.Shell, Target: c[0], Failed: true, Cause: errorclass.Classify(c[1]).String()}, {Tool: turn.Shell, Target: c[2]}},
		}))
	}
	const expected = "Run `cargo` and `npm` in the directories that have their project files, such as `core/` for `cargo`."
	if groups := clusterer.Flush(); len(groups) != 1 || groups[0].Sentence != expected || !IsCovered("- "+expected, groups[0]) {
		t.Errorf("groups = %+v, expected one that its sentence %q covers", groups, expected)
	}
}
