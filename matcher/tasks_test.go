package matcher_test

import (
	"fmt"
	"strings"
	"testing"

	"spotter/internal/pattern"
)

const (
	changelog = "update the changelog => $ git log --oneline -9 · read CHANGELOG.md · edit CHANGELOG.md · $ git commit -am notes"
	deploy    = "deploy to staging => $ ./scripts/deploy.sh staging"
	commit    = "commit => $ git status · $ git diff · $ git add -A · $ git commit -m x"
	openPR    = "open a PR => $ git push -u origin x · $ gh pr create --fill"
	feature   = " => read src/a.go · edit src/a.go · $ go test ./... · $ git add -A · $ git commit -m x"
)

// taskCases holds three requests for each task, in the same words or in others.
var taskCases = []struct {
	name  string
	turns [3]string
}{
	{"update-changelog", [3]string{changelog, changelog, changelog}},
	{"update-changelog", [3]string{changelog, "add release notes for this => edit CHANGELOG.md", "write down what is new for users => $ git log · edit CHANGELOG.md"}},
	{"update-changelog", [3]string{"체인지로그 업데이트해줘 => edit CHANGELOG.md", "変更履歴を更新して => edit CHANGELOG.md", "请更新一下 changelog => edit CHANGELOG.md"}},
	{"bump-version", [3]string{"bump version => edit package.json · $ git commit -am v", "bump the version => edit package.json · $ git commit -am v", "version bump => edit package.json"}},
	{"scaffold-component", [3]string{
		"scaffold a new component called Button => $ mkdir src/Button · edit src/Button/Button.tsx · $ npx vitest run",
		"scaffold a new component called Modal => edit src/Modal/Modal.tsx · $ npx vitest run", "scaffold a new component named Tabs => edit src/Tabs/Tabs.tsx",
	}},
	{"build-push-image", [3]string{
		"build and push the api image => $ docker build api · $ docker push api", "build and push the web image => $ docker build web · $ docker push web",
		"build and push the cron image => $ docker build cron · $ docker push cron",
	}},
	{"convert-gif", [3]string{
		"convert demo.mov to a gif => $ ffmpeg -i demo.mov demo.gif", "convert intro.mov to a gif => $ ffmpeg -i intro.mov intro.gif",
		"convert tour.mov to a gif => $ ffmpeg -i tour.mov tour.gif",
	}},
	{"commit", [3]string{commit, "コミットして => $ git commit -am x", "커밋해줘 => $ git add . && git commit -m x"}},
	{"commit", [3]string{"haz un commit de los cambios => $ git commit -am x", "bitte alles committen => $ git commit -am x", "закоммить изменения => $ git commit -am x"}},
	{"open-pr", [3]string{openPR, "ship it => $ git commit -am x · $ git push · $ gh pr create", "raise a merge request => $ glab mr create --fill"}},
	{"deploy-staging", [3]string{deploy, deploy, deploy}},
	{"deploy-staging", [3]string{deploy, "put the latest build on the test server => $ ./scripts/deploy.sh staging", "ship it so QA can look => $ bash scripts/deploy.sh staging"}},
	{"deploy-staging", [3]string{deploy, "deploy to staging => $ fly deploy -a staging", "Deploy to staging please => $ make release ENV=staging"}},
	{"deploy-staging", [3]string{"스테이징에 배포해줘 => $ ./deploy.sh staging", "스테이징으로 배포 부탁해 => $ ./deploy.sh staging", "배포해 주세요 => $ ./deploy.sh staging"}},
	{"db-seed", [3]string{"重新生成测试数据 => $ npm run db:seed", "帮我把测试数据重新生成一下 => $ npm run db:seed", "測試資料再建一次 => $ npm run db:seed"}},
	{"run-tests-fix-lint", [3]string{
		"run the tests and fix lint => $ npm test · $ npm run lint · edit a.ts", "run the tests and fix lint => $ npm test · $ npm run lint",
		"run the tests and fix lint => $ npm test · $ npm run lint · edit b.ts · $ npm run lint",
	}},
	{"run-tests", [3]string{"run the tests => $ uv run pytest -k foo", "run the tests => $ pytest", "run the tests => $ cd api && python -m pytest -x"}},
	{"post-slack-message", [3]string{"let the team know => mcp slack/post_message", "announce it in #eng => mcp slack/post_message", "ping support about this => mcp slack/post_message"}},
	{"file-issue", [3]string{"file a ticket for the login bug => mcp linear/create_issue", "track this for later => mcp linear/create_issue", "open an issue => $ gh issue create -t x"}},
	{"fix-issue", [3]string{
		"https://github.com/a/b/issues/1 => $ gh issue view 1 · edit a.go", "https://github.com/a/b/issues/2 => $ gh issue view 2 · edit b.go · $ go test",
		"https://github.com/a/b/issues/3 => $ gh issue view 3 · edit c.go",
	}},
	{"fix-ci", [3]string{"fix ci => $ gh run view --log-failed · edit a.go", "why is the build red? => $ gh pr checks · read a.go", "CIが落ちてる => $ gh run list · edit b.go"}},
	{"add-type-hints", [3]string{"add type hints to db.py => edit db.py · $ mypy", "add type hints to api/views.py => edit api/views.py", "add type hints to cli.py => edit cli.py"}},
	{"review-changes", [3]string{
		"review the changes for regressions => $ git diff · read a.go", "can you review this branch? => $ git diff main · read b.go · read c.go",
		"変更をレビューして => $ git diff",
	}},
	{"find-unused-translation", [3]string{
		"find unused translation keys => search · read en.json", "find the unused translation keys => search · search · read en.json",
		"can you find unused translation keys? => read en.json · search",
	}},
	{"audit-page", [3]string{
		"Audit the page for accessibility: contrast, keyboard focus, labels, landmarks and reduced motion, starting with checkout => read a.tsx · edit a.tsx",
		"Audit the page for accessibility: contrast, keyboard focus, labels, landmarks and reduced motion. This time the profile form, which Dana rewrote last week => edit b.tsx",
		"audit the page for accessibility: contrast, keyboard focus, labels, landmarks and reduced motion => read c.tsx · read d.tsx",
	}},
}

