package store

import "database/sql"

// promptCondition uses octet_length, which SQLite answers from the record header without loading the text.
const promptCondition = countedCondition + " AND octet_length(prompt) > 0 AND (?1 = '' OR project IN (SELECT ?1 UNION SELECT root FROM project_roots WHERE project = " +
	rootProjectExpression + "))"

// ListPromptIDs returns the IDs of the counted turns of project that have a prompt, oldest first. An empty project means all.
func (s *Store) ListPromptIDs(project string) ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE "+promptCondition+" ORDER BY time, id", project)
}

// ListLatestPromptIDs returns, by project root, the IDs that ListPromptIDs returns among the scanLimit most recently
// stored turns. lastSkippedID is the highest ID of the other turns, or 0.
func (s *Store) ListLatestPromptIDs(project string, scanLimit int) (ids map[string][]int64, lastSkippedID int64, err error) {
	const query = "SELECT id, iif(" + promptCondition + ", project, NULL) FROM turns ORDER BY id DESC LIMIT ?2 + 1"
	ids = map[string][]int64{}
	var id int64
	var root sql.NullString
	rowCount := 0
	err = s.forEachRow(query, []any{project, scanLimit}, func(rows *sql.Rows) error {
		err := rows.Scan(&id, &root)
		if rowCount++; rowCount > scanLimit {
			lastSkippedID = id
		} else if root.Valid {
			ids[root.String] = append(ids[root.String], id)
		}
		return err
	})
	return ids, lastSkippedID, err
}
