package copilot

import (
	"bytes"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// record holds the fields of a log record that logReader uses.
type record struct {
	id             string
	time           time.Time
	isFromSubagent bool
	data           gjson.Result
}

func parseRecord(line []byte) (rec record) {
	for key, value := range gjson.ParseBytes(line).ForEach {
		switch key.Str {
		case "id":
			rec.id = strings.Clone(value.Str) // the reader's state must not retain the line
		case "timestamp":
			rec.time, _ = time.Parse(time.RFC3339, value.Str)
		case "agentId":
			rec.isFromSubagent = value.Str != ""
		case "data":
			rec.data = value
		}
	}
	return rec
}

// readRecordType returns the type of the record in line. It is normally the first field, and is then read without parsing.
func readRecordType(line []byte) []byte {
	if rest, ok := bytes.CutPrefix(line, []byte(`{"type":"`)); ok {
		recordType, _, _ := bytes.Cut(rest, []byte(`"`))
		return recordType
	}
	return []byte(gjson.GetBytes(line, "type").Str)
}

// isIrrelevantType reports whether recordType is known to hold no prompt and no call. Most releases add
// types, so all types of a namespace are accepted, except in "user" and "tool".
func isIrrelevantType(recordType []byte) bool {
	switch namespace, _, _ := bytes.Cut(recordType, []byte(".")); string(namespace) {
	case "assistant", "external_tool", "hook", "human_response", "mcp", "model", "permission", "session", "skill", "subagent", "system", "tool_search":
		return true
	}
	return string(recordType) == "tool.user_requested" // the user's own !command
}
