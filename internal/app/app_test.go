package app_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/draft"
	"spotter/internal/project"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/store"
)

const day = 24 * time.Hour

// testEnv is an App with one project and a clock that the test controls.
type testEnv struct {
	*testing.T
	*app.App
	project      string
	now          time.Time
	sessionCount int
}

func newTestEnv(t *testing.T) *testEnv {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for _, variable := range append(registry.ListPathVariables(), "HOME", "USERPROFILE") {
		t.Setenv(variable, filepath.Join(dir, "home"))
	}
	env := &testEnv{T: t, project: filepath.Join(dir, "shop"), now: time.Now()}
	var err error
	env.App, err = app.Open(config.Home(filepath.Join(dir, "data")))
	env.requireNoError(err)
	t.Cleanup(func() { env.requireNoError(env.Close()) })
	env.Now = func() time.Time { return env.now }
	return env
}

func (env *testEnv) requireNoError(err error) {
	env.Helper()
	if err != nil {
		env.Fatal(err)
	}
}

func (env *testEnv) advanceClock(d time.Duration) { env.now = env.now.Add(d) }

// Each element of sampleTasks is a prompt followed by its shell commands.
var sampleTasks = [][]string{
	{"publish the docs", "mkdocs build", "rsync -a site/ docs.example:/srv"},
	{"back up the database", "pg_dump shop", "aws s3 cp dump.sql s3://backups"},
	{"rotate the certificates", "certbot renew", "systemctl reload nginx"},
	{"refresh the translations", "tx pull --all", "./scripts/compile-messages.sh"},
	{"restart the staging workers", "kubectl rollout restart deploy/workers"},
}

// runTurn records one turn in a new session, and returns the ID of the pattern suggested at its end, or "".
func (env *testEnv) runTurn(prompt string, commands ...string) string {
	env.sessionCount++
	env.advanceClock(time.Minute)
	t := turn.Turn{Agent: "claude", Session: fmt.Sprint(env.sessionCount), Project: env.project, Time: env.now, Prompt: prompt}
	for _, command := range commands {
		t.Calls = append(t.Calls, turn.Call{Tool: turn.Shell, Target: command})
	}
	env.requireNoError(env.RecordEvents(t.ToEvents()))
	env.requireNoError(env.Sync())
	suggestion, err := suggest.ClaimSuggestion(env.Store, env.Settings, turn.Event{Session: t.Session, Dir: env.project, Time: env.now})
	if env.requireNoError(err); suggestion == nil {
		return ""
	}
	return suggestion.ID
}

// repeatTask runs sampleTasks[taskIndex] count times, and returns the concatenated IDs of the suggested patterns.
func (env *testEnv) repeatTask(taskIndex, count int) (suggestedIDs string) {
	for range count {
		suggestedIDs += env.runTurn(sampleTasks[taskIndex][0], sampleTasks[taskIndex][1:]...)
	}
	return suggestedIDs
}

func (env *testEnv) listEntries() []suggest.Entry {
	entries, err := suggest.ListEntries(env.Store, suggest.NewInventory(env.project), store.Filter{}, -1, env.now)
	env.requireNoError(err)
	return entries
}

func (env *testEnv) getState(id string) suggest.State {
	for _, entry := range env.listEntries() {
		if entry.ID == id {
			return entry.State
		}
	}
	return ""
}

func assertEqual[T comparable](env *testEnv, label string, actual, expected T) {
	env.Helper()
	if actual != expected {
		env.Fatalf("%s: got %v, expected %v", label, actual, expected)
	}
}

func (env *testEnv) writeFile(name, text string) {
	path := filepath.Join(env.project, name)
	env.requireNoError(os.MkdirAll(filepath.Dir(path), 0o700))
	env.requireNoError(os.WriteFile(path, []byte(text), 0o600))
	env.requireNoError(os.Chtimes(path, env.now, env.now))
}

func TestRebuildKeepsIDsAndDecisions(t *testing.T) {
	replies := []func(*store.Store, string, time.Time) (store.Pattern, error){suggest.Snooze, suggest.Dismiss, suggest.Restore}
	for seed := range uint64(8) {
		random, env := rand.New(rand.NewPCG(seed, 0)), newTestEnv(t)
		for range 30 {
			if id := env.repeatTask(random.IntN(len(sampleTasks)), 1); id != "" {
				_, err := replies[random.IntN(len(replies))](env.Store, id, env.now)
				env.requireNoError(err)
			}
			env.advanceClock(time.Duration(random.IntN(12)) * time.Hour)
		}
		summarize := func() (lines []string) {
			for _, e := range env.listEntries() {
				lines = append(lines, fmt.Sprint(e.ID, e.Kind, e.State, e.Count, e.Prompt))
			}
			return slices.Sorted(slices.Values(lines))
		}
		before := summarize()
		env.requireNoError(catalog.InvalidateIndex(env.Store))
		env.requireNoError(env.Sync())
		env.requireNoError(env.RunMaintenance())
		if after := summarize(); len(before) < 3 || !slices.Equal(before, after) {
			t.Errorf("seed %d\nbefore %q\nafter  %q", seed, before, after)
		}
	}
}