func TestTaskIsSuggestedAtItsThirdRun(t *testing.T) {
	var failures []string
	for _, task := range taskCases {
		a, b, c := task.turns[0], task.turns[1], task.turns[2]
		for _, script := range []string{inSessions(a, b, c), inSessions(a+"\n"+b, c), inSessions(a, b+"\n"+c)} {
			got := replayScript(t, script).formatSuggestions()
			if name, turnID, _ := strings.Cut(got, "@"); turnID != "3" || !strings.HasPrefix(name, task.name) {
				failures = append(failures, fmt.Sprintf("suggestions = %q, expected %s@3, for %q", got, task.name, script))
			}
		}
	}
	assertShare(t, failures, 3*len(taskCases), 0.68)
}

func TestTaskBelowTheThresholdIsOnlyWatched(t *testing.T) {
	var failures []string
	for _, task := range taskCases {
		a, b, c := task.turns[0], task.turns[1], task.turns[2]
		for _, script := range []string{
			inSessions(a, b),
			inSessions(a + "\n" + b + "\n" + c),
			"## app 03-01\n" + a + "\n## app 03-20\n" + b + "\n## app 04-01\n" + c,
			inSessions(a, b) + "\n## other 03-01\n" + c,
		} {
			r := replayScript(t, script)
			if got := r.formatSuggestions(); got != "" {
				t.Errorf("suggestions = %q, expected none, for\n%s", got, script)
			}
			if tasks := r.listTasks(); len(tasks) != 1 || tasks[0].Count < 2 || tasks[0].Project != "app" {
				failures = append(failures, fmt.Sprintf("%d tasks are watched for %q", len(tasks), script))
			}
		}
	}
	assertShare(t, failures, 4*len(taskCases), 0.88)
}

