package app_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"spotter/internal/app"
	"spotter/internal/turn"
)

func (env *testEnv) countTurns() int {
	totals, err := env.Store.LoadTotals()
	env.requireNoError(err)
	return totals.TurnCount
}

// recordLogTurn records a log turn at timestamp, using prompt as its record ID.
func (env *testEnv) recordLogTurn(timestamp time.Time, prompt string) {
	events := turn.Turn{Agent: "claude", Session: prompt, Project: env.project, Time: timestamp, Prompt: prompt}.ToEvents()
	events[0].ID = prompt
	env.requireNoError(env.RecordEvents(events))
}

func (env *testEnv) reopenStore(whileClosed func()) {
	env.requireNoError(env.Close())
	whileClosed()
	var err error
	env.App, err = app.Open(env.Home)
	env.requireNoError(err)
	env.Now = func() time.Time { return env.now }
}

func (env *testEnv) setRecording(value string) {
	env.requireNoError(env.Home.Set("recording", value))
	env.requireNoError(os.Chtimes(env.Home.SettingsFile(), env.now, env.now))
	env.requireNoError(env.RunDaemonPass(env.Context(), nil, env.requireNoError))
}

func TestRecordingContinuesAfterClockIsSetBack(t *testing.T) {
	for name, excludeInterval := range map[string]func(env *testEnv){
		"forget all":     func(env *testEnv) { env.requireNoError(env.Forget(app.ErasureScope{All: true})) },
		"forget project": func(env *testEnv) { env.requireNoError(env.Forget(app.ErasureScope{Projects: []string{env.project}})) },
		"pause": func(env *testEnv) {
			env.advanceClock(-366 * day)
			env.setRecording("off")
			env.advanceClock(366 * day)
			env.setRecording("on")
		},
	} {
		env := newTestEnv(t)
		start := env.now
		env.advanceClock(365 * day)
		excludeInterval(env)
		env.now = start
		env.requireNoError(env.RunDaemonPass(t.Context(), nil, env.requireNoError))
		env.advanceClock(time.Minute)
		env.recordLogTurn(start.Add(-time.Hour), "before the clock was ahead")
		env.recordLogTurn(start.Add(365*day), "while it was ahead")
		assertEqual(env, name+": turns of the excluded interval", env.countTurns(), 0)
		env.recordLogTurn(env.now, "after the correction")
		assertEqual(env, name+": later turns", env.countTurns(), 1)
	}
}

func TestLogTurnsBeforeClockCorrectionIsSeenAreRecorded(t *testing.T) {
	for name, uptimeAtImport := range map[string]time.Duration{"same boot": 12 * time.Hour, "after a reboot": 2 * time.Hour} {
		env := newTestEnv(t)
		start, uptime := env.now, 10*time.Hour
		env.Store.Uptime = func() time.Duration { return uptime }
		env.advanceClock(365 * day)
		env.requireNoError(env.Forget(app.ErasureScope{All: true}))
		env.now, uptime = start.Add(2*time.Hour), uptimeAtImport
		env.recordLogTurn(start.Add(-time.Minute), "before the erasure")
		assertEqual(env, name+": erased turns", env.countTurns(), 0)
		env.recordLogTurn(start.Add(time.Minute), "after the erasure")
		assertEqual(env, name+": later turns", env.countTurns(), 1)
	}
}

func TestClockThatIsBehindDoesNotUndoForget(t *testing.T) {
	env := newTestEnv(t)
	env.requireNoError(env.Forget(app.ErasureScope{All: true}))
	for _, shift := range []time.Duration{-30 * day, 30 * day} {
		env.advanceClock(shift)
		env.requireNoError(env.RunDaemonPass(t.Context(), nil, env.requireNoError))
	}
	env.recordLogTurn(env.now.Add(-day), "forgotten")
	assertEqual(env, "turns", env.countTurns(), 0)
}