func TestDismissalPersistsAfterTurnsExpire(t *testing.T) {
	env := newTestEnv(t)
	assertEqual(env, "suggested", env.repeatTask(0, 3), "p1")
	_, err := suggest.Dismiss(env.Store, "p1", env.now)
	env.requireNoError(err)

	env.advanceClock(91 * day)
	env.requireNoError(env.RunMaintenance())
	totals, err := env.Store.LoadTotals()
	env.requireNoError(err)
	assertEqual(env, "turns after 91 days", totals.TurnCount, 0)
	assertEqual(env, "state", env.getState("p1"), suggest.Dismissed)

	assertEqual(env, "suggested", env.repeatTask(0, 4), "")
	env.requireNoError(env.RunMaintenance())
	assertEqual(env, "state", env.getState("p1"), suggest.Dismissed)
	assertEqual(env, "another pattern's state", env.getState("p2"), "")
}

func TestIgnoredSuggestionIsSnoozedThenDismissed(t *testing.T) {
	env := newTestEnv(t)
	assertEqual(env, "suggested", env.repeatTask(0, 5), "p1")
	assertEqual(env, "state before the reply deadline", env.getState("p1"), suggest.Ready)
	env.requireNoError(env.Store.CloseSuggestion("3", env.now))
	assertEqual(env, "state after the session", env.getState("p1"), suggest.Snoozed)

	env.advanceClock(13 * day)
	assertEqual(env, "suggested after 13 days", env.repeatTask(0, 1), "")
	env.advanceClock(2 * day)
	assertEqual(env, "suggested after 15 days", env.repeatTask(0, 1), "p1")
	env.advanceClock(20 * day)
	assertEqual(env, "suggested after two", env.repeatTask(0, 3), "")
	assertEqual(env, "state", env.getState("p1"), suggest.Dismissed)
}

func TestDailySuggestionLimit(t *testing.T) {
	env := newTestEnv(t)
	assertEqual(env, "suggested", env.repeatTask(0, 3)+env.repeatTask(1, 3)+env.repeatTask(2, 3)+env.repeatTask(3, 3), "p1p2p3")
	env.advanceClock(day)
	assertEqual(env, "suggested the next day", env.repeatTask(3, 1), "p4")
}

const docsSkill = "---\nname: publish-docs\ndescription: Build and publish the docs.\n---\n" +
	"1. Run `mkdocs build`.\n2. Run `rsync -a site/ docs.example:/srv`.\n"

func TestCoveredPatternsAreNotSuggested(t *testing.T) {
	env := newTestEnv(t)
	env.writeFile(".claude/skills/publish-docs/SKILL.md", docsSkill)
	env.writeFile("CLAUDE.md", "@docs/tools.md\n")
	env.writeFile("docs/tools.md", "- Always use pnpm instead of npm.\n")
	suggestedIDs := env.repeatTask(0, 3)
	for _, request := range []string{"add a date picker", "fix the login bug", "upgrade the router"} {
		suggestedIDs += env.runTurn(request + ". Use pnpm, not npm.")
	}
	assertEqual(env, "suggested", suggestedIDs, "")
	assertEqual(env, "task", env.getState("p1"), suggest.Covered)
	assertEqual(env, "rule", env.getState("r1"), suggest.Covered)

	env.requireNoError(os.RemoveAll(filepath.Join(env.project, ".claude")))
	assertEqual(env, "suggested after the skill is deleted", env.repeatTask(0, 1), "p1")
}

func (env *testEnv) formatNotices() string {
	inventory := suggest.NewInventory(env.project)
	skills, err := suggest.ListSkillUsage(env.Store, inventory)
	env.requireNoError(err)
	notices, err := suggest.HealthChecker{Store: env.Store, Inventory: inventory, Now: env.now, HasDrifted: draft.HasDrifted}.ListNotices(env.listEntries(), skills)
	env.requireNoError(err)
	var kinds []string
	for _, notice := range notices {
		kinds = append(kinds, notice.Kind+" "+notice.Subject)
	}
	return strings.Join(kinds, ", ")
}

func TestNoticesForSavedSkill(t *testing.T) {
	env := newTestEnv(t)
	env.repeatTask(0, 3)
	env.writeFile(".claude/skills/publish-docs/SKILL.md", docsSkill)
	env.requireNoError(suggest.MarkSaved(env.Store, "p1", "publish-docs", env.now))
	for range 3 {
		env.runTurn("/publish-docs", sampleTasks[0][1:]...)
	}
	totals, err := env.Store.LoadSuggestionTotals()
	env.requireNoError(err)
	assertEqual(env, "totals", totals, store.SuggestionTotals{ShownCount: 1, AcceptedCount: 1, UsedCount: 1})
	assertEqual(env, "notices while it is used", env.formatNotices(), "")

	env.repeatTask(0, 2)
	assertEqual(env, "notices after runs without the skill", env.formatNotices(), "not-triggering publish-docs")
	env.advanceClock(61 * day)
	assertEqual(env, "notices after 61 days", env.formatNotices(), "unused publish-docs")
	for range 4 {
		env.runTurn("/publish-docs", "mkdocs build", "wrangler pages deploy site")
	}
	assertEqual(env, "notices when its runs differ", env.formatNotices(), "drifted publish-docs")
}

