package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spotter/internal/fsutil"
	"spotter/internal/pattern"
)

// decisionsFile is the content of decisions.json: the state that cannot be recovered from session
// logs. A new database is initialised from it. It contains no erased text.
type decisionsFile struct {
	Intervals   []interval             `json:"gaps"`
	ErasedTurns []erasedTurn           `json:"erased"`
	Patterns    []patternSummary       `json:"patterns"`
	Constraints []Constraint           `json:"constraints,omitempty"`
	Metadata    map[MetadataKey]string `json:"notes"`
	Counters    map[MetadataKey]int64  `json:"counters"`
}

// erasedTurn contains the fields that identify an erased turn in a session log.
type erasedTurn struct {
	ID       int64   `json:"id"`
	Agent    string  `json:"agent"`
	Session  string  `json:"session"`
	Time     int64   `json:"time"`
	Flags    int64   `json:"flags"`
	PromptID string  `json:"prompt_id"`
	Keys     []int64 `json:"keys"`
}

// patternSummary contains the fields that identify a pattern when its turns are imported again, and its suggestion state.
type patternSummary struct {
	ID           string            `json:"id"`
	Kind         pattern.Kind      `json:"kind"`
	Project      string            `json:"project"`
	Name         string            `json:"name"`
	Prompt       string            `json:"prompt"`
	Sentence     string            `json:"sentence"`
	Count        int               `json:"count"`
	SessionCount int               `json:"sessions"`
	IsReady      bool              `json:"ready"`
	Signature    pattern.Signature `json:"gist"`
	Runs         []byte            `json:"runs"`
	State        SuggestionState   `json:"answer"`
}

// Metadata keys that other packages set, and that are copied to the decisions file.
const (
	// HistorySkippedKey is the key of the time before which the user declined to import history.
	HistorySkippedKey MetadataKey = "history skipped"
	// ShellCursorsKey is the key of the scan cursors of all shell histories.
	ShellCursorsKey MetadataKey = "shell histories"
)

// ErrCorruptDecisions reports a decisions file that does not parse.
var ErrCorruptDecisions = errors.New("the record of erasures, pauses and dismissals is corrupt")

// GetDecisionsPath returns the path of the decisions file for the database at databasePath.
func GetDecisionsPath(databasePath string) string {
	return filepath.Join(filepath.Dir(databasePath), "decisions.json")
}

func readDecisions(databasePath string) (d decisionsFile, err error) {
	path := GetDecisionsPath(databasePath)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err != nil {
		return d, err
	}
	if err := json.Unmarshal(data, &d); err != nil {
		return d, fmt.Errorf("%s: %w: %w", path, ErrCorruptDecisions, err)
	}
	return d, nil
}

func (d decisionsFile) writeFile(databasePath string) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return fsutil.WriteFile(GetDecisionsPath(databasePath), data, 0o600)
}

// WriteDecision is like Write, for a change that must survive the loss of the database file. It
// rewrites the decisions file before it commits. change may be nil.
func (s *Store) WriteDecision(change func() error) error {
	return s.Write(func() error {
		if change != nil {
			if err := change(); err != nil {
				return err
			}
		}
		d, err := s.collectDecisions()
		if err != nil {
			return err
		}
		return d.writeFile(s.path)
	})
}

func (s *Store) collectDecisions() (d decisionsFile, err error) {
	if d.Intervals, err = s.loadIntervals(); err != nil {
		return d, err
	}
	if d.ErasedTurns, err = s.loadErasedTurns(); err != nil {
		return d, err
	}
	if d.Constraints, err = s.ListConstraints(); err != nil {
		return d, err
	}
	patterns, err := queryRows(s, scanPattern, selectPatterns+"WHERE "+historyCondition)
	if err != nil {
		return d, err
	}
	for _, p := range patterns {
		d.Patterns = append(d.Patterns, patternSummary{
			p.ID, p.Kind, p.Project, p.Name, p.Prompt, p.Sentence, p.Count, p.SessionCount, p.IsReady, p.Signature, p.Runs.Encoded(), p.SuggestionState,
		})
	}
	d.Metadata, d.Counters = map[MetadataKey]string{}, map[MetadataKey]int64{}
	const query = "SELECT name, value FROM notes WHERE name IN (?, ?, ?) OR name GLOB 'last id *'"
	args := []any{string(revisionKey), string(HistorySkippedKey), string(ShellCursorsKey)}
	return d, s.forEachRow(query, args, func(rows *sql.Rows) error {
		var metadataKey MetadataKey
		var value any
		err := rows.Scan((*string)(&metadataKey), &value)
		switch value := value.(type) {
		case int64:
			d.Counters[metadataKey] = value
		case string:
			d.Metadata[metadataKey] = value
		}
		return err
	})
}

