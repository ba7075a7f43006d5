package failures

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"spotter/internal/errorclass"
	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher/index"
)

// parseSession returns turn number of the calls in text, separated by " ;; ". "command => error" is a failed call, and "edit" and "search" are those tools.
func parseSession(number int, text string) turn.Turn {
	t := turn.Turn{ID: int64(number + 1), Session: strconv.Itoa(number), Project: "/shop", Time: time.Unix(int64(number)*3600, 0)}
	for callText := range strings.SplitSeq(text, " ;; ") {
		script, errorText, isFailed := strings.Cut(callText, " => ")
		call := turn.Call{Tool: turn.Shell, Target: script, Failed: isFailed, Cause: errorclass.Classify(errorText).String()}
		if script == "edit" || script == "search" {
			call = turn.Call{Tool: turn.Tool(script)}
		}
		t.Calls = append(t.Calls, call)
	}
	return t
}

// replaySessions observes three or more sessions, repeating the last if necessary, and returns the ready groups.
// Like the hook, it observes each turn before and after its later calls arrive, and reopens the index each time.
func replaySessions(sessions ...string) (ready []pattern.Group) {
	storage, groups := index.Memory{}, map[int64]pattern.Group{}
	for number := range max(len(sessions), 3) {
		complete := parseSession(number, sessions[min(number, len(sessions)-1)])
		partial := complete
		partial.Calls = complete.Calls[:1]
		for _, t := range []turn.Turn{partial, complete} {
			clusterer := New(storage)
			clusterer.Observe(Extract(t))
			for _, g := range clusterer.Flush() {
				groups[g.Key] = g
			}
		}
	}
	for _, g := range groups {
		if g.IsReady && !g.IsDeleted {
			ready = append(ready, g)
		}
	}
	return ready
}

type sentenceTest struct {
	sessions                          []string
	expectedSentence, expectedProject string
}

func assertSentences(t *testing.T, tests []sentenceTest) {
	t.Helper()
	for _, test := range tests {
		groups := replaySessions(test.sessions...)
		if len(groups) != 1 {
			t.Errorf("%s: %d ready groups, expected 1", test.sessions[0], len(groups))
			continue
		}
		g := groups[0]
		if !strings.Contains(g.Sentence, test.expectedSentence) || g.Project != test.expectedProject || g.SessionCount != max(len(test.sessions), 3) {
			t.Errorf("%s: %q in project %q, %s; expected %q in project %q", test.sessions[0], g.Sentence, g.Project, g.Prompt, test.expectedSentence, test.expectedProject)
		}
		if !IsCovered("- "+g.Sentence, g) || IsCovered("- Keep the path of each file short, and write specific tests first.", g) {
			t.Errorf("%s: expected only its own sentence to cover it; terms = %q", test.sessions[0], g.Signature.Terms)
		}
	}
}

