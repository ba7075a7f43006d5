package store

import (
	"cmp"
	"maps"
	"slices"

	"spotter/matcher/index"
)

// MatcherVersionKey is the key of the version of the matcher that built the index. Any
// value other than the current version triggers a rebuild.
const MatcherVersionKey MetadataKey = "matcher version"

// Index is the matcher's storage, for use inside a write transaction.
type Index struct {
	store *Store
	err   error
}

// NewIndex returns an Index that reads and writes the active matcher_index table.
func (s *Store) NewIndex() *Index { return &Index{store: s} }

// ClearIndex deletes the matcher's records, any staged index and the search index.
func (s *Store) ClearIndex() error {
	if err := s.DropSearchIndex(); err != nil {
		return err
	}
	return s.exec("DELETE FROM matcher_index; DROP TABLE IF EXISTS next_index")
}

// Err returns the first error of any method of x.
func (x *Index) Err() error { return x.err }

// Load implements index.Storage.
func (x *Index) Load(key int64) []byte {
	value, err := queryValue[[]byte](x.store, "SELECT value FROM matcher_index WHERE key = ?", key)
	x.err = cmp.Or(x.err, err)
	return value
}

// Save implements index.Storage.
func (x *Index) Save(key int64, value []byte) {
	switch {
	case x.err != nil:
	case value == nil:
		x.err = x.store.exec("DELETE FROM matcher_index WHERE key = ?", key)
	default:
		x.err = x.store.exec("INSERT OR REPLACE INTO matcher_index VALUES (?, ?)", key, value)
	}
}

// Keys implements index.Storage.
func (x *Index) Keys(first, last int64) []int64 {
	keys, err := queryColumn[int64](x.store, "SELECT key FROM matcher_index WHERE key BETWEEN ? AND ? ORDER BY key", first, last)
	x.err = cmp.Or(x.err, err)
	return keys
}

// StageIndex writes records to a staging table in its own short transactions, while hooks continue to use the active index.
func (s *Store) StageIndex(records index.Memory) error {
	const batchSize = 4000
	err := s.Write(func() error {
		return s.exec("DROP TABLE IF EXISTS next_index; CREATE TABLE next_index (key INTEGER PRIMARY KEY, value BLOB NOT NULL)")
	})
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(records)), batchSize) {
		if err != nil {
			break
		}
		err = s.WriteAndYield(func() error {
			for _, key := range keys {
				if err := s.exec("INSERT INTO next_index VALUES (?, ?)", key, records[key]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}

// ActivateIndex replaces the active index with the staged one, in the caller's transaction.
func (s *Store) ActivateIndex() error {
	return s.exec("DROP TABLE matcher_index; ALTER TABLE next_index RENAME TO matcher_index")
}
