package instructions

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"spotter/internal/markdown"
)

// maxRuleLength is the maximum length of a rule, in characters.
const maxRuleLength = 1000

// FormatRule returns sentence as the list item that AddRule writes, escaped so that it
// imports no file and opens no heading, comment or code block.
func FormatRule(sentence string) (string, error) {
	sentence = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(sentence, " "), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff'
	}), " ")
	sentence = trimBullet(sentence)
	if !strings.ContainsFunc(sentence, unicode.IsLetter) {
		return "", errors.New("the rule has no words")
	}
	if length := utf8.RuneCountInString(sentence); length > maxRuleLength {
		return "", fmt.Errorf("the rule has %d characters, and the limit is %d", length, maxRuleLength)
	}
	var line strings.Builder
	line.WriteString("- ")
	if strings.ContainsAny(sentence[:1], "#>~<-+") {
		line.WriteByte('\\')
	}
	// The ". " prefix prevents leading backticks from being parsed as a fence.
	for kind, segment := range markdown.InlineSegments(". " + strings.ReplaceAll(sentence, "<!--", `<\!--`)) {
		if kind == markdown.Prose {
			// A lone backtick would pair with one that is added here, or with a later rule's.
			segment = quoteMentions(strings.ReplaceAll(segment, "`", "'"))
		}
		line.WriteString(segment)
	}
	return strings.Replace(line.String(), ". ", "", 1), nil
}

// quoteMentions wraps each @name in prose in a code span, so that agents do not parse it as an import.
func quoteMentions(prose string) string {
	var quoted strings.Builder
	for {
		before, after, found := strings.Cut(prose, "@")
		quoted.WriteString(before)
		if !found {
			return quoted.String()
		}
		name, _, _ := strings.Cut(after, " ")
		name = strings.TrimRight(name, `.,;:!?)]"'*`)
		prose = after[len(name):]
		previous, _ := utf8.DecodeLastRuneInString(before)
		if name == "" || unicode.IsLetter(previous) || unicode.IsDigit(previous) {
			quoted.WriteByte('@')
			prose = after
			continue
		}
		if before == "" || previous == '\\' {
			quoted.WriteByte(' ')
		}
		quoted.WriteString("`@" + name + "`")
	}
}

func trimBullet(line string) string {
	return strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* ")
}