func TestPauseCoversBothClocksWhenClockIsSetBack(t *testing.T) {
	env := newTestEnv(t)
	start := env.now
	env.recordLogTurn(start, "before the pause")
	env.advanceClock(10 * day)
	env.setRecording("off")
	env.now = start.Add(time.Hour)
	env.setRecording("on")
	env.advanceClock(time.Minute)
	env.recordLogTurn(start.Add(10*day+time.Minute), "paused, on the wrong clock")
	env.recordLogTurn(start.Add(30*time.Minute), "paused, on the right clock")
	env.recordLogTurn(env.now, "after the pause")
	assertEqual(env, "turns", env.countTurns(), 2)
}

func TestErasedTurnStaysErasedAfterExpiryAndLossOfDatabase(t *testing.T) {
	env := newTestEnv(t)
	start := env.now
	env.recordLogTurn(start, "feed the zebra")
	env.requireNoError(env.Forget(app.ErasureScope{Text: "zebra"}))
	env.advanceClock(100 * day)
	env.requireNoError(env.RunMaintenance())
	env.reopenStore(func() { env.requireNoError(os.Remove(env.Home.DatabaseFile())) })
	env.Settings.RetentionDays = 365
	env.recordLogTurn(start, "feed the zebra")
	env.recordLogTurn(start, "feed the giraffe")
	assertEqual(env, "turns", env.countTurns(), 1)
}

func TestRepairKeepsReadableTurnsAndImportAddsTheRestOnce(t *testing.T) {
	const turnCount, pageSize = 300, 4096
	env := newTestEnv(t)
	recordAll := func() {
		var events []turn.Event
		for i := range turnCount {
			session := fmt.Sprint("session ", i)
			pair := turn.Turn{
				Agent: "claude", Session: session, Project: env.project, Time: env.now.Add(-time.Hour),
				Prompt: fmt.Sprint("fix bug ", i), Calls: []turn.Call{{Tool: turn.Shell, Target: "make"}},
			}.ToEvents()
			pair[0].ID, pair[1].ID = session, session
			events = append(events, pair...)
		}
		env.requireNoError(env.RecordEvents(events))
	}
	recordAll()
	env.requireNoError(env.Store.Vacuum())
	intact, err := os.ReadFile(env.Home.DatabaseFile())
	env.requireNoError(err)

	corruptions := map[string]func([]byte) []byte{
		"header":    func(data []byte) []byte { clear(data[:100]); return data },
		"truncated": func(data []byte) []byte { return data[:len(data)*3/4] },
	}
	for page := 1; page < len(intact)/pageSize; page++ {
		corruptions[fmt.Sprint("page ", page)] = func(data []byte) []byte {
			_, _ = rand.NewChaCha8([32]byte{byte(page)}).Read(data[page*pageSize:][:pageSize])
			return data
		}
	}
	totalKeptCount := 0
	for name, corrupt := range corruptions {
		env.reopenStore(func() {
			env.requireNoError(os.WriteFile(env.Home.DatabaseFile(), corrupt(append([]byte{}, intact...)), 0o600))
			result, err := app.Repair(t.Context(), env.Home, env.requireNoError)
			if err != nil || !result.WasCorrupt || name == "header" && result.KeptCount != turnCount {
				t.Fatalf("%s: got %+v, %v", name, result, err)
			}
			totalKeptCount += result.KeptCount
		})
		env.requireNoError(env.Store.CheckIntegrity())
		recordAll()
		totals, err := env.Store.LoadTotals()
		env.requireNoError(err)
		assertEqual(env, name+": turns and calls", [2]int{totals.TurnCount, totals.ToolCallCount}, [2]int{turnCount, turnCount})
	}
	if totalKeptCount < len(corruptions)*turnCount*8/10 {
		t.Errorf("kept %d turns on average, expected 80%% of %d", totalKeptCount/len(corruptions), turnCount)
	}
}
