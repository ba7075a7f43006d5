package app_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/app"
	"spotter/internal/turn"
	"spotter/store"
)

func TestUpgradeRemovesGeneratedPromptsAndSecrets(t *testing.T) {
	env := newTestEnv(t)
	env.requireNoError(env.Close())
	data, err := os.ReadFile("testdata/format-2.db")
	env.requireNoError(err)
	env.requireNoError(os.WriteFile(env.Home.DatabaseFile(), data, 0o600))
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

	// These rows have the form in which the format 2 release stored hook and log events.
	secret := "ghp_" + strings.Repeat("Zq7x", 9)
	const hook, log = store.FromHook | store.Counted, store.FromLog | store.Counted
	db, err := sql.Open("sqlite", env.Home.DatabaseFile())
	env.requireNoError(err)
	for index, row := range []struct {
		agent           string
		flags           store.Flags
		prompt, command string
	}{
		{"claude", hook, "poll the REMOVED queue", "./REMOVED.sh"},
		{"claude", log, "Read the output file to retrieve the result: /REMOVED", "cat REMOVED"},
		{"claude", log, "/cd REMOVED", "true"},
		{"claude", hook, `<channel source="ci">REMOVED`, "true"},
		{"codex", log, "<in-app-browser-context>REMOVED</in-app-browser-context>\n## My request:\nalign the logo", "true"},
		{"claude", hook, "log in with " + secret, "GH_TOKEN=" + secret + " gh pr list"},
	} {
		id := 1000 + index
		_, err := db.Exec("INSERT INTO turns VALUES (?1, ?1, ?2, ?3, '', ?4, ?5, '', 1, ?6, ?7)", id, row.agent, fmt.Sprint("s", id),
			now.UnixMilli(), int(row.flags), row.prompt, fmt.Sprintf(`[{"tool":"shell","target":%q,"flags":1}]`, row.command))
		env.requireNoError(err)
	}
	// The turns of this pattern have expired.
	_, err = db.Exec(`INSERT INTO patterns SELECT 'p90', NULL, kind, project, 'read-output', count, sessions, calls, 1, last_run, '', 0, 0, 0,
		'', 0, '', 0, 0, 0, 'Full transcript available at: /REMOVED', '', x'000000' FROM patterns WHERE id = 'p2'`)
	env.requireNoError(err)
	_, err = db.Exec("UPDATE notes SET value = 2000 WHERE name = 'revision'")
	env.requireNoError(err)
	env.requireNoError(db.Close())
	scheduled := agenttest.BuildClaudeTranscript(turn.Turn{Session: "s1000", Time: now, Prompt: "poll the REMOVED queue"}, "")[0]
	unrecorded := agenttest.BuildClaudeTranscript(turn.Turn{ID: 1, Session: "s1000", Time: now.Add(time.Hour), Prompt: "never imported"}, "")[0]
	logPath := agenttest.WriteLines(t, filepath.Join(os.Getenv("CLAUDE_CONFIG_DIR"), "projects", "p", "s1000.jsonl"),
		strings.Replace(scheduled, `"origin":{"kind":"human"}`, `"turnOrigin":"scheduled"`, 1), unrecorded)
	env.requireNoError(os.Chtimes(logPath, now, now))

	env.App, err = app.Open(env.Home)
	env.requireNoError(err)
	env.now, env.Now = now, func() time.Time { return env.now }
	env.requireNoError(env.Sync())

	totals, err := env.Store.LoadTotals()
	env.requireNoError(err)
	assertEqual(env, "turns", totals.TurnCount, 23+2)
	turns, err := env.Store.LoadTurns(1004)
	env.requireNoError(err)
	assertEqual(env, "prompt without context", turns[0].Prompt, "align the logo")
	dismissed, err := env.Store.GetPattern("p2")
	env.requireNoError(err)
	assertEqual(env, "decision", fmt.Sprint(dismissed.Decision, ": ", dismissed.Prompt), "dismissed: deploy main to staging please")
	files, err := filepath.Glob(env.Home.DatabaseFile() + "*")
	env.requireNoError(err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		env.requireNoError(err)
		assertEqual(env, "occurrences of removed text in "+file, bytes.Count(data, []byte("REMOVED"))+bytes.Count(data, []byte(secret)), 0)
	}
}

func TestPatternOfRetractedTurnsKeepsOnlyItsDecision(t *testing.T) {
	env := newTestEnv(t)
	replayTurns := func(kind turn.Kind) {
		for index := range 6 {
			task := sampleTasks[index%2]
			next := turn.Turn{Agent: "claude", Session: fmt.Sprint(index), Project: env.project, Time: env.now, Prompt: task[0]}
			for _, command := range task[1:] {
				next.Calls = append(next.Calls, turn.Call{Tool: turn.Shell, Target: command})
			}
			events := next.ToEvents()
			events[0].Kind, events[0].ID = kind, next.Session
			env.requireNoError(env.RecordEvents(events))
		}
		env.requireNoError(env.Sync())
	}
	replayTurns(turn.Prompted)
	assertEqual(env, "patterns before", len(env.listEntries()), 2)
	dismissed := env.listEntries()[0].Pattern
	dismissed.Decision, dismissed.DecidedAt = store.Dismissed, env.now
	env.requireNoError(env.Store.PutPattern(&dismissed))

	replayTurns(turn.Automated)
	entries := env.listEntries()
	assertEqual(env, "patterns after", len(entries), 1)
	assertEqual(env, "pattern", fmt.Sprint(entries[0].ID, " ", entries[0].Decision, " ", entries[0].Prompt), dismissed.ID+" dismissed (not typed by you)")
}
