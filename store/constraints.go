package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"spotter/internal/pattern"
)

// ErrNoTurn reports that no counted turn has the requested ID.
var ErrNoTurn = errors.New("no such turn")

// Constraint is a pattern.Constraint with the origins of its turns.
type Constraint struct {
	pattern.Constraint
	// Origins identifies each turn in its session log, because a turn that is imported again gets a new ID.
	Origins map[int64]TurnOrigin `json:"origins"`
}

// TurnOrigin identifies a turn independently of its ID.
type TurnOrigin struct {
	Session    string `json:"session"`
	UnixMillis int64  `json:"time"`
}

// ConstraintFlags is the part of a Constraint that is loaded with its Pattern.
type ConstraintFlags int

// The ConstraintFlags values. They are part of the stored format.
const (
	// Uncovered is pattern.Constraint.IsUncovered.
	Uncovered ConstraintFlags = 1 << iota
	// Named marks a pattern whose name the user or the agent chose.
	Named
)

func scanConstraint(rows *sql.Rows, c *Constraint) error {
	var value sql.RawBytes
	if err := rows.Scan(&value); err != nil {
		return err
	}
	return json.Unmarshal(value, c)
}

// ListConstraints returns all constraints, ordered by pattern ID.
func (s *Store) ListConstraints() ([]Constraint, error) {
	return queryRows(s, scanConstraint, "SELECT value FROM constraints ORDER BY pattern")
}

// ListConstraintsByCluster returns the constraints that have an example in one of the clusters keys, ordered by pattern ID,
// together with those that share any cluster with them.
func (s *Store) ListConstraintsByCluster(keys []int64) ([]Constraint, error) {
	const query = `WITH RECURSIVE related(pattern) AS (
			SELECT pattern FROM constraint_clusters WHERE key` + inJSONList + `
			UNION SELECT b.pattern FROM related JOIN constraint_clusters a USING (pattern) JOIN constraint_clusters b USING (key)
		) SELECT value FROM constraints WHERE pattern IN related ORDER BY pattern`
	// The Stop hook usually finds none, and this query is faster to prepare.
	if isFound, err := queryValue[bool](s, "SELECT 1 FROM constraint_clusters WHERE key"+inJSONList+" LIMIT 1", encodeIDList(keys)); err != nil || !isFound {
		return nil, err
	}
	return queryRows(s, scanConstraint, query, encodeIDList(keys))
}

// PutConstraint stores c, with the origins of exactly the turns that it refers to.
func (s *Store) PutConstraint(c Constraint) error {
	ids := slices.Concat(c.ListExampleTurnIDs(), c.RemovedTurnIDs)
	origins := map[int64]TurnOrigin{}
	for _, id := range ids {
		origins[id] = c.Origins[id]
	}
	err := s.forEachRow("SELECT id, session, time FROM turns WHERE id"+inJSONList, []any{encodeIDList(ids)}, func(rows *sql.Rows) error {
		var id int64
		var origin TurnOrigin
		err := rows.Scan(&id, &origin.Session, &origin.UnixMillis)
		if origins[id].Session == "" {
			origins[id] = origin
		}
		return err
	})
	if err != nil {
		return err
	}
	c.Origins = origins
	value, err := json.Marshal(c)
	if err != nil {
		return err
	}
	var flags ConstraintFlags
	if c.IsUncovered {
		flags |= Uncovered
	}
	if c.Name.Text != "" {
		flags |= Named
	}
	return s.exec("INSERT OR REPLACE INTO constraints VALUES (?, ?, ?)", c.PatternID, int64(flags), string(value))
}

// DeleteConstraint deletes the constraint of the pattern id, if it has one.
func (s *Store) DeleteConstraint(id string) error {
	if err := s.exec("DELETE FROM constraints WHERE pattern = ?", id); err != nil {
		return err
	}
	return s.SetConstraintClusters(id, nil)
}

// SetConstraintClusters records that the examples of the pattern id are in the clusters keys.
func (s *Store) SetConstraintClusters(id string, keys []int64) error {
	if err := s.exec("DELETE FROM constraint_clusters WHERE pattern = ?", id); err != nil {
		return err
	}
	return s.exec("INSERT INTO constraint_clusters SELECT value, ? FROM json_each(?)", id, encodeIDList(keys))
}

// ListClusterOwners returns the IDs of the constrained patterns that have an example in the cluster key.
func (s *Store) ListClusterOwners(key int64) ([]string, error) {
	return queryColumn[string](s, "SELECT pattern FROM constraint_clusters WHERE key = ?", key)
}

// ListExclusiveClusters returns the keys of the clusters in which only the pattern id has examples.
func (s *Store) ListExclusiveClusters(id string) ([]int64, error) {
	return queryColumn[int64](s, "SELECT key FROM constraint_clusters GROUP BY key HAVING count(*) = 1 AND min(pattern) = ?", id)
}

// FindTurnIDByOrigin returns the current ID of the turn that had previousID and origin, or 0 if it is not stored.
func (s *Store) FindTurnIDByOrigin(previousID int64, origin TurnOrigin) (int64, error) {
	// A hook and a session log report slightly different times for one prompt.
	const tolerance = 10 * time.Second
	return queryValue[int64](s, `SELECT id FROM turns WHERE session = ?1 AND time BETWEEN ?2 - ?3 AND ?2 + ?3 OR id = ?4 AND session = ?1
		ORDER BY id != ?4, abs(time - ?2), id LIMIT 1`, origin.Session, origin.UnixMillis, tolerance.Milliseconds(), previousID)
}
