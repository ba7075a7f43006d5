package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

const substitutionRule = "substitution"

// attachmentPattern matches "@docs/api.md" and "@.env", but not "@param" or "@scope/package".
var attachmentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@[\w./~-]*\.[A-Za-z]\w*(?:$|[\s,;:.)` + "`])") })

// checkDirectives reports text that Claude Code would substitute or execute, where that is probably unintended.
func (c *checker) checkDirectives() {
	// In a slash command, or with one of these keys, $1 is an intentional argument reference.
	allowsPositional := c.IsCommand || slices.Contains(c.ExtraKeys(), "argument-hint") || slices.Contains(c.ExtraKeys(), "arguments")
	for offset, directive := range skill.FindDirectives(c.Body) {
		before, after := c.splitLineAt(offset)
		switch {
		case directive == skill.ExecutionDirective:
			c.checkExecution(offset, strings.HasSuffix(before, "```"))
		case directive == skill.AttachmentDirective:
			if file := strings.TrimRight(attachmentPattern().FindString(after), " \t,;:.)`"); file != "" && !c.IsCommand {
				c.report(Warning, substitutionRule, offset,
					`Claude Code attaches the file %s and other agents do not; write \%[1]s to keep it as text`, file)
			}
		case directive == skill.VariableDirective:
			if name, _, _ := strings.Cut(after, "}"); name+"}" != skill.DirVariable {
				c.report(Warning, substitutionRule, offset, "only Claude Code substitutes %s}", name)
			}
		case strings.HasPrefix(after, skill.ArgumentsVariable):
		case outline.IsInQuotedProgram(before):
			c.report(Error, substitutionRule, offset, `Claude Code substitutes an argument for %.2s, which breaks this command; write \%.2[1]s`, after)
		case !allowsPositional:
			_, length := skill.ParseArgument(after)
			c.report(Warning, substitutionRule, offset,
				`Claude Code can substitute an argument for %s and similar text; write \%[1]s to keep it as text`, after[:length])
			allowsPositional = true // report only the first, since a price list has many
		}
	}
}

func (c *checker) checkExecution(offset int, isFenced bool) {
	const maxCommandBytes = 2000
	rest := c.Body[offset+1 : min(len(c.Body), offset+maxCommandBytes)]
	command, _, _ := strings.Cut(strings.TrimPrefix(rest, "`"), "`")
	if isFenced {
		command, _, _ = strings.Cut(rest, "```")
	}
	command = strings.TrimSpace(command)
	const injectionMessage = `Claude Code runs %.60q on loading, with the arguments pasted in: a ";" in them starts another command`
	switch {
	case skill.HasArgumentDirective(command) && !c.IsManual && !c.IsCommand:
		// The model may supply the arguments, so any text that it has read can inject a command.
		c.report(Error, substitutionRule, offset, injectionMessage, command)
	case skill.HasArgumentDirective(command):
		c.report(Warning, substitutionRule, offset, injectionMessage, command)
	default:
		c.report(Warning, substitutionRule, offset, "Claude Code runs %.60q on loading, and other agents do not", command)
	}
}

// agentTools lists the tool names that are specific to one agent. Those in words
// are also common words, and match only before "tool".
var agentTools = []struct{ agent, names, words string }{
	{"Claude Code", "AskUserQuestion TodoWrite WebFetch WebSearch MultiEdit NotebookEdit ExitPlanMode", "Bash Read Edit Write Grep Glob Task"},
	{"Codex", "apply_patch exec_command update_plan", ""},
	{"Gemini CLI", "run_shell_command read_many_files google_web_search activate_skill write_todos", "read_file write_file"},
}

func (c *checker) checkToolNames() {
	for _, tools := range agentTools {
		names := strings.Fields(tools.names)
		for word := range strings.FieldsSeq(tools.words) {
			names = append(names, word+" tool", word+"` tool", word+"** tool")
		}
		for _, name := range names {
			if offset := indexWord(c.Body, name); offset >= 0 {
				c.report(Warning, "tool", offset, "%q is a name in %s only; say what to do, and any agent can follow",
					strings.NewReplacer("`", "", "*", "").Replace(name), tools.agent)
			}
		}
	}
}

// indexWord returns the offset in text of word or its plural as a whole word, or -1.
func indexWord(text, word string) int {
	isWordRune := func(r rune) bool { return r == '_' || r < unicode.MaxASCII && unicode.IsLetter(r) }
	for start := 0; ; start += len(word) {
		offset := strings.Index(text[start:], word)
		if offset < 0 {
			return -1
		}
		start += offset
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[start+len(word):], "s"))
		if !isWordRune(before) && !isWordRune(after) {
			return start
		}
	}
}
