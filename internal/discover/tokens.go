package discover

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenCounter estimates a token count incrementally. Agents' tokenizers differ and some are not
// public, so it models what they share: a token is a short run of one class of characters.
type tokenCounter struct {
	count, runLength int
	previousClass    characterClass
}

// characterClass is the number of characters of a class that one token holds.
type characterClass int

const (
	spaceClass       characterClass = 0 // merges into the next token
	ideographClass   characterClass = 1 // also line breaks and emoji
	punctuationClass characterClass = 2
	digitClass       characterClass = 3 // also letters of non-Latin alphabets
	asciiLetterClass characterClass = 7
)

func classifyCharacter(r rune) characterClass {
	const firstIdeographicBlock = 0x0e00
	switch {
	case r == ' ':
		return spaceClass
	case r == '\n' || r >= firstIdeographicBlock:
		return ideographClass
	case r >= utf8.RuneSelf || unicode.IsDigit(r):
		return digitClass
	case unicode.IsLetter(r):
		return asciiLetterClass
	}
	return punctuationClass
}

func (c *tokenCounter) addRune(r rune) {
	class := classifyCharacter(r)
	if class != c.previousClass {
		c.previousClass, c.runLength = class, 0
	}
	if class != spaceClass && c.runLength%int(class) == 0 {
		c.count++
	}
	c.runLength++
}

// EstimateTokens returns the approximate number of tokens in text.
func EstimateTokens(text string) int {
	var counter tokenCounter
	for _, r := range text {
		counter.addRune(r)
	}
	return counter.count
}

// truncateMiddle shortens text to about maxTokens. It keeps the end as well as the
// start, because an instruction is often appended to an unrelated request.
func truncateMiddle(text string, maxTokens int) string {
	const minSavedTokens, maxWordBytes = 3, 12
	tokenCount := EstimateTokens(text)
	if tokenCount < maxTokens+minSavedTokens {
		return text
	}
	tailTokens := maxTokens * 2 / 5
	headEnd, tailStart := findTokenOffset(text, maxTokens-tailTokens), findTokenOffset(text, tokenCount-tailTokens)
	// Each cut moves to a nearby space. Unspaced text is cut anywhere.
	if space := strings.LastIndexByte(text[:headEnd], ' '); space > 0 && headEnd-space <= maxWordBytes {
		headEnd = space
	}
	if space := strings.LastIndexByte(text[:tailStart], ' '); space > headEnd && tailStart-space <= maxWordBytes {
		tailStart = space + 1
	}
	return text[:headEnd] + "…" + text[tailStart:]
}

// findTokenOffset returns the byte offset of the token that follows the first tokenCount tokens of text.
func findTokenOffset(text string, tokenCount int) int {
	var counter tokenCounter
	for offset, r := range text {
		if counter.addRune(r); counter.count > tokenCount {
			return offset
		}
	}
	return len(text)
}
