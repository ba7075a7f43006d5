package redact

import (
	"strings"
	"unicode/utf8"

	"spotter/internal/wordlist"
)

// charClass is a bit set of byte categories.
type charClass uint16

const (
	lowerCase charClass = 1 << iota
	upperCase
	digit
	dash // and the underscore
	dot
	base64Symbol
	blank
	newline
	quote
	passwordSymbol // common in passwords, absent from identifiers
	otherSymbol
	nonASCII

	letter     = lowerCase | upperCase
	alnum      = letter | digit
	nameChar   = alnum | dash
	base64Char = alnum | base64Symbol
	space      = blank | newline
	visible    = nameChar | dot | base64Symbol | passwordSymbol | otherSymbol
)

var symbolClasses = [256]charClass{
	'-': dash, '_': dash,
	'.': dot,
	'+': base64Symbol, '/': base64Symbol, '=': base64Symbol,
	' ': blank, '\t': blank,
	'\n': newline, '\r': newline,
	'"': quote, '\'': quote, '`': quote,
	'!': passwordSymbol, '@': passwordSymbol, '#': passwordSymbol, '$': passwordSymbol,
	'%': passwordSymbol, '^': passwordSymbol, '&': passwordSymbol, '*': passwordSymbol,
	'(': otherSymbol, ')': otherSymbol, '[': otherSymbol, ']': otherSymbol, '{': otherSymbol, '}': otherSymbol, '<': otherSymbol, '>': otherSymbol,
	',': otherSymbol, ':': otherSymbol, ';': otherSymbol, '?': otherSymbol, '\\': otherSymbol, '|': otherSymbol, '~': otherSymbol,
}

// byteClasses holds the class of each byte.
var byteClasses = func() [256]charClass {
	classes := symbolClasses
	for b := range classes {
		switch {
		case 'a' <= b && b <= 'z':
			classes[b] = lowerCase
		case 'A' <= b && b <= 'Z':
			classes[b] = upperCase
		case '0' <= b && b <= '9':
			classes[b] = digit
		case b >= utf8.RuneSelf:
			classes[b] = nonASCII
		}
	}
	return classes
}()

func (c charClass) contains(b byte) bool { return byteClasses[b]&c != 0 }

// occursIn reports whether s contains a byte of the class.
func (c charClass) occursIn(s string) bool {
	for i := range len(s) {
		if c.contains(s[i]) {
			return true
		}
	}
	return false
}

func (c charClass) count(s string) int {
	n := 0
	for i := range len(s) {
		if c.contains(s[i]) {
			n++
		}
	}
	return n
}

// matchesAll reports whether s is not empty and has only bytes of the class.
func (c charClass) matchesAll(s string) bool {
	for i := range len(s) {
		if !c.contains(s[i]) {
			return false
		}
	}
	return s != ""
}

// isUnspacedScript reports whether r is outside the European and Middle Eastern
// alphabets. In such scripts, no space need separate a keyword from adjacent words.
func isUnspacedScript(r rune) bool {
	const devanagari, latinAdditional, greekExtendedEnd = 0x900, 0x1e00, 0x2000
	return r >= devanagari && (r < latinAdditional || r >= greekExtendedEnd)
}

func isListed(word, list string) bool { return wordlist.HasPhrase(list, word) }

// findListedPrefix returns the item of the space-separated list that s starts with, or "". Items have at least two bytes.
func findListedPrefix(s, list string) string {
	for from := 0; len(s) >= 2; {
		i := strings.Index(list[from:], s[:2])
		if i < 0 {
			break
		}
		from += i + 1
		if item, _, _ := strings.Cut(list[from-1:], " "); (from == 1 || list[from-2] == ' ') && strings.HasPrefix(s, item) {
			return item
		}
	}
	return ""
}

// matchesAny reports whether match(s, item) is true for an item of the space-separated list.
func matchesAny(match func(s, item string) bool, s, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if match(s, item) {
			return true
		}
	}
	return false
}

func isByteIn(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }
