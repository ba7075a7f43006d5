package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// appendLegacyRecord decodes a record of a log without items, in which a call
// appears only as the model's request and its response.
func (r *logReader) appendLegacyRecord(events []turn.Event, event turn.Event, payload gjson.Result) []turn.Event {
	id := payload.Get("call_id").Str
	switch payload.Get("type").Str {
	case "user_message":
		return r.appendPrompt(events, event, payload.Get("message").Str)
	case "function_call":
		tool := payload.Get("name").Str
		if server := payload.Get("namespace").Str; strings.HasPrefix(server, "mcp__") {
			tool = strings.TrimSuffix(server, "__") + "__" + tool
		}
		return r.appendRequest(events, event, id, parseToolCalls(tool, gjson.Parse(payload.Get("arguments").Str)))
	case "patch_apply_end":
		calls := parseChangeCalls(payload.Get("changes"))
		if payload.Get("status").Str == "declined" || isRejection(payload.Get("stderr").Str) {
			return appendRejections(events, event, id, len(calls))
		}
		event.Call.Failed = payload.Get("success").Type == gjson.False
		return appendCalls(events, event, id, calls...)
	case "custom_tool_call":
		if payload.Get("name").Str == "exec" {
			return r.appendRequest(events, event, id, parseScriptCalls(payload.Get("input").Str))
		}
		return r.appendRequest(events, event, id, parseToolCalls(payload.Get("name").Str, payload.Get("input")))
	case "local_shell_call":
		return r.appendRequest(events, event, id, parseToolCalls("shell", payload.Get("action")))
	case "web_search_end":
		return appendCalls(events, event, id, agents.NewWebCall(payload.Get("action.url").Str))
	case "function_call_output", "custom_tool_call_output":
		callCount := max(r.CallCounts[id], 1)
		delete(r.CallCounts, id)
		if id != "" && isRejectionOutput(payload.Get("output")) {
			return appendRejections(events, event, id, callCount)
		}
		if id != "" && isFailureOutput(payload.Get("output")) {
			event.Kind, event.ID, event.Call.ErrorText = turn.CallFailed, id, extractOutput(payload.Get("output"))
			return append(events, event)
		}
	}
	return events
}

// appendRequest appends calls, and records their count because one response can reject all of them.
func (r *logReader) appendRequest(events []turn.Event, event turn.Event, id string, calls []turn.Call) []turn.Event {
	if len(calls) > 1 {
		if r.CallCounts == nil {
			r.CallCounts = map[string]int{}
		}
		r.CallCounts[id] = len(calls)
	}
	return appendCalls(events, event, id, calls...)
}

// isRejectionOutput reports whether a rejection message is the entire response, or the entire output of a failed call.
func isRejectionOutput(response gjson.Result) bool {
	if response.IsArray() {
		// A script's response is a heading and its error. Multiple results cannot be attributed to calls.
		message := strings.TrimPrefix(response.Get("1.text").Str, "Script error:\n")
		return response.Get("#").Int() == 2 && strings.HasPrefix(response.Get("0.text").Str, "Script failed") && isRejection(message)
	}
	_, output, hasHeader := strings.Cut(response.Str, "\nOutput:")
	if strings.HasPrefix(response.Str, "{") {
		output = gjson.Get(response.Str, "output").Str
	} else if !hasHeader {
		return isRejection(response.Str)
	}
	return strings.HasSuffix(output, " rejected by user") && isRejection(output) && isFailureOutput(response)
}

// parseScriptCalls extracts the commands that are string literals in the model's JavaScript, as in
// tools.exec_command({cmd: "make"}). Computed commands are not extracted.
func parseScriptCalls(script string) (calls []turn.Call) {
	const whitespace = " \t\r\n"
	for _, args := range strings.Split(script, "tools.exec_command(")[1:] {
		_, value, _ := strings.Cut(args, "cmd")
		value, isField := strings.CutPrefix(strings.TrimLeft(value, whitespace+`"'`), ":")
		value = strings.TrimLeft(value, whitespace)
		if isField && strings.HasPrefix(value, `"`) {
			calls = append(calls, parseShellCalls(gjson.Parse(value).Str)...)
		}
	}
	return calls
}

// extractOutput returns what the command of a failed response printed, without Codex's header.
func extractOutput(response gjson.Result) string {
	if response.IsArray() {
		return gjson.Get(response.Get("1.text").Str, "output").Str
	}
	if strings.HasPrefix(response.Str, "{") {
		return gjson.Get(response.Str, "output").Str
	}
	_, output, _ := strings.Cut(response.Str, "\nOutput:")
	return output
}

// isFailureOutput reports whether response has a nonzero exit code, in any of the formats that Codex has used.
func isFailureOutput(response gjson.Result) bool {
	if response.IsArray() {
		// A script's response is a heading and its output. Multiple results cannot be attributed to calls.
		return response.Get("#").Int() == 2 && gjson.Get(response.Get("1.text").Str, "exit_code").Int() != 0
	}
	output := response.Str
	if strings.HasPrefix(output, "{") {
		return gjson.Get(output, "metadata.exit_code").Int() != 0
	}
	header, _, _ := strings.Cut(output, "\nOutput:")
	for line := range strings.Lines(header) {
		if agents.HasAnyPrefix(line, "Exit code: ", "Process exited with code ") {
			return !strings.HasSuffix(strings.TrimSpace(line), " 0")
		}
	}
	return strings.HasPrefix(output, "apply_patch verification failed")
}