func TestNoticeForSavedRuleThatRecurs(t *testing.T) {
	env := newTestEnv(t)
	for i, request := range []string{"add a date picker", "fix the login bug", "upgrade the router", "speed up the search", "drop the old banner"} {
		assertEqual(env, "notices", env.formatNotices(), "")
		if env.runTurn(request + ". Use pnpm, not npm."); i == 2 {
			env.requireNoError(suggest.MarkSaved(env.Store, "r1", "CLAUDE.md", env.now))
		}
	}
	assertEqual(env, "notices", env.formatNotices(), "still-typed r1")
}

func TestListedManualOnlyMatchesDraft(t *testing.T) {
	env := newTestEnv(t)
	assertManualOnly := func(expectedManual bool) {
		env.Helper()
		listed := env.listEntries()[0].Pattern
		env.requireNoError(env.ClassifyManualOnly([]*store.Pattern{&listed}, project.Location{}))
		runs, err := env.LoadRuns(listed)
		env.requireNoError(err)
		assertEqual(env, "listed and drafted as manual", [2]bool{listed.IsManualOnly.Bool, draft.IsManualOnly(runs, nil)}, [2]bool{expectedManual, expectedManual})
	}
	for _, stage := range []struct {
		last           string
		expectedManual bool
	}{{"npm pack", false}, {"npm publish", true}, {"npm pack", false}} {
		for range 12 {
			env.runTurn("cut a release of the package", "npm version patch", "./scripts/notes.sh", stage.last)
		}
		assertManualOnly(stage.expectedManual)
		env.requireNoError(env.RunMaintenance())
		assertEqual(env, "cached after maintenance", env.listEntries()[0].IsManualOnly.Valid, true)
		assertManualOnly(stage.expectedManual)
	}
}

func TestExpiredTextIsRemovedFromDatabaseFiles(t *testing.T) {
	for name, runMaintenance := range map[string]func(*app.App) error{
		"maintenance": (*app.App).RunMaintenance, "any command without the daemon": (*app.App).Refresh,
	} {
		env := newTestEnv(t)
		env.Settings.Daemon = false
		for n := range 50 {
			// Each prompt occurs twice, which creates a pattern below the threshold.
			name := strings.Repeat(string(rune('a'+n/2)), 4) + "zebra"
			env.runTurn("publish "+name, "./"+name+".sh")
		}
		env.requireNoError(env.RunMaintenance())
		env.advanceClock(89 * day)
		env.runTurn("ask about the giraffe", "make giraffe")
		env.advanceClock(2 * day)
		env.requireNoError(runMaintenance(env.App))

		var content []byte
		paths, _ := filepath.Glob(env.Home.DatabaseFile() + "*")
		for _, path := range paths {
			data, err := os.ReadFile(path)
			env.requireNoError(err)
			content = append(content, data...)
		}
		assertEqual(env, name+": occurrences of expired text", bytes.Count(content, []byte("zebra")), 0)
		assertEqual(env, name+": the later turn is kept", bytes.Contains(content, []byte("giraffe")), true)
	}
}

func TestDismissalPersistsWhenPatternsMerge(t *testing.T) {
	for _, dismissed := range []string{"p1", "p2"} {
		env := newTestEnv(t)
		runRestartTurn := func() string { return env.runTurn("bounce the worker", "systemctl restart worker") }
		runRestartTurn()
		runRestartTurn()
		// Repeat the prompt with different commands in other projects, until
		// incremental matching no longer finds the first cluster.
		mainProject := env.project
		for other := 'a'; other < 'u'; other++ {
			env.project = fmt.Sprintf("%s-%c", mainProject, other)
			env.runTurn("bounce the worker", append([]string{"systemctl restart worker"}, strings.Fields(fmt.Sprintf("x%ca x%[1]cb x%[1]cc x%[1]cd", other))...)...)
		}
		env.project = mainProject
		runRestartTurn()
		runRestartTurn()
		assertEqual(env, "states before the merge", env.getState("p1")+" "+env.getState("p2"), "watching watching")
		_, err := suggest.Dismiss(env.Store, dismissed, env.now)
		env.requireNoError(err)

		env.requireNoError(env.RunMaintenance())
		assertEqual(env, "suggested", runRestartTurn(), "")
		for _, id := range []string{"p1", "p2"} {
			merged, err := env.Store.GetPattern(id)
			env.requireNoError(err)
			assertEqual(env, id, fmt.Sprint(merged.ID, " ", merged.Decision, " ", merged.Count), dismissed+" dismissed 5")
		}
	}
}
