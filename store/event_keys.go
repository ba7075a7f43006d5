package store

import (
	"database/sql"
	"time"
)

// LookUpEventKeys returns the turn ID of each element of keys that is stored.
func (s *Store) LookUpEventKeys(keys []int64) (map[int64]int64, error) {
	turnIDs := map[int64]int64{}
	const query = "SELECT seen.key, turn FROM json_each(?) AS requested CROSS JOIN seen ON seen.key = requested.value"
	err := s.forEachRow(query, []any{encodeIDList(keys)}, func(rows *sql.Rows) error {
		var key, id int64
		err := rows.Scan(&key, &id)
		turnIDs[key] = id
		return err
	})
	return turnIDs, err
}

// PutEventKeys maps each of keys to the stored turn r.
func (s *Store) PutEventKeys(keys []int64, r *Record) error {
	return s.exec("INSERT OR REPLACE INTO seen SELECT value, ?, ? FROM json_each(?)", r.ID, toUnixDay(r.Time), encodeIDList(keys))
}

func toUnixDay(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }
