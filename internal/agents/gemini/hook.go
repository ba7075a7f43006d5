package gemini

import (
	"cmp"
	"fmt"
	"time"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// DecodeHook implements agents.Agent.
func (a Agent) DecodeHook(payload []byte) ([]turn.Event, error) {
	fields := agents.ParsePayload(payload)
	event := turn.Event{Agent: a.Name(), Session: fields.RequireString("session_id"), Dir: fields.ReadString("cwd")}
	event.Time = cmp.Or(agents.ParseTimestamp(fields.Result), time.Now())
	reader := &logReader{path: fields.ReadString("transcript_path")}
	switch name := fields.RequireString("hook_event_name"); name {
	case "SessionStart":
		event.Kind = turn.SessionStarted
	case "BeforeAgent":
		event.Kind, event.Prompt = turn.Prompted, extractTypedText(fields.RequireString("prompt"))
	case "AfterTool":
		server, serverTool := fields.ReadString("mcp_context.server_name"), fields.ReadString("mcp_context.tool_name")
		event.Kind, event.Call = turn.Called, parseToolCall(fields.RequireString("tool_name"), server, serverTool, fields.ReadObject("tool_input"))
		output := fields.Get("tool_response.llmContent").Str
		event.Call.Failed = fields.Get("tool_response.error").IsObject() || event.Call.Tool == turn.Shell && isFailureOutput(output)
		if event.Call.Failed {
			event.Call.ErrorText = extractErrorText(output)
		}
	case "AfterAgent":
		event.Kind = turn.Stopped
	case "SessionEnd":
		event.Kind = turn.SessionEnded
	default:
		fields.RecordError(fmt.Errorf("unknown event %.40q", name))
	}
	if fields.Err() != nil || event.Kind == turn.Prompted && event.Prompt == "" || fields.Get("tool_name").Str == subagentResultTool {
		return nil, fields.Err()
	}
	if reader.path == "" || event.Kind == turn.SessionStarted || event.Kind == turn.SessionEnded {
		return []turn.Event{event}, nil
	}
	return reader.enrichEvent(event), nil
}

// enrichEvent adds what a hook payload omits: the prompt as typed, and whether a user typed it.
func (r *logReader) enrichEvent(event turn.Event) []turn.Event {
	history := r.loadHistoryUntil(event.Time)
	if event.Kind == turn.Prompted {
		if line, wasTyped := findSourceLine(history.listCandidates(event, time.Time{}), event.Prompt, true); wasTyped {
			event.Prompt = line.text
			return []turn.Event{event}
		}
	}
	if history.isTypedSkillCall(event) {
		return nil
	}
	if !history.isMaintained {
		return []turn.Event{event}
	}
	return r.enrichEventFromLog(event)
}

func (r *logReader) enrichEventFromLog(event turn.Event) []turn.Event {
	loggedEvents := r.replayLatestRun()
	switch {
	case r.Session != event.Session:
	case event.Kind == turn.Prompted:
		if r.IsTerminalUI || r.isHeadlessStart(event.Time) {
			return nil
		}
	case r.IsHeadless && event.Kind == turn.Stopped:
		// The hook prompt of a headless run may contain expanded files. Only the log, which is written
		// later, has the original prompt, so the whole turn is reported at Stop.
		if len(loggedEvents) > 0 {
			// A headless prompt with an id would be spooled even if headless runs are excluded.
			loggedEvents[0].ID = ""
		}
		event.IsHeadless = true
		return append(loggedEvents, event)
	case r.IsHeadless:
		return nil
	case event.Kind == turn.Stopped && !r.IsTerminalUI && !r.IsAwaitingPrompt:
		// An editor does not display suggestions, and sends no SessionStart or AfterTool events.
		// This event wakes the daemon instead, which reads the log.
		event.Kind = turn.SessionStarted
	}
	return []turn.Event{event}
}