func TestWhatIsNoTaskIsNeverSuggested(t *testing.T) {
	scripts := map[string]string{
		"features":            inSessions("add dark mode"+feature, "support CSV export"+feature, "fix the pagination bug"+feature),
		"features, one word":  inSessions("add sorting to the user list page"+feature, "add filters to the user list page"+feature, "add search to the user list page"+feature),
		"features and commit": inSessions("add dark mode and commit"+feature, "support CSV export and commit"+feature, "cache the avatars and commit"+feature),
		"features and notes": inSessions(changelog, "add dark mode and update the changelog"+feature+" · edit CHANGELOG.md",
			"build a dark theme in time for release day"+feature+" · edit CHANGELOG.md", "cache avatars, update changelog"+feature+" · edit CHANGELOG.md"),
		"numbered features":    inSessions("implement feature 1"+feature, "implement feature 2"+feature, "implement feature 3"+feature),
		"features in Korean":   inSessions("다크 모드 추가해줘"+feature, "로그인 화면 추가해줘"+feature, "검색 기능 추가해줘"+feature),
		"features in Japanese": inSessions("検索機能を追加して"+feature, "通知機能を追加して"+feature, "共有機能を追加して"+feature),
		"features in Chinese":  inSessions("添加搜索功能"+feature, "添加导出功能"+feature, "添加分享功能"+feature),
		"features with a rule": inSessions(
			"add dark mode. Always use pnpm, never npm, and keep each commit small => edit a.ts · $ pnpm dlx shadcn add switch",
			"export to CSV. Always use pnpm, never npm, and keep each commit small => edit b.ts · $ pnpm dlx shadcn add button",
			"cache avatars. Always use pnpm, never npm, and keep each commit small => edit c.ts · $ pnpm dlx shadcn add avatar"),
		"a correction":      inThreeSessions("use pnpm, not npm => $ pnpm install"),
		"a screenshot":      inThreeSessions("[Image #1] => edit a.css"),
		"a complaint":       inThreeSessions("still broken => read a.go · edit a.go · $ go test ./..."),
		"approved plans":    inThreeSessions("/plan" + feature),
		"git status":        inThreeSessions("what's the status? => $ git status"),
		"a look at git":     inThreeSessions("check the current state of the working tree => $ git status · $ git diff --stat"),
		"a look at a file":  inThreeSessions("show me the main config file => search · read config.yaml"),
		"an explanation":    inThreeSessions("explain the authentication middleware chain => search · read a.go · read b.go · read c.go"),
		"no tool":           inThreeSessions("write me a haiku about monads"),
		"a bare yes":        inThreeSessions("yes => edit a.go · $ ./deploy.sh"),
		"a slash command":   inThreeSessions("/deploy staging => $ ./deploy.sh staging"),
		"housekeeping":      inThreeSessions("/context\n/clear\n/compact"),
		"a skill's task":    inThreeSessions("deploy to staging => skill deploy · $ ./deploy.sh staging"),
		"a command's task":  inSessions("/commit => $ git commit -am x", commit, commit, commit),
		"edits to one file": inSessions("mention the licence in the README => edit README.md", "the README badge is dead => edit README.md", "shorten the README intro => edit README.md"),
		"an editor server": inSessions("add dark mode => mcp serena/replace_symbol_body", "support CSV export => mcp serena/replace_symbol_body",
			"cache the avatars => mcp serena/replace_symbol_body"),
		"sent again":             inSessions("deploy to staging\n"+deploy, "deploy to staging => read deploy.sh\n"+deploy),
		"sent again on failure":  inSessions("deploy to staging => !$ ./scripts/deploy.sh staging\n"+deploy, deploy),
		"sent again, half done":  inSessions("update the changelog => edit CHANGELOG.md\n"+changelog, changelog),
		"other tools, elsewhere": "## a 03-01\ndeploy => $ fly deploy\n## b 03-01\ndeploy => $ vercel --prod\n## c 03-01\ndeploy => $ cap production deploy",
	}
	var failures []string
	for name, script := range scripts {
		if got := replayScript(t, script).formatSuggestions(); got != "" {
			failures = append(failures, fmt.Sprintf("%s: suggestions = %q, expected none", name, got))
		}
	}
	assertShare(t, failures, len(scripts), 0.93)
}

func TestThreeRequestsMakeATaskOnlyIfTheyAreOneTask(t *testing.T) {
	failures, totals := map[bool][]string{}, map[bool]int{}
	for _, h := range readExamples(t, "triples-tasks") {
		isTask := len(h.Labels) > 0
		totals[isTask]++
		if got := newReplayer().observe(listTurns(h)...).formatSuggestions(); strings.HasSuffix(got, "@3") != isTask {
			failures[isTask] = append(failures[isTask], fmt.Sprintf("suggestions = %q for %q", got, listPrompts(h)))
		}
	}
	assertShare(t, failures[true], totals[true], 0.7)
	assertShare(t, failures[false], totals[false], 0.96)
}

