package outline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/redact"
)

// ScriptHeader is the prefix of every generated script.
const ScriptHeader = "#!/usr/bin/env bash\n# The steps of the skill "

const confirmFunction = `
confirm() {
	printf '%s\nGo on? [y/N] ' "$1" >&2
	read -r answer || true
	case $answer in [yY] | [yY][eE][sS]) ;; *) exit 1 ;; esac
}
`

var (
	failureCondition    = compileLazily(`(?i)\b(fails?|failure|errors?|non-zero)\b`)
	successCondition    = compileLazily(`(?i)^only (if|when) .*\b(pass|passes|succeeds?)$`)
	continueInstruction = compileLazily(`(?i)^(go on|continue|proceed)\W*$`)
	// Verbs for work that needs an agent, unless they only describe the purpose of a command.
	agentWorkVerb       = compileLazily(`(?i)(^|[,;.] +|\b(and|then) )(edit|write|fix|review|decide|summari[sz]e|draft|read|choose|pick|explain|analy[sz]e|update|resolve|describe|add|report|tell|make sure|ensure)\b`)
	commandIntroduction = compileLazily(`(?i)(:|\b(with|using|via|running)) *$`)
	// Words that indicate a choice, a loop or an example.
	choiceKeyword = compileLazily(`(?i)\b(or|either|for (each|every)|until|repeat|optional(ly)?|as needed|if|unless|when|example|e\.g)\b|場合|なら|如果|若|경우`)
	// "Ask the user to confirm" is a yes/no question, and "Ask the user for the version" is not.
	yesNoQuestion          = compileLazily(`(?i)confirm|approv|go-ahead|before|whether|\byes\b`)
	codeSpan               = compileLazily("`[^`]*`")
	workingDirectoryPhrase = compileLazily("(?i)(?:^|\\. )(?:in|from) `([^`]+)`,")
)

// GenerateScript converts s to a bash script for its scripts directory, or returns an error that
// explains why a step needs an agent. isDraft is true if spotter generated the body from
// recorded commands, so that it declares all its parameters.
func GenerateScript(s skill.Skill, resources skill.Files, isDraft bool) (string, error) {
	// Parameter substitution is superlinear, and no real list of commands exceeds this size.
	const maxBodyBytes = 64 << 10
	if len(s.Body) > maxBodyBytes {
		return "", fmt.Errorf("the skill is longer than %d KB", maxBodyBytes>>10)
	}
	steps := ParseSteps(s.Body)
	if len(steps) == 0 {
		return "", errors.New("the skill has no steps")
	}
	w := scriptWriter{resources: resources, parameters: findParameters(s.Body, steps), isDraft: isDraft}
	for i, step := range steps {
		if blocker := describeScriptBlocker(step); blocker != "" {
			return "", fmt.Errorf("step %d %s", i+1, blocker)
		}
		w.writeStep(i+1, step)
	}
	if !slices.ContainsFunc(steps, func(s Step) bool { return len(s.Commands) > 0 }) {
		return "", errors.New("no step is a command")
	}
	return ScriptHeader + s.Name + ". Run it in the project's directory.\n" + w.renderPreamble() + w.body.String(), nil
}

func describeScriptBlocker(s Step) string {
	text, commands := codeSpan().ReplaceAllString(s.Text, "``"), strings.Join(s.Commands, "\n")
	instructions := strings.Join(slices.DeleteFunc(splitSentences(text), requiresConfirmation), " ")
	switch {
	case s.IsIndependent:
		return "does not follow from the one before"
	case s.isUnnumbered:
		return "is outside the numbered steps, so an agent must decide when it applies"
	case s.Condition != "" || choiceKeyword().MatchString(s.Heading) || slices.ContainsFunc(s.Branches, needsChoice) || choiceKeyword().MatchString(instructions):
		return "depends on a choice that an agent must make"
	case commands == "" && !s.NeedsConfirmation:
		return "is not a command"
	case s.hasOtherCode || hasOtherWork(instructions) || commands == "" && !yesNoQuestion().MatchString(text):
		return "asks for more than a command does"
	case strings.Contains(commands, redact.Mark) || strings.Contains(commands, step.OmissionMarker):
		return "has a part left out"
	}
	return ""
}

// needsChoice reports whether branch needs an agent. It is false if set -e
// implements it: "If it fails, stop", "Go on only when they pass".
func needsChoice(branch Action) bool {
	stopsOnFailure := branch.IsTerminal && failureCondition().MatchString(branch.Condition) ||
		continueInstruction().MatchString(branch.Text) && successCondition().MatchString(branch.Condition)
	return len(branch.Commands) > 0 || !stopsOnFailure
}

// hasOtherWork is true for "Edit the notes, then run `x`", and false for "Update the lock file: `x`".
func hasOtherWork(text string) bool {
	for _, match := range agentWorkVerb().FindAllStringIndex(text, -1) {
		clause, _, inline := strings.Cut(text[match[1]:], "`")
		if match[0] > 0 || strings.Contains(clause, " then") || strings.Contains(clause, ". ") || inline && !commandIntroduction().MatchString(clause) {
			return true
		}
	}
	return false
}

type scriptWriter struct {
	parameterSubstituter
	body        strings.Builder
	usesConfirm bool
}

func (w *scriptWriter) writeStep(number int, s Step) {
	fmt.Fprintf(&w.body, "\n# %d. %s\n", number, strings.Join(strings.Fields(s.Title()), " "))
	if s.NeedsConfirmation || s.IsDangerous {
		w.usesConfirm = true
		question := append([]string{fmt.Sprintf("Step %d: %s", number, s.Title())}, s.CommandLines()...)
		w.body.WriteString("confirm " + step.ShellQuote(strings.Join(question, "\n  ")) + "\n")
	}
	var lines string
	for _, command := range s.Commands {
		lines += addExitOnFailure(w.substituteParameters(command)) + "\n"
	}
	if match := workingDirectoryPhrase().FindStringSubmatch(s.Text); match != nil && lines != "" {
		lines = "(\ncd " + w.substituteParameters(quoteSpaces(match[1])) + "\n" + lines + ")\n"
	}
	w.body.WriteString(lines)
}

func quoteSpaces(path string) string {
	if strings.Contains(placeholderRegexp().ReplaceAllString(path, ""), " ") && !strings.ContainsAny(path, `"'\`) {
		return `"` + path + `"`
	}
	return path
}

func (w *scriptWriter) renderPreamble() string {
	preamble := "set -e\n"
	// With pipefail, a command that gets SIGPIPE from `head` would fail the script.
	if !strings.Contains(w.body.String(), "| head") {
		preamble += "set -o pipefail\n"
	}
	preamble += w.renderVariables()
	if w.usesConfirm {
		preamble += confirmFunction
	}
	return preamble
}

// addExitOnFailure appends "|| exit" to each && list in command, because set -e ignores a failure to the left of &&.
func addExitOnFailure(command string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return command
	}
	for _, statement := range slices.Backward(file.Stmts) {
		chain, ok := statement.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt {
			continue
		}
		start, end := chain.Pos().Offset(), chain.End().Offset()
		if strings.Contains(command[start:end], "<<") { // nothing may follow a here-document's last line
			command = command[:start] + "{\n" + command[start:end] + "\n} || exit" + command[end:]
		} else {
			command = command[:end] + " || exit" + command[end:]
		}
	}
	return command
}

// CheckSyntax returns an error if script is not valid bash.
func CheckSyntax(script string) error {
	_, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	return err
}
