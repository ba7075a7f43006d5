package opencode

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spotter/internal/agents"
	"spotter/internal/sqlitefile"
	"spotter/internal/turn"
)

// LogRoots implements agents.LogSource.
func (Agent) LogRoots() []string { return []string{filepath.Dir(resolveDatabasePath())} }

// IsLog implements agents.LogSource. A release channel other than the stable ones uses opencode-CHANNEL.db.
func (Agent) IsLog(path string) bool {
	path = strings.TrimSuffix(path, sqlitefile.WALSuffix)
	isChannel, _ := filepath.Match("opencode-*.db", filepath.Base(path))
	return path == resolveDatabasePath() || isChannel && filepath.Dir(path) == resolveDataDir()
}

// databaseState is the position from which ReadDatabase resumes.
type databaseState struct {
	// Since is the time, in Unix milliseconds, before which every change has been read.
	Since int64
	// OlderSessionCount is the number of sessions created before Since. It changes if
	// the database is replaced or a session is imported, and everything is then read again.
	OlderSessionCount int
}

// resumeOverlap allows for a message that is committed some time after the last update of its session's row.
const resumeOverlap = time.Minute

// session is a row of either version's session table.
type session struct {
	id, parentID, dir string
	created, updated  int64
	isHeadless        bool
	// readMessages is the method of databaseReader for the session's version.
	readMessages func(session) error
}

// databaseReader reads the session tables. It must not query any other: the database also holds credentials.
type databaseReader struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	// since is the least update time of the messages whose events are returned.
	since       int64
	hasVersion1 bool
	commands    commandCache
	skipped     agents.SkipCounts
	timeline    []turn.Event // of the current root session and its subagents
}

// ReadDatabase implements agents.DatabaseLogSource.
func (a Agent) ReadDatabase(request agents.DatabaseRequest) (string, error) {
	db, err := sqlitefile.OpenReadOnly(request.Path)
	if err != nil {
		return "", err
	}
	defer db.Close()
	tx, err := db.Begin()
	if err != nil {
		return "", err
	}
	defer func() { _ = tx.Rollback() }() // the transaction only provides one snapshot
	r := &databaseReader{tx: tx, statements: map[string]*sql.Stmt{}, commands: commandCache{}, skipped: agents.SkipCounts{}}
	sessions, err := r.listSessions(request.OnSkip)
	if err != nil {
		return "", err
	}
	var state databaseState
	if json.Unmarshal([]byte(request.State), &state) == nil && state == newState(sessions, state.Since) && state.Since < time.Now().UnixMilli() {
		r.since = state.Since
	}
	families := groupByRoot(sessions, max(r.since, request.MinTime.UnixMilli()))
	var latestUpdate int64
	isComplete := true
	readFamily := func(index int) []turn.Event {
		r.timeline = r.timeline[:0]
		for _, member := range families[index] {
			latestUpdate = max(latestUpdate, member.updated)
			if err := member.readMessages(member); err != nil {
				r.skipped[fmt.Sprintf("session (%v)", err)]++
				isComplete = false
			}
		}
		return r.resolveTimeline(a.Name(), families[index][0])
	}
	for index, events := range prefetch(len(families), readFamily) {
		if !request.OnEvents(events, float64(index+1)/float64(len(families))) {
			return request.State, nil
		}
	}
	for _, description := range r.skipped.ListDescriptions() {
		request.OnSkip(errors.New("skipped " + description))
	}
	if isComplete {
		r.since = max(r.since, min(latestUpdate, time.Now().UnixMilli())-resumeOverlap.Milliseconds())
	}
	encoded, err := json.Marshal(newState(sessions, r.since))
	return string(encoded), err
}

func newState(sessions []session, since int64) databaseState {
	state := databaseState{Since: since}
	for _, s := range sessions {
		if s.created < since {
			state.OlderSessionCount++
		}
	}
	return state
}

