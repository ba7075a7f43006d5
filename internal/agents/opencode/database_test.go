package opencode

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

const (
	version1Schema = `CREATE TABLE session (id, parent_id, directory, permission, time_created, time_updated);
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (message_id, time_created, time_updated, data);`
	version2Schema = `CREATE TABLE session_v2 (id, parent_id, directory, time_created, time_updated);
		CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);`
	runPermission = `[{"permission":"question","pattern":"*","action":"deny"}]`
)

// The times in these helpers are in hours since the Unix epoch, which also serve as message ids.
const hourMillis = 3_600_000

func formatVersion1Session(id, parentID, permission string, created int) string {
	return fmt.Sprintf("INSERT INTO session VALUES ('%s', nullif('%s', ''), '/src/shop', '%s', %d, %[4]d);", id, parentID, permission, created*hourMillis)
}

func formatVersion1Message(sessionID, role string, created int, parts ...string) string {
	script := fmt.Sprintf(`INSERT INTO message VALUES ('%s%d', '%[1]s', %[2]d, '{"role":%q}');`, sessionID, created*hourMillis, role)
	for _, part := range parts {
		script += fmt.Sprintf("INSERT INTO part VALUES ('%s%d', %[2]d, %[2]d, '%s');", sessionID, created*hourMillis, part)
	}
	return script
}

func formatVersion2Session(id string, created int) string {
	return fmt.Sprintf("INSERT INTO session_v2 VALUES ('%s', NULL, '/src/shop', %d, %[2]d);", id, created*hourMillis)
}

func formatVersion2Message(sessionID, messageType string, created int, data string) string {
	return fmt.Sprintf(`INSERT INTO session_message VALUES ('%s%d', '%[1]s', '%[3]s', %[2]d, %[2]d, %[2]d, '%[4]s');
		UPDATE session_v2 SET time_updated = max(time_updated, %[2]d) WHERE id = '%[1]s';`, sessionID, created*hourMillis, messageType, data)
}

func formatTextPart(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }

