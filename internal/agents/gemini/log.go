package gemini

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

// maxDocumentBytes is the size limit of a file that must be read entirely.
const maxDocumentBytes = 128 << 20

// LogRoots implements agents.LogSource. In the macOS sandbox, Gemini CLI writes to ~/.cache/.gemini.
func (Agent) LogRoots() []string {
	directory := resolveConfigDir("")
	return []string{filepath.Join(directory, "tmp"), filepath.Join(filepath.Dir(directory), ".cache", ".gemini", "tmp")}
}

// IsLog implements agents.LogSource. Logs are PROJECT/chats/session-*.jsonl (.json
// in older releases) and, for subagents, PROJECT/chats/PARENT/*.jsonl.
func (Agent) IsLog(path string) bool {
	dir := filepath.Dir(path)
	isSessionLog := filepath.Base(dir) == "chats" && strings.HasPrefix(filepath.Base(path), "session-")
	isSubagentLog := filepath.Base(filepath.Dir(dir)) == "chats" && !fsutil.Exists(filepath.Join(dir, "chats"))
	return (isSessionLog || isSubagentLog) && (filepath.Ext(path) == ".jsonl" || filepath.Ext(path) == ".json")
}

// NewLogReader implements agents.LineLogSource.
func (Agent) NewLogReader(path, state string) agents.LogReader {
	reader := &logReader{path: path}
	_ = json.Unmarshal([]byte(state), reader) // a new log has no state
	return reader
}

// logReader holds the values that a log records only once. State serializes its exported fields.
type logReader struct {
	Session, Dir string
	IsSubagent   bool `json:"Subagent,omitempty"`
	IsHeadless   bool `json:"Headless,omitempty"`
	// IsAwaitingPrompt is true from the start of Gemini CLI until its first prompt. StartTime is the start time, if known.
	IsAwaitingPrompt bool      `json:"Fresh,omitempty"`
	StartTime        time.Time `json:"Started,omitzero"`
	// IsTerminalUI is true if this run uses the terminal UI. LastTypedTime is the time of its latest typed prompt.
	IsTerminalUI  bool      `json:"Terminal,omitempty"`
	LastTypedTime time.Time `json:"Typed,omitzero"`

	path            string
	isDocumentRead  bool
	history         inputHistory
	historyReadTime time.Time
}

func (r *logReader) State() string {
	state, _ := json.Marshal(r)
	return string(state)
}

func (r *logReader) DecodeLine(events []turn.Event, line []byte) []turn.Event {
	if r.isDocument() {
		return r.appendDocument(events)
	}
	if isSkippableLine(line) {
		return events
	}
	record := gjson.ParseBytes(line)
	switch {
	case record.Get("id").Exists():
		return r.appendMessage(events, record)
	case record.Get("sessionId").Exists():
		r.readHeader(record)
	case record.Get("$set.sessionId").Exists(): // the session is resumed
		r.IsAwaitingPrompt, r.StartTime, r.IsTerminalUI = true, time.Time{}, false
	}
	return events
}

// isSkippableLine reports whether the prefix of line identifies a redundant record: rewritten history, a tool
// response, or a reply with no completed call. A line with other formatting is parsed normally.
func isSkippableLine(line []byte) bool {
	prefix := sliceLinePrefix(line)
	return bytes.HasPrefix(prefix, []byte(`{"$`)) && !bytes.Contains(prefix, []byte(`"sessionId"`)) ||
		bytes.Contains(prefix, []byte(`"content":[{"functionResponse"`)) ||
		bytes.Contains(prefix, []byte(`"type":"gemini"`)) && !mayContainCompletedCall(line)
}

// sliceLinePrefix returns the prefix of line that contains the record type.
func sliceLinePrefix(line []byte) []byte {
	const prefixBytes = 160
	return line[:min(len(line), prefixBytes)]
}

func mayContainCompletedCall(line []byte) bool {
	for {
		_, status, found := bytes.Cut(line, []byte(`status":"`))
		if !found || !bytes.HasPrefix(status, []byte("scheduled")) {
			return found
		}
		line = status
	}
}

