package gemini

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

const (
	// maxExpansionDelay is the longest accepted time from a typed line to its message. A
	// custom command can run a slow program or wait for approval.
	maxExpansionDelay = 10 * time.Minute
	// comparedPrefixBytes is the length of the prefix on which two texts must match, because one may be truncated.
	comparedPrefixBytes = 4 << 10
	// historyTailBytes is the size of inputHistory.tail, about 100 entries.
	historyTailBytes = 32 << 10
	// entryStartKey starts each entry. Quotes in a message are escaped, so message text cannot match it.
	entryStartKey = `"sessionId":`
)

// inputHistory is a project's logs.json, to which the terminal UI appends each line before
// processing it. It is the only source of the typed text, because hooks receive commands and
// files expanded. Headless runs and editors append nothing.
type inputHistory struct {
	// tail is the end of the file, which is enough for most hooks.
	tail, full historyRange
	// isMaintained is true if Gemini CLI uses this state directory, so a line that is absent was not
	// typed. It is false for a log that was copied without its history.
	isMaintained bool
	fileInfo     os.FileInfo
}

// historyRange is a lazily read suffix of logs.json.
type historyRange struct {
	loadEntries func() rawEntries
	// loadSwitchTimes returns, by session id, when its terminal first switched to another session.
	loadSwitchTimes func() map[string]time.Time
}

// rawEntries is an unparsed part of logs.json.
type rawEntries []byte

// inputLine is one line that the user typed.
type inputLine struct {
	session, text string
	time          time.Time
}

// cachedHistory avoids reading a project's history again for each of its logs during an import.
var cachedHistory atomic.Pointer[inputHistory]

func readInputHistory(stateDir string) inputHistory {
	path := filepath.Join(stateDir, "logs.json")
	info, err := os.Stat(path)
	if err != nil {
		return inputHistory{isMaintained: fsutil.Exists(filepath.Join(stateDir, "logs"))}
	}
	if h := cachedHistory.Load(); h != nil && isFileUnchanged(h.fileInfo, info) {
		return *h
	}
	h := &inputHistory{newHistoryRange(path, historyTailBytes), newHistoryRange(path, maxDocumentBytes), info.Mode().IsRegular(), info}
	cachedHistory.Store(h)
	return *h
}

func newHistoryRange(path string, limit int64) historyRange {
	data := sync.OnceValue(func() rawEntries { return readFileTail(path, limit) })
	return historyRange{data, sync.OnceValue(func() map[string]time.Time { return data().findSwitchTimes() })}
}

func isFileUnchanged(previous, current os.FileInfo) bool {
	return os.SameFile(previous, current) && previous.Size() == current.Size() && previous.ModTime().Equal(current.ModTime())
}

// listBetween returns the lines with a time in (after, until], newest first. The file is
// append-only, so it uses binary search instead of parsing every entry.
func (h inputHistory) listBetween(after, until time.Time) (lines []inputLine) {
	if h.fileInfo == nil {
		return nil
	}
	entries := h.tail.loadEntries()
	if first, end := entries.parseNext(0); end < 0 || first.time.After(after) {
		entries = h.full.loadEntries()
	}
	offset := sort.Search(len(entries), func(offset int) bool {
		line, end := entries.parseNext(offset)
		return end < 0 || line.time.After(after)
	})
	for line, end := entries.parseNext(offset); end >= 0 && !line.time.After(until); line, end = entries.parseNext(end) {
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return lines
}

// parseNext returns the first entry at or after offset and its end offset, which is -1 if there is none.
func (entries rawEntries) parseNext(offset int) (line inputLine, end int) {
	_, rest, found := bytes.Cut(entries[offset:], []byte(entryStartKey))
	if !found {
		return line, -1
	}
	entry, _, _ := bytes.Cut(rest, []byte(entryStartKey))
	return parseInputLine(entry), len(entries) - len(rest) + len(entry)
}

// parseInputLine parses the text that follows entryStartKey.
func parseInputLine(entry []byte) inputLine {
	fields := gjson.Parse("{" + entryStartKey + string(entry))
	return inputLine{fields.Get("sessionId").Str, extractTypedText(fields.Get("message").Str), agents.ParseTimestamp(fields)}
}

// listCandidates returns the lines that may have produced message, newest first. After /clear
// or /resume, a terminal's lines keep the id of its first session.
func (h inputHistory) listCandidates(message turn.Event, after time.Time) []inputLine {
	if earliest := message.Time.Add(-maxExpansionDelay); after.Before(earliest) {
		after = earliest
	}
	return slices.DeleteFunc(h.listBetween(after, message.Time), func(line inputLine) bool {
		return line.session != message.Session && !h.tail.isAfterSessionSwitch(line) && !h.full.isAfterSessionSwitch(line)
	})
}

func (r historyRange) isAfterSessionSwitch(line inputLine) bool {
	switchTime, hasSwitched := r.loadSwitchTimes()[line.session]
	return hasSwitched && !line.time.Before(switchTime)
}

func (entries rawEntries) findSwitchTimes() map[string]time.Time {
	switchTimes := map[string]time.Time{}
	for entry := range bytes.SplitSeq(entries, []byte(entryStartKey)) {
		if !bytes.Contains(entry, []byte(`"/`)) {
			continue
		}
		if line := parseInputLine(entry); line.isCommand("clear", "new", "resume", "chat") && switchTimes[line.session].IsZero() {
			switchTimes[line.session] = line.time
		}
	}
	return switchTimes
}

// findSourceLine returns the line that produced message: one with the same text or, if
// mayBeExpanded, lines[0] when it contains a command or a file reference.
func findSourceLine(lines []inputLine, message string, mayBeExpanded bool) (inputLine, bool) {
	truncateText := func(text string) string { return text[:min(len(text), comparedPrefixBytes)] }
	for i, line := range lines {
		if truncateText(line.text) == truncateText(message) || i == 0 && mayBeExpanded && line.isExpandable() {
			return line, true
		}
	}
	return inputLine{}, false
}

// isExpandable reports whether line contains a command or a file reference. It excludes the commands
// that end a run or rewrite its history, because unrelated messages follow them.
func (line inputLine) isExpandable() bool {
	return (strings.HasPrefix(line.text, "/") || strings.Contains(line.text, "@")) && !line.isCommand(
		"quit", "exit", "clear", "new", "resume", "chat", "compress", "compact", "summarize", "rewind", "restore", "directory", "dir")
}

func (line inputLine) isCommand(names ...string) bool {
	command, _ := turn.ParseSlashCommand(line.text)
	return slices.Contains(names, command)
}

// isTypedSkillCall reports whether call only executes a typed "/skill". Such a call is reported
// before its prompt, and would be attributed to the previous turn.
func (h inputHistory) isTypedSkillCall(call turn.Event) bool {
	if call.Call.Tool != turn.Skill {
		return false
	}
	lines := h.listCandidates(call, time.Time{})
	return len(lines) > 0 && lines[0].isCommand(call.Call.Target)
}