func (s *Store) loadErasedTurns() ([]erasedTurn, error) {
	turns, err := queryRows(s, func(rows *sql.Rows, t *erasedTurn) error {
		return rows.Scan(&t.ID, &t.Agent, &t.Session, &t.Time, &t.Flags, &t.PromptID)
	}, "SELECT id, agent, session, time, flags, prompt_id FROM turns WHERE "+erasedCondition)
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	keys := map[int64][]int64{}
	err = s.forEachRow("SELECT turn, key FROM seen WHERE turn IN (SELECT id FROM turns WHERE "+erasedCondition+")", nil, func(rows *sql.Rows) error {
		var id, key int64
		err := rows.Scan(&id, &key)
		keys[id] = append(keys[id], key)
		return err
	})
	for i := range turns {
		turns[i].Keys = keys[turns[i].ID]
	}
	return turns, err
}

// restoreDecisions copies the decisions file into a new database, in the transaction that creates it.
func (s *Store) restoreDecisions() error {
	d, err := readDecisions(s.path)
	if err != nil {
		return err
	}
	for _, g := range d.Intervals {
		if err := s.addInterval(g); err != nil {
			return err
		}
	}
	for _, t := range d.ErasedTurns {
		const insert = "INSERT OR REPLACE INTO turns (" + turnColumns + ") VALUES (?, 0, ?, ?, '', ?, ?, ?, 0, '', 'null')"
		if err := s.exec(insert, t.ID, t.Agent, t.Session, t.Time, t.Flags, t.PromptID); err != nil {
			return err
		}
		if err := s.PutEventKeys(t.Keys, &Record{ID: t.ID, Time: time.UnixMilli(t.Time)}); err != nil {
			return err
		}
	}
	for _, p := range d.Patterns {
		group := pattern.Group{
			Kind: p.Kind, Project: p.Project, Name: p.Name, Prompt: p.Prompt, Sentence: p.Sentence,
			Count: p.Count, SessionCount: p.SessionCount, IsReady: p.IsReady, Signature: p.Signature, Runs: pattern.DecodeRuns(p.Runs),
		}
		if err := s.PutPattern(&Pattern{ID: p.ID, Group: group, SuggestionState: p.State}); err != nil {
			return err
		}
	}
	for _, c := range d.Constraints {
		if err := s.PutConstraint(c); err != nil {
			return err
		}
	}
	if len(d.Constraints) > 0 {
		// Only a rebuild finds the turns of the constraints again.
		if err := s.SetMetadata(MatcherVersionKey, "outdated"); err != nil {
			return err
		}
	}
	if err := setMetadataValues(s, d.Metadata); err != nil {
		return err
	}
	return setMetadataValues(s, d.Counters)
}

func setMetadataValues[T string | int64](s *Store, values map[MetadataKey]T) error {
	for metadataKey, value := range values {
		if err := s.SetMetadata(metadataKey, value); err != nil {
			return err
		}
	}
	return nil
}

// SetPausedOffline starts or ends a pause at now in the decisions file only. It is used when the database is corrupt.
func SetPausedOffline(databasePath string, isPaused bool, now time.Time) error {
	d, err := readDecisions(databasePath)
	if err != nil {
		return err
	}
	switch openIndex := slices.IndexFunc(d.Intervals, interval.isOpen); {
	case isPaused && openIndex < 0:
		d.Intervals = append(d.Intervals, interval{First: toUnixMillis(now), Last: openIntervalEnd})
	case !isPaused && openIndex >= 0:
		d.Intervals[openIndex].Last = toUnixMillis(now)
	}
	return d.writeFile(databasePath)
}
