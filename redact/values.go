package redact

import (
	"strings"
	"unicode/utf8"
)

// value is a quoted string or a bare word. Its span excludes the quotes, so that a
// redacted command still parses.
type value struct {
	span
	quoted bool
	next   int // the index after the value and its closing quote
}

func newBareValue(start, end int) value { return value{span{start, end}, false, end} }

// parseValue returns the value that starts at index i.
func (t *scanner) parseValue(i int) value {
	if t.byteAt(i) == '$' && t.byteAt(i+1) == '\'' {
		i++
	}
	open := t.findQuoteEnd(i)
	if open == i {
		return newBareValue(i, t.findBareValueEnd(i))
	}
	if t.closesQuote(i, open) {
		return newBareValue(i, i)
	}
	if end, next := t.findClosingQuote(open, t.raw[i:open]); next > 0 {
		return value{span{open, end}, true, next}
	}
	return newBareValue(open, t.findBareValueEnd(open))
}

// findQuoteEnd returns the end of the quote at index i, including the backslashes that
// escape it, or i if there is none.
func (t *scanner) findQuoteEnd(i int) int {
	const maxBackslashes = 7
	end := i
	for t.byteAt(end) == '\\' && end-i < maxBackslashes {
		end++
	}
	switch c := t.byteAt(end); {
	case t.hasPrefixAt(i, `"""`) && alnum.contains(t.byteAt(i+3)):
		return i + 3
	case t.hasPrefixAt(i, `'\''`): // a quote inside a quoted script
		return i + len(`'\''`)
	case t.hasPrefixAt(i, `'"'"'`):
		return i + len(`'"'"'`)
	case quote.contains(c):
		return end + 1
	case c == '&' && t.hasPrefixAt(i, "&quot;"):
		return i + len("&quot;")
	case c == '%' && t.hasPrefixAt(i, "%22"):
		return i + len("%22")
	case c >= utf8.RuneSelf && end == i:
		if r, size := utf8.DecodeRuneInString(t.raw[i:]); strings.ContainsRune("“”‘’«「『„", r) {
			return i + size
		}
	}
	return i
}

// closesQuote reports whether a quote ends a string, as in `grep "password=" .env`.
func (t *scanner) closesQuote(start, end int) bool {
	c := t.byteAt(end)
	if alnum.contains(c) || c >= utf8.RuneSelf {
		return false
	}
	const maxLookbehind = 256
	line := t.lowerBefore(start, maxLookbehind)
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return c == 0 || space.contains(c) || isByteIn(c, ",;)]}+|>.") && strings.Count(line, t.lower[start:end])%2 == 1
}

// findClosingQuote returns the range of the quote that matches open, on the same line from index i.
// Both results are zero if there is none.
func (t *scanner) findClosingQuote(i int, open string) (start, end int) {
	closer := open
	for _, pair := range [...][2]string{{"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"}, {"『", "』"}, {"„", "“"}} {
		if open == pair[0] {
			closer = pair[1]
		}
	}
	for ; i < len(t.raw) && t.raw[i] != '\n'; i++ {
		t.bytesRead++
		switch {
		case open == "'" && t.hasPrefixAt(i, `'\''`):
			i += 3
		case open == "'" && t.hasPrefixAt(i, `'"'"'`):
			i += 4
		case open == "'" && t.hasPrefixAt(i, `''`) && alnum.contains(t.byteAt(i+2)):
			i++
		case strings.HasPrefix(t.raw[i:], closer):
			return i, i + len(closer)
		case t.raw[i] == '\\' && (open != "'" || t.byteAt(i+1) == '\'' && alnum.contains(t.byteAt(i+2))):
			i++
		}
	}
	return 0, 0
}

// findBareValueEnd returns the end of an unquoted value. A password may contain any symbol,
// so a separator ends it only if another token follows.
func (t *scanner) findBareValueEnd(start int) int {
	depth := 0
	i := start
	defer func() { t.bytesRead += i - start }()
	for ; i < len(t.raw); i++ {
		c := t.raw[i]
		switch {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(t.raw[i:])
			if r == '\u00a0' || isUnspacedScript(r) && (t.raw[start] < utf8.RuneSelf || strings.ContainsRune("。，、　）」", r)) {
				return i
			}
			i += size - 1
		case c == '\'' && alnum.contains(t.byteAt(i+1)) && i > start && !strings.Contains(t.raw[i+1:t.indexAnyFrom(i, "\n")], "'"):
		case !visible.contains(c):
			return i
		case c == '\\':
			if t.endsAtBackslash(i) {
				return i
			}
			i++
		case isByteIn(c, "([{") || c == '<' && i == start:
			depth++
		case isByteIn(c, ")]}") || c == '>' && t.raw[start] == '<':
			depth--
			if depth < 0 && (c == ')' || !alnum.contains(t.byteAt(i+1))) {
				return i
			}
		case isByteIn(c, ",;&|<>") && t.isSeparator(i):
			return i
		}
	}
	return i
}

func (t *scanner) endsAtBackslash(i int) bool {
	next := t.byteAt(i + 1)
	return t.findQuoteEnd(i) > i || isByteIn(next, "nr") || !(visible | blank).contains(next)
}

// isSeparator reports whether the symbol at index i ends a value.
func (t *scanner) isSeparator(i int) bool {
	c, next := t.raw[i], t.byteAt(i+1)
	if !visible.contains(next) || isByteIn(next, `\/&|<>)}`) || t.hasPrefixAt(i, "&quot;") || t.hasPrefixAt(i, "&amp;") {
		return true
	}
	end := t.skipClass(i+1, nameChar|dot)
	if c == ';' && t.byteAt(end) == ' ' {
		end = t.skipClass(end+1, letter)
	}
	return end > i+1 && (t.byteAt(end) == '=' && t.byteAt(end+1) != '=' || c == ',' && t.byteAt(end) == ':' ||
		c == '|' && t.byteAt(end) == ' ')
}

// redactLiteral redacts s, whose position identifies it as a secret, if it is a literal.
func (t *scanner) redactLiteral(s span) {
	if isLiteral(t.slice(s)) && (t.byteAt(s.start-1) != '`' || !space.occursIn(t.slice(s))) {
		t.redactSpan(s)
	}
}

// redactAfterSeparator redacts the part of s after the first of separators, as in "user:password".
func (t *scanner) redactAfterSeparator(s span, separators string) {
	v := t.slice(s)
	if i := strings.IndexAny(v, separators); i >= 0 && !strings.HasPrefix(v[i:], "://") && !strings.HasPrefix(v[i:], ":-") {
		if secret := t.unquote(span{s.start + i + 1, s.end}); secret.len() > 0 {
			t.redactLiteral(secret)
		} else if isOpaque(v[:i], 12) {
			t.redactLiteral(span{s.start, s.start + i})
		}
	}
}

// unquote returns s without its enclosing quotes.
func (t *scanner) unquote(s span) span {
	start := s.start
	if t.hasPrefixAt(start, "$'") {
		start++
	}
	open := t.findQuoteEnd(start)
	if n := open - start; n > 0 && open+n <= s.end && t.raw[s.end-n:s.end] == t.raw[start:open] && t.raw[start] != '`' {
		return span{open, s.end - n}
	}
	return s
}
