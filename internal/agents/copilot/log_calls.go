package copilot

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/errorclass"
	"spotter/internal/turn"
)

// runningCall is a tool use that has no result yet. Some model providers reuse
// a toolCallId, so the IDs of its calls derive from the id of its start record.
type runningCall struct {
	RecordID  string
	CallCount int
	IsShell   bool `json:",omitempty"`
	// HasPipe is true for a command that can succeed after an error of the shell.
	HasPipe            bool `json:",omitempty"`
	IsAwaitingApproval bool `json:",omitempty"`
}

func (c runningCall) formatCallID(index int) string { return c.RecordID + "/" + strconv.Itoa(index) }

// appendCalls appends the calls of a tool.execution_start record.
func (r *logReader) appendCalls(events []turn.Event, rec record) []turn.Event {
	var toolCallID, name, server string
	var args gjson.Result
	for key, value := range rec.data.ForEach {
		switch key.Str {
		case "toolCallId":
			toolCallID = strings.Clone(value.Str)
		case "toolName":
			name = value.Str
		case "mcpServerName":
			server = value.Str
		case "arguments":
			args = value
		}
	}
	calls := parseToolCalls(name, server, args)
	if len(calls) == 0 {
		return events
	}
	running := runningCall{RecordID: cmp.Or(rec.id, toolCallID), CallCount: len(calls), IsShell: calls[0].Tool == turn.Shell}
	running.HasPipe = running.IsShell && strings.Contains(calls[0].Target, "|")
	r.RunningCalls[toolCallID] = running
	event := r.newEvent(turn.Called, rec)
	for i, call := range calls {
		event.ID, event.Call = running.formatCallID(i), call
		events = append(events, event)
	}
	return events
}

// appendCallResult appends the failure or rejection in a tool.execution_complete record.
func (r *logReader) appendCallResult(events []turn.Event, line []byte) []turn.Event {
	toolCallID := gjson.GetBytes(line, "data.toolCallId").Str
	running, isRunning := r.RunningCalls[toolCallID]
	delete(r.RunningCalls, toolCallID)
	if !isRunning || running.isPlainSuccess(line) {
		return events
	}
	rec := parseRecord(line)
	event := r.newEvent(turn.CallFailed, rec)
	hasFailed, output := rec.data.Get("success").Type == gjson.False, rec.data.Get("result.content").Str
	if running.IsShell && !hasFailed {
		// A nonzero exit code counts as a success. Older logs have it only in the result's text.
		event.Call.ErrorText, hasFailed = parseShellFailure(output)
		if exitCode := rec.data.Get("shellExecution.exitCode"); exitCode.Type == gjson.Number {
			hasFailed = exitCode.Int() != 0
		}
	}
	switch {
	case isRejection(rec.data.Get("error.code").Str):
		event.Kind = turn.CallRejected
	case !hasFailed:
		event.Kind, event.Call.ErrorText = turn.ShellErrored, errorclass.FindShellError(output)
		if !running.HasPipe || event.Call.ErrorText == "" {
			return events
		}
	}
	return running.appendOutcome(events, event)
}

// isPlainSuccess reports, without parsing the tool's output, whether the result record of c in line is certain to yield no event.
func (c runningCall) isPlainSuccess(line []byte) bool {
	// These fields precede the output. Quotes in a string are escaped, so the output cannot match.
	const headerBytes = 512
	header := line[:min(len(line), headerBytes)]
	return bytes.Contains(header, []byte(`"success":true,"result"`)) && (!c.IsShell || bytes.Contains(header, []byte(`"exitCode":0}`))) &&
		(!c.HasPipe || !bytes.Contains(line, []byte("bash: line ")))
}

func (r *logReader) setAwaitingApproval(toolCallID string, isAwaiting bool) {
	if running, isRunning := r.RunningCalls[toolCallID]; isRunning {
		running.IsAwaitingApproval = isAwaiting
		r.RunningCalls[toolCallID] = running
	}
}

// appendDenial appends a rejection if the permission.completed record rec does not approve its call.
func (r *logReader) appendDenial(events []turn.Event, rec record) []turn.Event {
	toolCallID, result := rec.data.Get("toolCallId").Str, rec.data.Get("result.kind").Str
	if result != "cancelled" && !strings.HasPrefix(result, "denied") {
		r.setAwaitingApproval(toolCallID, false)
		return events
	}
	running := r.RunningCalls[toolCallID]
	delete(r.RunningCalls, toolCallID)
	return running.appendOutcome(events, r.newEvent(turn.CallRejected, rec))
}

// appendInterruptions ends the calls that have no result at rec, an abort or a shutdown. A call that was
// awaiting approval never ran: its permission.completed record can come later, or not at all.
func (r *logReader) appendInterruptions(events []turn.Event, rec record) []turn.Event {
	if rec.isFromSubagent {
		return events
	}
	for _, toolCallID := range slices.Sorted(maps.Keys(r.RunningCalls)) {
		running, event := r.RunningCalls[toolCallID], r.newEvent(turn.CallFailed, rec)
		if running.IsAwaitingApproval {
			event.Kind = turn.CallRejected
		}
		events = running.appendOutcome(events, event)
	}
	clear(r.RunningCalls)
	return events
}

// appendOutcome appends a copy of event for each call of c.
func (c runningCall) appendOutcome(events []turn.Event, event turn.Event) []turn.Event {
	for i := range c.CallCount {
		event.ID = c.formatCallID(i)
		events = append(events, event)
	}
	return events
}
