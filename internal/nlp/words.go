// Package nlp tokenizes and stems text in any script.
//
// Text is split at each change of script, so languages may be mixed. English is stemmed, Korean particles
// and endings are stripped, and Chinese and Japanese are split at function words and then into character
// bigrams, which needs no dictionary. Common programming terms get the stem of their English translation, so
// that "commit", "커밋해줘" and "コミットして" have the same stem.
package nlp

import (
	"strings"
	"unicode"
	"unicode/utf8"

	segment "github.com/clipperhouse/uax29/v3/words"
	"golang.org/x/text/unicode/norm"
)

// Kind is the token type of a Word.
type Kind uint8

// The kinds of word, and what Stem holds for each.
const (
	Plain  Kind = iota // the folded stem
	Stop               // a function or politeness word, case-folded and without apostrophes
	Link               // the resource type or hostname: "link:pr", "link:issue", "link:docs.rs"
	File               // the stem of its base name, without the extension
	Number             // a number, version or hash, folded
)

// Word is one word of a text.
type Word struct {
	Text string // as typed, after Normalize
	Stem string // equal for forms of the same word
	Kind Kind
}

// English returns the word in lower-case English, for use in a name, or "" if it has no translation.
func (w Word) English() string {
	switch {
	case w.Kind == File && isASCII(w.Text):
		return extractFileName(w.Text)
	case w.Kind != Plain:
		return ""
	case isASCII(w.Text):
		return foldCase(w.Text)
	case isASCII(w.Stem):
		return translateTerm(stemKorean(w.Text))
	}
	return ""
}

// Normalize applies NFKC to text, and replaces typographic apostrophes and invalid UTF-8.
func Normalize(text string) string {
	if isASCII(text) {
		return text
	}
	return strings.ReplaceAll(norm.NFKC.String(strings.ToValidUTF8(text, " ")), "’", "'")
}

// Split returns every word of the text in order, stop words and numbers included.
func Split(text string) []Word {
	text = Normalize(text)
	s := splitter{words: make([]Word, 0, len(text)/4+1), isJapanese: strings.ContainsFunc(text, isKana)}
	for text != "" {
		first, end := utf8.DecodeRuneInString(text)
		kind := detectScript(first)
		for end < len(text) {
			r, size := utf8.DecodeRuneInString(text[end:])
			if detectScript(r) != kind {
				break
			}
			end += size
		}
		s.splitRun(text[:end], kind)
		text = text[end:]
	}
	return s.words
}

// SplitContentWords returns the words of text except stop words and numbers, in order and with duplicates.
func SplitContentWords(text string) []Word {
	all := Split(text)
	content := all[:0]
	for _, word := range all {
		if word.Kind != Stop && word.Kind != Number {
			content = append(content, word)
		}
	}
	return content
}

// ExtractStems returns the stems of SplitContentWords(text).
func ExtractStems(text string) []string {
	content := SplitContentWords(text)
	stems := make([]string, len(content))
	for i, word := range content {
		stems[i] = word.Stem
	}
	return stems
}

type splitter struct {
	words      []Word
	isJapanese bool
}

func (s *splitter) appendWord(text, stem string, kind Kind) {
	s.words = append(s.words, Word{text, stem, kind})
}

// splitRun adds the words of text, which is entirely in the script kind.
func (s *splitter) splitRun(text string, kind script) {
	switch kind {
	case scriptAlphabetic:
		s.splitField(text)
	case scriptHan:
		s.splitHan(text)
	case scriptHiragana:
		s.appendWord(text, text, Stop)
	case scriptKatakana:
		s.splitKatakana(text)
	case scriptHangul:
		s.splitKorean(text)
	case scriptUnspaced:
		s.addBigrams(text)
	case scriptSeparator:
	}
}

// splitField adds the words of one whitespace-delimited field.
func (s *splitter) splitField(text string) {
	if !strings.ContainsFunc(text, isSymbol) {
		s.addWord(text)
		return
	}
	trimmed := strings.Trim(text, "\"'`()[]{}<>,;:!?*")
	if target := classifyURL(trimmed); target != "" {
		s.appendWord(strings.TrimRight(trimmed, "."), target, Link)
	} else if name := extractFileName(trimmed); name != "" {
		s.appendWord(strings.TrimRight(trimmed, ".`"), stemWord(name), File)
	} else {
		for parts := segment.FromString(text); parts.Next(); {
			if strings.ContainsFunc(parts.Value(), isWordRune) {
				s.addWord(parts.Value())
			}
		}
	}
}

// maxWordBytes is the length above which a token is treated as data, such as base64.
const maxWordBytes = 64

func (s *splitter) addWord(text string) {
	folded := strings.ReplaceAll(foldCase(text), "'", "")
	switch {
	case len(text) > maxWordBytes || isNumber(folded):
		s.appendWord(text, folded, Number)
	case isStopWord(folded):
		s.appendWord(text, folded, Stop)
	default:
		s.appendWord(text, stemWord(folded), Plain)
	}
}

// isNumber matches "42", "v1.2", "3rd" and "9ae2d71", but not "s3", "i18n" or "sha256".
func isNumber(word string) bool {
	digitCount := 0
	for _, r := range word {
		if unicode.IsDigit(r) {
			digitCount++
		}
	}
	if digitCount == 0 {
		return false
	}
	rest := strings.TrimPrefix(word, "v")
	return '0' <= rest[0] && rest[0] <= '9' || digitCount > 3 || strings.Trim(word, "0123456789abcdef") == "" && len(word) > 5 ||
		digitCount == utf8.RuneCountInString(word)
}

func foldCase(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	// Converting to upper case first merges the letters that have two lower-case forms.
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(word)), "ß", "ss")
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isSymbol(r rune) bool { return !isWordRune(r) }
