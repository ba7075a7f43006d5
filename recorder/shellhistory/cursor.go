package shellhistory

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"spotter/internal/codec"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher/routine"
	"spotter/store"
)

// scanCursors maps the path of each scanned history file to its cursor.
type scanCursors map[string]scanCursor

// scanCursor records the progress of scanning one history file. It contains no command text.
type scanCursor struct {
	ScanCount    int       `json:"Scans"`
	ModTime      time.Time `json:"Modified"`
	CommandCount int       `json:"Commands"`
	// TailLengths are the lengths of the last commands, which locate the scan position in a trimmed file.
	TailLengths []int `json:"Tail"`
	// RoutineHashes are the hashed step templates of each recorded routine.
	RoutineHashes [][]int64 `json:"Routines"`
}

func loadScanCursors(s *store.Store) (scanCursors, error) {
	cursors := scanCursors{}
	text, err := s.GetMetadataString(store.ShellCursorsKey)
	if err != nil || text == "" {
		return cursors, err
	}
	if err := json.Unmarshal([]byte(text), &cursors); err != nil {
		return nil, fmt.Errorf("decode shell history cursors: %w", err)
	}
	return cursors, nil
}

func (cursors scanCursors) save(s *store.Store) error {
	text, err := json.Marshal(cursors)
	if err != nil {
		return err
	}
	return s.SetMetadata(store.ShellCursorsKey, string(text))
}

func (cursor scanCursor) advance(f historyFile, routines []routine.Routine) scanCursor {
	const tailLength = 32
	next := scanCursor{ScanCount: cursor.ScanCount + 1, ModTime: f.modTime, CommandCount: len(f.Commands), RoutineHashes: cursor.RoutineHashes}
	for _, command := range f.Commands[max(0, len(f.Commands)-tailLength):] {
		next.TailLengths = append(next.TailLengths, len(command.Text))
	}
	for _, candidate := range routines {
		if !cursor.hasRoutine(candidate) {
			next.RoutineHashes = append(next.RoutineHashes, hashTemplates(candidate.Steps))
		}
	}
	return next
}

// findFirstNewIndex returns the index of the first of commands that was added after the cursor. If
// TailLengths is not found, as in a rewritten file, it returns len(commands).
func (cursor scanCursor) findFirstNewIndex(commands []turn.ShellCommand) int {
	if cursor.CommandCount == 0 {
		return 0
	}
	const minMatchLength = 3
	hasLength := func(c turn.ShellCommand, length int) bool { return len(c.Text) == length }
	for end := min(cursor.CommandCount, len(commands)); end >= min(minMatchLength, cursor.CommandCount); end-- {
		matchLength := min(end, len(cursor.TailLengths))
		if slices.EqualFunc(commands[end-matchLength:end], cursor.TailLengths[len(cursor.TailLengths)-matchLength:], hasLength) {
			return end
		}
	}
	return len(commands)
}

// hasRoutine reports whether a recorded routine contains at least two thirds of the steps of candidate. This
// tolerates an added step, and a trimmed file that contains only part of the routine.
func (cursor scanCursor) hasRoutine(candidate routine.Routine) bool {
	steps := hashTemplates(candidate.Steps)
	return slices.ContainsFunc(cursor.RoutineHashes, func(recordedSteps []int64) bool {
		return 3*wordlist.CountShared(steps, recordedSteps) >= 2*len(steps)
	})
}

func hashTemplates(templates []string) []int64 {
	hashed := make([]int64, len(templates))
	for i, template := range templates {
		hashed[i] = codec.Hash(template)
	}
	return hashed
}
