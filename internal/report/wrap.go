package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// wrapText breaks each line of text that is wider than width at spaces. Unlike ansi.Wordwrap, it never breaks
// at a hyphen or inside a code span, so that flags, paths and commands can be copied.
func wrapText(text string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if ansi.StringWidth(line) > width {
			lines[i] = wrapLine(line, width)
		}
	}
	return strings.Join(lines, "\n")
}

// wrapLine aligns the continuation lines with the last column of line, which starts after a column gap.
func wrapLine(line string, width int) string {
	const minColumnWidth = 24
	gap, columnStart := strings.Repeat(" ", columnGap), 0
	if i := strings.LastIndex(line, gap); i >= 0 && ansi.StringWidth(line[:i])+columnGap+minColumnWidth <= width {
		columnStart = i + columnGap
	}
	var wrapped strings.Builder
	wrapped.WriteString(line[:columnStart])
	indentWidth := ansi.StringWidth(line[:columnStart])
	column := indentWidth
	for i, word := range splitWords(line[columnStart:]) {
		wordWidth := ansi.StringWidth(word)
		switch {
		case i == 0:
		case column+1+wordWidth > width:
			wrapped.WriteString("\n" + strings.Repeat(" ", indentWidth))
			column = indentWidth
		default:
			wrapped.WriteByte(' ')
			column++
		}
		wrapped.WriteString(word)
		column += wordWidth
	}
	return wrapped.String()
}

// splitWords splits text at the spaces that are outside backticks.
func splitWords(text string) (words []string) {
	start, isInCode := 0, false
	for i, character := range text {
		if character == '`' {
			isInCode = !isInCode
		} else if character == ' ' && !isInCode {
			words, start = append(words, text[start:i]), i+1
		}
	}
	return append(words, text[start:])
}
