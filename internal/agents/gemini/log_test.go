package gemini

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

// formatTimestamp returns the RFC 3339 time that is seconds after the start of the test session.
func formatTimestamp(seconds int) string {
	return time.Date(2026, 3, 1, 10, 0, seconds, 0, time.UTC).Format(time.RFC3339)
}

var headerRecord = fmt.Sprintf(`{"sessionId":"s1","projectHash":"h","startTime":%q,"kind":"main"}`, formatTimestamp(0))

const resumeRecord = `{"$set":{"sessionId":"s1"}}`

func formatUserMessage(second int, text string) string {
	return fmt.Sprintf(`{"id":"m%d","timestamp":%q,"type":"user","content":[{"text":%q}]}`, second, formatTimestamp(second), text)
}

func formatExpandedMessage(second int, displayedText, sentText string) string {
	return strings.TrimSuffix(formatUserMessage(second, sentText), "}") + fmt.Sprintf(`,"displayContent":[{"text":%q}]}`, displayedText)
}

func formatToolCall(second int, tool, args, status, output string) string {
	return fmt.Sprintf(`{"id":"g%d","timestamp":%[2]q,"type":"gemini","content":"REPLY","toolCalls":[{"id":"c%[1]d","name":%[3]q,"args":%s,`+
		`"result":[{"functionResponse":{"response":{"output":%q}}}],"status":%q,"timestamp":%[2]q}]}`, second, formatTimestamp(second), tool, args, output, status)
}

func formatShellCall(second int, command, status, output string) string {
	return formatToolCall(second, "run_shell_command", fmt.Sprintf(`{"command":%q}`, command), status, output)
}

func formatHistoryEntry(session string, second int, text string) string {
	return fmt.Sprintf("{\n  \"sessionId\": %q,\n  \"type\": \"user\",\n  \"message\": %q,\n  \"timestamp\": %q\n}", session, text, formatTimestamp(second))
}

// testProject is Gemini CLI's state directory for one project.
type testProject struct {
	testing.TB
	dir string
}

func newProject(t testing.TB, typedLines ...string) testProject {
	p := testProject{t, filepath.Join(t.TempDir(), "tmp", "shop")}
	agenttest.WriteLines(t, filepath.Join(p.dir, ".project_root"), "/src/shop")
	agenttest.WriteLines(t, filepath.Join(p.dir, "logs.json"), "[", strings.Join(typedLines, ",\n"), "]")
	return p
}

func (p testProject) writeChatFile(name string, lines ...string) string {
	return agenttest.WriteLines(p, filepath.Join(p.dir, "chats", name), lines...)
}

func (p testProject) writeLog(lines ...string) string {
	return p.writeChatFile("session-2026-03-01T10-00-s1.jsonl", lines...)
}

func (p testProject) readEvents(lines ...string) []turn.Event {
	p.Helper()
	return agenttest.ReadLog(p, Agent{}, p.writeLog(lines...))
}

var sessionHistory = []string{
	formatHistoryEntry("s1", 1, "ship it"), formatHistoryEntry("s1", 20, "explain @a.go"), formatHistoryEntry("s1", 30, "/release as a patch"), formatHistoryEntry("s1", 40, "/compress"), formatHistoryEntry("s1", 50, "ship it"),
}

