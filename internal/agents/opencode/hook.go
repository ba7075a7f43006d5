package opencode

import (
	"fmt"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// DecodeHook implements agents.Agent. The payloads are the type Payload of plugin/hook.ts.
func (a Agent) DecodeHook(payload []byte) ([]turn.Event, error) {
	fields := agents.ParsePayload(payload)
	event := turn.Event{Agent: a.Name(), Session: fields.RequireString("session_id"), Dir: fields.ReadString("cwd"), IsHeadless: fields.Get("headless").Bool()}
	var events []turn.Event
	switch name := fields.RequireString("hook_event_name"); name {
	case "prompt":
		text, kind := fields.ReadString("text"), turn.Prompted
		if parts := fields.Get("parts"); parts.IsArray() {
			text, kind = parseVersion1Prompt(parts.Array())
		}
		event.PromptID = fields.RequireString("message_id")
		if !event.IsHeadless {
			// A headless prompt with an id would be spooled even if headless runs are excluded.
			event.ID = event.PromptID
		}
		if event.Prompt, event.Kind = (commandCache{}).recoverTypedText(event.Dir, text); kind == turn.Prompted && event.Kind != turn.Injected {
			events = append(events, event)
		}
	case "call":
		events = appendCalls(nil, event, fields.RequireString("message_id"), fields.ReadObject("part"))
	case "stop":
		event.Kind = turn.Stopped
		events = append(events, event)
	case "idle":
		// The sender cannot display a suggestion, so it must not claim one. This event only starts the daemon.
		event.Kind = turn.SessionStarted
		events = append(events, event)
	default:
		fields.RecordError(fmt.Errorf("unknown event %.40q", name))
	}
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	return events, nil
}
