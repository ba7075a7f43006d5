package codex

import (
	"fmt"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

func formatPayload(name, fields string, args ...any) string {
	return fmt.Sprintf(`{"session_id":"s1","turn_id":"t1","cwd":"/src/shop","hook_event_name":%q,%s}`, name, fmt.Sprintf(fields, args...))
}

func decodeHook(t *testing.T, payload string) []turn.Event {
	return agenttest.MustDecodeHook(t, Agent{}, payload)
}

func TestHookPromptExcludesGeneratedText(t *testing.T) {
	for prompt, expected := range map[string]string{
		" ship it\n":          "ship it",
		"$release as a patch": "/release as a patch",
		"[$release](/skills/release/SKILL.md) ok": "/release ok",
		"$PATH is wrong":      "$PATH is wrong",
		"$user.name is empty": "$user.name is empty",
		"# Notes\nfix these":  "# Notes\nfix these",
		"# Context from my IDE setup:\n## Active selection:\nCONTENT\n## My request for Codex:\nship it": "ship it",
		"# Context from my IDE setup:\nCONTENT, cut short":                                               "",
		"# AGENTS.md instructions for /src/shop\nUse tabs.":                                              "",
		"<environment_context></environment_context>":                                                    "",
		"<subagent_notification>done":                                                                    "",
		"Review the code changes against the base branch 'main'. The merge base is 3f2a":                 "/review",
		"PLEASE IMPLEMENT THIS PLAN:\nthe model's words":                                                 "/plan",
	} {
		if expected != "" {
			expected = "prompt " + expected
		}
		agenttest.AssertEvents(t, decodeHook(t, formatPayload("UserPromptSubmit", `"prompt":%q`, prompt)), expected)
	}
}

func TestHookDecodesToolCalls(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: ./z.go\n+*** Add File: content\n*** Add File: a b.go\n*** End Patch\n"
	formatInput := func(text string) string { return fmt.Sprintf(`{"command":%q}`, text) }
	for _, test := range []struct{ tool, input, expected string }{
		{"Bash", formatInput("make test"), "shell make test"},
		{"apply_patch", formatInput(patch), "edit a b.go\nedit z.go"},
		{"Bash", formatInput("apply_patch <<'EOF'\n" + patch + "EOF"), "edit a b.go\nedit z.go"},
		{"Bash", formatInput("sed -n '1,200p' ~/.codex/skills/release/SKILL.md"), "skill release"},
		{"Bash", formatInput("cat .agents/skills/release/SKILL.md && make"), "skill release\nshell cat .agents/skills/release/SKILL.md && make"},
		{"Bash", formatInput("cat > .agents/skills/new/SKILL.md"), "shell cat > .agents/skills/new/SKILL.md"},
		{"mcp__tracker__close", `{"issue":"VALUE"}`, "mcp tracker/close issue"},
		{"collaborationspawn_agent", `{"message":"VALUE"}`, "subagent"},
		{"collaborationwait_agent", `{}`, ""},
		{"write_stdin", `{"chars":"VALUE"}`, ""},
		{"unheard_of", `"VALUE"`, "other unheard_of"},
	} {
		agenttest.AssertEvents(t, decodeHook(t, formatPayload("PostToolUse", `"tool_name":%q,"tool_input":%s`, test.tool, test.input)), test.expected)
	}
}

func TestHookCallIDMatchesLogOrIsEmpty(t *testing.T) {
	const bash, patch = `"tool_name":"Bash","tool_input":{"command":"make"}`, `"tool_name":"apply_patch","tool_input":{"command":"*** Add File: a"}`
	for _, test := range []struct{ log, fields, expected string }{
		{interactiveMeta, bash + `,"tool_use_id":"exec-1"`, "exec-1"},
		{interactiveMeta, patch + `,"tool_use_id":"exec-2","parent_tool_use_id":"exec-1"`, "exec-1"},
		{legacyMeta, bash + `,"tool_use_id":"call_1"`, "call_1"},
		{legacyMeta, bash + `,"tool_use_id":"exec-1"`, ""},
	} {
		events := decodeHook(t, formatPayload("PostToolUse", `"transcript_path":%q,%s`, writeLog(t, formatMeta("s1", test.log)), test.fields))
		if events[0].ID != test.expected {
			t.Errorf("%s: id %q, expected %q", test.fields, events[0].ID, test.expected)
		}
	}
}

func TestHookReadsSessionSourceFromLog(t *testing.T) {
	instructions := fmt.Sprintf(`,"base_instructions":{"text":%q}`, strings.Repeat("word ", 100_000))
	for fields, expected := range map[string]string{
		interactiveMeta:         "prompt ship it",
		execMeta:                "headless prompt ship it",
		execMeta + instructions: "headless prompt ship it",
		`"source":"exec","originator":"codex_sdk_ts"`: "sdk prompt ship it",
		`"source":{"subagent":"review"}`:              "prompt ship it",
		subagentMeta:                                  "",
	} {
		log := writeLog(t, formatMeta("s1", fields))
		agenttest.AssertEvents(t, decodeHook(t, formatPayload("UserPromptSubmit", `"transcript_path":%q,"prompt":"ship it"`, log)), expected)
	}
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("Stop", `"transcript_path":null`)), "headless stop")
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("Stop", `"transcript_path":%q`, t.TempDir())), "stop")
}

func TestSubagentCallHasNoPromptID(t *testing.T) {
	events := decodeHook(t, formatPayload("PostToolUse", `"agent_id":"s2","tool_name":"Bash","tool_input":{"command":"make"}`))
	if len(events) != 1 || events[0].Session != "s1" || events[0].PromptID != "" {
		t.Errorf("%+v", events)
	}
}

var invalidPayloads = []string{
	"", `{"session_id":"s1","hook_ev`, `[]`, `{"hook_event_name":"Stop"}`, formatPayload("Hologram", `"a":1`), formatPayload("UserPromptSubmit", `"prompt":7`),
	formatPayload("PostToolUse", `"tool_name":"Bash","tool_input":{"command":{}}`),
}

func TestInvalidPayloadReturnsError(t *testing.T) {
	agenttest.AssertDecodeErrors(t, Agent{}, invalidPayloads)
}

func FuzzHookYieldsEventsOrAnError(f *testing.F) {
	f.Add(formatPayload("UserPromptSubmit", `"prompt":"[$release](path) now"`))
	f.Add(formatPayload("PostToolUse", `"tool_name":"Bash","tool_input":{"command":"cat a/skills/b/SKILL.md"}`))
	agenttest.FuzzHook(f, Agent{}, invalidPayloads)
}