var sessionLines = []string{
	headerRecord,
	formatUserMessage(0, "<session_context>\nINSTRUCTIONS\n</session_context>"),
	formatUserMessage(2, "ship it"),
	`{"$set":{"lastUpdated":"2026-03-01T10:00:02Z"}}`,
	formatShellCall(3, "make test", "scheduled", ""),
	formatShellCall(3, "make test", "success", "Output: OUTPUT\nExit Code: 2\nProcess Group PGID: 7"),
	`{"id":"r3","type":"user","content":[{"functionResponse":{"response":{"output":"OUTPUT"}}}]}`,
	formatShellCall(4, "make", "success", "Output: OUTPUT\nProcess Group PGID: 8"),
	formatToolCall(5, "replace", `{"file_path":"a.go","new_string":"CONTENT"}`, "success", "CONTENT"),
	formatToolCall(6, "read_file", `{"file_path":"gone.go"}`, "error", ""),
	formatShellCall(7, "sleep 99", "cancelled", "[Operation Cancelled] User cancelled tool execution."),
	strings.Replace(formatShellCall(10, "make watch", "cancelled", ""), `"status"`, `"resultDisplay":[[{"text":"OUTPUT"}]],"status"`, 1),
	formatShellCall(9, "rm -r build", "cancelled", "[Operation Cancelled] Reason: User denied execution."),
	fmt.Sprintf(`{"id":"i8","timestamp":%q,"type":"info","content":"Request cancelled."}`, formatTimestamp(8)),
	formatExpandedMessage(21, "explain @a.go", "explain @a.go\n--- Content from referenced files ---\nCONTENT"),
	formatToolCall(31, "activate_skill", `{"name":"release"}`, "success", "CONTENT"),
	formatExpandedMessage(32, "/release as a patch", "as a patch"),
	formatUserMessage(41, "<state_snapshot>SUMMARY</state_snapshot>"),
	formatUserMessage(42, "ship it"),
	`{"$set":{"messages":[` + formatUserMessage(2, "ship it") + `]}}`,
	`{"$patch":{"removeIds":["m2"]}}`,
	`{"$rewindTo":"m21"}`,
	formatUserMessage(51, "<hook_context>NOTE</hook_context>\n\nship it"),
	formatToolCall(52, "activate_skill", `{"name":"release"}`, "success", "CONTENT"),
}

func TestLogDecodesPromptsAndCalls(t *testing.T) {
	events := newProject(t, sessionHistory...).readEvents(sessionLines...)
	agenttest.AssertEvents(t, events, "prompt ship it", "failed shell make test", "shell make", "edit a.go", "failed read gone.go", "failed shell sleep 99", "failed shell make watch", "rejection",
		"prompt explain @a.go", "prompt /release as a patch", "prompt ship it", "skill release")
	if call := events[1]; call.ID != "c3" || call.Session != "s1" || call.Dir != "/src/shop" || call.Time.Format(time.RFC3339) != formatTimestamp(3) {
		t.Errorf("%+v", call)
	}
}

func TestPromptSourceClassification(t *testing.T) {
	longText := strings.Repeat("word ", 20_000)
	for name, test := range map[string]struct{ typed, log, expected []string }{
		"a headless run": {
			nil, []string{formatExpandedMessage(1, "/notes", "CONTENT"), formatShellCall(2, "make", "success", "")}, []string{"headless prompt /notes", "headless shell make"},
		},
		"a headless run beside a terminal": {
			[]string{formatHistoryEntry("s0", 1, "ship it"), formatHistoryEntry("s0", 1, "/notes")}, []string{formatUserMessage(2, "ship it")}, []string{"headless prompt ship it"},
		},
		"a headless run that resumes a user's session": {
			[]string{formatHistoryEntry("s1", 1, "/notes"), formatHistoryEntry("s1", 3, "/quit")}, []string{formatExpandedMessage(2, "/notes", "CONTENT"), resumeRecord, formatUserMessage(30, "go on")},
			[]string{"prompt /notes", "headless prompt go on"},
		},
		"a user who resumes a headless run": {
			[]string{formatHistoryEntry("s1", 29, "go on")}, []string{formatUserMessage(1, "ship it"), resumeRecord, formatUserMessage(30, "go on")}, []string{"headless prompt ship it", "prompt go on"},
		},
		"an editor": {
			nil, []string{formatUserMessage(40, "fix @a.go\n--- Content from referenced context ---\nCONTENT"), formatUserMessage(41, "go on")}, []string{"prompt fix @a.go", "prompt go on"},
		},
		"a user, after /clear": {
			[]string{formatHistoryEntry("s0", -1, "/clear"), formatHistoryEntry("s0", 1, "ship it")}, []string{formatUserMessage(2, "ship it")}, []string{"prompt ship it"},
		},
		"a user who restores a saved chat": {
			[]string{formatHistoryEntry("s1", 20, "/chat resume old"), formatHistoryEntry("s1", 30, "go on")}, []string{formatUserMessage(21, "said long ago"), formatUserMessage(31, "go on")}, []string{"prompt go on"},
		},
		"a user, in a release that logs only the expansion": {
			[]string{formatHistoryEntry("s1", 1, "/notes today")}, []string{formatUserMessage(2, "CONTENT today")}, []string{"prompt /notes today"},
		},
		"a user whose long paste was truncated": {
			[]string{formatHistoryEntry("s1", 1, longText+"end")}, []string{formatUserMessage(2, longText[:len(longText)/2])}, []string{"prompt " + longText + "end"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			agenttest.AssertEvents(t, newProject(t, test.typed...).readEvents(append([]string{headerRecord}, test.log...)...), test.expected...)
		})
	}
}

