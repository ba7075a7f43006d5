package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// appendCalls appends the events of part, which is a tool part of either version in the message messageID. base has
// their other fields. A call that is unfinished, or that the user or a permission rule denied, yields no event.
func appendCalls(events []turn.Event, base turn.Event, messageID string, part gjson.Result) []turn.Event {
	// Each path stops at its field, whereas getting "state" would scan the tool's output.
	status := part.Get("state.status").Str
	if status != "completed" && (status != "error" || isRejection(part.Get("state.error"))) {
		return events
	}
	name, callID := readToolIdentity(part)
	// Some providers number their calls from 0 in every reply, so callID alone is not unique.
	base.Kind, base.ID = turn.Called, messageID+"/"+callID
	for _, call := range parseToolCalls(name, part.Get("state.input")) {
		base.Call = call
		base.Call.Failed = status == "error"
		if call.Tool == turn.Shell && hasFailed(part) {
			base.Call.Failed, base.Call.ErrorText = true, extractErrorText(part.Get("state"))
		}
		// The clone releases the record, which includes the tool's output.
		base.Call.Target = strings.Clone(call.Target)
		events = append(events, base)
		base.ID += "+"
	}
	return events
}

// readToolIdentity returns the tool's name and the call's id. Version 1 has "tool" and "callID", and version 2 "name" and "id".
func readToolIdentity(part gjson.Result) (name, callID string) {
	if strings.Contains(part.Raw, `"callID":`) { // cheaper than a lookup that fails
		if name = part.Get("tool").Str; name != "" {
			return name, part.Get("callID").Str
		}
	}
	return part.Get("name").Str, part.Get("id").Str
}

// hasFailed reports whether the shell call part has an exit code that is nonzero, or null as after a timeout or an interruption.
// It searches backwards, to skip the output that precedes the key. Quotes in that output are escaped, so it cannot match.
func hasFailed(part gjson.Result) bool {
	_, value, found := strings.CutLast(part.Raw, `"exit":`)
	return found && !strings.HasPrefix(strings.TrimSpace(value), "0")
}

// extractErrorText returns what the failed shell call with this state printed, or "" if it was terminated without an exit code.
// Version 1 has "output". Version 2 has "content", whose last item is OpenCode's own message about the exit code.
func extractErrorText(state gjson.Result) string {
	output := cmp.Or(state.Get("output").Str, state.Get("content.0.text").Str)
	if state.Get("metadata.exit").Type != gjson.Number || output == "(no output)" || strings.HasPrefix(output, "Exited with code ") {
		return ""
	}
	return strings.Clone(output)
}

// isRejection reports whether failure is a denial. It is a string in version 1 and an object in version 2.
func isRejection(failure gjson.Result) bool {
	return failure.Get("type").Str == "permission.rejected" || agents.HasAnyPrefix(cmp.Or(failure.Str, failure.Get("message").Str),
		"The user rejected permission", "The user has specified a rule which prevents", "The user declined this tool call", manualSkillError)
}

// manualSkillError starts the error with which the plugin refuses a manual-only skill.
const manualSkillError = "Only the user may start the skill"

// parseToolCalls converts one tool use to calls: one for each file of a patch, and otherwise exactly one.
func parseToolCalls(name string, input gjson.Result) (calls []turn.Call) {
	if name != "apply_patch" && name != "patch" {
		return []turn.Call{parseToolCall(name, input)}
	}
	for _, path := range agents.ListPatchedFiles(input.Get("patchText").Str) {
		calls = append(calls, turn.Call{Tool: turn.Edit, Target: path})
	}
	return calls
}

func parseToolCall(name string, input gjson.Result) turn.Call {
	readField := func(version1Key, version2Key string) string {
		return cmp.Or(input.Get(version1Key).Str, input.Get(version2Key).Str)
	}
	switch name {
	case "bash", "shell":
		return turn.Call{Tool: turn.Shell, Target: input.Get("command").Str}
	case "read":
		return turn.Call{Tool: turn.Read, Target: readField("filePath", "path")}
	case "edit", "write", "multiedit":
		return turn.Call{Tool: turn.Edit, Target: readField("filePath", "path")}
	case "glob", "grep", "list", "lsp":
		return turn.Call{Tool: turn.Search}
	case "webfetch":
		return agents.NewWebCall(input.Get("url").Str)
	case "websearch", "codesearch":
		return turn.Call{Tool: turn.Web}
	case "skill":
		return turn.Call{Tool: turn.Skill, Target: readField("name", "id")}
	case "task", "subagent":
		return turn.Call{Tool: turn.Subagent, Target: readField("subagent_type", "agent")}
	}
	// An MCP tool is named SERVER_TOOL.
	if server, tool, isMCP := strings.Cut(name, "_"); isMCP && server != "plan" {
		return agents.NewMCPCall(server, tool, input)
	}
	return turn.Call{Tool: turn.Other, Target: name}
}