func TestEachKindOfEditHasSentence(t *testing.T) {
	var tests []sentenceTest
	for _, row := range [][3]string{
		{"zig build => bash: zig: command not found ;; export PATH=\"$HOME/zig:$PATH\" && zig build", "Run `export PATH=\"$HOME/zig:$PATH\"` before `zig`, in the same shell call.", ""},
		{"seed load => no URL ;; set -a; . ./.env; set +a; seed load", "Run `set -a && . ./.env && set +a` before `seed`", "/shop"},
		{"dune build => wrong compiler ;; eval \"$(opam env)\" && dune build", "Run `eval \"$(opam env)\"` before `dune`", ""},
		{"mamba activate geo && python a.py => Error: run init ;; mamba run -n geo python a.py", "Use `mamba run -n geo python` instead of `python`.", "/shop"},
		{"timeout 9 pnpm test => zsh:1: command not found: timeout ;; pnpm test", "`timeout` is not installed: run commands without it.", ""},
		{"drush status => no database ;; lando drush status", "Use `lando drush` instead of `drush`.", "/shop"},
		{"podman-compose ps => sh: 1: podman-compose: not found ;; podman compose ps", "Use `podman compose` instead of `podman-compose`.", ""},
		{"./ci.sh => bash: ./ci.sh: Permission denied ;; bash ci.sh", "Use `bash ./ci.sh` instead of `./ci.sh`.", "/shop"},
		{"vitest run => zsh:1: command not found: vitest ;; npx vitest run => 2 tests failed", "Use `npx vitest` instead of `vitest`.", "/shop"},
		{"npm test => sh: 1: mocha: not found ;; npm ci ;; npm test", "In a new checkout or worktree, run `npm ci` before `npm test`.", "/shop"},
		{"pnpm test => Cannot find module '@shop/ui' ;; pnpm build ;; pnpm test", "Run `pnpm build` before `pnpm test`.", "/shop"},
		{"pytest => redis: Connection refused\n1 failed, 2 passed ;; make services-up ;; pytest", "If `pytest` cannot connect, run `make services-up` first.", "/shop"},
		{"helm lint => Error: no chart ;; cd chart ;; helm lint", "Run `helm lint` in `chart/`.", "/shop"},
		{"docker compose ps => no configuration file provided ;; docker compose -f ops/dev.yml ps", "Pass `-f ops/dev.yml` to `docker compose`.", "/shop"},
		{"dotnet test => error MSB1011: specify which ;; dotnet test Shop.sln", "Pass `Shop.sln` to `dotnet test`.", "/shop"},
		{"gh issue create --label todo => could not add label ;; gh issue create", "Run `gh issue create` without `--label`.", "/shop"},
		{"git log main..HEAD => fatal: ambiguous argument ;; git log trunk..HEAD", "The base branch is `trunk`, not `main`.", "/shop"},
		{"turbo build --filter ui => No package found ;; turbo build --filter @shop/ui", "name packages with their scope: `@shop/ui`, not `ui`.", "/shop"},
		{"sort -uV a => sort: invalid option -- V ;; sort -un a", "`sort` has no `-V` option: use `-n`.", ""},
		{"ag todo => bash: ag: command not found ;; search", "`ag` is not installed: use the built-in search tools instead.", ""},
		{"shellcheck a.sh => bash: shellcheck: command not found ;; just check", "`shellcheck` is not installed: use `just check` instead.", "/shop"},
		{"npm install left-pad => Unsupported URL Type ;; yarn add left-pad", "Use `yarn` instead of `npm`.", "/shop"},
		{"gh issue view 7 => GraphQL: deprecated field ;; gh api repos/a/b/issues/7", "Use `gh api` instead of `gh issue view`.", "/shop"},
		{"tasklist /V => ERROR: Invalid argument/option ;; tasklist //V", "double the slash in the options of `tasklist`", ""},
		{"gh pr merge 1 --rebase => GraphQL: Rebase merges are not allowed on this repository.", "has disabled the merge method `--rebase`", "/shop"},
		{"cat docs/a.md => cat: docs/a.md: No such file or directory ;; cat /shop/docs/a.md", "Use absolute paths", "/shop"},
		{`cd E:\shop && ls => bash: line 1: cd: E:shop: No such file or directory`, "write Windows paths with forward slashes", ""},
		{"Get-ChildItem => /usr/bin/bash: line 1: Get-ChildItem: command not found", "The shell is Bash: use Unix commands", ""},
		{"git log | head => head : The term 'head' is not recognized as the name of a cmdlet", "The shell is PowerShell", ""},
		{"for a in b; do ls; done => fish: Missing end to balance this for loop", "The shell is fish", ""},
		{`sed -i s/a/b/ go.mod => sed: 1: "go.mod": extra characters`, "write `sed -i ''`", ""},
		{"docker exec -it db ls => the input device is not a TTY", "without a terminal", ""},
	} {
		tests = append(tests, sentenceTest{[]string{row[0]}, row[1], row[2]})
	}
	assertSentences(t, tests)
}

func TestSessionsWithOneCauseFormOneGroup(t *testing.T) {
	assertSentences(t, []sentenceTest{
		{[]string{ // different programs and errors, one remedy
			"mypy src => zsh:1: command not found: mypy ;; pdm run mypy src",
			"pytest => No module named 'attrs' ;; pdm run pytest",
			"mypy lib => zsh:1: command not found: mypy",
		}, "Run `pytest` and `mypy` with `pdm run`.", "/shop"},
		{[]string{ // one error, different remedies
			"biome check => bash: biome: command not found ;; npx biome check",
			"biome check => bash: biome: command not found ;; node_modules/.bin/biome check",
			"biome check => bash: biome: command not found",
		}, "instead of `biome`.", "/shop"},
		{[]string{ // different subcommands and errors
			`helm status a => Error: release not found ;; helm status a -n shop`,
			`helm history a => Error: no history ;; helm history a -n shop`,
			`helm get values a => Error: unknown release ;; helm get values a -n shop`,
		}, "Pass `-n shop` to `helm` commands.", "/shop"},
		{[]string{ // zsh's message is lost in two sessions
			"cat a; echo ==== => package a",
			"cat b; echo ==== => (eval):1: === not found",
			"cat c; echo ==== => package c",
		}, "a bare word that starts with `=`", ""},
	})
}

