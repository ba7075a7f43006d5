package gemini

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

func formatPayload(name string, second int, fields string, args ...any) string {
	return fmt.Sprintf(`{"session_id":"s1","cwd":"/src/shop","hook_event_name":%q,"timestamp":%q,%s}`, name, formatTimestamp(second), fmt.Sprintf(fields, args...))
}

func decodeHook(t *testing.T, payload string) []turn.Event {
	return agenttest.MustDecodeHook(t, Agent{}, payload)
}

func TestHookDecodesToolCalls(t *testing.T) {
	for _, test := range []struct{ tool, input, more, expected string }{
		{"run_shell_command", `{"command":"make"}`, `"tool_response":{"llmContent":"Output: ok\nProcess Group PGID: 7"}`, "shell make"},
		{"run_shell_command", `{"command":"make"}`, `"tool_response":{"llmContent":"Output: no\nExit Code: 2\nProcess Group PGID: 7"}`, "failed shell make"},
		{"run_shell_command", `{"command":"make"}`, `"tool_response":{"llmContent":"<untrusted_context>\nCommand was cancelled by user"}`, "failed shell make"},
		{"read_file", `{"file_path":"a.go"}`, `"tool_response":{"error":{"type":"file_not_found"}}`, "failed read a.go"},
		{"read_file", `{"file_path":"ci.log"}`, `"tool_response":{"llmContent":"make\nExit Code: 2"}`, "read ci.log"},
		{"write_file", `{"file_path":"a.go","content":"CONTENT"}`, `"tool_response":{}`, "edit a.go"},
		{"grep_search", `{"pattern":"VALUE"}`, `"tool_response":{}`, "search"},
		{"web_fetch", `{"prompt":"Read (https://go.dev/doc?q=VALUE)."}`, `"tool_response":{}`, "web go.dev"},
		{"activate_skill", `{"name":"release"}`, `"tool_response":{}`, "skill release"},
		{"invoke_agent", `{"agent_name":"generalist","prompt":"VALUE"}`, `"tool_response":{}`, "subagent generalist"},
		{"mcp_my_tracker_close", `{"issue":"VALUE"}`, `"mcp_context":{"server_name":"my_tracker","tool_name":"close"}`, "mcp my_tracker/close issue"},
		{"complete_task", `{"result":"VALUE"}`, `"tool_response":{}`, ""},
		{"unheard_of", `{"a":"VALUE"}`, `"tool_response":{}`, "other unheard_of"},
	} {
		agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterTool", 1, `"tool_name":%q,"tool_input":%s,%s`, test.tool, test.input, test.more)), test.expected)
	}
}

func TestHookRecordsTheTypedLineAndNotItsExpansion(t *testing.T) {
	for typedLine, sent := range map[string]string{
		"ship it":             "ship it",
		"explain @/src/a.go":  "explain @a.go\n--- Content from referenced files ---\nCONTENT",
		"/notes today":        "Summarise CONTENT for today",
		"/release as a patch": "as a patch",
	} {
		log := newProject(t, formatHistoryEntry("s1", 1, "as a patch"), formatHistoryEntry("s1", 8, typedLine), formatHistoryEntry("s0", 8, "/elsewhere")).writeLog(headerRecord)
		agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 9, `"transcript_path":%q,"prompt":%q`, log, sent)), "prompt "+typedLine)
	}
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 9, `"prompt":"see @a.go\n--- Content from referenced files ---\nCONTENT"`)), "prompt see @a.go")
}

func TestHookIgnoresGeneratedPromptsAndCalls(t *testing.T) {
	log := newProject(t, formatHistoryEntry("s1", 1, "ship it"), formatHistoryEntry("s1", 20, "/release")).writeLog(headerRecord, formatUserMessage(2, "ship it"))
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 9, `"transcript_path":%q,"prompt":"A job in the background has ended."`, log)))
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterTool", 21, `"transcript_path":%q,"tool_name":"activate_skill","tool_input":{"name":"release"}`, log)))
}

func TestHeadlessRunIsReplayedFromLogOnStop(t *testing.T) {
	for name, earlier := range map[string][]string{"new": {headerRecord}, "resumed": {headerRecord, formatUserMessage(2, "ship it"), resumeRecord}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, formatHistoryEntry("s0", 4, "/quit"))
			if name == "resumed" {
				p = newProject(t, formatHistoryEntry("s1", 1, "ship it"), formatHistoryEntry("s1", 4, "/quit"))
			}
			log := p.writeLog(earlier...)
			agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 5, `"transcript_path":%q,"prompt":"CONTENT"`, log)))
			p.writeLog(append(earlier, formatExpandedMessage(6, "/notes", "CONTENT"), formatShellCall(7, "make", "success", ""))...)
			agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterTool", 7, `"transcript_path":%q,"tool_name":"glob"`, log)))
			agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterAgent", 8, `"transcript_path":%q`, log)), "headless prompt /notes", "headless shell make", "headless stop")
		})
	}
}

func TestLongSessionIsClassifiedByLatestRun(t *testing.T) {
	oldEntries := slices.Repeat([]string{formatHistoryEntry("s0", -9000, "an old request")}, 1000)
	buildToolCalls := func(kilobytes int) []string {
		return slices.Repeat([]string{formatToolCall(3, "read_file", `{"file_path":"a.go"}`, "success", strings.Repeat("x", 50<<10))}, kilobytes/50)
	}
	for _, kilobytesBefore := range []int{0, 100, 5000} {
		for _, kilobytesAfter := range []int{0, 100, 3000} {
			t.Run(fmt.Sprint(kilobytesBefore, " KB before the run, and ", kilobytesAfter, " KB in it"), func(t *testing.T) {
				p := newProject(t, slices.Concat(oldEntries, []string{formatHistoryEntry("s1", 1, "ship it"), formatHistoryEntry("s1", 30, "again")})...)
				decodeCall := func(prompt string) []turn.Event {
					log := p.writeLog(slices.Concat([]string{headerRecord, formatUserMessage(2, "ship it")}, buildToolCalls(kilobytesBefore), []string{resumeRecord, prompt}, buildToolCalls(kilobytesAfter))...)
					return decodeHook(t, formatPayload("AfterTool", 32, `"transcript_path":%q,"tool_name":"glob"`, log))
				}
				agenttest.AssertEvents(t, decodeCall(formatUserMessage(31, "again")), "search")
				agenttest.AssertEvents(t, decodeCall(formatUserMessage(31, "from a script")))
			})
		}
	}
}

func TestTypedLineIsFoundBeforeHistoryTail(t *testing.T) {
	otherEntries := slices.Repeat([]string{formatHistoryEntry("s9", 7, "in another terminal")}, 1000)
	log := newProject(t, slices.Concat([]string{formatHistoryEntry("s0", -9000, "/clear"), formatHistoryEntry("s0", 6, "/notes today")}, otherEntries)...).writeLog(headerRecord)
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 9, `"transcript_path":%q,"prompt":"CONTENT"`, log)), "prompt /notes today")
}

func TestEditorTurnIsRecordedWithoutStopEvent(t *testing.T) {
	p := newProject(t)
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("BeforeAgent", 40, `"transcript_path":%q,"prompt":"ship it"`, p.writeLog(headerRecord))), "prompt ship it")
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterAgent", 41, `"transcript_path":%q`, p.writeLog(headerRecord, formatUserMessage(40, "ship it")))), "start")
	typedLog := newProject(t, formatHistoryEntry("s1", 39, "ship it")).writeLog(headerRecord, formatUserMessage(40, "ship it"))
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("AfterAgent", 41, `"transcript_path":%q`, typedLog)), "stop")
}

var invalidPayloads = []string{
	"", `{"session_id":"s1","hook_ev`, `[]`, `{"hook_event_name":"AfterAgent"}`, formatPayload("Hologram", 1, `"a":1`), formatPayload("BeforeAgent", 1, `"prompt":7`),
	formatPayload("AfterTool", 1, `"tool_name":"replace","tool_input":"a.go"`),
}

func TestInvalidPayloadReturnsError(t *testing.T) {
	agenttest.AssertDecodeErrors(t, Agent{}, invalidPayloads)
}

func FuzzHookYieldsEventsOrAnError(f *testing.F) {
	f.Add(formatPayload("BeforeAgent", 1, `"prompt":"<hook_context>a</hook_context> b"`))
	f.Add(formatPayload("AfterTool", 1, `"tool_name":"run_shell_command","tool_response":{"llmContent":"\nExit Code: 1"}`))
	agenttest.FuzzHook(f, Agent{}, invalidPayloads)
}
