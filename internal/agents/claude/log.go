package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/errorclass"
	"spotter/internal/turn"
)

// LogRoots implements agents.LogSource.
func (Agent) LogRoots() []string { return []string{filepath.Join(resolveConfigDir(), "projects")} }

// IsLog implements agents.LogSource.
func (Agent) IsLog(path string) bool { return strings.HasSuffix(path, ".jsonl") }

// NewLogReader implements agents.LineLogSource.
func (Agent) NewLogReader(path, state string) agents.LogReader {
	reader := &logReader{session: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
	_ = json.Unmarshal([]byte(state), reader) // a new log has no state
	return reader
}

// logReader tracks the current turn, which assistant records do not identify. State serializes its exported fields.
type logReader struct {
	PromptID     string
	IsUnattended bool              `json:"Unattended,omitempty"`
	SDKSession   agents.SDKSession `json:"SDK,omitzero"`
	// NextIsLocal and NextIsScheduled are set by the record that announces a local command or a scheduled prompt.
	NextIsLocal     bool `json:",omitempty"`
	NextIsScheduled bool `json:",omitempty"`

	session string
}

func (r *logReader) State() string {
	state, _ := json.Marshal(r)
	return string(state)
}

// record holds the transcript fields that logReader uses.
type record struct {
	kind, subtype, uuid, session, promptID, time, dir       string
	entrypoint, origin, turnOrigin, promptSource, rowSource string
	denialKind                                              string
	isMeta, isCompanion, isScheduled                        bool
	isOutsideConversation                                   bool // a subagent's prompt or a compaction summary
	content, attachment                                     gjson.Result
}

func (r *logReader) DecodeLine(events []turn.Event, line []byte) []turn.Event {
	if isSkippableLine(line) {
		return events
	}
	rec := parseRecord(line)
	if rec.kind == "user" {
		// A meta record with the current turn's prompt id is a skill body or a system reminder.
		rec.isCompanion = rec.isCompanion || rec.isMeta && rec.turnOrigin == "" && !r.NextIsScheduled && rec.promptID == r.PromptID
		r.PromptID = cmp.Or(rec.promptID, r.PromptID)
		if rec.turnOrigin == "sdk" || rec.turnOrigin == "human" {
			r.IsUnattended = rec.turnOrigin == "sdk"
		}
	}
	timestamp, _ := time.Parse(time.RFC3339, rec.time)
	base := turn.Event{
		Agent: Agent{}.Name(), Session: cmp.Or(rec.session, r.session), Time: timestamp, Dir: rec.dir,
		PromptID: r.PromptID, IsHeadless: isHeadless(rec.entrypoint, r.IsUnattended),
	}
	switch {
	case rec.kind == "system":
		r.NextIsScheduled = r.NextIsScheduled || rec.subtype == "scheduled_task_fire"
	case rec.kind == "assistant":
		r.NextIsLocal, r.NextIsScheduled = false, false
		r.SDKSession.AddReply(timestamp)
		return appendCalls(events, base, rec.content)
	case rec.kind == "user" && rec.content.Get(`#(type=="tool_result")`).Exists():
		return appendErrors(events, base, rec)
	case rec.kind == "user":
		return r.appendPrompt(events, base, rec)
	case rec.kind == "attachment" && rec.attachment.Get("type").Str == "queued_command":
		mode := rec.attachment.Get("commandMode").Str
		rec.isMeta = rec.isMeta || rec.attachment.Get("isMeta").Bool() || mode != "" && mode != "prompt"
		rec.content, rec.origin = rec.attachment.Get("prompt"), rec.attachment.Get("origin.kind").Str
		base.IsMidTurn = true
		return r.appendPrompt(events, base, rec)
	}
	return events
}

// isSkippableLine reports whether the prefix of line identifies a record that yields no event. Such
// records are most of a transcript. Quotes in JSON strings are escaped, so content cannot match these
// patterns. A line with other formatting is parsed normally.
func isSkippableLine(line []byte) bool {
	const prefixBytes = 512
	prefix := line[:min(len(line), prefixBytes)]
	if bytes.Contains(prefix, []byte(`"type":"tool_result"`)) {
		return !bytes.Contains(line, []byte(`_error":true`)) && !bytes.Contains(line, []byte("(eval):")) && !bytes.Contains(line, []byte("bash: line "))
	}
	if _, kind, ok := bytes.Cut(prefix, []byte(`"attachment":{"type":"`)); ok {
		return len(kind) > 0 && kind[0] != 'q'
	}
	return false
}

func parseRecord(line []byte) (rec record) {
	for key, value := range gjson.ParseBytes(line).ForEach {
		switch key.Str {
		case "type":
			rec.kind = value.Str
			if rec.kind != "user" && rec.kind != "assistant" && rec.kind != "attachment" && rec.kind != "system" {
				return rec
			}
		case "uuid":
			rec.uuid = value.Str
		case "sessionId":
			rec.session = value.Str
		case "promptId":
			rec.promptID = value.Str
		case "timestamp":
			rec.time = value.Str
		case "cwd":
			rec.dir = value.Str
		case "entrypoint":
			rec.entrypoint = value.Str
		case "turnOrigin":
			rec.turnOrigin = value.Str
		case "origin":
			rec.origin = value.Get("kind").Str
		case "subtype":
			rec.subtype = value.Str
		case "promptSource":
			rec.promptSource = value.Str
		case "rowSource":
			rec.rowSource = value.Str
		case "isMeta":
			rec.isMeta = value.Bool()
		case "turnCompanion":
			rec.isCompanion = value.Bool()
		case "scheduledTaskId", "wakeupSource":
			rec.isScheduled = rec.isScheduled || value.Str != ""
		case "toolDenialKind":
			rec.denialKind = value.Str
		case "isSidechain", "isCompactSummary":
			rec.isOutsideConversation = rec.isOutsideConversation || value.Bool()
		case "message":
			rec.content = value.Get("content")
		case "attachment":
			rec.attachment = value
		}
	}
	return rec
}

func appendCalls(events []turn.Event, event turn.Event, content gjson.Result) []turn.Event {
	event.Kind = turn.Called
	for _, block := range content.ForEach {
		if block.Get("type").Str == "tool_use" {
			event.ID, event.Call = block.Get("id").Str, ParseToolCall(block.Get("name").Str, block.Get("input"))
			events = append(events, event)
		}
	}
	return events
}

// appendErrors appends an event for each tool result in rec that is a failure or a rejection, or has an error of the shell.
func appendErrors(events []turn.Event, event turn.Event, rec record) []turn.Event {
	for _, block := range rec.content.ForEach {
		event.Kind, event.ID, event.Call.ErrorText = turn.CallFailed, block.Get("tool_use_id").Str, joinTextBlocks(block.Get("content"))
		if !block.Get("is_error").Bool() {
			if event.Kind, event.Call.ErrorText = turn.ShellErrored, errorclass.FindShellError(event.Call.ErrorText); event.Call.ErrorText == "" {
				continue
			}
		} else if isRejection(rec.denialKind, event.Call.ErrorText) {
			event.Kind = turn.CallRejected
		}
		events = append(events, event)
	}
	return events
}

// isRejection reports whether a tool result's toolDenialKind or message says that the call never ran.
func isRejection(denialKind, message string) bool {
	if denialKind != "" {
		return denialKind != "interrupted" && !strings.Contains(message, "this call was stopped while running")
	}
	// Older logs have no toolDenialKind, only the message sent to the model.
	return agents.HasAnyPrefix(message, "The user doesn't want to proceed", "The user doesn't want to take this action", "Permission to use ", "Permission for this ")
}

func (r *logReader) appendPrompt(events []turn.Event, event turn.Event, rec record) []turn.Event {
	prompt := joinTextBlocks(rec.content)
	isLocal := r.NextIsLocal
	r.NextIsLocal = agents.HasAnyPrefix(prompt, "<local-command-caveat>", "Caveat: The messages below")
	if rec.isOutsideConversation || rec.isCompanion || r.NextIsLocal {
		return events
	}
	hasHumanOrigin := rec.origin == "human" || rec.turnOrigin == "human"
	rec.isScheduled = rec.isScheduled || r.NextIsScheduled && !hasHumanOrigin && !event.IsMidTurn
	r.NextIsScheduled = false

	event.ID = rec.uuid
	event.Prompt, event.Kind = parsePrompt(prompt, hasHumanOrigin)
	command, _ := turn.ParseSlashCommand(event.Prompt)
	if recordKind := rec.classifyPrompt(command != ""); recordKind != turn.Prompted && event.Kind != turn.Automated {
		event.Kind = recordKind
	} else if command != "" && rec.turnOrigin == "" && (isLocal || rec.rowSource == "local" || isLocalCommand(command)) {
		event.Kind = turn.Injected
	}
	if event.Kind == turn.Prompted {
		r.SDKSession.Attended = r.SDKSession.Attended || hasHumanOrigin || !isSDK(rec.entrypoint) || hasEditorContext(prompt)
		event.IsFromSDK = r.SDKSession.AddPrompt(event.Time)
	}
	return append(events, event)
}

// classifyPrompt returns the prompt kind that the origin fields of rec indicate. An unknown
// origin is turn.Automated, so new origin values need no change here.
func (rec record) classifyPrompt(isSlashCommand bool) turn.Kind {
	switch {
	case rec.origin == "task-notification" || rec.turnOrigin == "task_notification":
		return turn.Injected
	case rec.isScheduled:
		return turn.Automated
	case rec.origin == "plugin" && isSlashCommand:
		// A plugin's button sends a slash command for the user.
		return turn.Prompted
	case rec.origin != "" && rec.origin != "human", rec.turnOrigin != "" && rec.turnOrigin != "human" && rec.turnOrigin != "sdk":
		return turn.Automated
	case rec.isMeta || rec.promptSource == "system" || rec.rowSource == "harness":
		return turn.Injected
	}
	return turn.Prompted
}

// joinTextBlocks joins the text blocks of content, which is an array of blocks or a single string.
func joinTextBlocks(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var blocks []string
	for _, block := range content.ForEach {
		if block.Get("type").Str == "text" {
			blocks = append(blocks, block.Get("text").Str)
		}
	}
	return strings.Join(blocks, "\n")
}
