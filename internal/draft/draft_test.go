package draft

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/library/lint"
	"spotter/internal/markdown"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/redact"
)

// parseTestTurn parses "PROMPT ;; CALL ;; CALL" into a sanitized turn. A call is a shell
// command or "tool:target", and a leading "!" marks it as failed.
func parseTestTurn(text string) turn.Turn {
	fields := strings.Split(text, " ;; ")
	t := turn.Turn{Prompt: redact.Text(fields[0])}
	for _, field := range fields[1:] {
		call := turn.Call{Tool: turn.Shell}
		call.Target, call.Failed = strings.CutPrefix(field, "!")
		if tool, target, _ := strings.Cut(call.Target, ":"); isOneOf(tool, "read edit web mcp skill subagent other") {
			names := strings.Fields(target)
			call.Tool, call.Target, call.Args = turn.Tool(tool), names[0], names[1:]
		} else {
			call.Target = step.TruncateCommand(call.Target, redact.Text)
		}
		t.Calls = append(t.Calls, call)
	}
	return t
}

// parseTestRuns parses one run from each of texts. " => " separates the stages of a workflow.
func parseTestRuns(texts ...string) (runs turn.Runs) {
	for i, text := range texts {
		var run [][]turn.Turn
		for part := range strings.SplitSeq(text, " => ") {
			t := parseTestTurn(part)
			t.Time = time.Unix(int64(i), 0)
			run = append(run, []turn.Turn{t})
		}
		runs = append(runs, run)
	}
	return runs
}

// expandThreeRuns returns three copies of text, with "%s" in copy i replaced by values[i].
func expandThreeRuns(text string, values ...string) []string {
	texts := []string{text, text, text}
	for i, value := range values {
		texts[i] = strings.ReplaceAll(text, "%s", value)
	}
	return texts
}

