package draft

import (
	"path"
	"slices"
	"strings"

	"spotter/internal/draft/script"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// action is one step of one run, with the tool call and the prompt that produced it.
type action struct {
	step.Step
	runIndex int
	call     turn.Call
	request  string
	tokens   []step.Token
	// key is equal for actions that are the same step of the procedure.
	key string
}

// maxActions limits the actions of one run. A longer run loses its middle, where exploratory steps are most frequent.
const maxActions = 400

func extractActions(run int, turns []turn.Turn, scripts *script.Inspector) []action {
	var actions []action
	for _, t := range turns {
		for _, a := range parseTurnCalls(t) {
			a.runIndex, a.request = run, turns[0].Prompt
			if !a.Dangerous && scripts.RunsDangerousScript(t.Project, a.Dir, prependSetup(a.Step)) {
				a.Class, a.Dangerous = step.Effect, true
			}
			actions = append(actions, a)
		}
	}
	if len(actions) > maxActions {
		actions = slices.Delete(actions, maxActions/2, len(actions)-maxActions/2)
	}
	hasLaterEdits := false
	for i := range slices.Backward(actions) {
		a := &actions[i]
		if a.Command != "" {
			a.tokens = stripOutputFilters(step.TokenizeCommand(prependSetup(unwrapAssignment(a.Step))))
		}
		// A merge or rebase that failed and is followed by edits stopped at conflicts, which counts as success.
		if hasLaterEdits && a.isMergeOrRebase() {
			a.Failed = false
		}
		a.key, hasLaterEdits = computeActionKey(*a), hasLaterEdits || a.Class == step.Edits
	}
	return slices.DeleteFunc(actions, func(a action) bool { return a.key == "" })
}

func parseTurnCalls(t turn.Turn) []action {
	var actions []action
	// In shell history, the working directory and variables persist from one line to the next.
	setupLines := ""
	for _, call := range t.Calls {
		callWithSetup := call
		callWithSetup.Target = setupLines + call.Target
		steps := step.ParseCall(callWithSetup)
		if len(steps) == 0 && t.Prompt == "" && call.Tool == turn.Shell && len(setupLines) < step.MaxCommandLength {
			setupLines = callWithSetup.Target + "\n"
		}
		for _, s := range mergeCompoundSteps(steps) {
			actions = append(actions, action{Step: s, call: call})
		}
	}
	return actions
}

// mergeCompoundSteps merges the steps of one pipeline or loop into one,
// represented by the step with the strongest side effect.
func mergeCompoundSteps(steps []step.Step) []step.Step {
	var merged []step.Step
	for _, s := range steps {
		if len(merged) == 0 || s.Command == "" || merged[len(merged)-1].Command != s.Command {
			merged = append(merged, s)
			continue
		}
		last := &merged[len(merged)-1]
		isDangerous := last.Dangerous || s.Dangerous
		if s.Class > last.Class && (s.Class != step.Edits || last.Class == step.Reads) || s.Dangerous && !last.Dangerous {
			*last = s
		}
		last.Dangerous = isDangerous
	}
	return merged
}

// computeActionKey returns the key that groups a with equivalent actions. It is empty for actions that a skill
// omits: agent-specific tools, searches, and git's --continue, --abort and --skip.
func computeActionKey(a action) string {
	switch a.call.Tool {
	case turn.Search, turn.Other:
		return ""
	case turn.Read:
		// Source file reads vary by request. A document that is read in every run is a step of the task.
		if edit := step.ParseCall(turn.Call{Tool: turn.Edit, Target: a.File}); len(edit) == 0 || edit[0].Template == step.EditSource {
			return ""
		}
		return a.Template + " " + a.File
	case turn.Skill:
		return strings.ReplaceAll(a.Template, ":", "-") // a plugin's skill has both spellings
	case turn.Web, turn.Subagent:
		if a.Template == string(a.call.Tool) {
			return ""
		}
	case turn.Shell:
		if strings.HasPrefix(a.Command, "command -v ") || a.Class == step.Reads && slices.Contains(a.tokens, step.Token{Text: "--version"}) {
			return "" // only tests whether a program is installed
		}
		if name, _, isFunction := strings.Cut(a.Command, "()"); isFunction && !strings.ContainsAny(strings.TrimSpace(name), " \n") {
			return "" // a function declaration executes nothing
		}
		if strings.HasPrefix(a.Template, "git ") &&
			slices.ContainsFunc(a.tokens, func(t step.Token) bool { return isOneOf(t.Text, "--continue --abort --skip") }) {
			return ""
		}
		// Read-only commands and inline scripts are the same step only if their text is identical.
		if a.Class == step.Reads && !strings.Contains(a.Template, " ") || strings.HasSuffix(a.Template, step.InlineSuffix) {
			if slices.ContainsFunc(a.tokens, isOmitted) {
				return ""
			}
			return joinTokens(a.tokens)
		}
		if purpose := inferPurpose(a); purpose == purposeCreateBranch || purpose == purposeSwitchBranch {
			return purpose // `git checkout` and `git switch` are one step
		}
		// One template can have several purposes: `git tag --list` and `git tag v1`.
		if a.Class != step.Edits {
			return a.Template + "\x00" + inferPurpose(a)
		}
	}
	return a.Template
}

// unwrapAssignment reduces the command of s from `NAME=$(COMMAND)` to COMMAND, unless it is dangerous.
func unwrapAssignment(s step.Step) step.Step {
	name, value, _ := strings.Cut(s.Command, "=")
	value, _ = splitQuotes(value)
	if inner, isSubstitution := strings.CutPrefix(value, "$("); isSubstitution && !s.Dangerous && !strings.Contains(name, " ") && len(step.TokenizeCommand(s.Command)) == 1 {
		if inner, isClosed := strings.CutSuffix(inner, ")"); isClosed && slices.ContainsFunc(step.TokenizeCommand(inner), func(t step.Token) bool { return t.Kind == step.Word }) {
			s.Command = inner
		}
	}
	return s
}

// prependSetup returns the command of s, prefixed with the commands in s.Setup other than unused variable assignments.
func prependSetup(s step.Step) string {
	command := s.Command
	for _, setup := range slices.Backward(s.Setup) {
		name, _, isAssignment := strings.Cut(setup, "=")
		if !isAssignment || strings.Contains(name, " ") || strings.Contains(command, "$"+name) || strings.Contains(command, "${"+name) {
			command = setup + " && " + command
		}
	}
	return command
}

// stripOutputFilters removes redirections that discard output, `-C .` and trailing filters such as head and tail from tokens.
func stripOutputFilters(tokens []step.Token) []step.Token {
	tokens = slices.DeleteFunc(tokens, func(t step.Token) bool { return isOneOf(t.Text, "2>&1 2>/dev/null </dev/null") })
	if last := len(tokens) - 1; last > 0 && tokens[last].Text == ">/dev/null" {
		tokens = tokens[:last]
	}
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].Text == "-C" && tokens[i+1].Text == "." {
			tokens = slices.Delete(tokens, i, i+2)
		}
	}
	for {
		head, filter := cutFilter(tokens)
		if len(filter) == 0 || !isOneOf(path.Base(filter[0].Text), "head tail less more cat") {
			return tokens
		}
		tokens = head
	}
}

