package nlp

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type script uint8

const (
	scriptSeparator  script = iota
	scriptAlphabetic        // any script that puts spaces between words, with digits and symbols
	scriptHan
	scriptHiragana
	scriptKatakana
	scriptHangul
	scriptUnspaced // Thai, Lao, Khmer and Burmese
)

func detectScript(r rune) script {
	switch {
	case r <= ' ':
		return scriptSeparator
	case r < 0x0e00:
		return scriptAlphabetic
	case unicode.Is(unicode.Han, r):
		return scriptHan
	case unicode.Is(unicode.Hiragana, r):
		return scriptHiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return scriptKatakana
	case unicode.Is(unicode.Hangul, r):
		return scriptHangul
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return scriptUnspaced
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return scriptAlphabetic
	}
	return scriptSeparator
}

func isKana(r rune) bool { return 'ぁ' <= r && r <= 'ヺ' }

// addTerm adds text with the stem of the English translation of base, or with base if it has none.
func (s *splitter) addTerm(text, base string) {
	if english := translateTerm(base); english != "" {
		base = stemWord(english)
	}
	s.appendWord(text, base, Plain)
}

// splitHan splits a run of Han characters at glossary terms and stop words.
func (s *splitter) splitHan(text string) {
	if s.isJapanese && isJapaneseStopKanji(text) {
		s.appendWord(text, text, Stop)
		return
	}
	if expanded := expandKanji(text); s.isJapanese && expanded != "" {
		s.addTerm(text, expanded)
		return
	}
	s.splitAtKnownWords(text, s.addBigrams, func(word string) bool { return !s.isJapanese && isChineseStop(word) || isJapaneseStop(word) })
}

// splitKatakana splits a compound of loanwords, such as コミットメッセージ, at glossary terms.
func (s *splitter) splitKatakana(text string) {
	s.splitAtKnownWords(text, func(rest string) {
		if rest = strings.Trim(rest, "ー"); rest != "" {
			s.appendWord(rest, rest, Plain)
		}
	}, isJapaneseStop)
}

// maxKnownWordLength is the length in characters of the longest word that splitAtKnownWords matches.
const maxKnownWordLength = 8

// splitAtKnownWords adds the glossary terms and stop words in text by longest
// match, and calls addUnknown with the text between them.
func (s *splitter) splitAtKnownWords(text string, addUnknown func(string), isStop func(string) bool) {
	const runeBytes = 3 // the UTF-8 length of every character in a known word
	start := 0
	for offset := 0; offset < len(text); {
		word := text[offset:min(len(text), offset+maxKnownWordLength*runeBytes)]
		for word != "" && translateTerm(word) == "" && !isStop(word) {
			word = word[:max(len(word)-runeBytes, 0)]
		}
		if word == "" {
			_, size := utf8.DecodeRuneInString(text[offset:])
			offset += size
			continue
		}
		addUnknown(text[start:offset])
		if isStop(word) {
			s.appendWord(word, word, Stop)
		} else {
			s.addTerm(word, word)
		}
		offset += len(word)
		start = offset
	}
	addUnknown(text[start:])
}

// addBigrams adds each pair of adjacent characters in text, or text itself if it has one character.
func (s *splitter) addBigrams(text string) {
	for text != "" {
		_, firstSize := utf8.DecodeRuneInString(text)
		_, secondSize := utf8.DecodeRuneInString(text[firstSize:])
		bigram := text[:firstSize+secondSize]
		s.appendWord(bigram, bigram, Plain)
		if bigram == text {
			return
		}
		text = text[firstSize:]
	}
}
