package store

import (
	_ "embed"
	"fmt"
)

var (
	//go:embed migrations/1.sql
	migration1 string
	//go:embed migrations/2.sql
	migration2 string
	//go:embed migrations/3.sql
	migration3 string
)

// migrations[n] upgrades a store from format n to n+1. A released migration must not be modified.
var migrations = [...]string{migration1, migration2, migration3}

// FormatVersion is the store format that this program writes.
const FormatVersion = len(migrations)

func (s *Store) readFormatVersion() (int, error) {
	version, err := queryValue[int](s, "PRAGMA user_version")
	switch {
	case version > FormatVersion:
		return 0, fmt.Errorf("%s: %w (format %d; this version reads up to %d)", s.path, ErrNewerFormat, version, FormatVersion)
	case version < 0:
		return 0, fmt.Errorf("%s: %w", s.path, ErrCorrupt)
	}
	return version, err
}

func (s *Store) migrate() error {
	if version, err := s.readFormatVersion(); err != nil || version == FormatVersion {
		return err
	}
	if err := s.exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.Write(func() error {
		// Another process may have migrated the store before this one acquired the lock.
		version, err := s.readFormatVersion()
		isNew := version == 0
		for ; err == nil && version < FormatVersion; version++ {
			err = s.exec(migrations[version] + fmt.Sprintf("PRAGMA user_version = %d", version+1))
		}
		if err != nil || !isNew {
			return err
		}
		return s.restoreDecisions()
	})
}
