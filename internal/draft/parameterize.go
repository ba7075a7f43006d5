package draft

import (
	"slices"
	"strings"

	"spotter/internal/step"
)

// argumentSlot is one argument of the representative command, with the corresponding values of the other runs.
type argumentSlot struct {
	argument
	representative action
	peerValues     map[int]string // by run
	// peerCount is the number of other runs that have the command, with or without this argument.
	peerCount int
}

// parameterizeCommand renders the command of representative with a placeholder for each
// value that varies across peers, and adds those to params.
func parameterizeCommand(representative action, peers []action, params *parameters) string {
	slots := alignArguments(representative, peers)
	var words, heredocs []string
	for _, s := range slots {
		switch {
		case s.Kind == step.Heredoc:
			words = append(words, s.Text)
			name := "input"
			if representative.Template == "git commit" {
				name = "message"
			}
			heredocs = append(heredocs, params.add(parameter{name: name}), strings.Trim(s.Text, `<-'"\`))
		case isCountFlag(s.Text) && slices.Contains(strings.Fields(representative.request), s.Text[1:]):
			words = append(words, "-"+params.add(parameter{name: "count", values: map[int]string{representative.runIndex: s.Text[1:]}, isInRequest: true}))
		case !s.isValue() || s.isCommandName || isOutputFormatFlag(representative.Template, s.label):
			words = append(words, parameterizeSecrets(s.Text, s.label, params))
		default:
			words = append(words, s.prefix+s.renderValue(params))
		}
	}
	// A variable that only a parameterized value referred to is unused.
	for len(words) > 2 && words[1] == "&&" && strings.HasSuffix(slots[0].prefix, "=") {
		name := strings.TrimSuffix(slots[0].prefix, "=")
		if rest := strings.Join(words[2:], " "); strings.Contains(rest, "$"+name) || strings.Contains(rest, "${"+name) {
			break
		}
		words, slots = words[2:], slots[2:]
	}
	return strings.Join(append([]string{parameterizeOmissions(strings.Join(words, " "), params)}, heredocs...), "\n")
}

// parameterizeOmissions replaces each marker of omitted text that is left in command, as in a loop, with a parameter.
func parameterizeOmissions(command string, params *parameters) string {
	command = strings.ReplaceAll(command, step.DestructiveOmissionMarker, step.OmissionMarker)
	if !strings.Contains(command, step.OmissionMarker) {
		return command
	}
	return strings.ReplaceAll(command, step.OmissionMarker, params.add(parameter{name: "content"}))
}

// alignArguments pairs each argument of representative with its counterparts in peers.
func alignArguments(representative action, peers []action) []argumentSlot {
	args := parseArguments(representative)
	slots := make([]argumentSlot, len(args))
	for index, arg := range args {
		slots[index] = argumentSlot{arg, representative, map[int]string{}, len(peers)}
	}
	for _, peer := range peers {
		peerArgs := parseArguments(peer)
		for index := range args {
			if other, ok := findCounterpart(args, index, peerArgs); ok {
				slots[index].peerValues[peer.runIndex] = other.value()
			}
		}
	}
	// A truncated output format is omitted with its flag, like an output filter.
	for index := len(slots) - 1; index > 0; index-- {
		if s := slots[index]; s.label == slots[index-1].Text && isOutputFormatFlag(representative.Template, s.label) && isOmitted(s.Token) {
			slots, index = slices.Delete(slots, index-1, index+1), index-1
		}
	}
	return slots
}

// isOutputFormatFlag reports whether label is a flag of template that only
// formats or limits output. Its value is never a parameter.
func isOutputFormatFlag(template, label string) bool {
	label = strings.TrimSuffix(label, "=")
	return isOneOf(label, "--jq --format --pretty --limit --tail --max-count --sort --timeout -timeout -count") ||
		strings.HasPrefix(template, "gh ") && isOneOf(label, "--json -q -L --template") || template == "git log" && label == "-n"
}
