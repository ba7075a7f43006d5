package store

import (
	"database/sql"
	"time"
)

// Usage is the use count and last use time of a skill or slash command.
type Usage struct {
	Count      int
	LastUsedAt time.Time
}

// AddSkillUse records that the turn r used the skill name. It is idempotent.
func (s *Store) AddSkillUse(name string, r Record) error {
	return s.exec("INSERT OR IGNORE INTO skill_uses VALUES (?, ?, ?)", name, r.ID, toUnixMillis(r.Time))
}

// RemoveSkillUse deletes the use of the skill name by the turn r, for a call that was later reported as failed.
func (s *Store) RemoveSkillUse(name string, r Record) error {
	return s.exec("DELETE FROM skill_uses WHERE name = ? AND turn = ?", name, r.ID)
}

// LoadSkillUsage returns the usage of each skill, keyed by name. Usage is kept after its turns expire.
func (s *Store) LoadSkillUsage() (map[string]Usage, error) {
	uses := map[string]Usage{}
	err := s.forEachRow("SELECT name, count, last FROM skill_totals", nil, func(rows *sql.Rows) error {
		var name string
		var usage Usage
		err := rows.Scan(&name, &usage.Count, timeColumn{&usage.LastUsedAt})
		uses[name] = usage
		return err
	})
	return uses, err
}

// ListTurnIDsBySkill returns the IDs of the latest turns that used the skill name, at most limit.
func (s *Store) ListTurnIDsBySkill(name string, limit int) ([]int64, error) {
	return queryColumn[int64](s, "SELECT turn FROM skill_uses WHERE name = ? ORDER BY time DESC LIMIT ?", name, limit)
}
