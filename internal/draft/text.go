package draft

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// joinList joins items as "a, b and c".
func joinList(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

func countFunc[T any](values []T, isMatch func(T) bool) (count int) {
	for _, value := range values {
		if isMatch(value) {
			count++
		}
	}
	return count
}

func getFirstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func indentLines(text string, width int) string {
	margin := strings.Repeat(" ", width)
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			indented.WriteString(margin)
		}
		indented.WriteString(line)
	}
	return indented.String()
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if text == "" {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// terminateSentence appends a period to text unless it ends with terminal punctuation.
func terminateSentence(text string) string {
	switch last, _ := utf8.DecodeLastRuneInString(text); {
	case strings.ContainsRune(".?!。？！", last):
		return text
	case unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return text + "。"
	}
	return text + "."
}

func truncateText(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + step.OmissionMarker
	}
	return text
}

func isOneOf(word, list string) bool { return wordlist.Has(list, word) }
