package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

// replacementSuffix names the database that Repair builds.
const replacementSuffix = ".new"

// Remove deletes the database at path, and any that an interrupted Repair left beside it.
func Remove(path string) error {
	if err := RemoveReplacement(path); err != nil {
		return err
	}
	return removeFiles(path, "-wal", "-shm", "")
}

// RemoveReplacement deletes the database that an interrupted Repair left beside path.
func RemoveReplacement(path string) error {
	return removeFiles(path+replacementSuffix, "-wal", "-shm", "-journal", "")
}

func removeFiles(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Repair replaces the corrupt database at path with one that holds the saved
// decisions and every row that is still readable. The matcher's index and the
// log cursors are left empty. Until the final rename, no row of the old file changes.
func Repair(path string, busyTimeout time.Duration) error {
	if err := RemoveReplacement(path); err != nil {
		return err
	}
	replacement, err := Open(path+replacementSuffix, busyTimeout)
	if err != nil {
		return err
	}
	err = replacement.Write(func() error { return replacement.copyReadableRows(path) })
	if err = errors.Join(err, replacement.Close()); err != nil {
		return errors.Join(fmt.Errorf("repair %s: %w", path, err), RemoveReplacement(path))
	}
	if err := removeFiles(path, "-wal", "-shm"); err != nil {
		return err
	}
	return os.Rename(replacement.path, path)
}

// copyReadableRows copies the readable rows of the database at sourcePath.
func (s *Store) copyReadableRows(sourcePath string) error {
	source, err := openCorrupt(sourcePath)
	if errors.Is(err, ErrCorrupt) {
		if err := restoreHeader(sourcePath, s.path); err != nil {
			return err
		}
		source, err = openCorrupt(sourcePath)
	}
	if errors.Is(err, ErrCorrupt) {
		return nil
	}
	if err != nil {
		return err
	}
	defer source.Close()
	const query = `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT IN ('matcher_index', 'constraint_clusters', 'cursors', 'skill_totals')`
	tables, err := queryColumn[string](s, query)
	if err != nil {
		return err
	}
	hasAllKeys := true
	for _, table := range tables {
		isComplete, err := s.copyTable(source, table)
		if err != nil {
			return err
		}
		hasAllKeys = hasAllKeys && (isComplete || table != "seen")
	}
	return s.reconcileTables(hasAllKeys)
}

// openCorrupt opens a database without migrating it. writable_schema makes SQLite tolerate a truncated file.
func openCorrupt(path string) (*Store, error) {
	s := &Store{path: path, statements: map[string]*sql.Stmt{}}
	if err := s.connect("_pragma=writable_schema(1)"); err != nil {
		return nil, err
	}
	if _, err := queryValue[int](s, "SELECT count(*) FROM sqlite_schema"); err != nil {
		return nil, errors.Join(wrapAsCorrupt(err), s.Close())
	}
	return s, nil
}

// wrapAsCorrupt wraps err with ErrCorrupt, unless it is nil or a lock or permission error.
// Corruption also causes generic errors, such as "unsupported file format".
func wrapAsCorrupt(err error) error {
	if err == nil || errors.Is(err, ErrBusy) || errors.Is(err, ErrReadOnly) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrCorrupt, err)
}

// restoreHeader overwrites the file header at path with that of the intact database at templatePath.
func restoreHeader(path, templatePath string) error {
	const headerSize, pageCountOffset, schemaFormatOffset, schemaFormat = 100, 28, 47, 4
	// The template is still nearly empty, because its rows are in the WAL.
	template, err := os.ReadFile(templatePath)
	if err != nil {
		return err
	}
	header := make([]byte, headerSize)
	copy(header, template)
	// A page count of 0 makes SQLite use the file's size.
	clear(header[pageCountOffset : pageCountOffset+4])
	header[schemaFormatOffset] = schemaFormat
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(header, 0)
	return errors.Join(err, file.Close())
}

