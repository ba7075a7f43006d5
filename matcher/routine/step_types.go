package routine

import (
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// stepType is a step without its arguments.
type stepType struct {
	template       string
	hasSideEffects bool // the step is not read-only
	isCheck        bool // the step builds, tests or lints
	hasVariableArg bool // template is a program whose first argument varies
	count          int
	positions      []int // indexes into history.steps
	claimedCount   int   // number of positions that belong to a run
}

// assignStepTypes fills h.stepTypes and h.commandTypeIDs, parsing each distinct command once.
func (h *history) assignStepTypes() {
	var texts []string
	idByText, textIDs := map[string]int{}, make([]int, len(h.commands))
	for i, command := range h.commands {
		text := command.Text
		if isReadOnlyCommand(text) {
			text = ""
		}
		id, isKnown := idByText[text]
		if !isKnown {
			id = len(texts)
			idByText[text] = id
			texts = append(texts, text)
		}
		textIDs[i] = id
	}
	idByTemplate, textTypeIDs := map[string]int{}, make([][]int, len(texts))
	for i, types := range parseCommands(texts) {
		for _, t := range types {
			id, isKnown := idByTemplate[t.template]
			if !isKnown {
				id = len(h.stepTypes)
				idByTemplate[t.template] = id
				h.stepTypes = append(h.stepTypes, t)
			}
			h.stepTypes[id].hasSideEffects = h.stepTypes[id].hasSideEffects || t.hasSideEffects
			textTypeIDs[i] = append(textTypeIDs[i], id)
		}
	}
	for i, text := range textIDs {
		h.commandTypeIDs[i] = textTypeIDs[text]
		for _, typeID := range h.commandTypeIDs[i] {
			h.stepTypes[typeID].count++
		}
	}
}

// mergeVariableArgTypes merges the step types of a script whose first argument never recurs, and is
// therefore a value and not a subcommand, as in "deploy.sh staging" and "deploy.sh qa".
func (h *history) mergeVariableArgTypes() {
	hasSubcommands, mergedIDByProgram := map[string]bool{}, map[string]int{}
	for _, t := range h.stepTypes {
		if program, _, ok := strings.Cut(t.template, " "); ok && t.count >= pattern.MinRunCount {
			hasSubcommands[program] = true
		}
	}
	mergedIDs := make([]int, len(h.stepTypes))
	for id, t := range h.stepTypes {
		program, _, _ := strings.Cut(t.template, " ")
		mergedID, exists := mergedIDByProgram[program]
		mergedIDs[id] = id
		switch {
		case hasSubcommands[program] || path.Ext(program) == "":
		case exists:
			mergedIDs[id] = mergedID
			h.stepTypes[mergedID] = stepType{template: program, hasSideEffects: h.stepTypes[mergedID].hasSideEffects || t.hasSideEffects, hasVariableArg: true, count: h.stepTypes[mergedID].count + t.count}
		default:
			mergedIDByProgram[program] = id
		}
	}
	for _, types := range h.commandTypeIDs {
		for i, id := range types {
			types[i] = mergedIDs[id]
		}
	}
}

// isReadOnlyCommand is a fast path that skips the parser for simple read-only commands, which are about half of a history.
func isReadOnlyCommand(command string) bool {
	switch program, _, _ := strings.Cut(command, " "); program {
	case "cd", "ls", "ll", "cat", "less", "head", "tail", "grep", "rg", "echo", "man", "which":
		return !strings.ContainsAny(command, ";&|>(`\n")
	}
	return false
}

// parseCommands returns the step types of each of commands. It runs in
// parallel, because parsing dominates the cost of a scan.
func parseCommands(commands []string) [][]stepType {
	parsed, workerCount := make([][]stepType, len(commands)), runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workerCount {
		group.Go(func() {
			for i := len(commands) * worker / workerCount; i < len(commands)*(worker+1)/workerCount; i++ {
				for _, s := range parseDiscriminativeSteps(commands[i]) {
					parsed[i] = append(parsed[i], stepType{template: s.Template, isCheck: s.Class == step.Checks, hasSideEffects: s.Class != step.Reads && !isInformationQuery(s.Command)})
				}
			}
		})
	}
	group.Wait()
	return parsed
}

// parseDiscriminativeSteps returns the steps of command, except navigation and
// inspection, source edits and interactive programs.
func parseDiscriminativeSteps(command string) []step.Step {
	return slices.DeleteFunc(step.ParseCall(turn.Call{Tool: turn.Shell, Target: command}), func(s step.Step) bool {
		program, _, hasSubcommand := strings.Cut(s.Template, " ")
		return s.Class == step.Reads && (!hasSubcommand || program == "git") || s.Template == step.EditSource ||
			s.Template == "ssh" || isIgnoredProgram(program)
	})
}

func isIgnoredProgram(program string) bool {
	switch program {
	case "claude", "codex", "gemini", "spotter", "code", "cursor", "zed", "subl", "idea", "open", "xdg-open",
		"tmux", "screen", "zellij", "ranger", "yazi", "nnn", "sh", "bash", "zsh", "fish", "su", "sudo", "reset", "cls", "logout",
		// Common aliases for navigation, and for git status, diff and log.
		"c", "j", "zi", "lt", "lsa", "gs", "gst", "gss", "gsb", "gd", "gds", "gdca", "glo", "glog", "glg", "lg":
		return true
	}
	return false
}

// isTypo reports whether the command at index i was unintended: a misspelling that the
// next command corrects, or a password typed at the shell prompt.
func (h *history) isTypo(i int) bool {
	text, current := h.commands[i].Text, h.stepTypes[h.commandTypeIDs[i][0]]
	if !strings.ContainsAny(text, " /") {
		previous := h.commands[max(0, i-1)].Text
		isAfterPasswordPrompt := strings.HasPrefix(previous, "sudo ") || strings.HasPrefix(previous, "ssh ") || previous == "su"
		if isAfterPasswordPrompt || strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-") != "" && !strings.HasSuffix(text, ".sh") {
			return true
		}
	}
	if i+1 == len(h.commands) || len(h.commandTypeIDs[i+1]) == 0 {
		return false
	}
	next := h.stepTypes[h.commandTypeIDs[i+1][0]]
	return next.count > 2*current.count && nlp.IsWithinOneEdit(current.template, next.template)
}
