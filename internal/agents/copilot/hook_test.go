package copilot

import (
	"fmt"
	"path/filepath"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

// setUpTerminalSession registers the session s1 as the terminal UI does, and returns the configuration directory.
func setUpTerminalSession(t *testing.T) string {
	configDir := filepath.Join(agenttest.SetTempHome(t), ".copilot")
	agenttest.WriteLines(t, filepath.Join(configDir, "open-sessions-state.json"), `{"s1":{"schemaVersion":1}}`)
	return configDir
}

func decodeFields(t *testing.T, session, fields string) []turn.Event {
	return agenttest.MustDecodeHook(t, Agent{}, fmt.Sprintf(`{"sessionId":%q,"timestamp":1700000000000,"cwd":"/work/shop",%s}`, session, fields))
}

func TestHookRecoversTheTypedPrompt(t *testing.T) {
	setUpTerminalSession(t)
	const expansion = "The user explicitly invoked the \"/greet\" skill. Follow it.\n\n<skill-context name=\"greet\">\nSay hello.\n"
	for prompt, expected := range map[string]string{
		"The user has requested a refund. Find out why":                "prompt The user has requested a refund. Find out why",
		expansion + "</skill-context>":                                 "prompt /greet",
		expansion + "\nARGUMENTS: the team\n</skill-context>":          "prompt /greet the team",
		expansion + "</skill-context>\n\nuse /greet now":               "prompt use /greet now",
		"[[PLAN]] I want a plan.\n\nMy request: add a cache":           "prompt add a cache",
		"You are now in fleet mode. Go.\n\nUser request: port it":      "prompt /fleet port it",
		"The user has requested a review via the /review command. Go.": "prompt /review",
		"[Scheduled prompt #2]\ncheck the build":                       "automated",
		"<system_notification>\nIt ended.\n</system_notification>":     "",
		"You have not yet marked the task as complete using the tool.": "",
	} {
		agenttest.AssertEvents(t, decodeFields(t, "s1", fmt.Sprintf(`"prompt":%q`, prompt)), expected)
	}
}

func TestHookDecodesCalls(t *testing.T) {
	configDir := setUpTerminalSession(t)
	agenttest.WriteLines(t, filepath.Join(configDir, "mcp-config.json"), `{"mcpServers":{"my":{},"my-db":{}}}`)
	for fields, expected := range map[string]string{
		`"toolName":"edit","toolArgs":{"path":"a.go"},"error":"ENOENT"`:                        "failed edit a.go",
		`"toolName":"view","toolArgs":"{\"path\":\"a.go\"}"`:                                   "read a.go",
		`"toolName":"bash","toolArgs":{"command":"rm x"},"toolResult":{"resultType":"denied"}`: "",
		`"toolName":"read_bash","toolArgs":{"shellId":"1"}`:                                    "",
		`"toolName":"web_fetch","toolArgs":{"url":"https://example.com/a?key=1"}`:              "web example.com",
		`"toolName":"my-db-run-query","toolArgs":{"sql":"x"}`:                                  "mcp my-db/run-query sql",
		`"toolName":"github-mcp-server-get_issue","toolArgs":{}`:                               "mcp github-mcp-server/get_issue",
		`"toolName":"some-plugin-tool","toolArgs":{}`:                                          "",
	} {
		agenttest.AssertEvents(t, decodeFields(t, "s1", fields), expected)
	}
	events := decodeFields(t, "s1", `"toolName":"bash","toolArgs":{"command":"mk"},"toolResult":{"resultType":"success","textResultForLlm":"mk: not found\n<shellId: 0 completed with exit code 127>"}`)
	agenttest.AssertEvents(t, events, "failed shell mk")
	agenttest.AssertErrorText(t, events, "mk: not found")
}

func TestSubagentReportsOnlyCallsInItsParentSession(t *testing.T) {
	setUpTerminalSession(t)
	const call = `"toolName":"bash","toolArgs":{"command":"ls"}`
	for _, fields := range []string{`"parentAgentId":"s1","prompt":"explore"`, `"parentAgentId":"s1","stopReason":"end_turn"`, `"parentAgentId":"a0",` + call} {
		agenttest.AssertEvents(t, decodeFields(t, "a1", fields))
	}
	if events := decodeFields(t, "a1", `"parentAgentId":"s1",`+call); len(events) != 1 || events[0].Session != "s1" || events[0].IsHeadless {
		t.Errorf("events: %+v", events)
	}
}

func TestSessionOutsideTheTerminalIsHeadlessAndClaimsNoSuggestion(t *testing.T) {
	setUpTerminalSession(t)
	events := decodeFields(t, "s2", `"prompt":"from a script"`)
	if agenttest.AssertEvents(t, events, "headless prompt from a script"); events[0].ID != "" {
		t.Errorf("ID = %q, expected none", events[0].ID)
	}
	agenttest.AssertEvents(t, decodeFields(t, "s2", `"stopReason":"end_turn"`), "start")
	agenttest.AssertEvents(t, decodeFields(t, "s1", `"stopReason":"end_turn"`), "stop")
}

func TestReplyEscapesMarkdown(t *testing.T) {
	const expected = `delete \*.tmp in \[a\](b) and \<c\>`
	if reply := (Agent{}).BuildHookReply("delete *.tmp in [a](b) and <c>"); reply["message"] != expected {
		t.Errorf("reply = %q, expected the message %q", reply, expected)
	}
}

func FuzzDecodeHook(f *testing.F) {
	agenttest.SetTempHome(f)
	agenttest.FuzzHook(f, Agent{}, []string{`{"sessionId":"s1","prompt":"[[PLAN]] x"}`, `{"sessionId":"s1","toolName":"apply_patch","toolArgs":"*** Add File: a"}`})
}
