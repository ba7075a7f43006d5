package agenttest

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // registers the "sqlite" driver

	"spotter/internal/fsutil"
)

// ExecuteSQL runs script in the WAL-mode database at path, which it creates if necessary, and closes it.
func ExecuteSQL(t testing.TB, path, script string) {
	t.Helper()
	RequireNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", fsutil.FormatURI(path, "_pragma=journal_mode(WAL)&_synchronous=OFF"))
	RequireNoError(t, err)
	defer db.Close()
	_, err = db.Exec(script)
	RequireNoError(t, err)
}
