package rules

import (
	"iter"
	"strings"
	"unicode"

	"spotter/internal/markdown"
)

// splitPassages yields the paragraphs, list items and table rows of a Markdown text, each as one plain
// line. It omits code blocks, and puts a heading such as "Never:" before each item under it.
func splitPassages(document string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var passage []string
		prefix, isActive := "", true
		flush := func() {
			if text := strings.Join(passage, " "); text != "" && isActive {
				isActive = yield(text)
			}
			passage = passage[:0]
		}
		for source := range markdown.Lines(document) {
			line := strings.TrimSpace(source.Text)
			item := strings.TrimLeft(strings.TrimLeft(line, "0123456789"), "-*+.)#>|")
			isItem := item != line && strings.HasPrefix(item, " ")
			switch {
			case source.Kind.IsFenced() || !isActive:
			case line == "":
				flush()
			case line[0] == '#' || !isItem && strings.HasSuffix(strings.TrimRight(line, "*"), ":"):
				flush()
				prefix, passage = getItemPrefix(item), append(passage, toPlainText(item))
				flush()
			case isItem:
				flush()
				passage = append(passage, prefix+toPlainText(item))
			default:
				passage = append(passage, toPlainText(line))
			}
		}
		flush()
	}
}

// getItemPrefix returns the words that a heading puts before each of its items.
func getItemPrefix(heading string) string {
	heading = strings.TrimFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	switch strings.NewReplacer("'", "", "’", "").Replace(heading) {
	case "dont", "donts", "do not", "never", "never do", "you must not", "you must never", "avoid", "things to avoid", "what not to do", "forbidden", "anti-patterns":
		return "avoid "
	case "always", "you must", "you must always":
		return "always "
	}
	return ""
}

// toPlainText removes emphasis, and replaces symbols with the words that they mean.
func toPlainText(text string) string {
	text = strings.ReplaceAll(strings.TrimSpace(text), "**", "")
	if rest, ok := strings.CutPrefix(text, "❌"); ok {
		return "avoid" + rest
	}
	return rewriteSetting(strings.Trim(text, "| "))
}

// rewriteSetting reads a setting, such as "Package manager: pnpm", as an instruction to use its value.
func rewriteSetting(text string) string {
	for _, separator := range [...]string{": ", " | ", " is "} {
		label, value, _ := strings.Cut(text, separator)
		chosen, _, _ := strings.Cut(value, " (")
		chosen, _, _ = strings.Cut(chosen, ",")
		if len(label) < maxLabelBytes && len(chosen) < maxLabelBytes && (isOptionName(chosen) || isToolLabel(label) && separator != " is " && !strings.Contains(chosen, " ") && chosen != "") && getItemPrefix(label) == "" {
			return "use " + strings.TrimRight(chosen, ".") + " for " + label
		}
	}
	return text
}

// isToolLabel recognises a label that asks which tool is used.
func isToolLabel(label string) bool {
	switch strings.ToLower(label[strings.LastIndexByte(label, ' ')+1:]) {
	case "client", "library", "framework", "runner", "manager", "formatter", "linter", "orm", "logger", "logging", "validation", "styling", "testing":
		return true
	}
	return false
}

// maxLabelBytes is the length in bytes of a few words.
const maxLabelBytes = 32
