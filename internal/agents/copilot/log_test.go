package copilot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

const (
	startRecord       = `session.start {"sessionId":"s1","context":{"cwd":"/work/shop"}}`
	resumeRecord      = `session.resume {"context":{"cwd":"/work/shop"}}`
	interactiveRecord = `system.message {"role":"system","content":"You are the GitHub Copilot CLI. You are an interactive tool."}`
	headlessRecord    = `system.message {"role":"system","content":"You are the GitHub Copilot CLI. You are running in non-interactive mode."}`
	turnStartRecord   = `assistant.turn_start {}`
)

// writeLog writes a log with one record per second. Each of records is a type and its data, and starts with "sub:" for a subagent.
func writeLog(t *testing.T, records ...string) string {
	var lines []string
	for i, text := range records {
		text, isFromSubagent := strings.CutPrefix(text, "sub:")
		recordType, data, _ := strings.Cut(text, " ")
		if isFromSubagent {
			data += `,"agentId":"a1"`
		}
		timestamp := time.Date(2026, 3, 1, 9, 0, i, 0, time.UTC).Format(time.RFC3339)
		lines = append(lines, fmt.Sprintf(`{"type":%q,"data":%s,"id":"e%d","timestamp":%q}`, recordType, data, i, timestamp))
	}
	return agenttest.WriteLines(t, filepath.Join(t.TempDir(), sessionsDirName, "s1", "events.jsonl"), lines...)
}

func readTurn(t *testing.T, records ...string) []turn.Event {
	path := writeLog(t, append([]string{startRecord, `user.message {"content":"fix the build"}`, interactiveRecord}, records...)...)
	return agenttest.ReadLog(t, Agent{}, path)[1:]
}

func formatShellStart(command string) string {
	return fmt.Sprintf(`tool.execution_start {"toolCallId":"c","toolName":"bash","arguments":{"command":%q}}`, command)
}

func TestEachProcessOfASessionHasItsOwnMode(t *testing.T) {
	events := agenttest.ReadLog(t, Agent{}, writeLog(t,
		startRecord, `user.message {"content":"from a script"}`, headlessRecord, formatShellStart("make"),
		resumeRecord, `user.message {"content":"the script again"}`, turnStartRecord,
		resumeRecord, `user.message {"content":"typed by hand"}`, interactiveRecord, "sub:"+headlessRecord, formatShellStart("ls"),
		resumeRecord, `user.message {"content":"typed and then quit"}`, `session.shutdown {}`,
	))
	agenttest.AssertEvents(t, events, "headless prompt from a script", "headless shell make", "headless prompt the script again",
		"prompt typed by hand", "shell ls", "prompt typed and then quit")
}

func TestOnlyTypedMessagesArePrompts(t *testing.T) {
	events := readTurn(t,
		`user.message {"content":"","source":"autopilot","isAutopilotContinuation":true}`,
		`sub:user.message {"content":"explore the code","source":"agent-s1"}`, "sub:"+formatShellStart("ls"),
		`user.message {"content":"use make","delivery":"steering"}`, formatShellStart("make"),
		`tool.user_requested {"toolCallId":"u","toolName":"local_shell","arguments":{"command":"pwd"}}`,
		`user.message {"content":"[Scheduled prompt #1]\ncheck it","source":"schedule-1"}`,
		`user.message {"content":"Review: the parser","transformedContent":"<current_datetime>x</current_datetime>\n\n<notice>\ny\n</notice>\n\nThe user has requested a code review via the /review command. Use it."}`,
		`user.message {"content":"/greet the team","transformedContent":"The user explicitly invoked the \"/greet\" skill."}`,
	)
	agenttest.AssertEvents(t, events, "injected", "shell ls", "mid-turn prompt use make", "shell make", "automated", "prompt /review the parser", "prompt /greet the team")
	if events[1].PromptID != "e1" || events[3].PromptID != "e1" {
		t.Errorf("the calls have the PromptID %q and %q, expected that of the first prompt", events[1].PromptID, events[3].PromptID)
	}
}

func TestPromptHasTheIDOfItsHookEvent(t *testing.T) {
	const payload = `{"sessionId":"original","timestamp":1700000000123,"prompt":"an expansion"}`
	agenttest.WriteLines(t, filepath.Join(agenttest.SetTempHome(t), ".copilot", "open-sessions-state.json"), `{"original":{}}`)
	hookRecord := `hook.start {"hookType":"userPromptSubmitted","input":` + payload + `}`
	events := readTurn(t, hookRecord, `sub:hook.start {"hookType":"userPromptSubmitted","input":{"sessionId":"a1","timestamp":1,"parentAgentId":"s1"}}`,
		`user.message {"content":"/pr create"}`, `user.message {"content":"without a hook"}`,
		hookRecord, `system.notification {}`, `user.message {"content":"after a notification"}`)
	expected := []string{agenttest.MustDecodeHook(t, Agent{}, payload)[0].ID, "e6", "e9"}
	if actual := []string{events[0].ID, events[1].ID, events[2].ID}; !slices.Equal(actual, expected) {
		t.Errorf("IDs = %q, expected %q", actual, expected)
	}
}

