package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/errorclass"
	"spotter/internal/turn"
)

// LogRoots implements agents.LogSource.
func (Agent) LogRoots() []string {
	return []string{filepath.Join(resolveConfigDir(), "sessions"), filepath.Join(resolveConfigDir(), "archived_sessions")}
}

// IsLog implements agents.LogSource. Codex may compress old logs with zstd.
func (Agent) IsLog(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "rollout-") && strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl")
}

// NewLogReader implements agents.LineLogSource.
func (Agent) NewLogReader(_, state string) agents.LogReader {
	reader := &logReader{}
	_ = json.Unmarshal([]byte(state), reader) // a new log has no state
	return reader
}

// logReader holds the values that a log records only once. State serializes its fields.
type logReader struct {
	Session, Dir string
	IsSubagent   bool `json:"Subagent,omitempty"`
	IsSpawned    bool `json:"Spawned,omitempty"` // a subagent that the model started
	IsSDK        bool `json:"SDK,omitempty"`     // an editor or a program drives `codex exec`
	IsHeadless   bool `json:"Headless,omitempty"`
	// HasItems is true if the log records prompts and calls as items, which duplicate the legacy records.
	HasItems      bool   `json:"Items,omitempty"`
	OriginSession string `json:"Origin,omitempty"` // the session that an older fork copied its first turns from
	TurnID        string `json:"Turn,omitempty"`
	PromptCount   int    `json:"Prompts,omitempty"` // prompt count of the turn, or of the log if turns have no id
	// HasTypedPrompt is true if the turn already has a prompt, so that the next one is mid-turn.
	HasTypedPrompt bool `json:",omitempty"`
	// NextIsAutomated is true if a scheduler sends the next prompt.
	NextIsAutomated bool              `json:",omitempty"`
	SDKSession      agents.SDKSession `json:",omitzero"`
	// CallCounts maps the id of each pending request that contains several calls to their count.
	CallCounts map[string]int `json:",omitempty"`
}

func (r *logReader) State() string {
	state, _ := json.Marshal(r)
	return string(state)
}

func (r *logReader) DecodeLine(events []turn.Event, line []byte) []turn.Event {
	if r.isSkippableLine(line) {
		return events
	}
	record := gjson.ParseBytes(line)
	kind, payload := record.Get("type").Str, record.Get("payload")
	if kind == "event_msg" {
		kind = payload.Get("type").Str
	}
	switch {
	case kind == "session_meta":
		r.readMeta(payload)
	case r.Session == "":
	case kind == "turn_context":
		r.Dir = cmp.Or(payload.Get("cwd").Str, r.Dir)
		r.enterTurn(payload)
	case kind == "task_started":
		r.enterTurn(payload)
		r.readTrigger(payload.Get("turn_attribution.turn_trigger"))
	case kind == "task_complete":
		r.SDKSession.AddReply(agents.ParseTimestamp(record))
	case kind == "item_completed":
		event := r.newEvent(record)
		if !r.IsSpawned {
			// A long-running command can complete during a later turn than the one that started it.
			event.PromptID = cmp.Or(parseTurnID(payload), r.TurnID)
		}
		return r.appendItem(events, event, payload.Get("item"))
	case !r.HasItems:
		return r.appendLegacyRecord(events, r.newEvent(record), payload)
	}
	return events
}

// isSkippableLine reports whether the prefix of line identifies a record that yields no event. Such
// records are most of a log. A line with other formatting is parsed normally.
func (r *logReader) isSkippableLine(line []byte) bool {
	const prefixBytes = 160
	before, after, ok := bytes.Cut(line[:min(len(line), prefixBytes)], []byte(`","payload":{`))
	if !ok {
		return false
	}
	kind := before[bytes.LastIndexByte(before, '"')+1:]
	after, _ = bytes.CutPrefix(after, []byte(`"type":"`))
	subkind, _, _ := bytes.Cut(after, []byte(`"`))
	switch string(kind) {
	case "world_state", "compacted", "token_usage_record":
		return true
	case "response_item":
		return r.HasItems || string(subkind) == "message" || string(subkind) == "reasoning"
	}
	return string(subkind) == "token_count" || string(subkind) == "thread_settings_applied" || bytes.HasPrefix(subkind, []byte("agent_"))
}

func (r *logReader) readMeta(meta gjson.Result) {
	r.OriginSession = meta.Get("id").Str
	if r.Session != "" {
		return // a fork's copy of its parent's first line
	}
	r.Session = cmp.Or(meta.Get("source.subagent.thread_spawn.parent_thread_id").Str, r.OriginSession)
	if root := meta.Get("session_id").Str; root != "" && root != r.OriginSession {
		r.Session = root
	}
	r.Dir, r.HasItems = meta.Get("cwd").Str, meta.Get("history_mode").Str == "paginated"
	r.IsSubagent, r.IsSpawned = isSubagent(meta), meta.Get("source.subagent.thread_spawn").Exists()
	r.IsSDK, r.IsHeadless = isSDK(meta), isStartedByExec(meta)
	r.NextIsAutomated = isAutomation(meta.Get("thread_source"))
}

// readTrigger updates the origin flags from a turn_trigger value. A script can resume a
// user's session, and a user can resume a script's or a scheduler's.
func (r *logReader) readTrigger(trigger gjson.Result) {
	switch {
	case isAutomation(trigger):
		r.NextIsAutomated = true
	case trigger.Str == "exec":
		r.IsHeadless = !r.IsSDK
	case trigger.Str == "user" || trigger.Str == "composer":
		r.IsHeadless, r.NextIsAutomated, r.SDKSession.Attended = false, false, true
	}
}

