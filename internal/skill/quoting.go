package skill

import (
	"strings"
)

// QuoteState tracks the shell quoting state of a command, one byte at a time.
type QuoteState struct {
	quote   byte
	escaped bool
}

// Advance updates the state with the next byte, c.
func (q *QuoteState) Advance(c byte) {
	switch {
	case q.escaped:
		q.escaped = false
	case c == '\\' && q.quote != '\'':
		q.escaped = true
	case q.quote == 0 && (c == '\'' || c == '"'):
		q.quote = c
	case c == q.quote:
		q.quote = 0
	}
}

// IsQuoted reports whether the next byte is inside quotes or after a backslash.
func (q *QuoteState) IsQuoted() bool { return q.quote != 0 || q.escaped }

func (q *QuoteState) allowsExpansion() bool { return q.quote != '\'' && !q.escaped }

// getNeutralSeparator returns text that separates two characters without changing the value of the shell word.
func (q *QuoteState) getNeutralSeparator() string {
	if q.quote == 0 {
		return `\`
	}
	return string([]byte{q.quote, q.quote})
}

// QuoteExpansion quotes parameter so that it expands in the current state without word splitting.
func (q *QuoteState) QuoteExpansion(parameter string) string {
	quote := strings.Trim(string(q.quote), "\x00")
	if quote == `"` {
		return parameter
	}
	return quote + `"` + parameter + `"` + quote
}