func TestBareYesContinuesItsTurn(t *testing.T) {
	p := replayScript(t, inThreeSessions("deploy to staging\nyes => $ ./scripts/deploy.sh staging"))
	if got := p.formatSuggestions(); got != "deploy-staging@5" && got != "deploy-staging@6" || fmt.Sprint(p.listTasks()[0].Runs.All()[0].Parts) != "[[1 2]]" {
		t.Errorf("suggestions = %q, groups = %+v", p.formatSuggestions(), p.listTasks())
	}
}

func TestReplyThatFinishesTheRequestDecidesItsTask(t *testing.T) {
	if got := replayScript(t, inSessions("push and open a PR => $ git push\ncontinue => $ gh pr create", openPR, openPR)).formatSuggestions(); got != "open-pr@4" {
		t.Errorf("suggestions = %q", got)
	}
}

func TestFailedSkillCallDoesNotCoverItsTask(t *testing.T) {
	if got := replayScript(t, inThreeSessions("commit => !skill commit · $ git commit -am x")).formatSuggestions(); got != "commit@3" {
		t.Errorf("suggestions = %q", got)
	}
}

func TestNearVariantsMakeOneSuggestion(t *testing.T) {
	variants := []string{
		commit, "commit and push => $ git commit -am x · $ git push",
		"commit, push and open a PR => $ git commit -am x · $ git push · $ gh pr create",
	}
	for first := range variants {
		var bodies []string
		for i := range 4 * len(variants) {
			bodies = append(bodies, variants[(first+i)%len(variants)])
		}
		if got := replayScript(t, inSessions(bodies...)).formatSuggestions(); strings.Count(got, "@") != 1 {
			t.Errorf("beginning with variant %d: suggestions = %q, expected one", first, got)
		}
	}
}

func TestStepThatAllOfAUsersWorkHasMakesNoTask(t *testing.T) {
	const restart = "$ docker compose restart web"
	orders := []string{"clear the queue", "reload the settings", "flush the sessions"}
	for i := range orders {
		orders[i] += " => " + restart
	}
	if got := replayScript(t, inSessions(orders...)).formatSuggestions(); got == "" {
		t.Fatal("with nothing else known, the same effect makes the same task")
	}
	var work []string
	for _, prompt := range []string{"add dark mode", "support CSV export", "cache the avatars", "paginate invoices"} {
		work = append(work, prompt+" => edit a.go · "+restart)
	}
	if got := replayScript(t, inSessions(append(work, orders...)...)).formatSuggestions(); got != "" {
		t.Errorf("suggestions = %q, expected none", got)
	}
}

func TestSameTaskInSeveralAgentsIsOnePattern(t *testing.T) {
	p := replayScript(t, "## app 03-01 claude\n"+deploy+"\n## app 03-01 codex\n"+deploy+"\n## app 03-01 gemini\n"+deploy)
	if tasks := p.listTasks(); len(tasks) != 1 || !tasks[0].IsReady || tasks[0].SessionCount != 3 {
		t.Errorf("groups = %+v", tasks)
	}
}

func TestTasksCountPerProjectUntilTheyRecurInSeveral(t *testing.T) {
	for projects, expected := range map[string]string{"aab": `false "a" 2`, "aaab": `true "a" 3`, "baaa": `true "a" 3`, "abc": `true "" 3`, "aabb": `true "" 4`} {
		for _, body := range []string{deploy, commit} {
			script := ""
			for _, project := range projects {
				script += fmt.Sprintf("## %c 03-01\n%s\n", project, body)
			}
			tasks := replayScript(t, script).listTasks()
			if len(tasks) != 1 || fmt.Sprintf("%v %q %d", tasks[0].IsReady, tasks[0].Project, tasks[0].Count) != expected || len(tasks[0].Runs.All()) != tasks[0].Count {
				t.Errorf("%.9s in %s: groups = %+v, expected %s", body, projects, tasks, expected)
			}
		}
	}
}

func TestShellRoutineIsAPatternHoweverOld(t *testing.T) {
	for steps, expected := range map[string]string{
		"$ docker build -t a . · $ docker push a · $ kubectl apply -f k8s": "build-push-apply@3",
		"$ git pull · $ npm install · $ npm test":                          "pull-install-test@3",
		"$ git commit -am v · $ npm publish · $ git push":                  "commit-publish-push@3",
		"$ git add -A · $ git commit -m x · $ git push":                    "add-commit-push@3",
	} {
		script := fmt.Sprintf("## - 01-01 shell\n=> %[1]s\n## - 03-01 shell\n=> %[1]s\n## - 05-01 shell\n=> %[1]s", steps)
		if got := replayScript(t, script).formatSuggestions(); got != expected {
			t.Errorf("%s: suggestions = %q, expected %q", steps, got, expected)
		}
	}
}