// copyTable copies the readable rows of table from source, and reports whether all rows were readable. Rows
// restored from the decisions file take precedence, except in the notes table.
func (s *Store) copyTable(source *Store, table string) (isComplete bool, err error) {
	columns, err := queryColumn[string](source, `SELECT '"' || name || '"' FROM pragma_table_info(?)`, table)
	expected, expectedErr := queryColumn[string](s, `SELECT '"' || name || '"' FROM pragma_table_info(?)`, table)
	if expectedErr != nil {
		return false, expectedErr
	}
	columns = slices.DeleteFunc(columns, func(name string) bool { return !slices.Contains(expected, name) })
	if err != nil || len(columns) == 0 {
		return false, nil //nolint:nilerr // an unreadable source table is reported as incomplete
	}
	hasRowID, err := queryValue[bool](s, "SELECT NOT wr FROM pragma_table_list WHERE name = ?", table)
	if err != nil {
		return false, err
	}
	names, conflict := strings.Join(columns, ", "), "IGNORE"
	if table == "notes" {
		conflict = "REPLACE"
	}
	insert := fmt.Sprintf("INSERT OR %s INTO %s (%s) VALUES (?%s)", conflict, table, names, strings.Repeat(", ?", len(columns)-1))

	var rowID int64
	var writeErr error
	values, targets := make([]any, len(columns)), []any{&rowID}
	for i := range values {
		targets = append(targets, &values[i])
	}
	copyRow := func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		// The last column of a truncated row reads as NULL.
		if values[len(values)-1] != nil {
			writeErr = s.exec(insert, values...)
		}
		return writeErr
	}
	if !hasRowID {
		readErr := source.forEachRow(fmt.Sprintf("SELECT 0, %s FROM %s", names, table), nil, copyRow)
		return readErr == nil, writeErr
	}
	// After an unreadable page, the scan resumes at exponentially growing distances.
	query := fmt.Sprintf("SELECT rowid, %s FROM %s WHERE rowid > ? ORDER BY rowid", names, table)
	isComplete = true
	for after, distance := int64(0), int64(1); ; isComplete = false {
		if readErr := source.forEachRow(query, []any{after}, copyRow); readErr == nil || writeErr != nil {
			return isComplete, writeErr
		}
		if rowID > after {
			after, distance = rowID, 1
		}
		if after > math.MaxInt64/2 || distance > math.MaxInt64/4 {
			return false, nil
		}
		after, distance = after+distance, distance+distance/8+1
	}
}

// reconcileTables makes the recovered tables mutually consistent, so that an import adds exactly the
// missing turns. hasAllKeys reports whether the seen table was recovered completely.
func (s *Store) reconcileTables(hasAllKeys bool) error {
	statements := []string{
		`INSERT OR REPLACE INTO notes VALUES ('` + string(MatcherVersionKey) + `', 'outdated')`,
		`DELETE FROM turns WHERE typeof(revision + time + flags + call_count) != 'integer' OR NOT json_valid(calls)`,
		`DELETE FROM constraints WHERE NOT json_valid(value)`,
		`DELETE FROM seen WHERE turn NOT IN (SELECT id FROM turns)`,
		`DELETE FROM skill_uses WHERE turn NOT IN (SELECT id FROM turns) AND time >= (SELECT min(time) FROM turns)`,
		// A pause that ended while the database was corrupt is closed only in the decisions file.
		fmt.Sprintf(`DELETE FROM gaps WHERE last = %[1]d AND first IN (SELECT first FROM gaps WHERE last != %[1]d)`, int64(openIntervalEnd)),
		`INSERT INTO notes SELECT 'revision', coalesce(max(max(id, revision)), 0) FROM turns WHERE true
			ON CONFLICT DO UPDATE SET value = max(value, excluded.value)`,
		`INSERT INTO notes SELECT 'last id ' || substr(id, 1, 1), max(CAST(substr(id, 2) AS INTEGER)) FROM patterns WHERE true GROUP BY 1
			ON CONFLICT DO UPDATE SET value = max(value, excluded.value)`,
	}
	if !hasAllKeys {
		// Without its record key, a turn is matched to the log by session, time and prompt, like a turn from a hook.
		statements = append(statements,
			fmt.Sprintf(`UPDATE turns SET flags = flags & ~%d WHERE `+notErasedCondition, FromLog),
			`INSERT OR IGNORE INTO seen SELECT value ->> 'key', turns.id, time / 86400000 FROM turns, json_each(calls)
				WHERE json_each.type = 'object' AND value ->> 'key' NOT NULL`)
	}
	for _, statement := range statements {
		if err := s.exec(statement); err != nil {
			return err
		}
	}
	return nil
}
