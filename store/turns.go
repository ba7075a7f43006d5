package store

import (
	"database/sql"
	"encoding/json"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/turn"
)

// Flags is a bit set that records the sources and the state of a turn or call.
type Flags int

// The basic Flags values. They are part of the stored format.
const (
	FromHook Flags = 1 << iota
	FromLog
	// Counted marks a turn that is counted and matched. A row without it is a placeholder for
	// calls whose prompt is unknown, or the tombstone of an erased turn.
	Counted
	Forgotten
	MidTurn
	Stopped
)

// Record is a stored turn, including the fields used for deduplication.
type Record struct {
	ID        int64
	Revision  int64 // from a counter that every change to any turn increments
	Agent     string
	Session   string
	Project   string
	Time      time.Time
	Flags     Flags
	PromptID  string
	Prompt    string
	CallCount int // may exceed len(Calls), which is capped
	Calls     []CallRecord
}

// CallRecord is a stored call, including the fields used for deduplication.
type CallRecord struct {
	turn.Call
	Key          int64 `json:"key,omitempty"` // hash of the call ID
	OffsetMillis int64 `json:"ms,omitempty"`  // milliseconds since the prompt
	Flags        Flags `json:"flags"`
}

// ToTurn returns r without its storage and deduplication fields.
func (r Record) ToTurn() turn.Turn {
	t := turn.Turn{ID: r.ID, Agent: r.Agent, Session: r.Session, Project: r.Project, Time: r.Time, Prompt: r.Prompt}
	t.Calls = make([]turn.Call, len(r.Calls))
	for i, call := range r.Calls {
		t.Calls[i] = call.Call
	}
	return t
}

const (
	turnColumns      = "id, revision, agent, session, project, time, flags, prompt_id, call_count, prompt, calls"
	selectTurns      = "SELECT " + turnColumns + " FROM turns "
	countedCondition = "flags & 4"

	revisionKey MetadataKey = "revision"
)

func scanRecord(rows *sql.Rows, r *Record) error {
	var calls string
	err := rows.Scan(&r.ID, &r.Revision, &r.Agent, &r.Session, &r.Project, timeColumn{&r.Time},
		(*int)(&r.Flags), &r.PromptID, &r.CallCount, &r.Prompt, &calls)
	if r.CallCount > 0 {
		r.Calls = make([]CallRecord, 0, min(r.CallCount, len(calls)))
		for _, call := range gjson.Parse(calls).ForEach {
			r.Calls = append(r.Calls, parseCall(call))
		}
	}
	return err
}

// parseCall decodes a CallRecord from object. It is much faster than encoding/json,
// which matters because every rebuild reads every call.
func parseCall(object gjson.Result) (call CallRecord) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "tool":
			call.Tool = turn.Tool(value.Str)
		case "target":
			call.Target = value.Str
		case "args":
			for _, name := range value.ForEach {
				call.Args = append(call.Args, name.Str)
			}
		case "failed":
			call.Failed = value.Bool()
		case "cause":
			call.Cause = value.Str
		case "key":
			call.Key = value.Int()
		case "ms":
			call.OffsetMillis = value.Int()
		case "flags":
			call.Flags = Flags(value.Int())
		}
	}
	return call
}

// GetRevision returns the revision of the most recent change to any turn.
func (s *Store) GetRevision() (int64, error) { return s.GetMetadataInt(revisionKey) }

// PutRecords stores records and assigns each a new revision. A record whose ID is 0 gets a previously unused ID.
func (s *Store) PutRecords(records []*Record) error {
	revision, err := s.reserveCounterValues(revisionKey, len(records))
	if err != nil {
		return err
	}
	for i, r := range records {
		r.Revision = revision + int64(i)
		if r.ID == 0 {
			r.ID = r.Revision
		}
		calls, err := json.Marshal(r.Calls)
		if err != nil {
			return err
		}
		err = s.exec("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", r.ID, r.Revision,
			r.Agent, r.Session, r.Project, toUnixMillis(r.Time), int64(r.Flags), r.PromptID, r.CallCount, r.Prompt, string(calls))
		if err != nil {
			return err
		}
	}
	return nil
}

// LoadRecords returns the turns with these ids that still exist, oldest first.
func (s *Store) LoadRecords(ids ...int64) ([]Record, error) {
	if len(ids) == 1 {
		// The general query creates a temporary table and a sorter, which take longer than the lookup.
		return queryRows(s, scanRecord, selectTurns+"WHERE id = ?", ids[0])
	}
	return queryRows(s, scanRecord, selectTurns+"WHERE id IN (SELECT value FROM json_each(?)) ORDER BY time, id", encodeIDList(ids))
}