func mustDraft(t testing.TB, texts ...string) Draft {
	t.Helper()
	d, err := New(pattern.Group{}, parseTestRuns(texts...), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// extractCommands returns the fenced code lines of body, joined by "; ".
func extractCommands(body string) string {
	var lines []string
	for line := range markdown.Lines(body) {
		if line.Kind == markdown.FencedCode {
			lines = append(lines, strings.TrimSpace(line.Text))
		}
	}
	return strings.Join(lines, "; ")
}

func TestDraftContainsSharedCommands(t *testing.T) {
	for name, test := range map[string]struct {
		runs     []string
		expected string
	}{
		"run-specific and failed commands are omitted": {[]string{
			"check ;; ls ;; !npm test ;; pnpm test ;; pnpm build",
			"check ;; !npm test ;; git stash ;; pnpm test 2>&1 | tail -5 ;; pnpm build",
			"check ;; other:TodoWrite ;; pnpm test | grep FAIL ;; pnpm build",
		}, "pnpm test; pnpm build"},
		"the order is that of most runs": {[]string{
			"go ;; make seed ;; make migrate", "go ;; make migrate ;; make seed", "go ;; make migrate ;; make seed",
		}, "make migrate; make seed"},
		"a value used twice is one parameter": {
			expandThreeRuns(`ship ;; docker build -t acme/api:%s . ;; docker push acme/api:%s ;; kubectl -n web set image deploy/api api=acme/api:%s`, "1.0.0", "1.1.0", "2.0.0"),
			"docker build -t acme/api:<version> .; docker push acme/api:<version>; kubectl -n web set image deploy/api api=acme/api:<version>"},
		"a commit message keeps its literal text": {
			expandThreeRuns(`bump ;; npm version %s ;; git commit -am "chore: release v%s" ;; git push origin main ;; git push origin v%s`, "1.0.0", "1.1.0", "2.0.0-rc.1"),
			`npm version <version>; git commit -am "chore: release v<version>"; git push origin main; git push origin v<version>`},
		"two values are two parameters": {[]string{
			"copy ;; ./copy.sh --from eu --to us", "copy ;; ./copy.sh --to eu --from ap", "copy ;; ./copy.sh --from us --to ap",
		}, "./copy.sh --from <from> --to <to>"},
		"one exception in three is a parameter": {
			expandThreeRuns("logs ;; kubectl rollout restart deploy/api -n %s", "staging", "prod", "staging"), "kubectl rollout restart deploy/api -n <namespace>"},
		"a script's operand varies": {
			expandThreeRuns("deploy ;; ./scripts/deploy.sh %s", "staging", "production", "qa"), "./scripts/deploy.sh <environment>"},
		"a target's environment varies": {
			expandThreeRuns("deploy ;; npm run deploy:%s", "staging", "prod", "staging"), "npm run deploy:<environment>"},
		"a script's subcommands are separate steps": {
			expandThreeRuns("restart ;; ./ctl.sh halt ;; ./ctl.sh boot"), "./ctl.sh halt; ./ctl.sh boot"},
		"the request names a parameter": {
			expandThreeRuns("onboard the customer %s ;; ./onboard.sh %s", "acme", "globex", "initech"), "./onboard.sh <customer>"},
		"previous and new versions are separate parameters": {[]string{
			"cut ;; git log v1.0..HEAD ;; git tag v1.1", "cut ;; git log v1.1..HEAD ;; git tag v1.2", "cut ;; git log v1.2..HEAD ;; git tag v1.3",
		}, "git log v<previous-version>..HEAD; git tag v<version>"},
		"a routine's setup lines are prepended": {
			expandThreeRuns(" ;; cd api ;; source .venv/bin/activate ;; python manage.py migrate"), "source .venv/bin/activate && python manage.py migrate"},
		"an operand after a rare flag is kept": {[]string{
			"load ;; ./load.sh -a one.csv", "load ;; ./load.sh -b two.csv", "load ;; ./load.sh -c three.csv",
		}, "./load.sh -c <file>"},
		"a value that is a prefix of the others varies": {
			expandThreeRuns("up ;; ./up.sh --app %s", "api-eu", "api-us", "api"), "./up.sh --app <app>"},
		"combined flags take a message": {
			expandThreeRuns("save ;; git commit -sam '%s'", "Fix a typo", "Add an index", "Drop a column"), "git commit -sam '<message>'"},
		"each operand keeps its position": {
			expandThreeRuns("start ;; git worktree add ../%s -b fix/%s upstream/trunk", "login", "cache", "queue"), "git worktree add <path> -b <branch> upstream/trunk"},
		"an abbreviated subcommand is no parameter": {
			expandThreeRuns(" ;; %s ;; npm start", "npm i", "npm install", "npm i"), "npm i; npm start"},
		"a hexadecimal file name is no commit": {
			expandThreeRuns("publish ;; git add posts/%s.md", "0a1b2c3d4e", "9f8e7d6c5b", "12ab34cd56"), "git add posts/<id>.md"},
		"a list of paths is one parameter": {
			expandThreeRuns("lint ;; ruff check %s", "a/b.py c/d.py", "e/f.py g/h.py i/j.py", "k/l.py m/n.py"), "ruff check <paths>"},
		"a requested step is kept although it failed in most runs": {
			[]string{"upload it ;; make pack ;; !make upload", "upload it ;; make pack ;; !make upload", "upload it ;; make pack ;; make upload"}, "make pack; make upload"},
		"a dry run and a real run are two steps": {
			expandThreeRuns("publish ;; cargo publish --dry-run ;; cargo publish"), "cargo publish --dry-run; cargo publish"},
		"a make target's variable varies": {
			expandThreeRuns("load ;; make load CUSTOMER=%s", "acme", "globex", "initech"), "make load CUSTOMER=<customer>"},
		"a number is a parameter even if all runs share it": {
			expandThreeRuns("ci ;; gh pr checks 12 ;; gh pr merge 12 --squash"), "gh pr checks <pr>; gh pr merge <pr> --squash"},
		"a dated file keeps its name": {
			expandThreeRuns(" ;; pg_dump shop > backups/shop-%s.sql ;; gzip backups/shop-%s.sql", "2026-01-05", "2026-02-02", "2026-03-09"),
			"pg_dump shop > backups/shop-<date>.sql; gzip backups/shop-<date>.sql"},
		"a value that contains a parameter reuses it": {
			expandThreeRuns("dump ;; pg_dump -h %s.db.test app > backups/%s.sql ;; ./pack.sh backups/%s.sql", "eu", "us", "asia"),
			"pg_dump -h <host>.db.test app > backups/<host>.sql; ./pack.sh backups/<host>.sql"},
		"a name before an equals sign may vary": {[]string{
			"ship ;; docker push reg.test/api:3f2a9c1 ;; kubectl set image deploy/api api=reg.test/api:3f2a9c1",
			"ship ;; docker push reg.test/web:9bc01de ;; kubectl set image deploy/web web=reg.test/web:9bc01de",
			"ship ;; docker push reg.test/jobs:77aa0f3 ;; kubectl set image deploy/jobs jobs=reg.test/jobs:77aa0f3",
		}, "docker push reg.test/<name>:<id>; kubectl set image deploy/<name> <name>=reg.test/<name>:<id>"},
		"a number joined to its flag varies": {
			expandThreeRuns("restart ;; lsof -ti:%s | xargs kill ;; PORT=%s npm start", "3000", "3001", "3000"), "lsof -ti:<port> | xargs kill; PORT=<port> npm start"},
		"the environment of a read-only command varies": {
			expandThreeRuns("errors ;; kubectl logs deploy/api -n %s", "prod", "staging", "prod"), "kubectl logs deploy/api -n <namespace>"},
		"a number inside another is a separate parameter": {
			expandThreeRuns("ci ;; gh pr checks 12 ;; gh run rerun 91234"), "gh pr checks <pr>; gh run rerun <run>"},
		"setup commands are preserved": {
			expandThreeRuns("test ;; source .venv/bin/activate && export CI=1 && pytest -q"), "source .venv/bin/activate && export CI=1 && pytest -q"},
		"a repeated step appears twice": {
			expandThreeRuns("fix ;; git checkout main ;; git pull ;; git checkout -b %s ;; git push -u origin %s ;; git checkout main", "a1", "b2", "c3"),
			"git checkout main; git pull; git checkout -b <branch>; git push -u origin <branch>; git checkout main"},
		"a flag of one run is omitted": {[]string{
			"up ;; helm lint charts/a", "up ;; helm lint charts/a", "up ;; helm lint charts/a --debug",
		}, "helm lint charts/a"},
		"a secret becomes a parameter": {
			expandThreeRuns("dump ;; PGPASSWORD=hunter2hunter2 pg_dump shop -f shop.sql"), "PGPASSWORD=<pgpassword> pg_dump shop -f shop.sql"},
		"a heredoc becomes a parameter": {
			expandThreeRuns("count ;; psql shop <<'SQL'\nvacuum;\nSQL"), "psql shop <<'SQL'; <input>; SQL"},
		"a message from a heredoc becomes a parameter": {
			expandThreeRuns("commit ;; git add a.go b.go && git commit -m \"$(cat <<'EOF'\nWhy\nEOF\n)\""), `git add a.go b.go; git commit -m "<message>"`},
		"a truncated command ends in a placeholder": {
			expandThreeRuns("run ;; ./gen.sh" + strings.Repeat(" --with x", 70)), "./gen.sh" + strings.Repeat(" --with x", 54) + " <rest>"},
		"a pipeline is one step": {
			expandThreeRuns("apply ;; kustomize build overlays/%s | kubectl apply -f -", "dev", "prod", "qa"), "kustomize build overlays/<environment> | kubectl apply -f -"},
		"a loop is one step": {
			expandThreeRuns(`pull ;; for d in api web; do git -C "$d" pull; done`), `for d in api web; do git -C "$d" pull; done`},
		"an ssh command keeps its literal text": {
			expandThreeRuns(`deploy ;; ssh web "cd /srv/app && ./up.sh %s"`, "1.2", "1.3", "1.4"), `ssh web "cd /srv/app && ./up.sh <version>"`},
		"an edit whose content was omitted has no command": {
			expandThreeRuns(`bump ;; sed -i 's/^version = .*/version = "%s"/' Cargo.toml ;; cargo build`, "0.1.0", "0.2.0", "0.3.0"), `cargo build`},
		"an edit by a command without content is shown": {
			expandThreeRuns(`gen ;; sed -i -f version.sed src/version.go`), `sed -i -f version.sed src/version.go`},
		"omitted content in a loop is a parameter": {
			expandThreeRuns(`rename ;; for f in *.md; do sed -i 's/old/new/' $f; git add $f; done`), `for f in *.md; do sed -i '<content>' $f; git add $f; done`},
		"a rebase that stops at conflicts counts as successful": {[]string{
			"sync ;; !git rebase origin/main ;; edit:a.go ;; git rebase --continue", "sync ;; git merge origin/main", "sync ;; !git rebase origin/main ;; edit:b.go",
		}, "git rebase origin/main"},
		"a workflow is one skill": {
			expandThreeRuns("test it ;; go test ./... => tag %s ;; git tag %s => announce ;; gh release create %s", "v1.0.0", "v1.1.0", "v1.2.0"),
			"go test ./...; git tag v<version>; gh release create v<version>"},
		"directives are escaped": {
			expandThreeRuns("sum ;; awk '{print $1}' a.log > $ARGUMENTS.json ;; ./say.sh !`id`"), "awk '{print \\$1}' a.log > \\$ARGUMENTS.json; ./say.sh \\!`id`"},
	} {
		t.Run(name, func(t *testing.T) {
			d := mustDraft(t, test.runs...)
			if actual := extractCommands(d.Body); actual != test.expected {
				t.Errorf("got  %s\nexpected %s", actual, test.expected)
			}
			for _, finding := range lint.Check([]skill.Skill{d.Skill}, nil) {
				if finding.Severity == lint.Error {
					t.Errorf("%s\n%s", finding.Message, d.Markdown())
				}
			}
			if replaced, err := d.ReplaceText(d.Markdown()); err != nil || replaced.Markdown() != d.Markdown() {
				t.Errorf("ReplaceText changed or rejected the generated draft: %v, %v\n%s", err, replaced.Corrections, replaced.Markdown())
			}
			if IsManualOnly(parseTestRuns(test.runs...), nil) != d.IsManual {
				t.Errorf("IsManualOnly differs from the draft's IsManual, which is %v", d.IsManual)
			}
		})
	}
}

func TestDraftIncludesPromptText(t *testing.T) {
	for name, test := range map[string]struct {
		runs               []string
		included, excluded []string
	}{
		"the description quotes each short prompt": {
			runs:     []string{"ok, ship it ;; make ship", "Can you put this live, please? ;; make ship", "배포해줘 ;; make ship"},
			included: []string{`"ship it"`, `"put this live"`, `"배포해줘"`}},
		"a recurring paragraph becomes the introduction": {
			runs:     expandThreeRuns("Go through ticket %s and list every customer who was affected. Write a short apology for each customer. ;; read:a.go", "101", "202", "303"),
			included: []string{"Go through ticket `<number>` and list every customer who was affected. Write a short apology for each customer."}},
		"recurring constraints become rules": {
			runs:     []string{"bump deps, don't touch the lockfile format ;; npm update", "bump deps, only today ;; npm update", "upgrade it all but don't touch the lockfile format ;; npm update"},
			included: []string{"on't touch the lockfile format."}, excluded: []string{"- Only today"}},
		"a link-only prompt becomes a trigger": {
			runs:     expandThreeRuns("https://github.com/a/b/issues/%s ;; gh issue view %s ;; edit:a%s.go", "1", "2", "3"),
			included: []string{"given a link to an issue", "gh issue view <issue>"}},
		"services and files are included, and agent-specific tools are omitted": {
			runs:     expandThreeRuns("file it, Project: Apollo ;; read:docs/triage.md ;; other:TodoWrite ;; subagent:Explore ;; mcp:linear/create_issue title team ;; edit:CHANGELOG.md"),
			included: []string{"Read `docs/triage.md`.", "Create the issue in Linear (`create_issue`), giving `title` and `team`.", "Use Apollo as the project.", "`CHANGELOG.md`"},
			excluded: []string{"TodoWrite", "Explore", "mcp__"}},
		"a version used only in an edit is a parameter": {
			runs:     expandThreeRuns("roll out %s ;; edit:values.yaml ;; helm upgrade api .", "1.1", "1.2", "1.3"),
			included: []string{"`<version>`: from the request, such as `1.3` or `1.2`", "For `<version>`, update `values.yaml` as the request describes."}},
		"a run-specific file becomes a placeholder": {
			runs: expandThreeRuns("proofread book/%s.tex ;; edit:book/%s.tex", "cache", "queue", "disk"), included: []string{"Proofread `<file>`"}},
		"the working directory is kept": {runs: expandThreeRuns("build ;; cd apps/web && npm run build"), included: []string{"In `apps/web`, build"}},
		"a stage with a skill references that skill": {
			runs:     expandThreeRuns("/simplify ;; edit:a.go ;; go test ./%s => push ;; git push", "a", "b", "c"),
			included: []string{"1. Follow the `simplify` skill."}, excluded: []string{"go test", "Parameters"}},
		"a shell routine has a name and a trigger": {
			runs: expandThreeRuns(" ;; docker compose down ;; git pull ;; docker compose up -d"), included: []string{"name: start-containers", "Use when asked to start containers."}},
		"a secret in a request is not quoted": {
			runs: expandThreeRuns("log in, my password is hunter2hunter2 ;; make login"), excluded: []string{"hunter2", redact.Mark}},
	} {
		t.Run(name, func(t *testing.T) {
			text := mustDraft(t, test.runs...).Markdown()
			for _, part := range slices.Concat(test.included, test.excluded) {
				if isPresent := strings.Contains(text, part); isPresent != slices.Contains(test.included, part) {
					t.Errorf("has %q: %v\n%s", part, isPresent, text)
				}
			}
		})
	}
}

func TestDraftStepDescriptions(t *testing.T) {
	for expected, runs := range map[string][]string{
		"Review PR `<pr>`.":        expandThreeRuns("review PR %s ;; gh pr view %s ;; gh pr diff %s", "12", "481", "77"),
		"Download the file:":       expandThreeRuns("refresh the rates ;; curl -s https://rates.test/latest -o rates.json ;; ./load.sh"),
		"List the backups.":        expandThreeRuns("list the backups ;; ./backup.sh ;; ls backups | sort > index.txt"),
		`like "bump the red deps"`: expandThreeRuns("bump the \x1b[31mred\x1b[0m deps ;; go get -u ./..."),
	} {
		if d := mustDraft(t, runs...); !strings.Contains(d.Description+d.Body, expected) {
			t.Errorf("no %q in\n%s", expected, d.Markdown())
		}
	}
}

func TestDraftIncludesRelevantRules(t *testing.T) {
	newRuns := func(ids ...int64) pattern.Runs { return pattern.NewRuns(pattern.Run{Parts: [][]int64{ids}}) }
	d, _ := New(pattern.Group{Name: "commit", Runs: newRuns(1, 2, 3)}, parseTestRuns(expandThreeRuns("commit ;; git commit -a")...), []pattern.Group{
		{Sentence: "Answer in Korean.", Runs: newRuns(1, 3, 9)},
		{Sentence: "Never add a co-author to commits.", Runs: newRuns(7, 8, 9)},
		{Sentence: "Use tabs.", Runs: newRuns(3, 8, 9)},
	}, nil)
	if expected := "## Rules\n\n- Answer in Korean.\n- Never add a co-author to commits.\n\n"; !strings.Contains(d.Body, expected) {
		t.Errorf("got\n%s", d.Body)
	}
}

func TestManualOnlyRequiresSharedDangerousStep(t *testing.T) {
	for expected, cases := range map[bool][][]string{
		true: {
			expandThreeRuns("x ;; npm test ;; npm publish"),
			expandThreeRuns("x ;; mcp:github/delete_branch name"),
			expandThreeRuns(`x ;; psql -c "%s"`, "vacuum a", "drop table b", "analyze c"),
			expandThreeRuns("/deploy ;; fly deploy => tell ;; gh pr comment 1"),
		},
		false: {
			{"x ;; git push", "x ;; git push --force", "x ;; git push"},
			{"x ;; make ;; rm -rf build", "x ;; make", "x ;; make"},
			expandThreeRuns("x ;; !npm publish ;; npm pack"),
		},
	} {
		for _, runs := range cases {
			d := mustDraft(t, runs...)
			if d.IsManual != expected || IsManualOnly(parseTestRuns(runs...), nil) != expected || strings.Contains(d.Body, confirmationText) != expected {
				t.Errorf("%q: expected manual-only to be %v\n%s", runs, expected, d.Markdown())
			}
		}
	}
}

func TestNewRejectsEmptyRuns(t *testing.T) {
	if _, err := New(pattern.Group{}, nil, nil, nil); !errors.Is(err, ErrNoRuns) || IsManualOnly(nil, nil) {
		t.Errorf("got %v", err)
	}
}

func FuzzDraft(f *testing.F) {
	f.Add("a: b # \"c\"\n---", "git tag v1.2 && awk '{print $1}' @x", "git tag v1.3 | tee ```", "cat <<E\nx\nE")
	f.Add("/x $ARGUMENTS !`id`", "A=[REDACTED] b …", "for a in $(ls); do rm $a; done", "git log -5 > o &")
	f.Add("0\\\v@", "0", "0", "0")
	f.Fuzz(func(t *testing.T, prompt, a, b, c string) {
		var runs turn.Runs
		for _, commands := range [][]string{{a, b}, {a, c}, {b, c, a}} {
			generated := turn.Turn{Prompt: strings.ToValidUTF8(prompt, "")}
			for _, command := range commands {
				generated.Calls = append(generated.Calls, turn.Call{Tool: turn.Shell, Target: step.TruncateCommand(command, redact.Text)})
			}
			runs = append(runs, [][]turn.Turn{{generated}})
		}
		d, err := New(pattern.Group{}, runs, nil, nil)
		parsed, parseErr := skill.Parse(d.Markdown())
		if err := errors.Join(err, parseErr, d.Validate()); err != nil || parsed.Description != d.Description || hasDirective(d.Body) {
			t.Fatalf("%v\n%s", err, d.Markdown())
		}
	})
}

// BenchmarkNew drafts a skill from pattern.MaxRuns runs of 120 tool calls each.
func BenchmarkNew(b *testing.B) {
	texts := make([]string, pattern.MaxRuns)
	for i := range texts {
		texts[i] = fmt.Sprintf("fix the failing build of PR %d", i)
		for j := range 40 {
			texts[i] += fmt.Sprintf(" ;; edit:src/f%[1]d.go ;; go test ./p%[1]d -run T%[2]d 2>&1 | tail ;; git add src/f%[1]d.go && git commit -m 'Fix %[2]d'", 100*i+j, i)
		}
	}
	runs := parseTestRuns(texts...)
	for b.Loop() {
		if _, err := New(pattern.Group{}, runs, nil, nil); err != nil {
			b.Fatal(err)
		}
	}
}
