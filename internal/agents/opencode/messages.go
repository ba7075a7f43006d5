package opencode

import (
	"database/sql"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/turn"
)

// The parameters of each message query are a session's id, the least creation time and the least update time. A fork copies
// its history with new ids but the original creation times, so the messages that are older than their session are left out.
const (
	// `opencode run` creates a session that denies the question tool.
	version1SessionQuery = `SELECT id, coalesce(parent_id, ''), directory, time_created, time_updated,
		coalesce(permission LIKE '%{"permission":"question","pattern":"*","action":"deny"}%', 0) FROM session`
	// A user message's data can hold large diffs and has no text, so only its role is selected. Nearly all messages
	// are the assistant's, whose role is near the start and is found without parsing; quotes in a string are escaped.
	version1MessageQuery = `SELECT m.id, m.time_created, m.role, p.time_created, p.time_updated, p.data
		FROM (SELECT id, time_created, CASE WHEN instr(substr(data, 1, 80), '"role":"assistant"') THEN 'assistant'
				WHEN json_valid(data) THEN coalesce(data ->> 'role', '') ELSE '' END AS role FROM message
			WHERE session_id = ?1 AND time_created >= ?2 ORDER BY time_created, id LIMIT -1) m
		CROSS JOIN part p ON p.message_id = m.id
		WHERE m.role = 'user' OR p.time_updated >= ?3`

	version2SessionQuery = `SELECT id, coalesce(parent_id, ''), directory, time_created, time_updated, 0 FROM session_v2`
	// The unary plus selects the index on seq. With the index on time_created, SQLite would copy every row to sort it.
	version2MessageQuery = `SELECT id, type, time_created, time_updated, data FROM session_message
		WHERE session_id = ?1 AND +time_created >= ?2 AND (type != 'assistant' OR time_updated >= ?3) ORDER BY seq`
	// Version 2 copies the messages of version 1 with their ids, but loses the mark of a headless session.
	migratedMessageFilter = ` AND NOT EXISTS (SELECT 1 FROM message WHERE message.id = session_message.id) ORDER BY`
)

// userMessage is a user message of either version.
type userMessage struct {
	id, text         string
	kind             turn.Kind
	created, updated int64
	isHeadless       bool
}

// addPrompt appends message to the timeline. The prompt of a subagent's session was written by the model, and is left out.
func (r *databaseReader) addPrompt(s session, message userMessage) {
	if s.parentID != "" {
		return
	}
	event := turn.Event{Kind: message.kind, Time: time.UnixMilli(message.created), IsHeadless: message.isHeadless}
	if event.Kind == turn.Prompted {
		event.Prompt, event.Kind = r.commands.recoverTypedText(s.dir, message.text)
	}
	if message.updated >= r.since {
		event.ID, event.PromptID = message.id, message.id
	}
	if event.Kind != turn.Injected {
		r.timeline = append(r.timeline, event)
	}
}

// parseRecord returns data as a JSON object. It counts any other data as skipped.
func (r *databaseReader) parseRecord(table, data string) (record gjson.Result, isValid bool) {
	// SQLite commits whole rows, so validating every byte of a tool's output is unnecessary.
	if !strings.HasPrefix(data, "{") || !strings.HasSuffix(strings.TrimSpace(data), "}") {
		r.skipped["row of "+table+" whose data is not a JSON object"]++
		return record, false
	}
	return gjson.Result{Type: gjson.JSON, Raw: data}, true
}

func (r *databaseReader) readVersion1Messages(s session) error {
	var message userMessage
	var userParts []gjson.Result
	flushPrompt := func() {
		if len(userParts) > 0 {
			message.text, message.kind = parseVersion1Prompt(userParts)
			r.addPrompt(s, message)
		}
		userParts = nil
	}
	defer flushPrompt()
	return r.forEachRow(version1MessageQuery, []any{s.id, s.created, r.since}, func(rows *sql.Rows) error {
		var id, role, data string
		var created, partCreated, partUpdated int64
		if err := rows.Scan(&id, &created, &role, &partCreated, &partUpdated, &data); err != nil {
			return err
		}
		if id != message.id {
			flushPrompt()
			message = userMessage{id: id, created: created, isHeadless: s.isHeadless}
		}
		part, isValid := r.parseRecord("part", data)
		switch {
		case !isValid:
		case role == "user":
			userParts, message.updated = append(userParts, part), max(message.updated, partUpdated)
		case role == "assistant":
			r.addAssistantPart(id, partCreated, part)
		default:
			r.skipped.AddUnknownType("message", role)
		}
		return nil
	})
}

func (r *databaseReader) readVersion2Messages(s session) error {
	query := version2MessageQuery
	if r.hasVersion1 {
		query = strings.Replace(query, " ORDER BY", migratedMessageFilter, 1)
	}
	isIdle := true
	return r.forEachRow(query, []any{s.id, s.created, r.since}, func(rows *sql.Rows) error {
		var message userMessage
		var messageType, data string
		if err := rows.Scan(&message.id, &messageType, &message.created, &message.updated, &data); err != nil {
			return err
		}
		record, isValid := r.parseRecord("session_message", data)
		if !isValid {
			return nil
		}
		switch messageType {
		case "user":
			message.text, message.kind, message.isHeadless = record.Get("text").Str, turn.Prompted, isRunPrompt(record)
			r.addPrompt(s, message)
			isIdle = false
		case "assistant":
			r.addAssistantContent(message.id, message.created, record)
		case "synthetic":
			// A schedule, or a background job that ends, starts a turn in an idle session.
			if message.kind = turn.Automated; isIdle {
				r.addPrompt(s, message)
			}
		case "idle":
			isIdle = true
		case "system", "skill", "shell", "compaction", "agent-switched", "model-switched", "location-switched":
		default:
			r.skipped.AddUnknownType("message", messageType)
		}
		return nil
	})
}

// addAssistantContent calls addAssistantPart for each part of a version 2 message.
func (r *databaseReader) addAssistantContent(messageID string, created int64, message gjson.Result) {
	// Getting the array would scan all tool output once more, only to find its end. No field before it has this key.
	content := gjson.Result{Type: gjson.JSON}
	if index := strings.Index(message.Raw, `"content":[`); index >= 0 {
		content.Raw = message.Raw[index+len(`"content":`):]
	} else {
		content = message.Get("content")
	}
	for _, part := range content.ForEach {
		if !part.IsObject() {
			break // the key that follows the array
		}
		r.addAssistantPart(messageID, created, part)
	}
}

// addAssistantPart appends the calls of part, which was created at the Unix millisecond created, to the timeline.
func (r *databaseReader) addAssistantPart(messageID string, created int64, part gjson.Result) {
	switch partType := part.Get("type").Str; partType {
	case "tool":
		r.timeline = appendCalls(r.timeline, turn.Event{Time: time.UnixMilli(created)}, messageID, part)
	case "text", "reasoning", "step-start", "step-finish", "patch", "snapshot", "file", "agent", "retry", "compaction", "subtask":
	default:
		r.skipped.AddUnknownType("part", partType)
	}
}
