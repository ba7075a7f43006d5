package recorder_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/agents/claude"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/store"
)

var startTime = time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)

type fixture struct {
	*testing.T
	home  config.Home
	store *store.Store
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, home: config.Home(t.TempDir()), clock: startTime}
	var err error
	f.store, err = store.Open(f.home.DatabaseFile(), time.Second)
	f.requireNoError(err)
	t.Cleanup(func() { f.requireNoError(f.store.Close()) })
	return f
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func sanitizeEvents(events []turn.Event) []turn.Event {
	return recorder.NewSanitizer(config.DefaultSettings()).SanitizeEvents(slices.Clone(events))
}

func (f *fixture) spoolEvents(events ...turn.Event) {
	for _, event := range sanitizeEvents(events) {
		f.clock = f.clock.Add(time.Millisecond)
		f.requireNoError(recorder.WriteSpoolFile(f.home, []turn.Event{event}, f.clock))
	}
}

func (f *fixture) ingestHookEvents(events ...turn.Event) {
	f.spoolEvents(events...)
	_, err := recorder.DrainSpool(f.store, f.home, 1000, func() error { return nil })
	f.requireNoError(err)
}

func (f *fixture) ingestLogEvents(events ...turn.Event) {
	f.requireNoError(f.store.Write(func() error { return recorder.IngestLogEvents(f.store, sanitizeEvents(events)) }))
}

// formatStoredTurns formats each stored turn as "prompt: call, call".
func (f *fixture) formatStoredTurns() []string {
	ids, err := f.store.ListTurnIDs()
	f.requireNoError(err)
	turns, err := f.store.LoadTurns(ids...)
	f.requireNoError(err)
	return formatTurns(turns)
}

func formatTurns(turns []turn.Turn) (lines []string) {
	for _, t := range turns {
		var calls []string
		for _, call := range t.Calls {
			calls = append(calls, call.Target+map[bool]string{true: " (failed)"}[call.Failed])
		}
		lines = append(lines, t.Prompt+": "+strings.Join(calls, ", "))
	}
	return lines
}

func (f *fixture) assertTurns(turns ...string) {
	f.Helper()
	if actual := f.formatStoredTurns(); !slices.Equal(actual, turns) {
		f.Errorf("stored   %q\nexpected %q", actual, turns)
	}
}

func newEvent(kind turn.Kind, second int, promptID, id, text string) turn.Event {
	e := turn.Event{Kind: kind, Agent: "claude", Session: "s", Time: startTime.Add(time.Duration(second) * time.Second), PromptID: promptID, ID: id}
	if kind == turn.Prompted {
		e.Prompt = text
	} else {
		e.Call = turn.Call{Tool: turn.Shell, Target: text}
	}
	return e
}

func newPrompt(second int, promptID, id, text string) turn.Event {
	return newEvent(turn.Prompted, second, promptID, id, text)
}

func newCall(second int, promptID, id, text string) turn.Event {
	return newEvent(turn.Called, second, promptID, id, text)
}

func TestNextPromptEndsTurnWithoutStopEvent(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newPrompt(0, "1", "", "first"), newCall(1, "1", "a", "make a"), newPrompt(2, "2", "", "second"), newCall(3, "2", "b", "make b"))
	f.assertTurns("first: make a", "second: make b")
}

func TestLateCallIsAssignedByPromptID(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newPrompt(0, "1", "", "first"), newEvent(turn.Stopped, 1, "1", "", ""))
	f.ingestHookEvents(newPrompt(2, "2", "", "second"))
	f.ingestHookEvents(newCall(3, "1", "a", "make late"))
	f.assertTurns("first: make late", "second: ")
}

func TestCallBeforePromptIsAssignedToItsTurn(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newCall(0, "1", "a", "make a"))
	f.assertTurns()
	f.ingestHookEvents(newPrompt(1, "1", "", "first"))
	f.assertTurns("first: make a")
}

func TestMidTurnPromptCountsOnce(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newPrompt(0, "1", "", "first"), newPrompt(5, "1", "", "and this too"), newCall(90, "1", "a", "make a"))
	queued := newPrompt(80, "1", "r2", "and this too")
	queued.IsMidTurn = true
	f.ingestLogEvents(newPrompt(0, "1", "r1", "first"), queued, newCall(90, "1", "a", "make a"))
	f.assertTurns("first: make a", "and this too: ")
}

func TestForkedSessionCountsOnce(t *testing.T) {
	original := []turn.Event{newPrompt(0, "1", "r1", "first"), newCall(1, "1", "a", "make a"), newPrompt(10, "2", "r2", "thanks")}
	fork := append(slices.Clone(original), newPrompt(20, "", "r3", "third"))
	for i := range fork {
		fork[i].Session, fork[i].PromptID = "fork", "rewritten"
	}
	for name, logs := range map[string][2][]turn.Event{"original first": {original, fork}, "fork first": {fork, original}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.ingestHookEvents(newPrompt(0, "1", "", "first"), newCall(1, "1", "a", "make a"), newPrompt(10, "2", "", "thanks"))
			f.ingestLogEvents(logs[0]...)
			f.ingestLogEvents(logs[1]...)
			f.assertTurns("first: make a", "thanks: ", "third: ")
		})
	}
}

func TestUndeletedSpoolFileIsIngestedOnce(t *testing.T) {
	f := newFixture(t)
	f.spoolEvents(newPrompt(0, "", "", "first"), newCall(1, "", "", "make a"))
	backupDir := t.TempDir()
	f.requireNoError(os.CopyFS(backupDir, os.DirFS(f.home.SpoolDir())))
	f.ingestHookEvents()
	f.requireNoError(os.CopyFS(f.home.SpoolDir(), os.DirFS(backupDir)))
	f.ingestHookEvents()
	f.assertTurns("first: make a")
}

func TestSpoolIsBoundedWithoutDrain(t *testing.T) {
	f := newFixture(t)
	f.spoolEvents(newPrompt(0, "", "", "the oldest"))
	first, err := recorder.ListSpoolFiles(f.home)
	f.requireNoError(err)
	sentCount := 1
	for ; fsutil.Exists(filepath.Join(f.home.SpoolDir(), first[0])) && sentCount < 2*recorder.MaxSpoolFileCount; sentCount++ {
		f.spoolEvents(newPrompt(0, "", "", "again"))
	}
	if remaining, err := recorder.ListSpoolFiles(f.home); err != nil || len(remaining) != recorder.MaxSpoolFileCount {
		t.Errorf("%d of %d files are left, %v", len(remaining), sentCount, err)
	}
}

func TestCallsOverLimitAreCountedButNotStored(t *testing.T) {
	f := newFixture(t)
	events := []turn.Event{newPrompt(0, "p", "r", "go on for ever")}
	for n := range 1200 {
		events = append(events, newCall(n, "p", fmt.Sprint("c", n), fmt.Sprint("make ", n)))
	}
	f.ingestLogEvents(events...)
	f.ingestLogEvents(events...)
	records, err := f.store.ListRecordsChangedSince(0, -1)
	if err != nil || len(records) != 1 || len(records[0].Calls) != 1000 || records[0].CallCount != 1200 {
		t.Errorf("stored %.80v, %v", records, err)
	}
}

// generateSession returns turns with many repeated prompts and commands, which makes hook and log events difficult to pair.
func generateSession(random *rand.Rand) []turn.Turn {
	turns, timestamp := make([]turn.Turn, 8), startTime
	for i := range turns {
		timestamp = timestamp.Add(time.Duration(1+random.IntN(100)) * time.Second)
		turns[i] = turn.Turn{ID: int64(i), Session: "s", Time: timestamp, Prompt: []string{"yes", "commit", "커밋해줘"}[random.IntN(3)]}
		for range random.IntN(4) {
			turns[i].Calls = append(turns[i].Calls, turn.Call{Tool: turn.Shell, Target: fmt.Sprint("make ", random.IntN(2)), Failed: random.IntN(4) == 0})
		}
	}
	return turns
}

func TestInterleavedHookAndLogEventsProduceSameTurns(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		turns := generateSession(random)
		var hookEvents, logEvents []turn.Event
		reader := claude.Agent{}.NewLogReader("s.jsonl", "")
		for _, next := range turns {
			for i, payload := range agenttest.BuildClaudeHookPayloads(next, "") {
				events, err := claude.Agent{}.DecodeHook([]byte(payload))
				if err != nil {
					t.Fatal(err)
				}
				events[0].Time, events[0].IsHeadless = next.Time.Add(time.Duration(2*i)*time.Millisecond), false
				hookEvents = append(hookEvents, events...)
			}
			for _, line := range agenttest.BuildClaudeTranscript(next, "") {
				logEvents = reader.DecodeLine(logEvents, []byte(line))
			}
		}
		repeatedEvents := logEvents
		switch seed % 4 {
		case 0:
			hookEvents = nil
		case 1:
			logEvents, repeatedEvents = nil, nil
		case 2:
			hookEvents = slices.DeleteFunc(hookEvents, func(turn.Event) bool { return random.IntN(3) == 0 })
		}
		f := newFixture(t)
		for len(hookEvents)+len(logEvents) > 0 {
			count := random.IntN(min(len(hookEvents), 8) + 1)
			f.ingestHookEvents(hookEvents[:count]...)
			hookEvents, count = hookEvents[count:], random.IntN(min(len(logEvents), 8)+1)
			f.ingestLogEvents(logEvents[:count]...)
			logEvents = logEvents[count:]
		}
		f.ingestLogEvents(repeatedEvents...)
		if actual, expected := f.formatStoredTurns(), formatTurns(turns); !reflect.DeepEqual(actual, expected) {
			t.Errorf("seed %d\nstored   %q\nexpected %q", seed, actual, expected)
		}
	}
}
