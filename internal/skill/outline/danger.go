package outline

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// ParseCommand returns the steps of command. Each <placeholder> is parsed as a number,
// because a shell would parse its brackets as redirections.
func ParseCommand(command string) []step.Step {
	var replacements []string
	command = placeholderRegexp().ReplaceAllStringFunc(command, func(name string) string {
		number := fmt.Sprintf("70707%05d", len(replacements))
		replacements = append(replacements, number, name)
		return number
	})
	steps := step.ParseCall(turn.Call{Tool: turn.Shell, Target: command})
	restore := strings.NewReplacer(replacements...)
	for i := range steps {
		steps[i].Command = restore.Replace(steps[i].Command)
	}
	return steps
}

// findDangerousParts returns the steps of command that are destructive or irreversible.
func findDangerousParts(command string) (found []string) {
	for _, s := range ParseCommand(skill.Unescape(command)) {
		switch {
		case !s.Dangerous:
		case strings.Contains(s.Command, "\n"): // a loop or a function
			found = append(found, s.Template)
		default:
			found = append(found, s.Command)
		}
	}
	return found
}

// FindDangerousCommands returns the dangerous commands in the body of s and in its
// shell scripts, excluding those that the text prohibits.
func FindDangerousCommands(s skill.Skill) ([]string, error) {
	var commands []string
	d := parseDocument(s.Body)
	walkTree(d.root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Heading, *ast.Paragraph:
			for _, sentence := range splitSentences(d.extractText(node)) {
				commands = append(commands, extractCommands(sentence, d.roles[node])...)
			}
			return false
		case *ast.CodeBlock:
			commands = append(commands, d.extractCandidateCommands(node)...)
		}
		return true
	})
	var files skill.Files
	var err error
	if s.Dir() != "" {
		files, err = skill.ReadReachableFiles(s.Dir())
	}
	for name, file := range files {
		if isShellScript(name, file.Data) {
			commands = append(commands, string(file.Data))
		}
	}
	var found []string
	for _, command := range commands {
		found = append(found, findDangerousParts(command)...)
	}
	slices.Sort(found)
	return slices.Compact(found), err
}

// extractCandidateCommands returns the code of a shell block, or each line with command syntax of a block that has no language.
func (d document) extractCandidateCommands(block *ast.CodeBlock) (commands []string) {
	code, language := d.extractCodeBlock(block)
	if isShellLanguage(language) {
		return []string{code}
	}
	for line := range strings.Lines(code) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "$ ")
		if language == "" && commandSyntax().MatchString(line) {
			commands = append(commands, line)
		}
	}
	return commands
}

func isShellScript(name string, data []byte) bool {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	return strings.HasSuffix(name, ".sh") || bytes.HasPrefix(firstLine, []byte("#!")) && bytes.Contains(firstLine, []byte("sh"))
}
