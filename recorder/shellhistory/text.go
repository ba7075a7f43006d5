package shellhistory

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"spotter/internal/turn"
)

const (
	fishCommandPrefix = "- cmd: "
	fishTimePrefix    = "  when: "
)

// parseHistory parses text in fish, zsh or bash format. The file name is used only to decide whether a
// trailing backslash is zsh's continuation marker or part of the command.
func parseHistory(name, text string) []turn.ShellCommand {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\x00", ""), "\r\n", "\n")
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") { // in a file with LF line endings, a lone CR is part of a command
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines := strings.Split(text, "\n")
	var commands []turn.ShellCommand
	// A file that was trimmed by lines may begin in the middle of an entry.
	const maxDetectionLines = 20
	if slices.ContainsFunc(lines[:min(len(lines), maxDetectionLines)], func(line string) bool { return strings.HasPrefix(line, fishCommandPrefix) }) {
		commands = parseFish(lines)
	} else {
		commands = parseLines(lines, strings.Contains(name, "bash"))
	}
	commands = slices.DeleteFunc(commands, func(c turn.ShellCommand) bool { return c.Text == "" })
	clearBulkTimestamps(commands)
	return commands
}

// parseFish parses fish's YAML-like format, in which only backslashes and newlines are escaped.
func parseFish(lines []string) []turn.ShellCommand {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	commands := make([]turn.ShellCommand, 0, len(lines)/2)
	for _, line := range lines {
		if text, ok := strings.CutPrefix(line, fishCommandPrefix); ok {
			commands = append(commands, turn.ShellCommand{Text: strings.TrimSpace(unescape.Replace(text))})
		} else if seconds, ok := strings.CutPrefix(line, fishTimePrefix); ok && len(commands) > 0 {
			commands[len(commands)-1].Time = parseUnixTime(seconds)
		}
	}
	return commands
}

// parseLines parses zsh and bash histories. It detects the format per line, because a
// file keeps its older entries when the user enables timestamps.
func parseLines(lines []string, isBash bool) []turn.ShellCommand {
	commands := make([]turn.ShellCommand, 0, len(lines))
	parser := syntax.NewParser()
	var timestamp time.Time
	for len(lines) > 0 {
		if next := parseBashTimestamp(lines[0]); !next.IsZero() {
			timestamp, lines = next, lines[1:]
			continue
		}
		text, lineCount := lines[0], 1
		if !isBash {
			text, lineCount = joinZshEntry(lines)
		}
		command := parseZshEntry(unmetafy(text))
		if command.Time.IsZero() {
			command.Time = timestamp
			if lineCount == 1 {
				lineCount = countBashEntryLines(parser, lines)
				command.Text = unmetafy(strings.Join(lines[:lineCount], "\n"))
			}
		}
		command.Text = strings.TrimSpace(command.Text)
		commands, lines = append(commands, command), lines[lineCount:]
		if command.Text != "" {
			timestamp = time.Time{}
		}
	}
	return commands
}

// parseBashTimestamp parses a line of the form "#1700000000", which precedes a
// command. It returns the zero time for any other line.
func parseBashTimestamp(line string) time.Time {
	if seconds, ok := strings.CutPrefix(line, "#"); ok {
		return parseUnixTime(seconds)
	}
	return time.Time{}
}

// parseUnixTime parses seconds as a Unix time. It returns the zero time for invalid input, or a year outside 2000 to 2099.
func parseUnixTime(seconds string) time.Time {
	const year2000, year2100 = 946684800, 4102444800
	n, err := strconv.ParseInt(strings.TrimSpace(seconds), 10, 64)
	if err != nil || n < year2000 || n >= year2100 {
		return time.Time{}
	}
	return time.Unix(n, 0)
}

// joinZshEntry returns the text and line count of the first entry in lines. zsh
// writes a backslash before each newline within an entry.
func joinZshEntry(lines []string) (text string, lineCount int) {
	lineCount = 1
	for lineCount < len(lines) && strings.HasSuffix(lines[lineCount-1], `\`) &&
		parseZshEntry(lines[lineCount]).Time.IsZero() && parseBashTimestamp(lines[lineCount]).IsZero() {
		lineCount++
	}
	return strings.ReplaceAll(strings.Join(lines[:lineCount], "\n"), "\\\n", "\n"), lineCount
}

// parseZshEntry parses entry as ": 1700000000:0;command", or else as a command without a timestamp.
func parseZshEntry(entry string) turn.ShellCommand {
	if rest, ok := strings.CutPrefix(entry, ": "); ok {
		times, text, _ := strings.Cut(rest, ";")
		if start, _, ok := strings.Cut(times, ":"); ok && !parseUnixTime(start).IsZero() {
			return turn.ShellCommand{Text: text, Time: parseUnixTime(start)}
		}
	}
	return turn.ShellCommand{Text: entry}
}

// unmetafy decodes zsh's Meta escaping of reserved bytes. The Meta byte also occurs in ordinary UTF-8,
// but escaped text is never valid UTF-8, so valid text is returned unchanged.
func unmetafy(text string) string {
	const meta, xorMask = 0x83, 0x20
	if utf8.ValidString(text) {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == meta && i+1 < len(text) {
			i++
			decoded = append(decoded, text[i]^xorMask)
		} else {
			decoded = append(decoded, text[i])
		}
	}
	return string(decoded)
}

// clearBulkTimestamps clears a timestamp that at least minBulkCount consecutive commands share. A shell assigns
// one timestamp to all untimed entries when it rewrites its history with timestamps.
func clearBulkTimestamps(commands []turn.ShellCommand) {
	const minBulkCount = 10
	for start, end := 0, 0; start < len(commands); start = end {
		for end < len(commands) && commands[end].Time.Equal(commands[start].Time) {
			end++
		}
		for i := start; i < end && end-start >= minBulkCount; i++ {
			commands[i].Time = time.Time{}
		}
	}
}
