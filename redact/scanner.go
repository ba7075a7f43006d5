package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// scanner holds the state of one pass over a string.
type scanner struct {
	raw       string
	lower     string // raw in lower case, byte for byte
	secrets   []span
	bytesRead int // bytes that rules have read ahead

	termCache   map[string]bool // the results of containsTerm
	seedScanEnd int             // the index up to which redactSeedWords has read
}

func (t *scanner) slice(s span) string      { return t.raw[s.start:s.end] }
func (t *scanner) lowerSlice(s span) string { return t.lower[s.start:s.end] }

// byteAt returns the byte at index i, or zero if i is out of range.
func (t *scanner) byteAt(i int) byte {
	if i < 0 || i >= len(t.raw) {
		return 0
	}
	return t.raw[i]
}

func (t *scanner) hasPrefixAt(i int, lower string) bool {
	return i >= 0 && i <= len(t.lower) && strings.HasPrefix(t.lower[i:], lower)
}

// lowerBefore returns at most n bytes that end at index i, in lower case.
func (t *scanner) lowerBefore(i, n int) string { return t.lower[max(0, i-n):i] }

// skipClass returns the end of the run of bytes in class that starts at index i.
func (t *scanner) skipClass(i int, class charClass) int {
	start := i
	for i < len(t.raw) && class.contains(t.raw[i]) {
		i++
	}
	t.bytesRead += i - start
	return i
}

// skipClassBackward returns the start of the run of bytes in class that ends at index i.
func (t *scanner) skipClassBackward(i int, class charClass) int {
	end := i
	for i > 0 && class.contains(t.raw[i-1]) {
		i--
	}
	t.bytesRead += end - i
	return i
}

// indexAnyFrom returns the index of the first byte of chars at or after i, or the length of the text.
func (t *scanner) indexAnyFrom(i int, chars string) int {
	n := strings.IndexAny(t.raw[i:], chars)
	if n < 0 {
		n = len(t.raw) - i
	}
	t.bytesRead += n
	return i + n
}

// findWordEnd returns the end of the word at index i, in a script that separates words with spaces.
func (t *scanner) findWordEnd(i int) int {
	for i < len(t.raw) {
		if c := t.raw[i]; nameChar.contains(c) {
			i++
		} else if c < utf8.RuneSelf {
			break
		} else if r, size := utf8.DecodeRuneInString(t.raw[i:]); !isUnspacedScript(r) && unicode.IsLetter(r) {
			i += size
		} else {
			break
		}
	}
	return i
}

// redactSpan records s as a secret, unless s is a Mark or part of one.
func (t *scanner) redactSpan(s span) {
	if s.len() <= 0 {
		return
	}
	if s.len() > len(Mark) || !strings.Contains(t.raw[max(0, s.end-len(Mark)):min(len(t.raw), s.start+len(Mark))], Mark) {
		t.secrets = append(t.secrets, s)
	}
}

// toLowerSameLength converts to lower case the letters whose two cases have the same length in bytes.
func toLowerSameLength(s string) string {
	if !(upperCase | nonASCII).occursIn(s) {
		return s
	}
	lower := []byte(s)
	for i, r := range s {
		if 'A' <= r && r <= 'Z' {
			lower[i] += 'a' - 'A'
		} else if r >= utf8.RuneSelf && !isUnspacedScript(r) {
			if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
				utf8.EncodeRune(lower[i:], small)
			}
		}
	}
	return string(lower)
}
