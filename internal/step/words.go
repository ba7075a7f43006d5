package step

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is one argument: its unquoted text and its byte offsets in the source.
type word struct {
	text       string
	start, end int
}

type words []word

func newWords(source string, args []*syntax.Word) words {
	list := make(words, len(args))
	for i, arg := range args {
		list[i] = newWord(source, arg)
	}
	return list
}

func newWord(source string, arg *syntax.Word) word {
	start, end := findNodeOffsets(source, arg)
	return word{unquote(source, arg.Parts, false), start, end}
}

// unquote removes one level of quoting, and leaves expansions as written.
func unquote(source string, parts []syntax.WordPart, isQuoted bool) string {
	var joined strings.Builder
	for _, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = unescape(part.Value, isQuoted)
		case *syntax.SglQuoted:
			text = part.Value
		case *syntax.DblQuoted:
			text = unquote(source, part.Parts, true)
		default:
			text = extractSourceText(source, part)
		}
		if len(parts) == 1 {
			return text
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// unescape keeps a backslash before a letter, which is far more often part of a Windows path than an escape.
func unescape(text string, isQuoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	escapable := "\"\\$`"
	if !isQuoted {
		escapable += " ';()&|<>*"
	}
	unescaped := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(escapable, text[i+1]) >= 0 {
			i++
		}
		unescaped = append(unescaped, text[i])
	}
	return string(unescaped)
}

func (w word) isFlag() bool { return len(w.text) > 1 && w.text[0] == '-' }

func (list words) skipWords(i int) words { return list[min(i, len(list)):] }

func (list words) firstText() string {
	if len(list) == 0 {
		return ""
	}
	return list[0].text
}

// skipFlags drops leading flags, and the value after each flag in valueFlags.
func (list words) skipFlags(valueFlags string) words {
	for len(list) > 0 && (list[0].isFlag() || strings.HasPrefix(list[0].text, "+")) { // as in cargo +nightly
		if containsWord(valueFlags, list[0].text) {
			list = list[1:]
		}
		list = list.skipWords(1)
	}
	return list
}

// listOperands returns the words that are neither flags nor their values.
func (list words) listOperands(valueFlags string) words {
	var found words
	for list = list.skipFlags(valueFlags); len(list) > 0; list = list[1:].skipFlags(valueFlags) {
		found = append(found, list[0])
	}
	return found
}

func (list words) indexAny(choices string) int {
	return slices.IndexFunc(list, func(w word) bool { return containsWord(choices, w.text) })
}

func (list words) hasAny(choices string) bool { return list.indexAny(choices) >= 0 }

// hasFlag reports whether list contains one of flags, including a long flag with a
// value and a short flag in a cluster such as -rf or -i.bak.
func (list words) hasFlag(flags string) bool {
	const maxClusterLength = len("-abcd")
	for _, w := range list {
		if !w.isFlag() {
			continue
		}
		name, value, _ := strings.Cut(w.text, "=")
		if containsWord(flags, name) && value != "false" && value != "none" {
			return true
		}
		name, _, _ = strings.Cut(name, ".")
		if len(name) < 2 || name[1] == '-' || len(name) > maxClusterLength {
			continue
		}
		for _, letter := range name[1:] {
			if containsWord(flags, "-"+string(letter)) {
				return true
			}
		}
	}
	return false
}

// findFlagValue returns the value of one of flags, given as "-X v", "-Xv" or "--long=v".
func (list words) findFlagValue(flags string) string {
	for i, w := range list {
		name, value, hasValue := strings.Cut(w.text, "=")
		switch {
		case !w.isFlag():
		case containsWord(flags, name) && hasValue:
			return value
		case containsWord(flags, name):
			return list.skipWords(i + 1).firstText()
		case containsWord(flags, w.text[:2]):
			return w.text[2:]
		}
	}
	return ""
}

func (list words) String() string { return strings.Join(list.listTexts(), " ") }

func (list words) listTexts() []string {
	texts := make([]string, len(list))
	for i, w := range list {
		texts[i] = w.text
	}
	return texts
}