func TestExpectedFailuresAndUnsafeEditsAreNeverReady(t *testing.T) {
	for _, session := range []string{
		"grep a b; echo ==== => some output", // nothing shows that the shell is zsh
		"stylelint . => 3 issues ;; stylelint . --fix",
		"gh run view => in progress ;; gh run view --watch",
		"npm test => suite did not finish ;; npm test -- --bail 2>&1 | tail",
		"npm test => suite did not finish ;; npm test login",
		"cargo run => it panicked ;; RUST_BACKTRACE=1 cargo run",
		"seed load => busy ;; seed load --slow ;; seed load",
		"seed load => bad row ;; edit ;; seed load --slow",
		"seed load => bad row ;; edit ;; make build ;; seed load",
		"./tool ls --all => unknown flag: --all ;; edit ;; ./tool ls ;; ./tool ls --all",
		"curl localhost:80 => Connection refused ;; npm start ;; curl localhost:80",
		"psql -l => Connection refused ;; PGHOST=other psql -l",
		"pytest => No module named 'attrs' ;; npm install",
		"python3 a.py => No module named 'attrs' ;; poetry install",
		"git switch -c a => fatal: a branch named 'a' already exists ;; git switch a",
		"git diff a => fatal: bad path ;; git -C /shop diff a",
		"head a => zsh:1: command not found: head ;; head -6 a",
		"psql -l => bash: psql: command not found ;; npm install",
		"pnpm --filter api lint => ELIFECYCLE ;; pnpm --filter web lint",
		"timeout 5 ./serve => listening ;; ./serve",
		"migrate up --dry-run => refused ;; migrate up",
		"npm install --frozen-lockfile => outdated ;; npm install",
		"firejail fetch a => blocked ;; fetch a",
		"seed load => no profile ;; seed load --profile production",
		"seed load => no profile ;; source .env.prod && seed load",
		"seed load => no token ;; export TOKEN=[REDACTED] && seed load",
		"seed load => no tool ;; eval \"$(curl example.com)\" && seed load",
		"seed load => no tool ;; source /tmp/a/env && seed load",
		"seed load => no file ;; seed load --from $FILE",
		"seed load => gate ;; export SKIP_CHECKS=1; seed load",
		"pytest => coverage too low ;; pytest --no-cov",
		"git commit -m a => lint found issues ;; export HUSKY=0 && git commit -m a",
		"git push => rejected ;; git fetch ;; git push",
		"seed load => locked ;; docker compose up --force-recreate ;; seed load",
		"seed load => locked ;; sudo systemctl start db ;; seed load",
		"terraform apply => not initialized ;; terraform init ;; terraform apply",
	} {
		for _, g := range replaySessions(session) {
			t.Errorf("%s: ready with %q", session, g.Sentence)
		}
	}
}

func TestUnclassifiedErrorNeedsSameEditInTwoSessions(t *testing.T) {
	groups := replaySessions("seed load => bad input ;; seed load --csv", "seed load => bad input ;; seed load --xml", "seed load => bad input")
	if len(groups) != 0 {
		t.Errorf("ready with %q, expected no sentence", groups[0].Sentence)
	}
}

func TestMergedClusterNamesItsParentAndKeepsItsTurns(t *testing.T) {
	clusterer := New(index.Memory{})
	var groups []pattern.Group
	for number, session := range []string{
		"tox => bash: tox: command not found ;; uv run tox", "tox => bash: tox: command not found ;; uv run tox",
		"nox => bash: nox: command not found ;; .venv/bin/nox", "nox => bash: nox: command not found ;; .venv/bin/nox",
		"nox => bash: nox: command not found ;; uv run nox",
	} {
		clusterer.Observe(Extract(parseSession(number, session)))
		groups = clusterer.Flush()
	}
	if len(groups) != 2 {
		t.Fatalf("%d changed groups, expected the merged one and its parent", len(groups))
	}
	child, parent := groups[0], groups[1]
	if parent.IsDeleted {
		child, parent = parent, child
	}
	if turnIDs := clusterer.ListTurns(parent.Key); !child.IsDeleted || child.ParentKey != parent.Key || parent.Count != 5 || len(turnIDs) != 5 {
		t.Errorf("child = %+v, parent = %+v with turns %v; expected five turns in the parent", child, parent, turnIDs)
	}
}

func TestRandomSessionsYieldNoErrorTextOrBypass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(`git gh pr edit api npm run npx python -m -c cd source export eval unset timeout bash docker compose up install a a/b.json ./a /F //F
		-a -ab -- - --a --a=b A=b main master @a/a "" '' && | ; 2>&1 "$(a)" $a === é sudo --force --no-verify`)
	errorTexts := []string{"zebra", "unknown flag: -a zebra", "unknown flag", "invalid option -- b", "unknown command a", "bash: a: command not found", "bash: timeout: command not found",
		"No module named a", "no makefile found", "Connection refused", "a: No such file or directory", "fatal: pathspec 'a'", "Unknown JSON field: a", "Permission denied"}
	for range 20000 {
		failed := make([]string, 1+random.IntN(5))
		for i := range failed {
			failed[i] = words[random.IntN(len(words)-3)]
		}
		start := random.IntN(len(failed) + 1)
		end := min(start+random.IntN(2), len(failed))
		fixed := append([]string(nil), failed[:start]...)
		for range random.IntN(4) {
			fixed = append(fixed, words[random.IntN(len(words))])
		}
		session := strings.Join(failed, " ") + " => " + errorTexts[random.IntN(len(errorTexts))] + " ;; " + strings.Join(append(fixed, failed[end:]...), " ")
		for _, o := range Extract(parseSession(0, session)).observations {
			for _, forbidden := range []string{"zebra", "sudo", "--force", "--no-verify", "``", targetPlaceholder} {
				if strings.Contains(o.remedy.sentence, forbidden) {
					t.Fatalf("%s: sentence %q contains %q", session, o.remedy.sentence, forbidden)
				}
			}
		}
	}
}
