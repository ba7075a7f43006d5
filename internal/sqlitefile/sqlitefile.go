// Package sqlitefile opens the SQLite databases of other programs.
package sqlitefile

import (
	"database/sql"
	"path/filepath"

	_ "modernc.org/sqlite" // registers the "sqlite" driver

	"spotter/internal/fsutil"
)

// WALSuffix is appended to the path of a database to form the path of its write-ahead log.
const WALSuffix = "-wal"

// OpenReadOnly opens the database at path without creating any file. mode=ro alone
// would create the sidecar files of a closed WAL database.
func OpenReadOnly(path string) (*sql.DB, error) {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	query := "mode=ro&_busy_timeout=2000"
	if !fsutil.Exists(path + WALSuffix) {
		query += "&immutable=1"
	}
	return sql.Open("sqlite", fsutil.FormatURI(path, query))
}
