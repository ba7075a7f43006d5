package claude

import (
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// DecodeHook implements agents.Agent.
func (a Agent) DecodeHook(payload []byte) ([]turn.Event, error) {
	fields := agents.ParsePayload(payload)
	entrypoint := os.Getenv("CLAUDE_CODE_ENTRYPOINT")
	event := turn.Event{
		Agent:      a.Name(),
		Session:    fields.RequireString("session_id"),
		Dir:        fields.ReadString("cwd"),
		PromptID:   fields.ReadString("prompt_id"),
		IsHeadless: isHeadless(entrypoint, os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"),
	}
	switch name := fields.RequireString("hook_event_name"); name {
	case "SessionStart":
		event.Kind = turn.SessionStarted
	case "UserPromptSubmit":
		prompt := fields.RequireString("prompt")
		event.Prompt, event.Kind = parsePrompt(prompt, false)
		event.IsFromSDK = isSDK(entrypoint) && !hasEditorContext(prompt)
		if event.Kind == turn.Injected {
			return nil, fields.Err()
		}
		if event.Kind == turn.Automated {
			event.Prompt = ""
		}
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.ID = turn.Called, fields.ReadString("tool_use_id")
		event.Call = ParseToolCall(fields.RequireString("tool_name"), fields.ReadObject("tool_input"))
		event.Call.Failed = name == "PostToolUseFailure" || fields.Get("tool_response.success").Type == gjson.False
		if event.Call.Failed && !fields.Get("is_interrupt").Bool() {
			event.Call.ErrorText = fields.Get("error").Str
		}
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
	return []turn.Event{event}, nil
}

// isSDK reports whether entrypoint is an Agent SDK's default, which programs and third-party editors share.
func isSDK(entrypoint string) bool {
	return strings.HasPrefix(entrypoint, "sdk-") && entrypoint != "sdk-cli"
}

// isHeadless reports whether a session is a non-interactive run. SDK-based editors and
// apps also set isUnattended, but have their own entrypoint value.
func isHeadless(entrypoint string, isUnattended bool) bool {
	switch entrypoint {
	case "sdk-cli", "claude-code-github-action":
		return true
	case "", "cli":
		return isUnattended
	}
	return false
}