// cutFilter splits off the last command of the pipeline in tokens if it is read-only. Otherwise filter is nil.
func cutFilter(tokens []step.Token) (head, filter []step.Token) {
	for i, t := range slices.Backward(tokens) {
		if t.Kind != step.Operator {
			continue
		}
		hasSideEffects := func(s step.Step) bool {
			return s.Class > step.Reads && !strings.HasSuffix(s.Template, step.InlineSuffix)
		}
		if t.Text == "|" && !slices.ContainsFunc(parseSteps(joinTokens(tokens[i+1:])), hasSideEffects) {
			return tokens[:i], tokens[i+1:]
		}
		break
	}
	return tokens, nil
}

func parseSteps(command string) []step.Step {
	return step.ParseCall(turn.Call{Tool: turn.Shell, Target: command})
}

// isOmitted reports whether part of the text of t was omitted from storage.
func isOmitted(t step.Token) bool {
	return t.Kind == step.Heredoc || strings.Contains(t.Text, step.OmissionMarker) || t.Kind != step.Operator && strings.Contains(t.Text, "<<")
}

func joinTokens(tokens []step.Token) string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.Text
	}
	return strings.Join(texts, " ")
}

func (a action) isMergeOrRebase() bool {
	return a.Template == "git merge" || a.Template == "git rebase"
}
