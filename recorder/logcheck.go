package recorder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"spotter/internal/agents"
	"spotter/internal/codec"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
	"spotter/store"
)

// maxCheckedBytes is the number of bytes that CheckLog reads from each end of a log's unread range. The turn's
// prompt is at the start of that range, except in the first check of a resumed session.
const maxCheckedBytes = 512 << 10

// CheckLog corrects the turns that hooks stored, using the records appended to stop.LogPath since the previous
// check. It runs in the caller's transaction, and passes log read errors to logError.
func CheckLog(s *store.Store, settings config.Settings, agent agents.LogSource, stop turn.Event, logError func(error)) error {
	source, hasLineLogs := agent.(agents.LineLogSource)
	if stop.LogPath == "" || !hasLineLogs {
		return nil
	}
	// The importer has its own cursor, because it also needs the records that a check skips.
	key := codec.Hash("checked", stop.LogPath)
	cursors, err := s.LoadCursors([]int64{key})
	if err != nil {
		return err
	}
	cursor := cursors[key]
	cursor.PathHash, cursor.ModTime = key, stop.Time.UnixNano()
	events, err := readNewPrompts(source, stop.LogPath, &cursor)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			logError(fmt.Errorf("check session log: %w", err))
		}
		return nil
	}
	if err := CorrectTurns(s, NewSanitizer(settings).SanitizeEvents(events)); err != nil {
		return err
	}
	return s.PutCursor(cursor)
}

// readNewPrompts returns the prompt and failure events after cursor in the log at path, and advances cursor.
func readNewPrompts(agent agents.LineLogSource, path string, cursor *store.Cursor) ([]turn.Event, error) {
	file, size, err := fsutil.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size < cursor.Offset {
		cursor.Offset, cursor.State = 0, ""
	}
	reader := agent.NewLogReader(path, cursor.State)
	var events []turn.Event
	readUntil := func(end int64) error {
		scanner := bufio.NewScanner(io.NewSectionReader(file, cursor.Offset, end-cursor.Offset))
		scanner.Buffer(nil, 2*maxCheckedBytes+1)
		scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
			// A final line without a newline may be partially written.
			advance, line, err := bufio.ScanLines(data, false)
			cursor.Offset += int64(advance)
			return advance, line, err
		})
		for scanner.Scan() {
			records, _ := agents.AppendRecords(nil, scanner.Bytes())
			for _, record := range records {
				events = reader.DecodeLine(events, record)
			}
		}
		return scanner.Err()
	}
	isPartial := size-cursor.Offset > 2*maxCheckedBytes
	if isPartial {
		if err := readUntil(cursor.Offset + maxCheckedBytes); err != nil {
			return nil, err
		}
		cursor.Offset = size - maxCheckedBytes
	}
	if err := readUntil(size); err != nil {
		return nil, err
	}
	cursor.State = reader.State()
	for i, e := range events {
		// Codex's hook reports no exit status, so only the log shows that a call failed.
		if e.Kind == turn.Called && e.Call.Failed && e.ID != "" {
			events[i].Kind = turn.CallFailed
		}
	}
	return slices.DeleteFunc(events, func(e turn.Event) bool {
		// The skipped part may hold the evidence that an SDK session has a user.
		return e.Kind == turn.Called || e.IsFromSDK && isPartial
	}), nil
}