// LoadTurns returns the counted turns with these ids that still exist, oldest first.
func (s *Store) LoadTurns(ids ...int64) ([]turn.Turn, error) {
	records, err := s.LoadRecords(ids...)
	turns := make([]turn.Turn, 0, len(records))
	for _, r := range records {
		if r.Flags&Counted != 0 {
			turns = append(turns, r.ToTurn())
		}
	}
	return turns, err
}

// FindLatestTurnID returns the ID of the last turn in session that began at or before maxStart, or 0.
// It ignores a prompt that was typed during another turn.
func (s *Store) FindLatestTurnID(session string, maxStart time.Time) (int64, error) {
	return queryValue[int64](s, "SELECT id FROM turns WHERE session = ? AND time <= ? AND NOT flags & ? ORDER BY time DESC, id DESC LIMIT 1",
		session, toUnixMillis(maxStart), int64(MidTurn))
}

// ListUnreportedTurnIDs returns the IDs of the turns in session, within maxDistance of center, that source has not reported.
func (s *Store) ListUnreportedTurnIDs(source Flags, session string, center time.Time, maxDistance time.Duration) ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE session = ? AND time BETWEEN ? AND ? AND NOT flags & ? ORDER BY time",
		session, toUnixMillis(center.Add(-maxDistance)), toUnixMillis(center.Add(maxDistance)), int64(source))
}

// ListRecordsChangedSince returns at most limit turns that changed after revision, in revision order.
func (s *Store) ListRecordsChangedSince(revision int64, limit int) ([]Record, error) {
	return queryRows(s, scanRecord, selectTurns+"WHERE revision > ? ORDER BY revision LIMIT ?", revision, limit)
}

// ListTurnIDs returns the IDs of the counted turns, oldest first.
func (s *Store) ListTurnIDs() ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE "+countedCondition+" ORDER BY time, id")
}

// CountTurnsAddedSince counts the turns that were first stored after revision.
func (s *Store) CountTurnsAddedSince(revision int64) (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM turns WHERE id > ? AND "+countedCondition, revision)
}

// GetFirstTurnTime returns the timestamp of the first stored turn, or the zero time if there is none.
func (s *Store) GetFirstTurnTime() (since time.Time, err error) {
	err = s.forEachRow("SELECT time FROM turns ORDER BY id LIMIT 1", nil, func(rows *sql.Rows) error { return rows.Scan(timeColumn{&since}) })
	return since, err
}

// Totals counts the recorded turns, tool calls and sessions.
type Totals struct {
	TurnCount     int `json:"turns"`
	ToolCallCount int `json:"tool_calls"`
	SessionCount  int `json:"sessions"`
}

// LoadTotals returns the Totals for all projects that are not excluded.
func (s *Store) LoadTotals() (t Totals, err error) {
	const query = `SELECT coalesce(sum(turns), 0), coalesce(sum(calls), 0), count(*) FROM (
		SELECT sum(` + countedCondition + ` != 0) AS turns, sum(call_count) AS calls FROM turns WHERE NOT ` + excludedCondition + ` GROUP BY session
	) WHERE turns + calls > 0`
	err = s.forEachRow(query, nil, func(rows *sql.Rows) error { return rows.Scan(&t.TurnCount, &t.ToolCallCount, &t.SessionCount) })
	return t, err
}

// ListTurnIDsBySessionPrefix returns, in ascending order, the IDs of the turns whose session ID begins with prefix.
func (s *Store) ListTurnIDsBySessionPrefix(prefix string) ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE session >= ? AND session < ? ORDER BY id", prefix, prefix+"\uffff")
}

// LoadCallCounts returns the call count of each turn whose session starts with sessionPrefix, keyed by
// its time in Unix milliseconds. The count of a Forgotten turn is math.MaxInt32, because it accepts no call.
func (s *Store) LoadCallCounts(sessionPrefix string) (map[int64]int, error) {
	const query = "SELECT time, max(iif(flags & ?1, ?2, call_count)) FROM turns WHERE session >= ?3 AND session < ?3 || char(0x10FFFF) GROUP BY time"
	callCounts := map[int64]int{}
	return callCounts, s.forEachRow(query, []any{int64(Forgotten), int64(math.MaxInt32), sessionPrefix}, func(rows *sql.Rows) error {
		var timestamp int64
		var callCount int
		err := rows.Scan(&timestamp, &callCount)
		callCounts[timestamp] = callCount
		return err
	})
}
