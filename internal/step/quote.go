package step

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ShellQuote quotes text as one word of a POSIX shell command. It returns a word that needs no quoting unchanged.
func ShellQuote(text string) string {
	if quoted, err := syntax.Quote(text, syntax.LangPOSIX); err == nil {
		return quoted
	}
	// syntax.Quote rejects non-printable characters such as newlines, which single quotes preserve.
	return wrapInSingleQuotes(text)
}

func wrapInSingleQuotes(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// ShellUnquote returns the value of a single shell word, without expanding it. ok is false for any other input.
func ShellUnquote(source string) (text string, ok bool) {
	wordCount := 0
	for parsed, err := range syntax.NewParser().WordsSeq(strings.NewReader(source)) {
		if err != nil {
			return "", false
		}
		text = unquote(source, parsed.Parts, false)
		wordCount++
	}
	return text, wordCount == 1
}
