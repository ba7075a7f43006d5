package codex

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// DecodeHook implements agents.Agent.
func (a Agent) DecodeHook(payload []byte) ([]turn.Event, error) {
	fields := agents.ParsePayload(payload)
	meta := readMeta(fields.ReadString("transcript_path"))
	// A null transcript_path is the only indication of `codex exec --ephemeral`.
	isEphemeral := fields.Get("transcript_path").Raw == "null"
	event := turn.Event{
		Agent:      a.Name(),
		Session:    fields.RequireString("session_id"),
		Dir:        fields.ReadString("cwd"),
		PromptID:   fields.ReadString("turn_id"),
		IsHeadless: isEphemeral || isStartedByExec(meta),
	}
	// Codex's internal subagents have no agent_id. Of those, only the reviewer starts a turn of the user's.
	isInSubagent := fields.ReadString("agent_id") != "" || isSubagent(meta) && meta.Get("source.subagent").Str != "review"
	if isInSubagent {
		event.PromptID = "" // turn_id is the subagent's turn, which does not exist in the parent session
	}
	var events []turn.Event
	switch name := fields.RequireString("hook_event_name"); name {
	case "SessionStart":
		event.Kind = turn.SessionStarted
	case "UserPromptSubmit":
		event.Prompt, event.Kind = parsePrompt(fields.RequireString("prompt"))
		event.IsFromSDK = isSDK(meta)
		if event.Kind == turn.Prompted && isAutomation(meta.Get("thread_source")) {
			event.Kind = turn.Automated // the log corrects this for a follow-up that the user typed
		}
		if event.Kind != turn.Prompted {
			event.Prompt = ""
		}
	case "PostToolUse":
		tool := fields.RequireString("tool_name")
		if tool == "Bash" || tool == "apply_patch" {
			fields.RequireString("tool_input.command")
		}
		events = appendCalls(nil, event, resolveLogCallID(fields, tool, meta), parseToolCalls(tool, fields.Get("tool_input"))...)
	case "Stop":
		event.Kind, event.LogPath = turn.Stopped, fields.ReadString("transcript_path")
	case "SessionEnd":
		event.Kind = turn.SessionEnded
	default:
		fields.RecordError(fmt.Errorf("unknown event %.40q", name))
	}
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	if event.Kind != "" && event.Kind != turn.Injected && !isInSubagent {
		events = append(events, event)
	}
	return events, nil
}

// resolveLogCallID returns the id that the log uses for this call, or "" if the payload does not contain it.
func resolveLogCallID(fields *agents.Payload, tool string, meta gjson.Result) string {
	id := fields.ReadString("tool_use_id")
	switch {
	case tool == "apply_patch":
		// A patch applied through the shell is logged with the id of the shell call.
		return cmp.Or(fields.ReadString("parent_tool_use_id"), id)
	case tool == "Bash" && strings.HasPrefix(id, "exec-") && meta.Get("history_mode").Str == "legacy":
		// A legacy log records only the script that ran the command.
		return ""
	}
	return id
}
