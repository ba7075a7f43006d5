package store

import (
	"database/sql"
	"time"

	"spotter/internal/codec"
)

// Flags that forget and exclude set. Their values are part of the stored format.
const (
	// Erased marks a Forgotten turn that no excluded interval contains. Its row and its event keys never expire.
	Erased Flags = 1 << 16
	// Excluded replaces Counted while the turn's project is excluded.
	Excluded Flags = 1 << 17
)

const (
	erasedCondition    = "flags & 65536"
	notErasedCondition = "NOT " + erasedCondition
	excludedCondition  = "flags & 131072"
	inJSONList         = " IN (SELECT value FROM json_each(?))"
)

// ListProjectTurnIDs returns the IDs of all turns in projects, counted or not.
func (s *Store) ListProjectTurnIDs(projects []string) ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE project"+inJSONList, encodeStringList(projects))
}

// FindTurnIDs returns the IDs of the turns, counted or not, for which isMatch returns true. It scans the whole table.
func (s *Store) FindTurnIDs(isMatch func(Record) bool) (ids []int64, err error) {
	err = s.forEachRow(selectTurns, nil, func(rows *sql.Rows) error {
		var r Record
		if err := scanRecord(rows, &r); err != nil {
			return err
		}
		if isMatch(r) {
			ids = append(ids, r.ID)
		}
		return nil
	})
	return ids, err
}

// CountUserTurns counts the turns in ids that have a user prompt, including those in excluded projects.
func (s *Store) CountUserTurns(ids []int64) (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM turns WHERE flags & ? AND id"+inJSONList, int64(Counted|Excluded), encodeIDList(ids))
}

// CountAllUserTurns counts all turns that have a user prompt, including those in excluded projects.
func (s *Store) CountAllUserTurns() (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM turns WHERE flags & ?", int64(Counted|Excluded))
}

// ForgetTurns clears the content of the turns in ids, keeping only the fields that prevent their re-import.
// Turns up to coveredUntil are also in an excluded interval, so their rows may expire.
func (s *Store) ForgetTurns(ids []int64, coveredUntil time.Time) error {
	const update = `UPDATE turns SET flags = flags & ? | ? | iif(time > ?, ?, 0),
		project = '', prompt = '', calls = 'null', call_count = 0 WHERE id` + inJSONList
	err := s.exec(update, int64(^(Counted | Excluded)), int64(Forgotten), toUnixMillis(coveredUntil), int64(Erased), encodeIDList(ids))
	if err != nil {
		return err
	}
	return s.exec("DELETE FROM skill_uses WHERE turn"+inJSONList, encodeIDList(ids))
}

// ForgetProjects adds excluded intervals that end at now for projects, and for every project at or below one of trees.
func (s *Store) ForgetProjects(projects, trees []string, now time.Time) error {
	if err := s.saveClosingUptime(); err != nil {
		return err
	}
	var hashes []int64
	for _, project := range projects {
		hashes = append(hashes, codec.Hash(project))
	}
	for _, dir := range trees {
		hashes = append(hashes, hashTree(dir))
	}
	if err := s.exec("INSERT INTO gaps SELECT value, 0, ? FROM json_each(?)", toUnixMillis(now), encodeIDList(hashes)); err != nil {
		return err
	}
	return s.exec("DELETE FROM excluded_projects WHERE project"+inJSONList, encodeStringList(projects))
}

// ForgetAll deletes all recorded data, and adds an excluded interval that ends at now.
func (s *Store) ForgetAll(now time.Time) error {
	// The interval does not contain turns that were recorded while the clock was ahead.
	futureIDs, err := queryColumn[int64](s, "SELECT id FROM turns WHERE time > ?", toUnixMillis(now))
	if err != nil {
		return err
	}
	if err := s.ForgetTurns(futureIDs, now); err != nil {
		return err
	}
	if err := s.exec("DELETE FROM turns WHERE time <= ?", toUnixMillis(now)); err != nil {
		return err
	}
	for _, table := range [...]string{"patterns", "constraints", "constraint_clusters", "skill_totals", "skill_uses", "offers", "excluded_projects", "project_roots", "cursors"} {
		if err := s.exec("DELETE FROM " + table); err != nil {
			return err
		}
	}
	if err := s.saveClosingUptime(); err != nil {
		return err
	}
	return s.addInterval(interval{Last: toUnixMillis(now)})
}

// DeleteSkillUses deletes all uses of the skill with this name.
func (s *Store) DeleteSkillUses(name string) error {
	return s.exec("DELETE FROM skill_uses WHERE name = ?", name)
}
