// Package display formats values for terminal output, and escapes control characters in untrusted text.
package display

import (
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// EscapeText replaces the control characters in text, other than newline and tab, with visible symbols.
func EscapeText(text string) string {
	const controlPictures = 0x2400
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return controlPictures + r
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// FormatLine collapses the whitespace in text, truncates it to maxLength runes and escapes it with EscapeText.
func FormatLine(text string, maxLength int) string {
	var line strings.Builder
	line.Grow(min(len(text), 2*maxLength))
	length := 0
	for word := range strings.FieldsSeq(text) {
		if length > 0 {
			line.WriteByte(' ')
			length++
		}
		line.WriteString(word)
		if length += utf8.RuneCountInString(word); length > maxLength {
			return EscapeText(strings.TrimSpace(string([]rune(line.String())[:maxLength-1]))) + "…"
		}
	}
	return EscapeText(line.String())
}

// FormatCount returns count followed by noun, pluralized: "1 turn", "2 turns".
func FormatCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// FormatPath abbreviates the home directory in path as "~", and escapes the result with EscapeText.
func FormatPath(path string) string {
	home, _ := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, home); ok && len(home) > 1 && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = "~" + rest
	}
	return EscapeText(path)
}

// FormatAge returns the time from eventTime to now in its largest whole unit, such as "3 hours ago".
func FormatAge(eventTime, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(eventTime); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return FormatCount(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return FormatCount(int(age/time.Hour), "hour") + " ago"
	default:
		return FormatCount(int(age/day), "day") + " ago"
	}
}
