package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

func (s *Store) prepare(query string) (*sql.Stmt, error) {
	if s.transactionErr != nil {
		return nil, s.transactionErr
	}
	if statement, ok := s.statements[query]; ok {
		return statement, nil
	}
	statement, err := s.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, s.classifyError(err)
	}
	s.statements[query] = statement
	return statement, nil
}

func (s *Store) exec(query string, args ...any) error {
	statement, err := s.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return s.classifyError(err)
}

func (s *Store) forEachRow(query string, args []any, scan func(*sql.Rows) error) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return s.classifyError(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return s.classifyError(err)
		}
	}
	return s.classifyError(rows.Err())
}

func queryRows[T any](s *Store, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	var items []T
	err := s.forEachRow(query, args, func(rows *sql.Rows) error {
		if len(items) == cap(items) {
			// append grows a long slice by a quarter, and so copies thousands of large rows five times.
			items = slices.Grow(items, len(items))
		}
		var zero T
		items = append(items, zero)
		return scan(rows, &items[len(items)-1])
	})
	return items, err
}

func queryColumn[T any](s *Store, query string, args ...any) ([]T, error) {
	return queryRows(s, func(rows *sql.Rows, item *T) error { return rows.Scan(item) }, query, args...)
}

// queryValue returns the single value that query selects, or the zero value if there is no row.
func queryValue[T any](s *Store, query string, args ...any) (value T, err error) {
	err = s.forEachRow(query, args, func(rows *sql.Rows) error { return rows.Scan(&value) })
	return value, err
}

// encodeIDList encodes ids as a JSON array for json_each, so that one prepared statement accepts any number of IDs.
func encodeIDList(ids []int64) string {
	list := []byte{'['}
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, id, 10)
	}
	return string(append(list, ']'))
}

// encodeStringList encodes texts as a JSON array for json_each.
func encodeStringList(texts []string) string {
	list, _ := json.Marshal(append([]string{}, texts...))
	return string(list)
}

// toUnixMillis returns t in Unix milliseconds, or 0 for the zero time.
func toUnixMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// timeColumn is an sql.Scanner for values from toUnixMillis.
type timeColumn struct{ *time.Time }

func (c timeColumn) Scan(value any) error {
	if ms, _ := value.(int64); ms != 0 {
		*c.Time = time.UnixMilli(ms)
	}
	return nil
}
