package store

import "encoding/json"

// Flags that identify the sender of a turn's prompt. Their values are part of the stored format.
const (
	// Generated marks a Forgotten turn whose prompt the user did not type.
	Generated Flags = 1 << (8 + iota)
	// FromSDK marks a turn that is Counted only while its session shows evidence of a user.
	FromSDK
	// Unattended marks a FromSDK turn whose session log has been read and shows no such evidence.
	Unattended
	// ContextRemoved marks a turn whose prompt was first stored, and matched, with generated context.
	ContextRemoved
)

// ListTurnIDsWithFlag returns the ids of the session's turns that have flag.
func (s *Store) ListTurnIDsWithFlag(session string, flag Flags) ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns WHERE session = ? AND flags & ?", session, int64(flag))
}

// ListAllTurnIDs lists the ids of all turns, counted or not.
func (s *Store) ListAllTurnIDs() ([]int64, error) {
	return queryColumn[int64](s, "SELECT id FROM turns ORDER BY id")
}

// UpdateRecord stores r without assigning a new revision, so the matcher does not process the change.
func (s *Store) UpdateRecord(r *Record) error {
	calls, err := json.Marshal(r.Calls)
	if err != nil {
		return err
	}
	return s.exec("UPDATE turns SET project = ?, flags = ?, call_count = ?, prompt = ?, calls = ? WHERE id = ?",
		r.Project, int64(r.Flags), r.CallCount, r.Prompt, string(calls), r.ID)
}

// RemoveSkillUsesByTurn deletes every skill use of the turn with this id.
func (s *Store) RemoveSkillUsesByTurn(id int64) error {
	return s.exec("DELETE FROM skill_uses WHERE turn = ?", id)
}