func TestShellRoutineCountsAsEvidenceForAnAgentsTask(t *testing.T) {
	const steps = "=> $ pg_dump app -f app.sql · $ aws s3 cp app.sql s3://backups/"
	p := replayScript(t, "## - 03-01 shell\n"+steps+"\n## - 03-02 shell\n"+steps+"\n## app 03-03\nback up the database "+steps)
	if tasks := p.listTasks(); len(tasks) != 1 || !tasks[0].IsReady || tasks[0].Project != "app" || tasks[0].Prompt != "back up the database" {
		t.Errorf("groups = %+v", tasks)
	}
}

func TestRoutinesInOneShellSessionAreNoWorkflow(t *testing.T) {
	shellSession := "## - 03-01 shell\n=> $ git pull · $ make install\n=> $ docker build . · $ docker push a\n"
	for _, g := range replayScript(t, strings.Repeat(shellSession, 3)).listTasks() {
		if g.Kind != pattern.Task || !isSuggestible(g) {
			t.Errorf("group = %+v", g)
		}
	}
}

func TestTaskWithNothingToBeCalledByHasNoName(t *testing.T) {
	if got := replayScript(t, inThreeSessions("整理一下变量命名 => edit a.go")).formatSuggestions(); got != "@3" {
		t.Errorf("suggestions = %q", got)
	}
}

func TestNameSaysWhatIsAskedForAndNotWhatFor(t *testing.T) {
	for expected, c := range map[string]struct{ request, first, second, third string }{
		"add-translations": {"add translations for the X page => edit locales/de.json · edit X.tsx", "checkout", "login", "settings"},
		"find-dead-code":   {"find dead code in X => search · read a.go · read b.go", "billing", "reports", "auth"},
		"add-component":    {"새 컴포넌트 추가해줘: X => $ npx plop component · edit src/components/X.tsx", "Card", "Badge", "Avatar"},
		"review-pr":        {"review PR X => $ gh pr diff X · read a.go", "12", "13", "14"},
		"deploy-staging":   {"staging => $ ./deploy.sh staging", "", "", ""},
		"fix-lint":         {"lint is failing => !$ make lint · edit X.go · $ make lint", "a", "b", "c"},
		"run-smoke":        {"kick off a smoke run against this branch => $ gh workflow run smoke.yml --ref X", "a", "b", "c"},
		"run-provision":    {"X 온보딩 => $ ./provision.sh X", "acme", "globex", "initech"},
	} {
		with := func(argument string) string { return strings.ReplaceAll(c.request, "X", argument) }
		if tasks := replayScript(t, inSessions(with(c.first), with(c.second), with(c.third))).listTasks(); len(tasks) != 1 || tasks[0].Name != expected {
			t.Errorf("tasks = %+v, expected one named %s", tasks, expected)
		}
	}
}

func TestRequestsOfAPerProjectCategoryAreOneTask(t *testing.T) {
	script := inSessions(
		"spin everything up so I can click around => $ docker compose up -d · $ pnpm dev",
		"start the app => $ pnpm dev",
		"bring the local stack back up => $ docker compose up -d",
	)
	if tasks := replayScript(t, script).listTasks(); len(tasks) != 1 || tasks[0].Count != 3 {
		t.Errorf("tasks = %+v, expected one with 3 runs", tasks)
	}
}

func TestASharedStepAloneIsNoTaskInALongHistory(t *testing.T) {
	var sessions []string
	for i := range 40 {
		sessions = append(sessions, fmt.Sprintf("add a zo%c%c field to the settings%s", 'a'+i/26, 'a'+i%26, feature))
	}
	for _, prompt := range []string{"run the report", "upload the fixture", "check the latest metrics"} {
		sessions = append(sessions, prompt+" => $ ./scripts/login.sh")
	}
	if got := replayScript(t, inSessions(sessions...)).formatSuggestions(); got != "" {
		t.Errorf("suggestions = %q, expected none", got)
	}
}
