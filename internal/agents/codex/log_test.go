package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

func formatRecord(kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2026-03-01T10:00:00.000Z","type":%q,"payload":{%s}}`, kind, fmt.Sprintf(payload, args...))
}

func formatMeta(id, fields string) string {
	return formatRecord("session_meta", `"id":%q,"cwd":"/src/shop",%s`, id, fields)
}

const (
	interactiveMeta = `"source":"cli","originator":"codex-tui","history_mode":"paginated"`
	execMeta        = `"source":"exec","originator":"codex_exec","history_mode":"paginated"`
	legacyMeta      = `"source":"cli","originator":"codex-tui","history_mode":"legacy"`
	subagentMeta    = `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"s1"}}},"history_mode":"paginated"`
)

func formatTaskStarted(turnID, trigger string) string {
	return formatRecord("event_msg", `"type":"task_started","turn_attribution":{"turn_trigger":%q},"turn_id":%q,"root_turn_id":"t1"`, trigger, turnID)
}

func formatItem(turnID, fields string, args ...any) string {
	return formatRecord("event_msg", `"type":"item_completed","turn_id":%q,"item":{%s}`, turnID, fmt.Sprintf(fields, args...))
}

func formatMessage(turnID, id, text string) string {
	return formatItem(turnID, `"type":"UserMessage","id":%q,"content":[{"type":"text","text":%q}]`, id, text)
}

func formatCommand(turnID, id, script, status string) string {
	return formatItem(turnID, `"type":"CommandExecution","id":%q,"command":["/bin/zsh","-lc",%q],"status":%q,"aggregated_output":"OUTPUT"`, id, script, status)
}

func formatLegacyMessage(text string) string {
	return formatRecord("event_msg", `"type":"user_message","message":%q`, text)
}

func formatFunctionCall(id, name, arguments string) string {
	return formatRecord("response_item", `"type":"function_call","name":%q,"arguments":%q,"call_id":%q`, name, arguments, id)
}

func formatFunctionOutput(id, output string) string {
	return formatRecord("response_item", `"type":"function_call_output","call_id":%q,"output":%q`, id, output)
}

func writeLog(t testing.TB, lines ...string) string {
	return agenttest.WriteLines(t, filepath.Join(t.TempDir(), "rollout-1.jsonl"), lines...)
}

func readEvents(t *testing.T, lines ...string) []turn.Event {
	t.Helper()
	return agenttest.ReadLog(t, Agent{}, writeLog(t, lines...))
}