// enterTurn sets r.TurnID from the record that starts a turn. The calls of a spawned subagent belong to the root turn.
func (r *logReader) enterTurn(start gjson.Result) {
	id := parseTurnID(start)
	if r.IsSpawned {
		id = start.Get("root_turn_id").Str
	}
	if id != "" && id != r.TurnID {
		r.TurnID, r.PromptCount, r.HasTypedPrompt, r.CallCounts = id, 0, false, nil
	}
}

// parseTurnID returns the turn_id of payload. It returns "" for the ids that Codex generates
// when it converts a legacy log, because they repeat in every log.
func parseTurnID(payload gjson.Result) string {
	if id := payload.Get("turn_id").Str; !strings.HasPrefix(id, "rollout-") {
		return id
	}
	return ""
}

func (r *logReader) newEvent(record gjson.Result) turn.Event {
	timestamp := agents.ParseTimestamp(record)
	return turn.Event{Agent: Agent{}.Name(), Session: r.Session, Time: timestamp, Dir: r.Dir, IsHeadless: r.IsHeadless, PromptID: r.TurnID}
}

// appendPrompt generates an event id that is stable when Codex converts the log or a fork copies it. If turns
// have no id, len(text) distinguishes a fork's prompts from later prompts of its parent.
func (r *logReader) appendPrompt(events []turn.Event, event turn.Event, text string) []turn.Event {
	event.Prompt, event.Kind = parsePrompt(text)
	// Messages that never had an id must not shift the ids of stored prompts.
	isNumbered := !isRuntimeMessage(text) && stripEditorContext(strings.TrimSpace(text)) != ""
	if r.IsSubagent || event.Kind == turn.Injected && !isNumbered {
		return events
	}
	if event.PromptID != r.TurnID {
		r.TurnID, r.PromptCount, r.HasTypedPrompt = event.PromptID, 0, false
	}
	event.ID = fmt.Sprintf("%s/%d/%d", cmp.Or(r.TurnID, r.OriginSession), r.PromptCount, len(text))
	event.IsMidTurn = r.TurnID != "" && r.HasTypedPrompt
	if isNumbered {
		r.PromptCount++
	} else {
		event.ID += "/runtime"
	}
	if r.NextIsAutomated && event.Kind != turn.Injected {
		event.Kind, r.NextIsAutomated = turn.Automated, false
	}
	if event.Kind == turn.Prompted {
		r.HasTypedPrompt = true
		event.IsFromSDK = r.IsSDK && r.SDKSession.AddPrompt(event.Time)
	}
	return append(events, event)
}

func (r *logReader) appendItem(events []turn.Event, event turn.Event, item gjson.Result) []turn.Event {
	var calls []turn.Call
	id := item.Get("id").Str
	switch item.Get("type").Str {
	case "UserMessage":
		// In a converted legacy log, most calls have no item.
		r.HasItems = !strings.HasPrefix(id, "item-")
		return r.appendMessage(events, event, item.Get("content"))
	case "CommandExecution":
		// The user's "!command" is not a call of the agent, and triggers no hook.
		if source := item.Get("source").Str; source != "user_shell" && source != "unified_exec_interaction" {
			calls = parseShellCalls(formatCommandLine(item.Get("command")))
		}
	case "FileChange":
		calls = parseChangeCalls(item.Get("changes"))
	case "McpToolCall":
		calls = append(calls, newMCPCall(item.Get("server").Str, item.Get("tool").Str, item.Get("arguments")))
	case "WebSearch":
		calls = append(calls, agents.NewWebCall(item.Get("action.url").Str))
	case "ImageView":
		calls = append(calls, turn.Call{Tool: turn.Read, Target: strings.TrimPrefix(item.Get("path").Str, "file://")})
	case "SubAgentActivity", "CollabAgentToolCall":
		if item.Get("kind").Str == "started" || item.Get("tool").Str == "spawn_agent" {
			calls = append(calls, turn.Call{Tool: turn.Subagent})
		}
	}
	if len(calls) == 0 {
		return events
	}
	status := item.Get("status").Str
	if status == "declined" || status == "failed" && isRejection(item.Get("error.message").Str) {
		return appendRejections(events, event, id, len(calls))
	}
	if event.Call.Failed = status == "failed"; event.Call.Failed {
		event.Call.ErrorText = item.Get("aggregated_output").Str
	}
	events = appendCalls(events, event, id, calls...)
	if !event.Call.Failed && calls[0].Tool == turn.Shell && strings.Contains(calls[0].Target, "|") {
		if event.Call.ErrorText = errorclass.FindShellError(item.Get("aggregated_output").Str); event.Call.ErrorText != "" {
			event.Kind, event.ID = turn.ShellErrored, formatCallID(id, 0)
			events = append(events, event)
		}
	}
	return events
}

// appendMessage appends a prompt, and a skill call for each skill in content other than its leading slash command.
func (r *logReader) appendMessage(events []turn.Event, event turn.Event, content gjson.Result) []turn.Event {
	var texts []string
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		texts = append(texts, part.Str)
	}
	before := len(events)
	events = r.appendPrompt(events, event, strings.Join(texts, ""))
	if len(events) == before || events[before].Kind != turn.Prompted {
		return events
	}
	command, _ := turn.ParseSlashCommand(events[before].Prompt)
	for _, name := range content.Get(`#(type=="skill")#.name`).Array() {
		if name.Str != command {
			events = appendCalls(events, event, events[before].ID+"/"+name.Str, turn.Call{Tool: turn.Skill, Target: name.Str})
		}
	}
	return events
}
