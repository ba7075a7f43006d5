package gemini

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

const (
	// A hook scans a growing window at the end of the log. A turn longer than maxReplayBytes is assumed to be interactive.
	initialWindowBytes, maxReplayBytes = 64 << 10, 4 << 20
	// maxHeadlessPromptDelay is the longest time from the start of a headless run
	// to its prompt. A user in an editor takes longer.
	maxHeadlessPromptDelay = 10 * time.Second
)

// replayLatestRun reads enough of the log to classify the latest run, and returns its events if it is headless.
func (r *logReader) replayLatestRun() (events []turn.Event) {
	file, size, err := fsutil.OpenRegular(r.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if size == 0 || size > maxReplayBytes && r.isDocument() {
		return nil
	}
	// This runs in every hook, and allocating a buffer for the entire log would take longer than the rest of the hook.
	lines := bufio.NewReaderSize(file, 32<<10)
	header, _ := lines.ReadSlice('\n')
	headerBytes := int64(len(header))
	r.DecodeLine(nil, bytes.TrimSpace(header))
	for windowBytes := int64(initialWindowBytes); windowBytes <= maxReplayBytes; windowBytes *= 4 {
		// Starting one byte early makes the first chunk the end of a line, even if the window starts at a line boundary.
		startOffset := max(size-windowBytes, headerBytes) - 1
		lines.Reset(io.NewSectionReader(file, startOffset, size))
		if offset := r.findReplayOffset(lines); offset > 0 || startOffset < headerBytes {
			lines.Reset(io.NewSectionReader(file, startOffset+offset, size))
			return r.replayLines(lines)
		}
	}
	r.Session = ""
	return nil
}

// findReplayOffset returns the offset in lines of the last session start or typed prompt, or 0.
// Earlier records do not affect the classification of the latest run.
func (r *logReader) findReplayOffset(lines *bufio.Reader) (replayOffset int64) {
	for offset, isAtLineStart := int64(0), false; ; {
		chunk, err := lines.ReadSlice('\n')
		if len(chunk) == 0 {
			return replayOffset
		}
		if isAtLineStart && (bytes.HasPrefix(chunk, []byte(`{"$set":{"sessionId"`)) || err == nil && r.isTypedPrompt(chunk)) {
			replayOffset = offset
		}
		offset, isAtLineStart = offset+int64(len(chunk)), err == nil
	}
}

func (r *logReader) isTypedPrompt(line []byte) bool {
	if !bytes.Contains(sliceLinePrefix(line), []byte(`"type":"user"`)) {
		return false
	}
	readerCopy := *r
	readerCopy.DecodeLine(nil, line)
	return readerCopy.IsTerminalUI
}

func (r *logReader) replayLines(lines *bufio.Reader) (events []turn.Event) {
	for {
		line, _ := lines.ReadBytes('\n')
		if len(line) == 0 {
			return events
		}
		events = r.DecodeLine(events, line)
		if !r.IsAwaitingPrompt && !r.IsHeadless {
			return nil
		}
	}
}

// isHeadlessStart reports whether a prompt at eventTime that was not typed in the
// terminal UI starts a headless run. Editors also send such prompts.
func (r *logReader) isHeadlessStart(eventTime time.Time) bool {
	return r.IsAwaitingPrompt && r.loadHistoryUntil(eventTime).isMaintained && (r.StartTime.IsZero() || eventTime.Sub(r.StartTime) < maxHeadlessPromptDelay)
}

// isParentHeadless reports whether the session parent was headless when this subagent started.
func (r *logReader) isParentHeadless(parent string) bool {
	chatsDir := filepath.Join(r.resolveStateDir(), "chats")
	logs, _ := os.ReadDir(chatsDir)
	for _, log := range logs {
		if strings.HasSuffix(log.Name(), formatLogSuffix(parent)+".jsonl") && isHeadlessAt(filepath.Join(chatsDir, log.Name()), r.StartTime) {
			return true
		}
	}
	return false
}

// isHeadlessAt reports whether the turn in progress at eventTime, in the log at path, is headless.
func isHeadlessAt(path string, eventTime time.Time) (isHeadless bool) {
	reader := logReader{path: path}
	for line := range bytes.Lines(readFileWithinLimit(path, maxReplayBytes)) {
		for _, event := range reader.DecodeLine(nil, line) {
			if event.Time.After(eventTime) {
				return isHeadless
			}
			isHeadless = event.IsHeadless
		}
	}
	return isHeadless
}
