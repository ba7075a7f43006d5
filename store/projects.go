package store

import (
	"database/sql"
	"encoding/json"

	"spotter/internal/project"
)

// rootProjectExpression is the SQL expression for the project of the root in parameter 1.
const rootProjectExpression = "coalesce((SELECT r.project FROM project_roots r WHERE r.root = ?1), ?1)"

func scanRoot(rows *sql.Rows, e *project.Entry) error {
	return rows.Scan(&e.Root, &e.Project, &e.Created, &e.Inode, &e.Origin, &e.Upstream, &e.Exists)
}

// ListRoots lists the known project roots in the order of their first use.
func (s *Store) ListRoots() ([]project.Entry, error) {
	return queryRows(s, scanRoot, "SELECT root, project, created, inode, origin, upstream, present FROM project_roots ORDER BY rowid")
}

// LookUpProject returns the project of root. If root is not known, it returns root itself and false.
func (s *Store) LookUpProject(root string) (name string, isKnown bool, err error) {
	if name, err = queryValue[string](s, "SELECT project FROM project_roots WHERE root = ?", root); name == "" {
		return root, false, err
	}
	return name, true, err
}

// PutRoot stores e. isPending marks an entry that project.Resolver has not processed yet.
func (s *Store) PutRoot(e project.Entry, isPending bool) error {
	return s.exec(`INSERT INTO project_roots VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
		SET project = ?2, created = ?3, inode = ?4, origin = ?5, upstream = ?6, present = ?7, verified = ?8, pending = ?9`,
		e.Root, e.Project, e.Created, e.Inode, e.Origin, e.Upstream, e.Exists, e.IsVerified(), isPending)
}

// HasPendingRoots reports whether a root was added since project.Resolver last ran.
func (s *Store) HasPendingRoots() (bool, error) {
	return queryValue[bool](s, "SELECT 1 FROM project_roots WHERE pending LIMIT 1")
}

// DeleteRoot removes the entry of root.
func (s *Store) DeleteRoot(root string) error {
	return s.exec("DELETE FROM project_roots WHERE root = ?", root)
}

// ListReferencedRoots lists the roots that a turn or a pattern refers to, in the order of their first turns.
func (s *Store) ListReferencedRoots() ([]string, error) {
	// The recursion seeks from each root to the next in turns_by_project, whereas DISTINCT would read every entry.
	const query = `WITH RECURSIVE roots (root) AS (
			SELECT '' UNION ALL SELECT (SELECT min(project) FROM turns WHERE project > root) FROM roots WHERE root NOT NULL
		)
		SELECT root FROM (SELECT root FROM roots UNION SELECT project FROM patterns) WHERE root != ''
		ORDER BY (SELECT min(id) FROM turns WHERE project = root) NULLS LAST`
	return queryColumn[string](s, query)
}

// MovePatterns assigns the patterns of oldProject to newProject.
func (s *Store) MovePatterns(oldProject, newProject string) error {
	return s.exec("UPDATE patterns SET project = ? WHERE project = ?", newProject, oldProject)
}

// TurnProject is a project in which some turns were recorded.
type TurnProject struct {
	Project    string
	IsVerified bool
}

// ListTurnProjects lists the projects of the turns with these ids, the most recently used first.
func (s *Store) ListTurnProjects(ids []int64) ([]TurnProject, error) {
	const query = `SELECT p.root, p.verified FROM turns t JOIN project_roots r ON r.root = t.project JOIN project_roots p ON p.root = r.project
		WHERE t.id IN (SELECT value FROM json_each(?)) GROUP BY p.root ORDER BY max(t.time) DESC`
	return queryRows(s, func(rows *sql.Rows, use *TurnProject) error { return rows.Scan(&use.Project, &use.IsVerified) }, query, encodeIDList(ids))
}

// ListFilesByRoot returns the files that were read or edited in the latest 20 turns of each of roots.
func (s *Store) ListFilesByRoot(roots []string) (map[string][]string, error) {
	const query = `SELECT DISTINCT project, value ->> 'target' FROM turns, json_each(calls) WHERE turns.id IN (
			SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY project ORDER BY id DESC) AS position
				FROM turns WHERE project IN (SELECT value FROM json_each(?)) AND call_count > 0) WHERE position <= 20
		) AND value ->> 'tool' IN ('read', 'edit') AND value ->> 'target' NOT NULL AND value ->> 'failed' IS NULL`
	encodedRoots, err := json.Marshal(roots)
	if err != nil {
		return nil, err
	}
	files := map[string][]string{}
	return files, s.forEachRow(query, []any{string(encodedRoots)}, func(rows *sql.Rows) error {
		var root, file string
		err := rows.Scan(&root, &file)
		files[root] = append(files[root], file)
		return err
	})
}
