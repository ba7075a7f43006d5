package store

import (
	"database/sql"
	"time"
)

// AddSuggestion records that the pattern patternID was suggested in session at the time now.
func (s *Store) AddSuggestion(session, patternID string, now time.Time) error {
	return s.exec("INSERT INTO offers VALUES (?, ?, ?)", session, patternID, toUnixMillis(now))
}

// GetSuggestedPatternID returns the ID of the pattern that was suggested in session, or "".
func (s *Store) GetSuggestedPatternID(session string) (string, error) {
	return queryValue[string](s, "SELECT pattern FROM offers WHERE session = ?", session)
}

// CountSuggestionsSince counts the suggestions shown after since.
func (s *Store) CountSuggestionsSince(since time.Time) (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM offers WHERE time > ?", toUnixMillis(since))
}

// SuggestionTotals counts the shown, accepted and used suggestions.
type SuggestionTotals struct {
	ShownCount    int `json:"made"`
	AcceptedCount int `json:"accepted"`
	// UsedCount is the number of saved skills that were used after being saved.
	UsedCount int `json:"used"`
}

// LoadSuggestionTotals returns the SuggestionTotals for all projects.
func (s *Store) LoadSuggestionTotals() (totals SuggestionTotals, err error) {
	const query = `SELECT (SELECT count(*) FROM offers), count(*), count(*) FILTER (
		WHERE EXISTS (SELECT 1 FROM skill_uses WHERE skill_uses.name = saved_as AND time >= decided)
	) FROM patterns WHERE verdict = 'saved'`
	err = s.forEachRow(query, nil, func(rows *sql.Rows) error {
		return rows.Scan(&totals.ShownCount, &totals.AcceptedCount, &totals.UsedCount)
	})
	return totals, err
}

// CloseSuggestion moves the reply deadline of the suggestion in session to now, unless it is already earlier.
func (s *Store) CloseSuggestion(session string, now time.Time) error {
	return s.exec("UPDATE patterns SET answer_by = min(answer_by, ?) WHERE id = (SELECT pattern FROM offers WHERE session = ?)",
		toUnixMillis(now), session)
}
