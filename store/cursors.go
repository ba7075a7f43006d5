package store

import "database/sql"

// Cursor is the read position in a session log.
type Cursor struct {
	PathHash int64 // hash of the log's path
	Size     int64
	ModTime  int64 // Unix nanoseconds
	Offset   int64
	Checksum int64 // of the bytes before Offset; detects a rewritten file
	State    string
}

// LoadCursors returns the stored cursors for pathHashes, keyed by path hash.
func (s *Store) LoadCursors(pathHashes []int64) (map[int64]Cursor, error) {
	cursors := map[int64]Cursor{}
	const query = "SELECT cursors.* FROM json_each(?) AS requested CROSS JOIN cursors ON file = requested.value"
	err := s.forEachRow(query, []any{encodeIDList(pathHashes)}, func(rows *sql.Rows) error {
		var c Cursor
		err := rows.Scan(&c.PathHash, &c.Size, &c.ModTime, &c.Offset, &c.Checksum, &c.State)
		cursors[c.PathHash] = c
		return err
	})
	return cursors, err
}

// PutCursor inserts or replaces c.
func (s *Store) PutCursor(c Cursor) error {
	return s.exec("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)",
		c.PathHash, c.Size, c.ModTime, c.Offset, c.Checksum, c.State)
}

// ClearCursors makes the next import read every log from its start.
func (s *Store) ClearCursors() error { return s.exec("DELETE FROM cursors") }
