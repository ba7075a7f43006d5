package agenttest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"spotter/internal/turn"
)

// BuildClaudeHookPayloads returns the UserPromptSubmit, PostToolUse and Stop payloads of t, with output as the result of
// each call. t.Project is the working directory, and t.ID determines the ids in the payloads.
func BuildClaudeHookPayloads(t turn.Turn, output string) []string {
	formatPayload := func(event, fields string) string {
		return fmt.Sprintf(`{"session_id":%s,"cwd":%s,"prompt_id":"prompt-%d","hook_event_name":%q,%s}`,
			encodeJSON(t.Session), encodeJSON(t.Project), t.ID, event, fields)
	}
	payloads := []string{formatPayload("UserPromptSubmit", `"prompt":`+encodeJSON(t.Prompt))}
	for i, call := range t.Calls {
		event, errorField := "PostToolUse", ""
		if call.Failed {
			event, errorField = "PostToolUseFailure", `,"error":`+encodeJSON(call.ErrorText)
		}
		name, input := encodeToolUse(call)
		payloads = append(payloads, formatPayload(event, fmt.Sprintf(
			`"tool_name":%s,"tool_input":%s,"tool_response":{"stdout":%s},"tool_use_id":%q%s`, name, input, encodeJSON(output), formatCallID(t, i), errorField)))
	}
	return append(payloads, formatPayload("Stop", `"stop_hook_active":false,"last_assistant_message":"Done."`))
}

// BuildClaudeTranscript returns the transcript lines of t, with output as the result of each call.
func BuildClaudeTranscript(t turn.Turn, output string) []string {
	var lines []string
	appendRecord := func(format string, args ...any) {
		timestamp := t.Time.Add(time.Duration(len(lines)) * time.Millisecond).UTC().Format("2006-01-02T15:04:05.000Z")
		lines = append(lines, fmt.Sprintf(
			`{"isSidechain":false,%s,"uuid":"record-%d-%d","timestamp":%q,"entrypoint":"cli","cwd":%s,"sessionId":%s}`+"\n",
			fmt.Sprintf(format, args...), t.ID, len(lines), timestamp, encodeJSON(t.Project), encodeJSON(t.Session)))
	}
	const user = `"promptId":"prompt-%d","type":"user","message":{"role":"user","content":`
	const assistant = `"message":{"role":"assistant","content":[%s],"usage":{"input_tokens":100,"output_tokens":10}},"type":"assistant"`
	appendRecord(user+`%s},"origin":{"kind":"human"}`, t.ID, encodeJSON(t.Prompt))
	output = encodeJSON(output)
	for i, call := range t.Calls {
		name, input := encodeToolUse(call)
		appendRecord(assistant, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%s,"input":%s}`, formatCallID(t, i), name, input))
		result := output
		if call.ErrorText != "" {
			result = encodeJSON(call.ErrorText)
		}
		appendRecord(user+`[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]},"toolUseResult":{"stdout":%[3]s}`,
			t.ID, formatCallID(t, i), result, call.Failed)
	}
	appendRecord(assistant, `{"type":"text","text":"Done."}`)
	return lines
}

func formatCallID(t turn.Turn, i int) string { return fmt.Sprintf("toolu_%d_%d", t.ID, i) }

// encodeToolUse returns a call's tool name and input, both as JSON.
func encodeToolUse(call turn.Call) (name, input string) {
	fields := map[string]string{}
	switch call.Tool {
	case turn.Shell:
		name, fields["command"] = "Bash", call.Target
	case turn.Read:
		name, fields["file_path"] = "Read", call.Target
	case turn.Edit:
		name, fields["file_path"] = "Edit", call.Target
	case turn.Search:
		name = "Grep"
	case turn.Web:
		name, fields["url"] = "WebFetch", "https://"+call.Target
	case turn.Skill:
		name, fields["skill"] = "Skill", call.Target
	case turn.Subagent:
		name, fields["subagent_type"] = "Agent", call.Target
	case turn.MCP:
		name = "mcp__" + strings.Replace(call.Target, "/", "__", 1)
	case turn.Other:
		name = call.Target
	}
	for _, arg := range call.Args {
		fields[arg] = "value"
	}
	return encodeJSON(name), encodeJSON(fields)
}

func encodeJSON[T string | map[string]string](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}