func TestLogWithoutInputHistoryIsInteractive(t *testing.T) {
	p := newProject(t)
	agenttest.RequireNoError(t, os.Remove(filepath.Join(p.dir, "logs.json")))
	agenttest.AssertEvents(t, p.readEvents(headerRecord, formatUserMessage(1, "ship it")), "prompt ship it")
}

func TestSubagentCallsBelongToParentTurn(t *testing.T) {
	p := newProject(t, formatHistoryEntry("s1", 29, "go on"))
	p.writeLog(headerRecord, formatUserMessage(1, "ship it"), resumeRecord, formatUserMessage(30, "go on"))
	for start, expected := range map[int]string{5: "headless shell make", 35: "shell make"} {
		events := agenttest.ReadLog(t, Agent{}, p.writeChatFile("s1/sub.jsonl",
			fmt.Sprintf(`{"sessionId":"sub","startTime":%q,"kind":"subagent"}`, formatTimestamp(start)), formatUserMessage(start, "the model's task"),
			formatShellCall(start+1, "make", "success", ""), formatToolCall(start+2, "complete_task", "{}", "success", "")))
		if agenttest.AssertEvents(t, events, expected); events[0].Session != "s1" || events[0].Dir != "/src/shop" {
			t.Errorf("%+v", events[0])
		}
	}
}

func TestLegacyLogIsReadAsOneDocument(t *testing.T) {
	p := newProject(t, sessionHistory...)
	agenttest.RequireNoError(t, os.Remove(filepath.Join(p.dir, ".project_root")))
	agenttest.WriteLines(t, filepath.Join(p.dir, "..", "..", "projects.json"), `{"projects":{"/src/other":"other","/src/shop":"shop-1"}}`)
	path := p.writeChatFile("session-1.json", "{", fmt.Sprintf(`"sessionId": "s1", "projectHash": "%x",`, sha256.Sum256([]byte("/src/shop"))), `"messages": [`,
		fmt.Sprintf(`{"id": "m2", "timestamp": %q, "type": "user", "content": "ship it"},`, formatTimestamp(2)), formatShellCall(4, "make", "success", "Exit Code: 0"), "]", "}")
	events := agenttest.DecodeLog(Agent{}, path, agenttest.ReadFile(t, path))
	if agenttest.AssertEvents(t, events, "prompt ship it", "shell make"); events[0].Dir != "/src/shop" {
		t.Errorf("%+v", events[0])
	}
}

func TestIsLogMatchesOnlyChatFiles(t *testing.T) {
	for name, expected := range map[string]bool{
		"shop/chats/session-1.jsonl": true, "shop/chats/session-1.json": true, "shop/chats/s1/sub.jsonl": true,
		"shop/chats/session-1.jsonl.tmp-7": false, "shop/logs.json": false, "shop/logs/session-1.jsonl": false,
	} {
		if (Agent{}).IsLog(filepath.Join(t.TempDir(), name)) != expected {
			t.Errorf("%s: expected %v", name, expected)
		}
	}
}

func FuzzLogYieldsOnlyCompleteEvents(f *testing.F) {
	for _, record := range sessionLines {
		f.Add(record, strings.Join(sessionHistory, ","))
	}
	f.Fuzz(func(t *testing.T, records, typedLines string) {
		for _, event := range agenttest.DecodeLog(Agent{}, newProject(t, typedLines).writeLog(), headerRecord+"\n"+records) {
			if event.Session == "" || event.Kind == turn.Prompted && event.Prompt == "" || strings.Contains(event.Prompt, "\n--- Content from referenced ") {
				t.Errorf("%+v", event)
			}
		}
	})
}

func BenchmarkLog(b *testing.B) {
	path := newProject(b, sessionHistory...).writeLog()
	var lines [][]byte
	size := 0
	for _, line := range sessionLines {
		line = strings.NewReplacer("OUTPUT", strings.Repeat(`ok  shop/api 0.1s\n`, 200), "CONTENT", strings.Repeat("word ", 1000)).Replace(line)
		lines, size = append(lines, []byte(line)), size+len(line)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	var events []turn.Event
	for b.Loop() {
		reader := Agent{}.NewLogReader(path, "")
		for _, line := range lines {
			events = reader.DecodeLine(events[:0], line)
		}
	}
}
