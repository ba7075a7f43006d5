package store

import (
	"slices"
	"time"
)

// HasTurnsBefore reports whether DeleteExpired would delete a turn for the same value of before.
func (s *Store) HasTurnsBefore(before time.Time) (bool, error) {
	return queryValue[bool](s, "SELECT 1 FROM turns INDEXED BY turns_by_time WHERE time < ? AND "+notErasedCondition+" LIMIT 1", toUnixMillis(before))
}

// DeleteExpired deletes the turns older than before, in transactions shorter than a
// hook's lock timeout. Their text remains in the file until Vacuum.
func (s *Store) DeleteExpired(before time.Time) error {
	if err := s.deleteInBatches("turns", "time < ? AND "+notErasedCondition, toUnixMillis(before)); err != nil {
		return err
	}
	if err := s.deleteInBatches("seen", "day < ? AND turn NOT IN (SELECT id FROM turns WHERE "+erasedCondition+")", toUnixDay(before)); err != nil {
		return err
	}
	return s.deleteInBatches("cursors", "modified < ?", before.UnixNano())
}

func (s *Store) deleteInBatches(table, condition string, args ...any) error {
	const batchSize = 500
	ids, err := queryColumn[int64](s, "SELECT rowid FROM "+table+" WHERE "+condition, args...)
	for batch := range slices.Chunk(ids, batchSize) {
		if err == nil {
			err = s.WriteAndYield(func() error { return s.exec("DELETE FROM "+table+" WHERE rowid"+inJSONList, encodeIDList(batch)) })
		}
	}
	return err
}