// listSessions returns the sessions of both versions. It passes an unknown schema of one version to onSkip, and fails if it knows neither.
func (r *databaseReader) listSessions(onSkip func(error)) (sessions []session, err error) {
	var schemaErrors []error
	isReadable := false
	for _, schema := range []struct {
		table, sessionQuery, messageQuery string
		readMessages                      func(session) error
	}{
		{"session", version1SessionQuery, version1MessageQuery, r.readVersion1Messages},
		{"session_v2", version2SessionQuery, version2MessageQuery, r.readVersion2Messages},
	} {
		exists, err := hasTable(r.tx, schema.table)
		if err != nil {
			return nil, err
		} else if !exists {
			continue
		}
		// No session has an empty id, so the first query only verifies the columns.
		err = r.forEachRow(schema.messageQuery, []any{"", 0, 0}, func(*sql.Rows) error { return nil })
		if err == nil {
			err = r.forEachRow(schema.sessionQuery, nil, func(rows *sql.Rows) error {
				s := session{readMessages: schema.readMessages}
				if err := rows.Scan(&s.id, &s.parentID, &s.dir, &s.created, &s.updated, &s.isHeadless); err != nil {
					r.skipped["row of "+schema.table+" with an invalid column"]++
				} else {
					sessions = append(sessions, s)
				}
				return nil
			})
		}
		if err != nil {
			schemaErrors = append(schemaErrors, fmt.Errorf("unknown schema for the sessions in table %s: %w", schema.table, err))
			continue
		}
		isReadable, r.hasVersion1 = true, r.hasVersion1 || schema.table == "session"
	}
	if !isReadable {
		return nil, cmp.Or(errors.Join(schemaErrors...), errors.New("unknown schema: there is no table session or session_v2"))
	}
	for _, err := range schemaErrors {
		onSkip(err)
	}
	return sessions, nil
}

// groupByRoot returns each root session followed by its subagents' sessions, oldest root first, if any of them was updated
// at or after minUpdate. A session that version 2 migrated is in its group twice, once for each table.
func groupByRoot(sessions []session, minUpdate int64) (families [][]session) {
	parentIDs := make(map[string]string, len(sessions))
	for _, s := range sessions {
		parentIDs[s.id] = s.parentID
	}
	slices.SortStableFunc(sessions, func(a, b session) int {
		return cmp.Or(cmp.Compare(min(len(a.parentID), 1), min(len(b.parentID), 1)), cmp.Compare(a.created, b.created))
	})
	indexes := map[string]int{}
	for _, s := range sessions {
		const maxDepth = 32 // ends a cycle
		rootID := s.id
		for depth := 0; parentIDs[rootID] != "" && depth < maxDepth; depth++ {
			rootID = parentIDs[rootID]
		}
		if index, isKnown := indexes[rootID]; isKnown {
			families[index] = append(families[index], s)
		} else if s.parentID == "" {
			indexes[rootID], families = len(families), append(families, []session{s})
		}
	}
	return slices.DeleteFunc(families, func(family []session) bool {
		return !slices.ContainsFunc(family, func(s session) bool { return s.updated >= minUpdate })
	})
}

// resolveTimeline sorts r.timeline and assigns it to root. Each call takes IsHeadless from the preceding
// prompt, and is dropped if a program wrote that. A prompt without an ID is only such context.
func (r *databaseReader) resolveTimeline(agent string, root session) (events []turn.Event) {
	slices.SortStableFunc(r.timeline, func(a, b turn.Event) int { return a.Time.Compare(b.Time) })
	prompt := turn.Event{IsHeadless: root.isHeadless}
	for _, event := range r.timeline {
		if event.Kind != turn.Called {
			prompt = event
		}
		if event.ID != "" && prompt.Kind != turn.Automated {
			event.Agent, event.Session, event.Dir, event.IsHeadless = agent, root.id, root.dir, prompt.IsHeadless
			events = append(events, event)
		}
	}
	return events
}

func (r *databaseReader) forEachRow(query string, args []any, visit func(*sql.Rows) error) (err error) {
	if r.statements[query] == nil {
		if r.statements[query], err = r.tx.Prepare(query); err != nil { //nolint:sqlclosecheck // the transaction closes it
			return err
		}
	}
	rows, err := r.statements[query].Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

type rowQuerier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func hasTable(db rowQuerier, name string) (exists bool, err error) {
	err = db.QueryRow("SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = ?", name).Scan(&exists)
	return exists, err
}

// hasVersion1Database reports whether the database exists and version 2 has never opened it.
func hasVersion1Database() bool {
	db, err := sqlitefile.OpenReadOnly(resolveDatabasePath())
	if err != nil {
		return false
	}
	defer db.Close()
	isVersion2, err := hasTable(db, "session_v2")
	return err == nil && !isVersion2
}
