package nlp

import (
	"strings"
	"unicode"
)

// SplitIdentifier returns the lower-case words of text, split at punctuation and at camel-case boundaries.
func SplitIdentifier(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Slugify joins the ASCII words of text with hyphens: "--dry_run=" gives "dry-run", and "threadId" gives "thread-id".
func Slugify(text string) string {
	var words []string
	for _, word := range SplitIdentifier(text) {
		if isASCII(word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, "-")
}