func TestCallOutcomes(t *testing.T) {
	const complete = `tool.execution_complete {"toolCallId":"c",`
	for name, test := range map[string]struct{ record, expectedKind, expectedText string }{
		"exit code 0":      {complete + `"shellExecution":{"exitCode":0},"success":true,"result":{"content":"<x with exit code 1>"}}`, "", ""},
		"exit code 10":     {complete + `"shellExecution":{"exitCode":10},"success":true,"result":{"content":"a < b\n<shellId: 1 completed with exit code 10>"}}`, "failure", "a < b"},
		"only in the text": {complete + `"success":true,"result":{"content":"no such file\n<exited with exit code 2>"}}`, "failure", "no such file"},
		"in background":    {complete + `"success":true,"result":{"content":"<command started in background with shellId: 3>"}}`, "", ""},
		"tool error":       {complete + `"success":false,"error":{"message":"no","code":"failure"}}`, "failure", ""},
		"denied by a rule": {complete + `"success":false,"error":{"message":"no","code":"denied"}}`, "rejection", ""},
		"declined":         {`permission.completed {"toolCallId":"c","result":{"kind":"denied-interactively-by-user"}}`, "rejection", ""},
		"approved":         {`permission.completed {"toolCallId":"c","result":{"kind":"approved"}}`, "", ""},
		"interrupted":      {`abort {"reason":"user_initiated"}`, "failure", ""},
	} {
		t.Run(name, func(t *testing.T) {
			events := readTurn(t, formatShellStart("make"), test.record)
			agenttest.AssertEvents(t, events[1:], test.expectedKind)
			agenttest.AssertErrorText(t, events, test.expectedText)
			if last := events[len(events)-1]; last.ID != events[0].ID {
				t.Errorf("ID = %q, expected %q", last.ID, events[0].ID)
			}
		})
	}
}

func TestAbortRejectsOnlyACallThatAwaitsApproval(t *testing.T) {
	const request, approval = `permission.requested {"permissionRequest":{"toolCallId":"c"}}`, `permission.completed {"toolCallId":"c","result":{"kind":"approved"}}`
	events := readTurn(t, formatShellStart("make a"), request, `abort {}`, formatShellStart("make b"), request, approval, `abort {}`)
	agenttest.AssertEvents(t, events, "shell make a", "rejection", "shell make b", "failure")
}

func TestShellErrorBehindAPipeIsReported(t *testing.T) {
	const message = "/bin/bash: line 1: mk: command not found"
	result := `tool.execution_complete {"toolCallId":"c","shellExecution":{"exitCode":0},"success":true,"result":{"content":"` + message + `\n"}}`
	events := readTurn(t, formatShellStart("cat build.log"), result, formatShellStart("mk 2>&1 | tail"), result)
	agenttest.AssertEvents(t, events, "shell cat build.log", "shell mk 2>&1 | tail", string(turn.ShellErrored))
	agenttest.AssertErrorText(t, events, message)
}

func TestRejectedPatchRejectsEachFile(t *testing.T) {
	events := readTurn(t, `tool.execution_start {"toolCallId":"c","toolName":"apply_patch","arguments":"*** Begin Patch\n*** Add File: a.go\n+x\n*** Update File: b.go\n"}`,
		`tool.execution_complete {"toolCallId":"c","success":false,"error":{"code":"rejected"}}`)
	agenttest.AssertEvents(t, events, "edit a.go", "edit b.go", "rejection", "rejection")
	if events[0].ID == events[1].ID || events[0].ID != events[2].ID || events[1].ID != events[3].ID {
		t.Errorf("events: %+v", events)
	}
}

func TestEventsFollowTheWorkingDirectory(t *testing.T) {
	events := readTurn(t, formatShellStart("ls"), `session.context_changed {"cwd":"/work/blog"}`, `sub:session.context_changed {"cwd":"/tmp"}`, formatShellStart("ls"))
	if events[0].Dir != "/work/shop" || events[1].Dir != "/work/blog" {
		t.Errorf("events: %+v", events)
	}
}

func TestSessionOfAnotherClientCountsAfterAPause(t *testing.T) {
	path := writeLog(t, startRecord, `user.message {"content":"first prompt"}`, interactiveRecord, `assistant.turn_end {}`, `user.message {"content":"at once"}`,
		`assistant.turn_end {}`, `session.info {}`, `session.info {}`, `user.message {"content":"after a pause"}`)
	agenttest.WriteLines(t, filepath.Join(filepath.Dir(path), "workspace.yaml"), "id: s1", "client_name: zed")
	agenttest.AssertEvents(t, agenttest.ReadLog(t, Agent{}, path), "sdk prompt first prompt", "sdk prompt at once", "prompt after a pause")
}

func TestUnknownRecordTypesAreNamed(t *testing.T) {
	reader := Agent{}.NewLogReader("events.jsonl", "")
	for _, line := range []string{`{"type":"session.future"}`, `{"type":"tool.future"}`, `{"data":{}, "type": "tool.future"}`, `{"type":"hologram"}`} {
		agenttest.AssertEvents(t, reader.DecodeLine(nil, []byte(line)))
	}
	expected := []string{`1 record of the unknown type "hologram"`, `2 records of the unknown type "tool.future"`}
	if actual := reader.(agents.SkipReporter).SkippedRecords().ListDescriptions(); !slices.Equal(actual, expected) {
		t.Errorf("skipped %q, expected %q", actual, expected)
	}
}