var sessionLines = []string{
	formatMeta("s1", interactiveMeta),
	formatTaskStarted("t1", "user"),
	formatRecord("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"# AGENTS.md instructions for /src/shop"}]`),
	formatRecord("turn_context", `"turn_id":"t1","cwd":"/src/shop/api"`),
	formatMessage("t1", "m1", "ship it"),
	formatFunctionCall("c1", "exec_command", `{"cmd":"make test"}`),
	formatCommand("t1", "c1", "make test", "failed"),
	formatItem("t1", `"type":"FileChange","id":"c2","changes":{"/src/shop/z.go":{"content":"CONTENT"},"/src/shop/a.go":{}},"status":"completed"`),
	formatMessage("t1", "m2", "and be quick"),
	formatCommand("t1", "c3", "rm -rf build", "declined"),
	formatItem("t1", `"type":"CommandExecution","id":"c4","command":["ls"],"source":"user_shell","status":"completed"`),
	formatItem("t1", `"type":"McpToolCall","id":"c5","server":"my-tracker","tool":"close","arguments":{"issue":"VALUE"},"status":"completed"`),
	formatItem("t1", `"type":"WebSearch","id":"c6","action":{"url":"https://go.dev/doc?q=VALUE"}`),
	formatItem("t1", `"type":"SubAgentActivity","id":"c7","kind":"started"`),
	formatItem("t1", `"type":"SubAgentActivity","id":"c8","kind":"completed"`),
	formatItem("t1", `"type":"AgentMessage","id":"a1","content":[{"type":"Text","text":"REPLY"}]`),
	formatRecord("event_msg", `"type":"turn_aborted","turn_id":"t1"`),
	formatRecord("compacted", `"message":"SUMMARY","replacement_history":[{"type":"message","role":"user"}]`),
	formatRecord("hologram", `"type":"unheard_of"`),
	formatTaskStarted("t2", "user"),
	formatItem("t2", `"type":"UserMessage","id":"m3","content":[{"type":"text","text":"now use $release"},{"type":"skill","name":"release"}]`),
	formatCommand("t1", "c9", "make serve", "completed"),
}

func TestLogDecodesPromptsAndCalls(t *testing.T) {
	events := readEvents(t, sessionLines...)
	agenttest.AssertEvents(t, events,
		"prompt ship it", "failed shell make test", "edit /src/shop/a.go", "edit /src/shop/z.go", "mid-turn prompt and be quick", "rejection",
		"mcp my_tracker/close issue", "web go.dev", "subagent", "prompt now use $release", "skill release", "shell make serve")
	if lateCall := events[len(events)-1]; lateCall.PromptID != "t1" || lateCall.Session != "s1" || lateCall.Dir != "/src/shop/api" || lateCall.Time.Year() != 2026 {
		t.Errorf("a command that ended in a later turn: %+v", lateCall)
	}
	ids := map[string]bool{}
	for _, event := range events {
		ids[event.ID] = true
	}
	if len(ids) != len(events) || ids[""] {
		t.Errorf("ids are not unique: %v", ids)
	}
}

func TestTurnTriggerDeterminesHeadlessFlag(t *testing.T) {
	turns := []string{formatMessage("t0", "m0", "first"), formatTaskStarted("t1", "user"), formatMessage("t1", "m1", "typed"), formatTaskStarted("t2", "exec"), formatMessage("t2", "m2", "scripted")}
	agenttest.AssertEvents(t, readEvents(t, append([]string{formatMeta("s1", execMeta)}, turns...)...), "headless prompt first", "prompt typed", "headless prompt scripted")
	agenttest.AssertEvents(t, readEvents(t, append([]string{formatMeta("s1", `"source":"exec","originator":"codex_sdk_ts"`)}, turns...)...),
		"sdk prompt first", "prompt typed", "prompt scripted")
}

func TestSubagentCallsBelongToParentTurn(t *testing.T) {
	events := readEvents(t, formatMeta("s2", subagentMeta), formatMeta("s1", interactiveMeta), formatTaskStarted("t9", "user"), formatMessage("t9", "m1", "the model's task"), formatCommand("t9", "c1", "make", "completed"))
	agenttest.AssertEvents(t, events, "shell make")
	if events[0].Session != "s1" || events[0].PromptID != "t1" {
		t.Errorf("%+v", events[0])
	}
	agenttest.AssertEvents(t, readEvents(t, formatMeta("s2", subagentMeta+`,"originator":"codex_exec"`), formatCommand("t9", "c1", "make", "completed")), "headless shell make")
}

var legacySessionLines = []string{
	formatMeta("s1", legacyMeta),
	formatLegacyMessage("<environment_context>\n<cwd>/src/shop</cwd>\n</environment_context>"),
	formatLegacyMessage("ship it"),
	formatFunctionCall("c1", "shell", `{"command":["bash","-lc","make test"]}`),
	formatFunctionOutput("c1", `{"output":"OUTPUT","metadata":{"exit_code":2}}`),
	formatFunctionCall("c2", "shell", `{"command":["git","commit","-m","a fix"]}`),
	formatFunctionOutput("c2", "Exit code: 0\nOutput:\nExit code: 1"),
	formatFunctionCall("c3", "exec_command", `{"cmd":"make lint"}`),
	formatFunctionOutput("c3", "Chunk ID: 1\nProcess exited with code 10\nOutput:\n"),
	formatRecord("response_item", `"type":"custom_tool_call","call_id":"c4","name":"apply_patch","input":%q`, "*** Begin Patch\n*** Update File: a.go\n+CONTENT\n*** End Patch"),
	formatRecord("response_item", `"type":"custom_tool_call","call_id":"c5","name":"exec","input":%q`, `text(await tools.exec_command({workdir: "/", cmd: "echo \"hi\""}))`),
	formatRecord("response_item", `"type":"custom_tool_call_output","call_id":"c5","output":[{"text":"Script completed"},{"text":%q}]`, `{"exit_code":1}`),
	formatRecord("response_item", `"type":"custom_tool_call","call_id":"c6","name":"exec","input":%q`, `for (const cmd of all) await tools.exec_command({cmd}); tools.apply_patch(p)`),
	formatRecord("event_msg", `"type":"patch_apply_end","call_id":"exec-7","success":true,"changes":{"/src/shop/b.go":{}}`),
	formatLegacyMessage("ship it"),
}

func TestLegacyLogDecodesFunctionCalls(t *testing.T) {
	events := readEvents(t, legacySessionLines...)
	agenttest.AssertEvents(t, events, "prompt ship it", "shell make test", "failure", "shell git commit -m 'a fix'", "shell make lint", "failure",
		"edit a.go", `shell echo "hi"`, "failure", "edit /src/shop/b.go", "prompt ship it")
	if events[0].ID == events[len(events)-1].ID {
		t.Error("two identical prompts have the same id")
	}
}

func TestConvertedOrForkedLogKeepsItsIDs(t *testing.T) {
	call := formatFunctionCall("c1", "exec_command", `{"cmd":"make"}`)
	for name, logs := range map[string][2][]string{
		"converted": {
			{formatMeta("s1", legacyMeta), formatTaskStarted("t1", ""), formatLegacyMessage("ship it"), call},
			{formatMeta("s1", interactiveMeta), formatTaskStarted("t1", ""), formatMessage("t1", "item-1", "ship it"), call},
		},
		"converted without turn ids": {
			{formatMeta("s1", legacyMeta), formatLegacyMessage("ship it"), call, formatLegacyMessage("again")},
			{formatMeta("s1", interactiveMeta), formatTaskStarted("rollout-3", ""), formatMessage("rollout-3", "item-1", "ship it"), call, formatTaskStarted("rollout-9", ""), formatMessage("rollout-9", "item-2", "again")},
		},
		"forked": {
			{formatMeta("s1", legacyMeta), formatLegacyMessage("ship it"), call},
			{formatMeta("s2", legacyMeta), formatMeta("s1", legacyMeta), formatLegacyMessage("ship it"), call},
		},
	} {
		before, after := readEvents(t, logs[0]...), readEvents(t, logs[1]...)
		if len(before) < 2 || !slices.EqualFunc(before, after, func(a, b turn.Event) bool { return a.ID == b.ID }) {
			t.Errorf("%s:\n%+v\n%+v", name, before, after)
		}
	}
}

func TestConvertedLogsShareNoIDs(t *testing.T) {
	first := readEvents(t, formatMeta("s1", interactiveMeta), formatMessage("rollout-3", "item-1", "ship it"))
	second := readEvents(t, formatMeta("s2", interactiveMeta), formatMessage("rollout-3", "item-1", "ship it"))
	if first[0].ID == second[0].ID {
		t.Errorf("both prompts are %s", first[0].ID)
	}
}

func TestLogDecodingIgnoresJSONWhitespace(t *testing.T) {
	spaced := strings.NewReplacer(`":{`, `": {`, `","`, `", "`).Replace(strings.Join(sessionLines, "\n"))
	if actual, expected := len(readEvents(t, spaced)), len(readEvents(t, sessionLines...)); actual != expected {
		t.Errorf("%d events, expected %d", actual, expected)
	}
}

func TestIsLogMatchesOnlyRolloutFiles(t *testing.T) {
	for name, expected := range map[string]bool{"rollout-1.jsonl": true, "rollout-1.jsonl.zst": true, "rollout-1.jsonl.tmp": false, "history.jsonl": false} {
		if (Agent{}).IsLog(filepath.Join("sessions", name)) != expected {
			t.Errorf("%s: expected %v", name, expected)
		}
	}
}

func FuzzLogYieldsOnlyCompleteEvents(f *testing.F) {
	for _, line := range slices.Concat(sessionLines, legacySessionLines) {
		f.Add(line, true)
		f.Add(line, false)
	}
	f.Fuzz(func(t *testing.T, lines string, isLegacy bool) {
		first := sessionLines[0]
		if isLegacy {
			first = legacySessionLines[0]
		}
		for _, event := range agenttest.DecodeLog(Agent{}, "", first+"\n"+lines) {
			if event.Session != "s1" || event.Kind == turn.Prompted && (event.Prompt == "" || event.ID == "") || event.Kind == turn.Called && event.Call.Tool == "" {
				t.Errorf("%+v", event)
			}
		}
	})
}

func BenchmarkLog(b *testing.B) {
	var lines [][]byte
	size := 0
	for _, line := range sessionLines {
		line = strings.NewReplacer("OUTPUT", strings.Repeat(`ok  shop/api 0.1s\n`, 200), "REPLY", strings.Repeat("word ", 200)).Replace(line)
		lines, size = append(lines, []byte(line)), size+len(line)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	var events []turn.Event
	for b.Loop() {
		reader := Agent{}.NewLogReader("", "")
		for _, line := range lines {
			events = reader.DecodeLine(events[:0], line)
		}
	}
}
