package store

import (
	"errors"
	"fmt"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that make a store unusable. The file is not modified in any of these cases.
var (
	ErrBusy        = errors.New("another program holds the write lock")
	ErrNewerFormat = errors.New("written by a newer version of spotter")
	ErrCorrupt     = errors.New("the file is corrupt, or is not a database")
	ErrReadOnly    = errors.New("the file or its directory is not writable")
	ErrDiskFull    = errors.New("the disk is full or failing")
)

func (s *Store) classifyError(err error) error {
	sqliteErr, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	const primaryCodeMask = 0xff
	switch sqliteErr.Code() & primaryCodeMask {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		err = ErrBusy
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		err = ErrCorrupt
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		err = ErrReadOnly
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		err = ErrDiskFull
	}
	if err = fmt.Errorf("%s: %w", s.path, err); s.isInTransaction {
		s.transactionErr = err
	}
	return err
}

// IsUnusable reports whether err is one that deleting the database would resolve.
func IsUnusable(err error) bool {
	_, isUnclassified := errors.AsType[*sqlite.Error](err)
	return isUnclassified || errors.Is(err, ErrCorrupt) || IsDiskFull(err)
}

// IsDiskFull reports whether err, from SQLite or from a plain file, is for lack of space.
func IsDiskFull(err error) bool {
	return errors.Is(err, ErrDiskFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// GetRecoveryHint returns instructions for recovering from the store error err, or "" for any other error.
func GetRecoveryHint(err error) string {
	switch {
	case errors.Is(err, ErrBusy):
		return "try again when that program is done; no event is lost meanwhile"
	case errors.Is(err, ErrNewerFormat):
		return "upgrade spotter; the file was left untouched"
	case errors.Is(err, ErrCorrupt):
		return "run `spotter doctor --repair`"
	case errors.Is(err, ErrCorruptDecisions):
		return "restore that file from a backup, or delete it, and the next import will restore erased turns"
	case errors.Is(err, ErrReadOnly):
		return "make it writable, or set SPOTTER_HOME to a writable directory"
	case IsDiskFull(err):
		return "free some space and try again"
	}
	return ""
}
