package outline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spotter/internal/skill"
)

const (
	placeholderPattern = `<[A-Za-z][\w./|-]*(?: [\w./|-]+){0,5}>`
	projectVariable    = "${CLAUDE_PROJECT_DIR}"
)

var (
	placeholderRegexp  = compileLazily(placeholderPattern)
	leadingPlaceholder = compileLazily("^" + placeholderPattern)
	nonIdentifierChars = compileLazily(`\W+`)
)

// IsInQuotedProgram reports whether line ends inside a quoted awk or perl program, where $1 is a field.
func IsInQuotedProgram(line string) bool {
	offset := max(strings.LastIndex(line, "awk "), strings.LastIndex(line, "perl "))
	return offset >= 0 && strings.Count(line[offset:], "'")%2 == 1
}

// parameterSubstituter replaces the placeholders and directives in commands with shell
// parameters, and records the variables that the script must define.
type parameterSubstituter struct {
	resources skill.Files
	// parameters holds the confirmed placeholders. If isDraft, any other text in angle brackets is literal.
	parameters map[string]bool
	isDraft    bool

	// placeholders are the script's first arguments, assigned to variableNames. The skill's positional arguments follow them.
	placeholders, variableNames  []string
	argumentCount                int
	usesSkillDir, usesProjectDir bool
}

func (p *parameterSubstituter) substituteParameters(command string) string {
	var out strings.Builder
	var state skill.QuoteState
	directives := maps.Collect(skill.FindDirectives(command))
	for i := 0; i < len(command); {
		if length := measureComment(command, i, state); length > 0 {
			out.WriteString(command[i : i+length])
			i += length
			continue
		}
		if parameter, length := p.matchParameter(command, i, directives[i]); parameter != "" {
			out.WriteString(state.QuoteExpansion(parameter))
			i += length
			if length > 0 {
				continue
			}
			out.WriteByte('/')
		}
		if !skill.IsEscapeAt(command, i) {
			state.Advance(command[i])
			out.WriteByte(command[i])
		}
		i++
	}
	return strings.ReplaceAll(out.String()+" ", ` "$*" `, ` "$@" `)[:out.Len()]
}

// matchParameter returns the shell parameter that replaces length bytes at offset of command. If
// length is 0, parameter is the directory to prepend to a resource path.
func (p *parameterSubstituter) matchParameter(command string, offset int, directive skill.Directive) (parameter string, length int) {
	before, rest := command[:offset], command[offset:]
	switch {
	case strings.HasPrefix(rest, skill.DirVariable):
		p.usesSkillDir = true
		return "${skill_dir}", len(skill.DirVariable)
	case strings.HasPrefix(rest, projectVariable):
		p.usesProjectDir = true
		return "${project_dir}", len(projectVariable)
	case directive == skill.ArgumentDirective:
		index, length := skill.ParseArgument(rest)
		if index >= 0 && IsInQuotedProgram(before[strings.LastIndexByte(before, '\n')+1:]) {
			return "", 0
		}
		p.argumentCount = max(p.argumentCount, index+1, 1)
		if index < 0 {
			return "$*", length
		}
		return fmt.Sprintf("${%d}", index+1), length
	case rest[0] == '<':
		placeholder := p.matchPlaceholder(command, offset)
		if placeholder == "" {
			return "", 0
		}
		variable := deriveVariableName(placeholder)
		if !slices.Contains(p.variableNames, variable) {
			p.placeholders, p.variableNames = append(p.placeholders, placeholder), append(p.variableNames, variable)
		}
		return "${" + variable + "}", len(placeholder)
	case offset == 0 || strings.ContainsRune(" \n\"'", rune(command[offset-1])):
		// The agent resolves such a path in the skill's directory. A name without a slash, such as README.md, may be a project file.
		name := strings.TrimPrefix(rest, "./")
		if end := strings.IndexAny(name, " \n\"';"); end >= 0 {
			name = name[:end]
		}
		if _, ok := p.resources[name]; ok && strings.Contains(name, "/") {
			p.usesSkillDir = true
			return "${skill_dir}", 0
		}
	}
	return "", 0
}

// deriveVariableName returns the shell variable for placeholder. The prefix prevents <PATH> from overwriting $PATH.
func deriveVariableName(placeholder string) string {
	return "arg_" + nonIdentifierChars().ReplaceAllString(placeholder[1:len(placeholder)-1], "_")
}

// renderVariables returns shell code that checks the argument count and defines the variables that substituteParameters used.
func (p *parameterSubstituter) renderVariables() string {
	var out strings.Builder
	if count := len(p.placeholders) + p.argumentCount; count > 0 {
		usage := strings.Join(slices.Concat(p.placeholders, slices.Repeat([]string{"<argument>"}, min(p.argumentCount, 9))), " ")
		fmt.Fprintf(&out, "\nif [ $# -lt %d ]; then\n\techo \"usage: $0 %s\" >&2\n\texit 2\nfi\n", count, usage)
	}
	for i, name := range p.variableNames {
		fmt.Fprintf(&out, "%s=${%d}\n", name, i+1)
	}
	if len(p.placeholders) > 0 {
		fmt.Fprintf(&out, "shift %d\n", len(p.placeholders))
	}
	if p.usesSkillDir {
		out.WriteString(`skill_dir=$(cd "$(dirname "$0")/.." && pwd)` + "\n")
	}
	if p.usesProjectDir {
		out.WriteString("project_dir=$PWD\n")
	}
	return out.String()
}
