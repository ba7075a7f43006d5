package turn

import "time"

// Kind is the type of an Event.
type Kind string

// The Kind values.
const (
	SessionStarted Kind = "start"
	Prompted       Kind = "prompt"
	Automated      Kind = "automated" // a scheduler or another agent started a turn, whose calls are not the user's
	Injected       Kind = "injected"  // the agent wrote text in the user's role; later calls continue the user's turn
	Called         Kind = "call"
	CallRejected   Kind = "rejection"   // the call with this ID was denied before it ran, and is not a step
	CallFailed     Kind = "failure"     // a log reports that the earlier call with this ID failed
	ShellErrored   Kind = "shell-error" // a log reports that the earlier call with this ID succeeded, although its shell printed an error
	Stopped        Kind = "stop"
	SessionEnded   Kind = "end"
)

// Event is one session event from a hook payload or a session log. An agent adapter fills it with raw text,
// and the recorder redacts it. Its JSON keys are part of the spool file format.
type Event struct {
	Kind       Kind
	Agent      string
	Session    string // for a subagent's call, the parent's session
	Time       time.Time
	Dir        string // the working directory; the project root after sanitizing
	IsHeadless bool   `json:"Headless"` // the session is non-interactive
	// IsFromSDK marks a prompt from an agent's SDK, in a session that has no evidence of a user so far.
	IsFromSDK bool `json:"SDK,omitempty"`
	// LogPath is the session log, on a Stopped event of an agent whose log can correct its hooks.
	LogPath string `json:"-"`

	// ID is the log record's id for a prompt, and the tool call's id for a call.
	// It is unique across sessions, the same in a fork's copy, and empty where
	// the source has none.
	ID string
	// PromptID is the agent's own id for the running turn. It may be empty or repeat.
	PromptID string

	// Prompt is only what the user typed, with a slash command as "/name args". On a log's
	// Automated or Injected event it identifies the turn that a hook stored, and is never stored.
	Prompt string
	// IsMidTurn marks a prompt typed while another turn was running. The calls
	// that follow it still belong to the running turn.
	IsMidTurn bool `json:"MidTurn"`

	Call Call
}

// ToEvents returns the events that a session log would contain for t. If t has no
// prompt, its calls are assigned to the session's previous turn.
func (t Turn) ToEvents() []Event {
	base := Event{Agent: t.Agent, Session: t.Session, Time: t.Time, Dir: t.Project}
	var events []Event
	if t.Prompt != "" {
		prompt := base
		prompt.Kind, prompt.Prompt = Prompted, t.Prompt
		events = append(events, prompt)
	}
	for _, call := range t.Calls {
		base.Kind, base.Call = Called, call
		events = append(events, base)
	}
	return events
}