func (r *logReader) isDocument() bool { return filepath.Ext(r.path) == ".json" }

// appendDocument decodes a legacy log, a single JSON document that is rewritten for each
// message. Any new line requires reading the entire file again.
func (r *logReader) appendDocument(events []turn.Event) []turn.Event {
	if r.isDocumentRead {
		return events
	}
	r.isDocumentRead = true
	data := readFileWithinLimit(r.path, maxDocumentBytes)
	document := gjson.Parse(fsutil.DecodeText(string(data)))
	r.readHeader(document)
	for _, message := range document.Get("messages").ForEach {
		events = r.appendMessage(events, message)
	}
	return events
}

func (r *logReader) readHeader(header gjson.Result) {
	r.Session, r.IsSubagent = header.Get("sessionId").Str, header.Get("kind").Str == "subagent"
	r.Dir = findProjectRoot(r.resolveStateDir(), header.Get("projectHash").Str)
	r.StartTime, _ = time.Parse(time.RFC3339, header.Get("startTime").Str)
	r.IsAwaitingPrompt, r.IsTerminalUI, r.LastTypedTime = true, false, r.StartTime
	if parent := filepath.Base(filepath.Dir(r.path)); r.IsSubagent && parent != "chats" {
		r.Session, r.IsHeadless = parent, r.isParentHeadless(parent)
	}
}

// resolveStateDir returns Gemini CLI's state directory for the project of r.path.
func (r *logReader) resolveStateDir() string {
	chatsDir := filepath.Dir(r.path)
	if filepath.Base(chatsDir) != "chats" {
		chatsDir = filepath.Dir(chatsDir)
	}
	return filepath.Dir(chatsDir)
}

// findProjectRoot returns the project directory for stateDir. Older
// releases recorded only hash, the SHA-256 of its path.
func findProjectRoot(stateDir, hash string) string {
	if root, err := fsutil.ReadText(filepath.Join(stateDir, ".project_root")); err == nil {
		return strings.TrimSpace(root)
	}
	projectsJSON, _ := fsutil.ReadText(filepath.Join(stateDir, "..", "..", "projects.json"))
	for root, dirName := range gjson.Get(projectsJSON, "projects").ForEach {
		if dirName.Str == filepath.Base(stateDir) || fmt.Sprintf("%x", sha256.Sum256([]byte(root.Str))) == hash {
			return root.Str
		}
	}
	return ""
}

// loadHistoryUntil returns the input history, and reloads it if it was read before eventTime.
func (r *logReader) loadHistoryUntil(eventTime time.Time) inputHistory {
	if !r.historyReadTime.After(eventTime) {
		r.historyReadTime, r.history = time.Now(), readInputHistory(r.resolveStateDir())
	}
	return r.history
}

func (r *logReader) appendMessage(events []turn.Event, message gjson.Result) []turn.Event {
	if r.Session == "" {
		return events
	}
	event := turn.Event{Agent: Agent{}.Name(), Session: r.Session, Dir: r.Dir, Time: agents.ParseTimestamp(message), IsHeadless: r.IsHeadless}
	switch message.Get("type").Str {
	case "user":
		return r.appendPrompt(events, event, message)
	case "gemini":
		for _, call := range message.Get("toolCalls").ForEach {
			events = r.appendCall(events, event, parseCall(call))
		}
	}
	return events
}

