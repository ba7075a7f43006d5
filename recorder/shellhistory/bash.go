package shellhistory

import (
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An entry that is incomplete at these limits is treated as abandoned after its first line.
const (
	maxEntryLines = 200
	maxEntryBytes = 32 << 10
)

// countBashEntryLines returns the number of lines in the first entry of lines. bash does not mark continuation lines,
// so only the grammar distinguishes a heredoc body or a multi-line string from a command.
func countBashEntryLines(parser *syntax.Parser, lines []string) int {
	if !mayContinue(lines[0]) {
		return 1
	}
	source := &lineReader{parser: parser, lines: lines}
	if _, err := parser.Parse(source, ""); err != nil {
		return 1
	}
	return source.lineCount
}

// mayContinue reports whether line may be an incomplete command. It is a fast path that skips the parser for most lines.
func mayContinue(line string) bool {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	return strings.Contains(line, "<<") || strings.Count(line, `"`)%2 == 1 || strings.Count(line, "'")%2 == 1 ||
		slices.Contains([]string{"do", "then", "in", "{", "|", "&&", "||", `\`}, last)
}

// lineReader supplies parser with one line at a time, until a command is complete or the next line is a timestamp.
type lineReader struct {
	parser               *syntax.Parser
	lines                []string
	lineCount, byteCount int // totals of the lines consumed so far
	unread               string
}

func (r *lineReader) Read(buffer []byte) (int, error) {
	if r.unread == "" {
		if r.lineCount > 0 && !r.parser.Incomplete() {
			return 0, io.EOF
		}
		if r.lineCount == min(len(r.lines), maxEntryLines) {
			return 0, io.ErrUnexpectedEOF
		}
		line := r.lines[r.lineCount]
		r.byteCount += len(line)
		if r.byteCount > maxEntryBytes || !parseBashTimestamp(line).IsZero() {
			return 0, io.ErrUnexpectedEOF
		}
		r.lineCount, r.unread = r.lineCount+1, line+"\n"
	}
	n := copy(buffer, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