func formatShellPart(command, stateFields string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"bash","callID":"call_0","state":{"input":{"command":%q},%s}}`, command, stateFields)
}

func formatShellContent(command, stateFields string) string {
	return fmt.Sprintf(`{"content":[{"type":"tool","name":"shell","id":"call_0","state":{"input":{"command":%q},%s}}]}`, command, stateFields)
}

func formatTypedMessage(text string) string {
	return fmt.Sprintf(`{"text":%q,"files":[],"agents":[]}`, text)
}

const completedState = `"status":"completed","metadata":{"exit":0}`

// testDatabase is a database and the state of its reader.
type testDatabase struct {
	*testing.T
	state   string
	skipped []string
}

func newTestDatabase(t *testing.T) *testDatabase {
	agenttest.SetTempHome(t)
	return &testDatabase{T: t}
}

// executeAndRead runs statements, and returns the events since the previous call.
func (d *testDatabase) executeAndRead(statements ...string) (events []turn.Event) {
	d.Helper()
	agenttest.ExecuteSQL(d, resolveDatabasePath(), strings.Join(statements, "\n"))
	var err error
	d.state, err = Agent{}.ReadDatabase(agents.DatabaseRequest{
		Path: resolveDatabasePath(), State: d.state,
		OnEvents: func(next []turn.Event, _ float64) bool { events = append(events, next...); return true },
		OnSkip:   func(err error) { d.skipped = append(d.skipped, err.Error()) },
	})
	agenttest.RequireNoError(d, err)
	return events
}

func TestVersion1YieldsOnlyTypedPromptsAndExecutedCalls(t *testing.T) {
	events := newTestDatabase(t).executeAndRead(version1Schema,
		formatVersion1Session("a", "", "", 1), formatVersion1Session("child", "a", "", 3), formatVersion1Session("fork", "", "", 20),
		formatVersion1Session("run", "", runPermission, 30),
		formatVersion1Message("a", "user", 1, formatTextPart("fix @a.go"), `{"type":"text","text":"file content","synthetic":true}`, `{"type":"file"}`),
		formatVersion1Message("a", "assistant", 2, formatTextPart("reply"), formatShellPart("make", `"status":"completed","metadata":{"exit":2}`),
			formatShellPart("rm x", `"status":"error","error":"The user rejected permission to use this specific tool call."`),
			formatShellPart("sleep 9", `"status":"running"`)),
		formatVersion1Message("child", "user", 3, formatTextPart("explore")),
		formatVersion1Message("child", "assistant", 4, formatShellPart("ls", completedState)),
		formatVersion1Message("a", "user", 5, `{"type":"text","text":"Continue","synthetic":true}`),
		formatVersion1Message("a", "assistant", 6, `{"type":"tool","tool":"apply_patch","callID":"call_0","state":{"status":"completed",`+
			`"input":{"patchText":"*** Begin Patch\n*** Add File: a.go\n+x\n*** Update File: b.go\n*** End Patch"}}}`),
		formatVersion1Message("a", "user", 7, `{"type":"text","text":"`+userShellNotice+`","synthetic":true}`),
		formatVersion1Message("a", "assistant", 8, formatShellPart("whoami", completedState)),
		formatVersion1Message("a", "user", 9, `{"type":"subtask","command":"review","prompt":"expanded"}`),
		formatVersion1Message("fork", "user", 1, formatTextPart("fix @a.go")),
		formatVersion1Message("fork", "user", 21, formatTextPart("try again")),
		formatVersion1Message("run", "user", 31, formatTextPart("scripted")),
		formatVersion1Message("run", "assistant", 32, formatShellPart("date", completedState)))
	agenttest.AssertEvents(t, events, "prompt fix @a.go", "failed shell make", "shell ls", "edit a.go", "edit b.go", "prompt /review",
		"prompt try again", "headless prompt scripted", "headless shell date")
	seenIDs := map[string]bool{}
	for i, event := range events {
		if seenIDs[event.ID] || i < 6 && event.Session != "a" {
			t.Errorf("repeated id or wrong session: %+v", event)
		}
		seenIDs[event.ID] = true
	}
}

func TestVersion2YieldsOnlyTypedPromptsAndExecutedCalls(t *testing.T) {
	agenttest.AssertEvents(t, newTestDatabase(t).executeAndRead(version2Schema, formatVersion2Session("a", 1),
		formatVersion2Message("a", "user", 1, formatTypedMessage("fix it")),
		formatVersion2Message("a", "assistant", 2, formatShellContent("rm x", `"status":"error","error":{"type":"permission.rejected"}`)),
		formatVersion2Message("a", "assistant", 3, formatShellContent("rm y", `"status":"error","error":{"type":"aborted","message":"The user declined this tool call"}`)),
		formatVersion2Message("a", "synthetic", 4, `{"text":"a job ended"}`),
		formatVersion2Message("a", "assistant", 5, formatShellContent("make", `"status":"error","error":{"type":"tool.execution"}`)),
		formatVersion2Message("a", "idle", 6, "{}"),
		formatVersion2Message("a", "synthetic", 7, `{"text":"a schedule fired"}`),
		formatVersion2Message("a", "assistant", 8, formatShellContent("poll", completedState)),
		formatVersion2Message("a", "user", 9, `{"text":"scripted","files":[]}`),
		formatVersion2Message("a", "assistant", 10, formatShellContent("date", completedState)),
	), "prompt fix it", "failed shell make", "headless prompt scripted", "headless shell date")
}

func TestMigratedSessionIsReadOnceAndStaysHeadless(t *testing.T) {
	agenttest.AssertEvents(t, newTestDatabase(t).executeAndRead(version1Schema, version2Schema,
		formatVersion1Session("a", "", runPermission, 1), formatVersion1Message("a", "user", 1, formatTextPart("scripted")),
		formatVersion2Session("a", 1), formatVersion2Message("a", "user", 1, `{"text":"scripted"}`),
		formatVersion2Message("a", "user", 2, formatTypedMessage("go on")),
	), "headless prompt scripted", "prompt go on")
}

func TestReadResumesAndNoticesImportedSession(t *testing.T) {
	d := newTestDatabase(t)
	d.executeAndRead(version2Schema, formatVersion2Session("a", 10), formatVersion2Message("a", "user", 10, `{"text":"scripted","files":[]}`),
		formatVersion2Message("a", "system", 11, "{}"))
	agenttest.AssertEvents(t, d.executeAndRead(formatVersion2Message("a", "assistant", 12, formatShellContent("ls", completedState))), "headless shell ls")
	agenttest.AssertEvents(t, d.executeAndRead(formatVersion2Session("old", 1), formatVersion2Message("old", "user", 1, formatTypedMessage("imported"))),
		"prompt imported", "headless prompt scripted", "headless shell ls")
}

func TestUnknownSchemaAndRecordsAreNamedAndSkipped(t *testing.T) {
	d := newTestDatabase(t)
	agenttest.AssertEvents(t, d.executeAndRead("CREATE TABLE session (id);", version2Schema, formatVersion2Session("a", 1),
		formatVersion2Message("a", "hologram", 1, "{}"), formatVersion2Message("a", "user", 2, `{"text":"trunc`),
		formatVersion2Message("a", "assistant", 3, `{"content":[{"type":"video"},{"type":"video"}]}`),
		formatVersion2Message("a", "user", 4, formatTypedMessage("fix it")),
	), "prompt fix it")
	for _, expected := range []string{"unknown schema for the sessions in table session:", `1 message of the unknown type "hologram"`,
		`2 parts of the unknown type "video"`, "1 row of session_message whose data is not a JSON object"} {
		if !strings.Contains(strings.Join(d.skipped, "\n"), expected) {
			t.Errorf("%q is not in %q", expected, d.skipped)
		}
	}
	agenttest.ExecuteSQL(t, resolveDatabasePath(), "DROP TABLE session; ALTER TABLE session_v2 RENAME TO session_v3")
	if finding := checkDatabase(); finding.Fix == "" || !strings.Contains(finding.Detail, "unknown schema") {
		t.Errorf("%+v", finding)
	}
}

func TestRuleDoesNotShadowFallbackFileOfVersion1(t *testing.T) {
	d, project := newTestDatabase(t), t.TempDir()
	agenttest.WriteLines(t, filepath.Join(project, "CLAUDE.md"), "Use tabs.")
	for _, test := range [][2]string{{version1Schema, "CLAUDE.md"}, {version2Schema, "AGENTS.md"}} {
		d.executeAndRead(test[0])
		if actual := (Agent{}).SearchPaths(project).Rules; actual != filepath.Join(project, test[1]) {
			t.Errorf("Rules = %s, expected %s", actual, test[1])
		}
	}
}