func (r *logReader) appendPrompt(events []turn.Event, event turn.Event, message gjson.Result) []turn.Event {
	content := message.Get("content")
	sentText, displayedText := extractTypedText(joinTextParts(content)), extractTypedText(joinTextParts(message.Get("displayContent")))
	if r.IsSubagent || sentText == "" || content.Get("#(functionResponse)").Exists() {
		return events
	}
	event.Kind, event.ID, event.Prompt = turn.Prompted, message.Get("id").Str, cmp.Or(displayedText, sentText)
	lines := r.loadHistoryUntil(event.Time).listCandidates(event, r.LastTypedTime)
	switch line, wasTyped := findSourceLine(lines, event.Prompt, displayedText == ""); {
	case wasTyped:
		event.Prompt, r.LastTypedTime, r.IsTerminalUI, r.IsHeadless = line.text, line.time, true, false
	case r.IsTerminalUI || !r.StartTime.IsZero() && len(lines) > 0 && lines[0].session == r.Session:
		return events // in the terminal UI, a message that was not typed is generated text or rewritten history
	default:
		r.IsHeadless = r.isHeadlessStart(event.Time)
	}
	r.IsAwaitingPrompt, event.IsHeadless = false, r.IsHeadless
	return append(events, event)
}

// loggedCall holds the tool call fields that logReader uses.
type loggedCall struct {
	id, name, status, displayName string
	time                          time.Time
	args, result, display         gjson.Result
}

// parseCall iterates over record once, because most fields follow the tool's output.
func parseCall(record gjson.Result) (call loggedCall) {
	for key, value := range record.ForEach {
		switch key.Str {
		case "id":
			call.id = value.Str
		case "name":
			call.name = value.Str
		case "status":
			call.status = value.Str
		case "displayName":
			call.displayName = value.Str
		case "timestamp":
			call.time, _ = time.Parse(time.RFC3339, value.Str)
		case "args":
			call.args = value
		case "resultDisplay":
			call.display = value
		case "result":
			call.result = value
		}
	}
	return call
}

func (r *logReader) appendCall(events []turn.Event, event turn.Event, call loggedCall) []turn.Event {
	// A call is written when it is scheduled, and again when it has ended.
	if call.status != "success" && call.status != "error" && call.status != "cancelled" || call.name == subagentResultTool {
		return events
	}
	if call.isRejected() {
		event.Kind, event.ID = turn.CallRejected, call.id
		return append(events, event)
	}
	var server, serverTool string
	if label, ok := strings.CutSuffix(call.displayName, " MCP Server)"); ok {
		serverTool, server, _ = strings.Cut(label, " (")
	}
	event.Kind, event.ID, event.Time = turn.Called, call.id, cmp.Or(call.time, event.Time)
	event.Call = parseToolCall(call.name, server, serverTool, call.args)
	event.Call.Failed = call.status != "success" || event.Call.Tool == turn.Shell && call.hasFailed()
	if event.Call.Failed {
		event.Call.ErrorText = extractErrorText(call.result.Get("0.functionResponse.response.output").Str)
	}
	if event.Call.Tool == turn.Skill && r.loadHistoryUntil(event.Time).isTypedSkillCall(event) {
		return events
	}
	return append(events, event)
}

// isRejected reports whether the user or a policy kept the call from running.
func (call loggedCall) isRejected() bool {
	switch call.status {
	case "cancelled":
		// A call that was interrupted while it ran has this status too, but also displays its output so far.
		hasOutput := call.display.Str != "" || call.display.IsArray()
		return !hasOutput && !strings.Contains(call.result.Raw, "User cancelled tool execution")
	case "error":
		message := call.result.Get("0.functionResponse.response.error").Str
		return strings.HasPrefix(message, "Tool execution ") && strings.Contains(message, "denied by policy")
	}
	return false
}

// hasFailed reports whether a shell call failed. It decodes the output only if the raw JSON contains a failure marker.
func (call loggedCall) hasFailed() bool {
	return (strings.Contains(call.result.Raw, "Exit Code: ") || strings.Contains(call.result.Raw, "Command was ")) &&
		isFailureOutput(call.result.Get("0.functionResponse.response.output").Str)
}

// joinTextParts joins the text parts of content, which is an array of parts or a single string.
func joinTextParts(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var joined strings.Builder
	for _, part := range content.ForEach {
		joined.WriteString(cmp.Or(part.Str, part.Get("text").Str))
	}
	return joined.String()
}
