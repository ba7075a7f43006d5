package skill

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ArgumentsVariable expands to the user's arguments in a Body.
const ArgumentsVariable = "$ARGUMENTS"

// Directive is a kind of syntax that Claude Code expands when it loads a body, including inside code spans and fences.
type Directive int

// The directives.
const (
	ArgumentDirective   Directive = iota + 1 // $ARGUMENTS, $0, $1 and so on
	VariableDirective                        // ${CLAUDE_SKILL_DIR} and the like
	ExecutionDirective                       // !`command`, or a fence opened with "!"
	AttachmentDirective                      // @file
)

// FindDirectives yields the offset and kind of each unescaped directive in body.
func FindDirectives(body string) iter.Seq2[int, Directive] {
	return func(yield func(int, Directive) bool) {
		for i := range len(body) {
			directive := detectDirective(body, i)
			if directive != 0 && (directive != ArgumentDirective || countPrecedingBackslashes(body, i)%2 == 0) && !yield(i, directive) {
				return
			}
		}
	}
}

func detectDirective(text string, i int) Directive {
	rest := text[i+1:]
	switch text[i] {
	case '$':
		if strings.HasPrefix(rest, ArgumentsVariable[1:]) || rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			return ArgumentDirective
		}
		if strings.HasPrefix(rest, "{CLAUDE_") && strings.HasSuffix(parseParameter(rest), "}") {
			return VariableDirective
		}
	case '!':
		if strings.HasSuffix(text[:i], "```") || strings.HasPrefix(rest, "`") && isWordStart(text, i) {
			return ExecutionDirective
		}
	case '@':
		if rest != "" && rest[0] > ' ' && isWordStart(text, i) {
			return AttachmentDirective
		}
	}
	return 0
}

func isWordStart(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	return i == 0 || unicode.IsSpace(before) || strings.ContainsRune("\ufeff。、？！", before)
}

func countPrecedingBackslashes(text string, i int) int {
	return i - len(strings.TrimRight(text[:i], `\`))
}

// EscapeText escapes user text for a Body, so that it contains no directive and opens no code fence.
func EscapeText(text string) string {
	text = strings.NewReplacer("```", "\\`\\`\\`", "~~~", `\~\~\~`).Replace(text)
	var out strings.Builder
	for i := range len(text) {
		switch directive := detectDirective(text, i); {
		case directive == VariableDirective:
			out.WriteString(`$\`)
			continue
		case directive == ArgumentDirective && countPrecedingBackslashes(text, i) > 0:
			out.WriteString("$ ")
			continue
		case directive != 0, (text[i:] == "!" || text[i:] == "@") && isWordStart(text, i): // appended text could complete a directive
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// FormatCodeSpan formats a recorded command or a file name as an escaped, single-line code span.
func FormatCodeSpan(command string) string {
	command = strings.ReplaceAll(command, "\n", " ")
	delimiter := buildBacktickDelimiter(command, 1)
	// "!" directly before the closing backtick would be an ExecutionDirective.
	if len(delimiter) > 1 || strings.HasSuffix(command, "!") {
		command = " " + command + " "
	}
	return delimiter + EscapeCommand("`" + command)[1:] + delimiter
}

// FormatCodeBlock formats recorded commands as an escaped, fenced code block without a final newline.
func FormatCodeBlock(commands string) string {
	escaped := EscapeCommand(commands)
	fence := buildBacktickDelimiter(escaped, 3)
	return fence + "sh\n" + strings.TrimRight(escaped, "\n") + "\n" + fence
}

func buildBacktickDelimiter(text string, minLength int) string {
	runLength := 0
	for i := range len(text) {
		runLength++
		if text[i] != '`' {
			runLength = 0
		}
		minLength = max(minLength, runLength+1)
	}
	return strings.Repeat("`", minLength)
}

// EscapeCommand escapes a recorded command for a Body. Claude Code's only escape is a backslash before $1 or
// $ARGUMENTS, so every other directive is rewritten to equivalent shell syntax.
func EscapeCommand(command string) string {
	var out strings.Builder
	var state QuoteState
	for i := 0; i < len(command); i++ {
		c, directive := command[i], detectDirective(command, i)
		switch {
		case directive == 0:
			out.WriteByte(c)
		case directive == ArgumentDirective && countPrecedingBackslashes(command, i) == 0:
			out.WriteString(`\$`)
		case c == '$' && state.allowsExpansion():
			name := parseParameter(command[i+1:])
			if directive == VariableDirective {
				out.WriteString("$" + strings.TrimSuffix(name, "}") + "-}")
			} else {
				out.WriteString("${" + name + "}")
			}
			i += len(name)
		case c == '$':
			out.WriteString("$" + state.getNeutralSeparator())
		default:
			out.WriteString(state.getNeutralSeparator() + string(c))
		}
		state.Advance(c)
	}
	return out.String()
}

// parseParameter returns the digit, NAME or {NAME} at the start of text.
func parseParameter(text string) string {
	if text[0] <= '9' {
		return text[:1]
	}
	rest := strings.TrimLeftFunc(text[1:], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	if text[0] == '{' {
		rest = strings.TrimPrefix(rest, "}")
	}
	return text[:len(text)-len(rest)]
}
