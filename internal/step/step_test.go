package step

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spotter/internal/turn"
)

func parseShellCall(command string) []Step {
	return ParseCall(turn.Call{Tool: turn.Shell, Target: command})
}

// formatSteps formats each step as "template:class", followed by "!" if it is dangerous.
func formatSteps(steps []Step) string {
	var parts []string
	for _, s := range steps {
		part := fmt.Sprintf("%s:%s", s.Template, s.Class)
		if s.Dangerous {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestShellCommandTemplates(t *testing.T) {
	for command, expected := range map[string]string{
		`uv run pytest -k foo`:                                  "pytest:checks",
		`cd x && git -C y push --force`:                         "git push:effect!",
		`FOO=1 sudo -u web timeout 60 env A=b npx -y tsc@5`:     "tsc:checks",
		`pnpm --filter api run test:e2e 2>&1 | tail -20`:        "pnpm test:e2e:checks",
		`pnpm --filter api exec prisma migrate dev`:             "prisma migrate dev:effect",
		`yarn workspace web build`:                              "yarn build:checks",
		`rtk git status; mise exec go@1 -- go vet ./...`:        "git status:reads, go vet:checks",
		`mise run fmt && mise run lint`:                         "mise fmt:checks, mise lint:checks",
		`/bin/bash -lc 'git add -A && git commit -m "a b"'`:     "git add:effect, git commit:effect",
		`docker compose -f a.yml exec -T web rails db:migrate`:  "rails db:migrate:effect",
		`docker compose up -d db`:                               "docker compose up:effect",
		`git ls-files | grep x | xargs -n1 gofmt -l | wc -l`:    "git ls-files:reads, gofmt:checks",
		`python3.12 -m pytest`:                                  "pytest:checks",
		`python scripts/sync.py --all`:                          "sync.py:effect",
		`python manage.py migrate`:                              "manage.py migrate:effect",
		`cat a.json | python3 -c 'print(1)'`:                    "cat:reads",
		`sed -i '' 's/a/b/' package.json src/a.ts`:              "edit package.json:edits, edit:edits",
		`sed -n 1,5p a.go`:                                      "sed:reads",
		`echo hi | tee -a CHANGELOG.md`:                         "edit CHANGELOG.md:edits",
		"cat > docs/a.md <<'EOF'\nrm -rf /\nEOF\ngit add .":     "edit docs/:edits, git add:effect",
		`go test ./... > /tmp/out 2>/dev/null`:                  "go test:checks",
		"git commit -m \"$(cat <<'EOF'\nit's\nEOF\n)\" && ls":   "git commit:effect, ls:reads",
		`gh api repos/a/b/pulls/12/comments --jq '.[]'`:         "gh api GET repos/*/*/pulls/*/comments:reads",
		`gh api repos/a/b/issues -f title=x`:                    "gh api POST repos/*/*/issues:effect",
		`gh api graphql -f query='mutation { x }'`:              "gh api mutation graphql:effect",
		`curl -sS -XPUT -H 'A: b' http://u:p@localhost:80/v1/7`: "curl PUT localhost/v1/*:effect",
		`gh pr checks 12; gh pr create --fill`:                  "gh pr checks:reads, gh pr create:effect",
		`git branch -a; git branch x; git stash list`:           "git branch:reads, git branch:effect, git stash list:reads",
		`for f in a b; do git add "$f"; done`:                   "git add:effect",
		`aws --profile p ec2 describe-instances`:                "aws ec2 describe-instances:reads",
		`gcloud projects add-iam-policy-binding shop`:           "gcloud projects add-iam-policy-binding:effect!",
		`./bin/export customers`:                                "export customers:effect",
		`gcloud run deploy api --region x`:                      "gcloud run deploy:effect!",
		`psql -c 'select 1'`:                                    "psql:reads",
		`frobnicate sync a.txt`:                                 "frobnicate sync:effect",
		`C:\tools\Git.exe status`:                               "git status:reads",
		`cd x; export A=1; echo done`:                           "",
		`git add . && git commit -m "cut off in the mid`:        "git add:effect, git commit:effect",
		`git add . ) && git push`:                               "git add:effect, git push:effect",
	} {
		if actual := formatSteps(parseShellCall(command)); actual != expected {
			t.Errorf("%s\n got %s\nexpected %s", command, actual, expected)
		}
	}
}

func TestDangerousCommandDetection(t *testing.T) {
	const dangerous = `git push -uf origin x
git push origin +main
git push origin :old
git push --force-with-lease=main
git reset --hard HEAD~1
git clean -fdx
git branch -D x
git checkout -- .
rm -fr build
sudo rm -r -f /tmp/../etc
find . -name x -delete
find . -exec rm -rf {} \;
ls | xargs rm -rf
echo "$(rm -rf x)"
x=$(npm publish)
bash -c "ssh host 'rm -rf /srv'"
if true; then cargo publish; fi
pnpm run deploy:prod
make build deploy
./scripts/deploy-prod.sh
bash scripts/release.sh 1.2
npx wrangler deploy
vercel --prod
terraform -chdir=x apply
kubectl -n a delete pod b
helm upgrade a b
docker push a
docker compose down -v
docker system prune
aws s3 rm s3://a --recursive
aws ec2 terminate-instances
gh release create v1
gh repo delete a
gh api -X DELETE repos/a/b
curl --request DELETE https://a.test/b
psql -c "DROP TABLE users"
echo 'truncate t' | mysql db
redis-cli FLUSHALL
npx prisma migrate reset
bin/rails db:drop
php artisan migrate:fresh
mix ecto.reset
python -m twine upload dist/*
./gradlew clean publish
Remove-Item -Recurse x
rsync -a --delete a b
mytool sync --force`
	const safe = `git push -u origin fix-force
git commit -m "deploy: rm -rf and --force"
git restore --staged a
git clean -n
git worktree prune
echo "rm -rf /"
grep -r deploy .
rm a.txt
rm -rf /tmp/scratch
npm publish --dry-run
kubectl delete --help
kubectl get deploy
cargo build --release
make build-release
npm run release-notes
gh release view v1
pnpm install --prod
docker compose -f a.yml down
terraform plan`
	for expected, commands := range map[bool]string{true: dangerous, false: safe} {
		for command := range strings.SplitSeq(commands, "\n") {
			if steps := parseShellCall(command); slices.ContainsFunc(steps, func(s Step) bool { return s.Dangerous }) != expected {
				t.Errorf("%s: got %s", command, formatSteps(steps))
			}
		}
	}
}

func TestNonShellToolTemplates(t *testing.T) {
	for _, c := range []struct {
		tool             turn.Tool
		target, expected string
	}{
		{turn.Read, "a.go", "read:reads"},
		{turn.Edit, "src/a.go", "edit:edits"},
		{turn.Edit, "docs/CHANGELOG.md", "edit CHANGELOG.md:edits"},
		{turn.Edit, `.github\workflows\ci.yml`, "edit workflows/:edits"},
		{turn.Edit, "~/.claude/plans/a.md", ""},
		{turn.MCP, "jira/getJiraIssue", "mcp jira/getJiraIssue:reads"},
		{turn.MCP, "github/get_latest_release", "mcp github/get_latest_release:reads"},
		{turn.MCP, "slack/slack_post_message", "mcp slack/slack_post_message:effect"},
		{turn.MCP, "db/drop_table", "mcp db/drop_table:effect!"},
		{turn.Skill, "commit", "skill commit:effect"},
		{turn.Subagent, "Explore", "subagent:reads"},
		{turn.Other, "TodoWrite", ""},
		{turn.Other, "update_plan", ""},
	} {
		if actual := formatSteps(ParseCall(turn.Call{Tool: c.tool, Target: c.target})); actual != c.expected {
			t.Errorf("%s %s: got %q, expected %q", c.tool, c.target, actual, c.expected)
		}
	}
}

func TestStepsRecordCommandAndDirectory(t *testing.T) {
	actual := ParseCall(turn.Call{Tool: turn.Shell, Target: "(cd web && npm test | tail); git push", Failed: true})
	expected := []Step{
		{Template: "npm test", Class: Checks, Failed: true, Command: "npm test | tail", Dir: "web"},
		{Template: "git push", Class: Effect, Failed: true, Command: "git push"},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v", actual)
	}
}

func TestCommandClassesAcrossToolchains(t *testing.T) {
	table, err := os.ReadFile("testdata/stacks.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		expected, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		steps := parseShellCall(command)
		actual := slices.MaxFunc(append(steps, Step{}), func(a, b Step) int { return int(a.Class - b.Class) }).Class.String()
		if slices.ContainsFunc(steps, func(s Step) bool { return s.Dangerous }) {
			actual = "danger"
		}
		if actual != expected {
			t.Errorf("%s: got %s, expected %s", command, formatSteps(steps), expected)
		}
	}
}

func TestStepsRecordSetupCommands(t *testing.T) {
	steps := parseShellCall("ls; source .venv/bin/activate && export A=1 && B=2; pytest")
	if expected := []string{"source .venv/bin/activate", "export A=1", "B=2"}; steps[0].Setup != nil || !slices.Equal(steps[1].Setup, expected) {
		t.Errorf("got %+v", steps)
	}
}

func TestTokenizeCommand(t *testing.T) {
	for command, expected := range map[string]string{
		`A=1 git commit -m "a b" 2>&1 | tail`: `A=1·git·commit·-m·"a b"·2>&1·|·tail`,
		`time pg_dump app >out.sql &`:         `time·pg_dump·app·>·out.sql·&`,
		`psql app <<'SQL'`:                    `psql·app·<<'SQL'`,
		`for f in *; do wc "$f"; done > n`:    `for f in *; do wc "$f"; done·>·n`,
		`git add . ) x`:                       `git add . ) x`,
	} {
		var texts []string
		for _, token := range TokenizeCommand(command) {
			texts = append(texts, token.Text)
		}
		if actual := strings.Join(texts, "·"); actual != expected {
			t.Errorf("%s: got %s", command, actual)
		}
	}
}
