package app_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/app"
	"spotter/internal/suggest"
	"spotter/store"
)

var shouldWriteFixture = flag.Bool("write-fixture", false, "write the fixture of the current store format, which must be unreleased")

// Format 3 added constraints. Its fixture, and each later one, has a pattern that the user renamed.
const (
	firstFormatWithConstraints = 3
	renamedID, renamedName     = "p3", "send-for-review"
)

func formatFixturePath(format int) string { return fmt.Sprintf("testdata/format-%d.db", format) }

// testdata contains one store of each format, with the same turns and decisions. The file of a released format must not be modified.
func TestReleasedFormatsMigrateWithoutDataLoss(t *testing.T) {
	if *shouldWriteFixture {
		writeFixture(t)
	}
	expectedSchema := readSchema(newTestEnv(t))
	for format := 1; format <= store.FormatVersion; format++ {
		env := openFixture(t, format)
		if readSchema(env) != expectedSchema {
			t.Fatalf("format %d does not migrate to the schema of a new store; if it is unreleased, run this test with -write-fixture", format)
		}
		for _, operation := range []func() error{env.Store.CheckIntegrity, env.Sync, env.RunMaintenance} {
			env.requireNoError(operation())
			assertDemoStore(env)
		}
		p, err := env.Store.GetPattern(renamedID)
		env.requireNoError(err)
		assertEqual(env, "has the user's name", p.Name == renamedName, format >= firstFormatWithConstraints)
	}
}

// openFixture opens a copy of the fixture of format, at a time when none of its turns has expired.
func openFixture(t *testing.T, format int) *testEnv {
	env := newTestEnv(t)
	env.requireNoError(env.Close())
	data, err := os.ReadFile(formatFixturePath(format))
	env.requireNoError(err)
	env.requireNoError(os.WriteFile(env.Home.DatabaseFile(), data, 0o600))
	env.App, err = app.Open(env.Home)
	env.requireNoError(err)
	env.now, env.Now = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), func() time.Time { return env.now }
	return env
}

// writeFixture derives the fixture of the current format from that of the previous one.
func writeFixture(t *testing.T) {
	env := openFixture(t, store.FormatVersion-1)
	env.requireNoError(env.Sync())
	env.requireNoError(env.RunMaintenance())
	env.requireNoError(env.EditPattern(renamedID, app.PatternEdit{Name: renamedName}))
	env.requireNoError(env.Close()) // checkpoints the WAL
	data, err := os.ReadFile(env.Home.DatabaseFile())
	env.requireNoError(err)
	env.requireNoError(os.WriteFile(formatFixturePath(store.FormatVersion), data, 0o600))
	env.App, err = app.Open(env.Home)
	env.requireNoError(err)
}

// readSchema returns the schema of the store of env, without the indexes that a rebuild creates again.
func readSchema(env *testEnv) (schema string) {
	database, err := sql.Open("sqlite", env.Home.DatabaseFile())
	env.requireNoError(err)
	defer database.Close()
	const query = "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema WHERE name NOT GLOB 'search_*' AND name != 'matcher_index'"
	env.requireNoError(database.QueryRow(query).Scan(&schema))
	return schema
}

func assertDemoStore(env *testEnv) {
	totals, err := env.Store.LoadTotals()
	env.requireNoError(err)
	assertEqual(env, "totals", totals, store.Totals{TurnCount: 23, ToolCallCount: 70, SessionCount: 11})
	suggestions, err := env.Store.LoadSuggestionTotals()
	env.requireNoError(err)
	assertEqual(env, "suggestions", suggestions, store.SuggestionTotals{ShownCount: 1, AcceptedCount: 1, UsedCount: 1})

	uses, err := env.Store.LoadSkillUsage()
	env.requireNoError(err)
	assertEqual(env, "uses", uses["cut-release"].Count, 1)

	var states []string
	for _, e := range env.listEntries() {
		if e.State != suggest.Covered && e.State != suggest.Watching {
			runs, err := env.LoadRuns(e.Pattern)
			env.requireNoError(err)
			states = append(states, fmt.Sprint(e.ID, " ", e.State, ": ", runs[0][0][0].Prompt, " > ", runs[0][0][0].Calls[0].Target))
		}
	}
	slices.Sort(states)
	assertEqual(env, "states", strings.Join(states, "\n"), `p1 saved: cut release 1.4.0 > git log --oneline v1.3.2..HEAD
p2 dismissed: deploy to staging > pnpm build
p3 snoozed: open a pr > git status
r1 ready: no, use pnpm, not npm > pnpm test`)
}
