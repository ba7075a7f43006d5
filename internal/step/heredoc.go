package step

import (
	"strings"
)

// stripHeredocBodies removes the bodies of heredocs and PowerShell here-strings from command, and truncates the rest
// to maxParsedBytes. It scans lines instead of parsing, so it also works inside quotes and on invalid syntax. If a
// "<<" is ambiguous, it is treated as a heredoc rather than a shift operator.
func stripHeredocBodies(command string) string {
	if len(command) <= maxParsedBytes && !strings.Contains(command, "\n") {
		return command
	}
	var output strings.Builder
	for heredocCount := 0; command != ""; {
		line := readLogicalLine(command)
		command = command[len(line):]
		if remainingBytes := maxParsedBytes - output.Len(); len(line) > remainingBytes {
			// Truncate at a word boundary, because a partial secret would not be redacted.
			output.WriteString(line[:max(0, strings.LastIndexAny(line[:max(0, remainingBytes)], " \t"))] + " " + OmissionMarker)
			break
		}
		output.WriteString(line)
		for _, delimiter := range findHeredocDelimiters(line) {
			if !strings.HasSuffix(line, "\n") {
				break
			}
			heredocCount++
			if heredocCount > maxHeredocs {
				return output.String()
			}
			command = skipHeredocBody(command, delimiter)
			output.WriteString(delimiter)
			closingLine := readLogicalLine(command)
			if strings.TrimSpace(closingLine) == "" {
				output.WriteString("\n")
				command = command[len(closingLine):]
			}
		}
	}
	return output.String()
}

// readLogicalLine returns text up to and including the first newline that no backslash escapes.
func readLogicalLine(text string) string {
	for end := 0; ; end++ {
		found := strings.IndexByte(text[end:], '\n')
		if found < 0 {
			return text
		}
		end += found
		if end == 0 || text[end-1] != '\\' {
			return text[:end+1]
		}
	}
}

// findHeredocDelimiters returns the terminators of the heredocs and here-strings that line opens.
func findHeredocDelimiters(line string) []string {
	if trimmed := strings.TrimRight(line, " \r\n"); strings.HasSuffix(trimmed, `@'`) || strings.HasSuffix(trimmed, `@"`) {
		if before := trimmed[:len(trimmed)-2]; before == "" || strings.ContainsAny(before[len(before)-1:], " =(") {
			return []string{trimmed[len(trimmed)-1:] + "@"}
		}
	}
	var found []string
	for isInArithmetic := false; ; {
		before, after, ok := strings.Cut(line, "<<")
		if !ok {
			return found
		}
		if openIndex, closeIndex := strings.LastIndex(before, "(("), strings.LastIndex(before, "))"); openIndex != closeIndex {
			isInArithmetic = openIndex > closeIndex
		}
		line = strings.TrimLeft(after, "<")
		if line != after || isInArithmetic {
			continue
		}
		name := strings.TrimLeft(strings.TrimPrefix(after, "-"), " \t'\"\\")
		if end := strings.IndexAny(name, " \t\r\n;&|<>()'\"\\"); end >= 0 {
			name = name[:end]
		}
		if name != "" {
			found = append(found, name)
		}
	}
}

// skipHeredocBody returns the part of text after the terminating delimiter. A heredoc inside quotes may end
// on a line that also closes them. An unterminated heredoc consumes all of text.
func skipHeredocBody(text, delimiter string) string {
	end, offset := len(text), 0
	for line := range strings.Lines(text) {
		if offset-end > maxParsedBytes {
			break
		}
		offset += len(line)
		rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), delimiter)
		switch {
		case !ok:
		case len(line) == len(delimiter)+len(rest) && (strings.TrimRight(rest, "\r\n") == "" || strings.HasSuffix(delimiter, "@")):
			return text[offset-len(rest):]
		case strings.TrimSpace(rest) == "" || strings.IndexByte(`'")`, rest[0]) >= 0:
			end = min(end, offset-len(rest))
		}
	}
	return text[end:]
}
