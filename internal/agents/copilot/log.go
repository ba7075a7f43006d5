package copilot

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

// LogRoots implements agents.LogSource.
func (Agent) LogRoots() []string { return []string{resolveSessionsDir()} }

// IsLog implements agents.LogSource. A session's subdirectories hold the model's own files.
func (Agent) IsLog(path string) bool {
	return filepath.Base(path) == "events.jsonl" && filepath.Base(filepath.Dir(filepath.Dir(path))) == sessionsDirName
}

// NewLogReader implements agents.LineLogSource.
func (Agent) NewLogReader(path, state string) agents.LogReader {
	reader := &logReader{path: path, Session: filepath.Base(filepath.Dir(path)), RunningCalls: map[string]runningCall{}, skipped: agents.SkipCounts{}}
	_ = json.Unmarshal([]byte(state), reader) // a new log has no state
	return reader
}

// logReader tracks the session, the turn and the running calls. State serializes its exported fields.
type logReader struct {
	Session, Dir string
	// PromptID is the ID of the prompt that started the current turn.
	PromptID string `json:",omitempty"`
	// HookID is the ID under which the hook reported the next prompt.
	HookID string `json:",omitempty"`

	IsHeadless bool              `json:",omitempty"`
	IsFromSDK  bool              `json:",omitempty"`
	SDKSession agents.SDKSession `json:",omitzero"`
	// IsModeUnknown is true from the start of a process until its first model request. The
	// system prompt has the only mark of a one-shot run, and follows the first user message.
	IsModeUnknown bool `json:",omitempty"`
	// DeferredID is the record id of the user message that waits for the mode. deferredLine is that record.
	DeferredID string `json:",omitempty"`

	RunningCalls map[string]runningCall // by toolCallId

	path         string
	deferredLine []byte
	skipped      agents.SkipCounts
}

func (r *logReader) State() string {
	state, _ := json.Marshal(r)
	return string(state)
}

func (r *logReader) SkippedRecords() agents.SkipCounts { return r.skipped }

func (r *logReader) DecodeLine(events []turn.Event, line []byte) []turn.Event {
	switch recordType := readRecordType(line); string(recordType) {
	case "tool.execution_start":
		return r.appendCalls(r.appendDeferredPrompt(events), parseRecord(line))
	case "tool.execution_complete":
		return r.appendCallResult(events, line)
	case "permission.requested":
		r.setAwaitingApproval(gjson.GetBytes(line, "data.permissionRequest.toolCallId").Str, true)
	case "permission.completed":
		return r.appendDenial(events, parseRecord(line))
	case "user.message":
		return r.appendUserMessage(r.appendDeferredPrompt(events), line)
	case "system.message":
		if r.IsModeUnknown {
			const introductionBytes = 512
			r.IsHeadless = bytes.Contains(line[:min(len(line), introductionBytes)], []byte("You are running in non-interactive mode"))
		}
		return r.appendDeferredPrompt(events)
	case "system.notification":
		r.HookID = ""
	case "hook.start":
		r.readHookID(line)
	case "assistant.turn_start":
		// A resumed session logs no system prompt if it is unchanged.
		return r.appendDeferredPrompt(events)
	case "assistant.turn_end":
		if r.IsFromSDK {
			r.SDKSession.AddReply(parseRecord(line).time)
		}
	case "abort", "session.shutdown":
		return r.appendInterruptions(r.appendDeferredPrompt(events), parseRecord(line))
	case "session.start", "session.resume":
		events = r.appendDeferredPrompt(events)
		r.startProcess(parseRecord(line).data)
	case "session.context_changed":
		if rec := parseRecord(line); !rec.isFromSubagent {
			r.Dir = cmp.Or(rec.data.Get("cwd").Str, r.Dir)
		}
	default:
		if !isIrrelevantType(recordType) {
			r.skipped.AddUnknownType("record", string(recordType))
		}
	}
	return events
}

func (r *logReader) startProcess(data gjson.Result) {
	r.Session, r.Dir = cmp.Or(data.Get("sessionId").Str, r.Session), cmp.Or(data.Get("context.cwd").Str, r.Dir)
	r.IsModeUnknown, r.HookID = true, ""
	clear(r.RunningCalls)
	// An editor or a program names itself as the client.
	workspace, _ := fsutil.ReadRegular(filepath.Join(filepath.Dir(r.path), "workspace.yaml"))
	_, client, hasClient := strings.Cut(workspace, "\nclient_name: ")
	r.IsFromSDK = hasClient && !strings.HasPrefix(client, "github/cli")
}

func (r *logReader) readHookID(line []byte) {
	const headerBytes = 160
	if !bytes.Contains(line[:min(len(line), headerBytes)], []byte(`"userPromptSubmitted"`)) {
		return
	}
	if input := parseRecord(line).data.Get("input"); !input.Get("parentAgentId").Exists() {
		r.HookID = formatHookID(input)
	}
}

func (r *logReader) newEvent(kind turn.Kind, rec record) turn.Event {
	return turn.Event{Kind: kind, Agent: Agent{}.Name(), Session: r.Session, Dir: r.Dir, Time: rec.time, PromptID: r.PromptID, IsHeadless: r.IsHeadless}
}

func (r *logReader) appendUserMessage(events []turn.Event, line []byte) []turn.Event {
	rec := parseRecord(line)
	switch {
	case rec.isFromSubagent:
		return events
	case r.IsModeUnknown && rec.id != "":
		r.DeferredID, r.deferredLine = rec.id, bytes.Clone(line)
		return events
	}
	return r.appendPrompt(events, rec)
}

func (r *logReader) appendPrompt(events []turn.Event, rec record) []turn.Event {
	prompt, kind := parseLogPrompt(rec.data)
	event := r.newEvent(kind, rec)
	event.ID, event.Prompt, event.IsMidTurn = rec.id, prompt, rec.data.Get("delivery").Str == "steering"
	// No hook runs for a mid-turn prompt.
	if !event.IsMidTurn {
		event.ID, r.HookID = cmp.Or(r.HookID, rec.id), ""
		if kind != turn.Injected {
			event.PromptID, r.PromptID = event.ID, event.ID
		}
	}
	event.IsFromSDK = r.IsFromSDK && kind == turn.Prompted && r.SDKSession.AddPrompt(event.Time)
	return append(events, event)
}

// appendDeferredPrompt appends the prompt that waits for the session's mode, if there is one.
func (r *logReader) appendDeferredPrompt(events []turn.Event) []turn.Event {
	if r.DeferredID == "" {
		return events
	}
	line := r.deferredLine
	if line == nil {
		// An earlier reader stopped after the prompt, which its state must not contain.
		line = findUserMessage(r.path, r.DeferredID)
	}
	r.IsModeUnknown, r.DeferredID, r.deferredLine = false, "", nil
	if line == nil {
		return events
	}
	return r.appendPrompt(events, parseRecord(line))
}

// findUserMessage returns the user.message record with this id in the log at path, or nil.
func findUserMessage(path, id string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, maxRecordBytes)
	for scanner.Scan() {
		if line := scanner.Bytes(); string(readRecordType(line)) == "user.message" && parseRecord(line).id == id {
			return line
		}
	}
	return nil
}

// maxRecordBytes limits the memory that findUserMessage uses for one line.
const maxRecordBytes = 64 << 20
