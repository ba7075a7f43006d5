package skill

import (
	"cmp"
	"strconv"
	"strings"
)

// DirVariable expands to the skill's directory in a Body.
const DirVariable = "${CLAUDE_SKILL_DIR}"

const geminiArguments = "{{args}}"

// toPortableBody converts body for an agent that performs no substitution.
func toPortableBody(body string) string { return toRelativePaths(Unescape(body)) }

// toRelativePaths removes DirVariable from body. The open format resolves relative paths from the skill's directory.
func toRelativePaths(body string) string {
	return strings.ReplaceAll(strings.ReplaceAll(body, DirVariable+"/", ""), DirVariable, ".")
}

// ExpandBody returns the body as an agent loads it when the user invokes the skill. rawArguments is the whole
// argument string, and arguments its fields. It runs no command and attaches no file.
func (s Skill) ExpandBody(rawArguments string, arguments []string) string {
	var out strings.Builder
	copiedEnd := 0
	for offset, directive := range FindDirectives(s.Body) {
		index, length := ParseArgument(s.Body[offset:])
		var value string
		switch {
		case strings.HasPrefix(s.Body[offset:], DirVariable):
			value, length = cmp.Or(s.Dir(), "."), len(DirVariable)
		case directive != ArgumentDirective || rawArguments == "" || index >= len(arguments):
			continue
		case index < 0:
			value = rawArguments
		default:
			value = arguments[index]
		}
		out.WriteString(Unescape(s.Body[copiedEnd:offset]) + value)
		copiedEnd = offset + length
	}
	out.WriteString(Unescape(s.Body[copiedEnd:]))
	if rawArguments != "" && !HasArgumentDirective(s.Body) {
		out.WriteString("\n\nARGUMENTS: " + rawArguments)
	}
	return out.String()
}

// HasArgumentDirective reports whether body contains an unescaped ArgumentDirective.
func HasArgumentDirective(body string) bool {
	for _, directive := range FindDirectives(body) {
		if directive == ArgumentDirective {
			return true
		}
	}
	return false
}

// ParseArgument parses the ArgumentDirective at the start of text. index is zero-based, or -1 for the whole argument string.
func ParseArgument(text string) (index, length int) {
	parseNumber := func(text string) (value, digitCount int) {
		digitCount = len(text) - len(strings.TrimLeft(text, "0123456789"))
		value, _ = strconv.Atoi(text[:digitCount])
		return value, digitCount
	}
	rest, isNamed := strings.CutPrefix(text, ArgumentsVariable)
	if !isNamed {
		index, digitCount := parseNumber(text[1:])
		return index, 1 + digitCount
	}
	if rest, ok := strings.CutPrefix(rest, "["); ok {
		if index, digitCount := parseNumber(rest); digitCount > 0 && strings.HasPrefix(rest[digitCount:], "]") {
			return index, len(ArgumentsVariable) + digitCount + len("[]")
		}
	}
	return -1, len(ArgumentsVariable)
}

// EscapePositionalArguments escapes $1 and similar in text that was written for an agent
// without substitution, where they belong to the shell or awk.
func EscapePositionalArguments(text string) string {
	var out strings.Builder
	copiedEnd := 0
	for offset, directive := range FindDirectives(text) {
		if directive == ArgumentDirective && !strings.HasPrefix(text[offset:], ArgumentsVariable) && countPrecedingBackslashes(text, offset) == 0 {
			out.WriteString(text[copiedEnd:offset] + `\`)
			copiedEnd = offset
		}
	}
	return out.String() + text[copiedEnd:]
}

// Unescape converts body for an agent without substitution, which would keep the backslash of \$1 and break the command.
func Unescape(body string) string {
	if !strings.Contains(body, `\$`) {
		return body
	}
	return substituteArguments(body, ArgumentsVariable)
}

// IsEscapeAt reports whether body[i] is a backslash that Claude Code removes.
func IsEscapeAt(body string, i int) bool {
	return body[i] == '\\' && i+1 < len(body) && detectDirective(body, i+1) == ArgumentDirective && countPrecedingBackslashes(body, i) == 0
}

// substituteArguments removes escapes from body as Claude Code does, and replaces $ARGUMENTS with arguments.
func substituteArguments(body, arguments string) string {
	var out strings.Builder
	for i := 0; i < len(body); i++ {
		switch {
		case IsEscapeAt(body, i):
			out.WriteByte('$')
			i++
		case strings.HasPrefix(body[i:], ArgumentsVariable):
			out.WriteString(arguments)
			i += len(ArgumentsVariable) - 1
		default:
			out.WriteByte(body[i])
		}
	}
	return out.String()
}

// toGeminiPrompt converts body to the prompt of a Gemini CLI command. Gemini CLI has no escape for {{args}},
// !{command} and @{file}, so a separator is inserted in them, as in EscapeCommand.
func toGeminiPrompt(body string) string {
	var out strings.Builder
	var state QuoteState
	delimiterLength := 0 // the backtick count of the enclosing code span or fence, or 0
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == '`' && (delimiterLength > 0 || countPrecedingBackslashes(body, i) == 0) {
			runLength := len(body[i:]) - len(strings.TrimLeft(body[i:], "`"))
			if delimiterLength == 0 {
				delimiterLength = runLength
			} else if runLength == delimiterLength {
				delimiterLength, state = 0, QuoteState{}
			}
			out.WriteString(body[i : i+runLength])
			i += runLength - 1
			continue
		}
		if c == '{' && i > 0 && (body[i-1] == '!' || body[i-1] == '@' || strings.HasPrefix(body[i-1:], geminiArguments)) {
			out.WriteString(state.getNeutralSeparator())
		}
		if delimiterLength > 0 {
			state.Advance(c)
		}
		out.WriteByte(c)
	}
	return substituteArguments(out.String(), geminiArguments)
}

func fromGeminiPrompt(prompt string) string {
	text := strings.ReplaceAll(EscapePositionalArguments(prompt), ArgumentsVariable, `\`+ArgumentsVariable)
	return strings.ReplaceAll(text, geminiArguments, ArgumentsVariable)
}
