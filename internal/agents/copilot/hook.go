package copilot

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
	"spotter/internal/turn"
)

// DecodeHook implements agents.Agent. A payload does not name its event, so its fields identify it.
func (a Agent) DecodeHook(payload []byte) ([]turn.Event, error) {
	fields := agents.ParsePayload(payload)
	parent := fields.ReadString("parentAgentId")
	event := turn.Event{Agent: a.Name(), Session: cmp.Or(parent, fields.RequireString("sessionId")), Dir: fields.ReadString("cwd")}
	if timestamp := fields.Get("timestamp"); timestamp.Type == gjson.Number {
		event.Time = time.UnixMilli(timestamp.Int()).UTC()
	}
	var calls []turn.Call
	switch {
	case fields.Get("toolName").Exists():
		event.Kind, calls = turn.Called, parseHookCalls(fields, event.Dir)
	case fields.Get("prompt").Exists():
		event.Prompt, event.Kind = parseHookPrompt(fields.ReadString("prompt"))
		event.ID = formatHookID(fields.Result)
	case fields.Get("stopReason").Exists():
		event.Kind, event.LogPath = turn.Stopped, fields.ReadString("transcriptPath")
	case fields.Get("source").Exists():
		event.Kind = turn.SessionStarted
	case fields.Get("reason").Exists():
		event.Kind = turn.SessionEnded
	default:
		fields.RecordError(errors.New("the payload has the fields of no known event"))
	}
	if fields.Err() != nil || event.Kind == turn.Injected || parent != "" && event.Kind != turn.Called {
		return nil, fields.Err()
	}
	if event.Kind != turn.SessionStarted && event.Kind != turn.SessionEnded && !isOpenInTerminal(event.Session) {
		// The parent of a nested subagent is another subagent. Only the log has the session of its calls.
		if parent != "" && !fsutil.Exists(filepath.Join(resolveSessionsDir(), parent)) {
			return nil, nil
		}
		event = markOutsideTerminal(event)
	}
	if event.Kind != turn.Called {
		return []turn.Event{event}, nil
	}
	events := make([]turn.Event, len(calls))
	for i, call := range calls {
		events[i], events[i].Call = event, call
	}
	return events, nil
}

// formatHookID returns the id of the prompt in the payload input. The log has a copy of
// each payload, so both sources derive the same id even if their prompt texts differ.
func formatHookID(input gjson.Result) string {
	if timestamp := input.Get("timestamp"); timestamp.Type == gjson.Number {
		return input.Get("sessionId").Str + "/" + timestamp.Raw
	}
	return ""
}

// isOpenInTerminal reports whether the terminal UI has registered session. No payload has the session's mode.
func isOpenInTerminal(session string) bool {
	text, _ := fsutil.ReadRegular(filepath.Join(resolveConfigDir(), "open-sessions-state.json"))
	return gjson.Get(text, gjson.Escape(session)).Exists()
}

// markOutsideTerminal adapts event to a one-shot run or an editor's session, which only the log can tell apart.
func markOutsideTerminal(event turn.Event) turn.Event {
	if event.Kind == turn.Stopped {
		// An editor would not display a suggestion, and a script would get it in its output. This event only starts the daemon.
		event.Kind = turn.SessionStarted
		return event
	}
	// A headless prompt with an id would be spooled even if headless runs are excluded.
	event.IsHeadless, event.ID = true, ""
	return event
}

// parseHookCalls returns the calls of a postToolUse or postToolUseFailure payload from a session in dir.
func parseHookCalls(fields *agents.Payload, dir string) []turn.Call {
	name, args, failure := fields.RequireString("toolName"), fields.Get("toolArgs"), fields.Get("error")
	resultType := fields.Get("toolResult.resultType").Str
	if isRejection(resultType) {
		return nil
	}
	// An MCP tool is named SERVER-TOOL, and both parts can contain hyphens. Without the server's name, only the log can report the call.
	server := ""
	if strings.Contains(name, "-") {
		if server = findMCPServer(name, dir); server == "" {
			return nil
		}
	}
	calls := parseToolCalls(name, server, args)
	for i := range calls {
		call := &calls[i]
		if call.Tool == turn.Shell {
			call.ErrorText, call.Failed = parseShellFailure(fields.Get("toolResult.textResultForLlm").Str)
		}
		call.Failed = call.Failed || failure.Exists() || resultType == "failure"
	}
	return calls
}

// findMCPServer returns the longest name of a built-in or configured MCP server that is a prefix of toolName, or "".
func findMCPServer(toolName, dir string) (server string) {
	names := []string{"github-mcp-server"}
	for _, path := range append(joinPaths(resolveConfigDir(), "mcp-config.json"), joinPaths(dir, ".mcp.json", ".github/mcp.json")...) {
		if file, err := jsonc.Load(path); err == nil {
			for name := range gjson.Parse(file.Get("mcpServers")).ForEach {
				names = append(names, name.Str)
			}
		}
	}
	for _, name := range names {
		if strings.HasPrefix(toolName, name+"-") && len(name) > len(server) {
			server = name
		}
	}
	return server
}

// BuildHookReply implements agents.HookReplier. Copilot CLI renders the message as Markdown.
func (Agent) BuildHookReply(message string) map[string]string {
	var escaped strings.Builder
	for _, character := range message {
		if strings.ContainsRune("\\`*_~[]<>&", character) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(character)
	}
	return map[string]string{"type": "progress", "message": escaped.String()}
}
