// Package store holds all SQL: the schema, its migrations and the queries.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"

	"spotter/internal/fsutil"
)

// Store is one database connection. It is not safe for concurrent use.
type Store struct {
	// IsBackground makes WriteAndYield sleep after each transaction, so that long
	// operations leave the write lock free about half of the time.
	IsBackground bool
	// Now returns the current time, against which excluded intervals are checked.
	Now func() time.Time
	// Uptime returns the time since boot, which setting the clock does not change.
	Uptime func() time.Duration

	path        string
	busyTimeout time.Duration
	db          *sql.DB
	conn        *sql.Conn
	statements  map[string]*sql.Stmt

	isInTransaction bool
	// transactionErr is the open transaction's first error. SQLite may have rolled back
	// on it, and a further statement would then commit on its own.
	transactionErr error
}

// Open opens the database at path, creating and migrating it as needed. Writes wait for the lock for at most busyTimeout.
func Open(path string, busyTimeout time.Duration) (*Store, error) {
	s := &Store{Now: time.Now, Uptime: readUptime, path: path, busyTimeout: busyTimeout, statements: map[string]*sql.Stmt{}}
	// SQLite gives the WAL and its index the mode of the main file.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		if err := errors.Join(file.Chmod(0o600), file.Close()); err != nil {
			return nil, err
		}
	}
	err := s.connect(fmt.Sprintf("_busy_timeout=%d&_synchronous=NORMAL", busyTimeout.Milliseconds()))
	if err != nil {
		return nil, err
	}
	// Switching a new file to WAL ignores the busy timeout when other processes do so concurrently, so retry.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(time.Millisecond) {
		if err = s.migrate(); !errors.Is(err, ErrBusy) || time.Now().After(deadline) {
			break
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connect opens the connection to s.path. parameters is the query string of the SQLite URI.
func (s *Store) connect(parameters string) (err error) {
	if s.db, err = sql.Open("sqlite", fsutil.FormatURI(s.path, parameters)); err != nil {
		return s.classifyError(err)
	}
	if s.conn, err = s.db.Conn(context.Background()); err != nil {
		return errors.Join(s.classifyError(err), s.db.Close())
	}
	return nil
}

func (s *Store) setBusyTimeout(busyTimeout time.Duration) error {
	return s.exec(fmt.Sprint("PRAGMA busy_timeout = ", busyTimeout.Milliseconds()))
}

// Close releases the connection.
func (s *Store) Close() error {
	var errs []error
	for _, statement := range s.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, s.conn.Close(), s.db.Close())...)
}

// Write runs change in a transaction that holds the write lock from its start.
func (s *Store) Write(change func() error) (err error) {
	if err := s.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	s.isInTransaction = true
	isCommitted := false
	defer func() {
		s.isInTransaction, s.transactionErr = false, nil
		if !isCommitted {
			_ = s.exec("ROLLBACK")
		}
	}()
	if err = change(); err == nil {
		err = s.exec("COMMIT")
	}
	isCommitted = err == nil
	return err
}

// WriteAndYield is like Write, for one of many consecutive transactions. If IsBackground is set it then sleeps, because
// SQLite has no lock queue and a waiting hook can acquire the lock only between transactions.
func (s *Store) WriteAndYield(change func() error) error {
	start := time.Now()
	err := s.Write(change)
	if s.IsBackground {
		time.Sleep(min(time.Since(start), 50*time.Millisecond))
	}
	return err
}

// BeginBulkMode enlarges SQLite's page cache and checkpoint interval for a pass over many turns. release restores the defaults.
func (s *Store) BeginBulkMode() (release func(), err error) {
	const pragmaFormat = "PRAGMA cache_size = -%d; PRAGMA wal_autocheckpoint = %d; PRAGMA temp_store = %s"
	const cacheKB, walPages, defaultCacheKB, defaultWALPages = 20 << 10, 16 << 10, 2000, 1000
	release = func() {
		_ = s.exec(fmt.Sprintf(pragmaFormat, defaultCacheKB, defaultWALPages, "DEFAULT"))
		s.ReleaseMemory()
	}
	return release, s.exec(fmt.Sprintf(pragmaFormat, cacheKB, walPages, "MEMORY"))
}

// MinimizeCache limits SQLite's page cache for a short-lived process, which reads most pages once. The modified pages of
// a typical transaction stay in memory until it commits, because SQLite writes and checksums a spilled page twice.
func (s *Store) MinimizeCache() { _ = s.exec("PRAGMA cache_size = 32; PRAGMA cache_spill = 64") }

// ReleaseMemory frees SQLite's page cache.
func (s *Store) ReleaseMemory() { _ = s.exec("PRAGMA shrink_memory") }

// CheckIntegrity reads the whole database, and returns ErrCorrupt if the integrity check fails.
func (s *Store) CheckIntegrity() error {
	// The check looks up each row in each index, which thrashes the default cache.
	release, err := s.BeginBulkMode()
	if err != nil {
		return err
	}
	defer release()
	result, err := queryValue[string](s, "PRAGMA integrity_check(1)")
	if err == nil && result != "ok" {
		return fmt.Errorf("%s: %w", s.path, ErrCorrupt)
	}
	return err
}

// Vacuum rewrites the file and empties the WAL, so that deleted text is in neither.
func (s *Store) Vacuum() error {
	if err := s.exec("VACUUM"); err != nil {
		return err
	}
	var busyFlag, frameCount, checkpointedCount int
	err := s.forEachRow("PRAGMA wal_checkpoint(TRUNCATE)", nil, func(rows *sql.Rows) error {
		return rows.Scan(&busyFlag, &frameCount, &checkpointedCount)
	})
	if err == nil && busyFlag != 0 {
		return fmt.Errorf("%s: erase deleted text: %w", s.path, ErrBusy)
	}
	return err
}
