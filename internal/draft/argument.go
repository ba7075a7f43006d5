package draft

import (
	"path"
	"slices"
	"strings"

	"spotter/internal/step"
)

// argument is a command token with the flag or prefix that labels it.
type argument struct {
	step.Token
	// isCommandName is true for wrappers, the program and its subcommands.
	isCommandName bool
	// isCode is true for an embedded script, query or JSON value, for which the text of any run is acceptable.
	isCode bool
	// isList is true for several path operands.
	isList bool
	// prefix is the token's leading "--tag=" or "NAME=", if any.
	prefix string
	// label is the prefix, or else the flag or redirection before the token.
	label string
}

func (a argument) value() string { return a.Text[len(a.prefix):] }

func (a argument) isValue() bool {
	return a.Kind != step.Operator && (a.prefix != "" || !isFlag(a.Text))
}

func parseArguments(a action) []argument {
	tokens := a.tokens
	args := make([]argument, len(tokens))
	for i, t := range tokens {
		args[i].Token = t
		name, _, isAssignment := strings.Cut(t.Text, "=")
		flag := strings.TrimRight(t.Text, "0123456789")
		switch {
		case isAssignment && i > 0 && strings.HasSuffix(tokens[i-1].Text, "/"+name):
			// In `deploy/api api=IMAGE` the name is a value too.
		case isFlag(flag) && isPlainWord(flag) && flag[1] != '-' && len(t.Text)-len(flag) > len("99"):
			args[i].prefix, args[i].label = flag, flag // as in -p8080
		case isAssignment && t.Kind == step.Word && name != "" && !strings.ContainsAny(name, " \"'/:?$"):
			args[i].prefix, args[i].label = name+"=", name+"="
		case i > 0 && !args[i-1].isValue() && takesValue(a.Template, args[i-1].Text):
			args[i].label = args[i-1].Text
		}
	}
	for i := range args {
		text := args[i].Text
		args[i].isCommandName = isCommandWord(a.Template, args, i)
		args[i].isCode = !isFreeText(inferNameFromLabel(a.Template, args[i].label)) &&
			(args[i].Kind == step.Script || strings.Contains(text, "$(") || strings.Contains(text, "{") && strings.ContainsAny(text, " \n:"))
	}
	return mergePathLists(a, args)
}

// mergePathLists merges each list of path operands into one argument, because its length varies by run.
func mergePathLists(a action, args []argument) []argument {
	isListElement := func(arg argument) bool {
		return arg.Kind == step.Word && arg.isValue() && !arg.isCommandName && !arg.isCode && arg.label == "" &&
			(takesFileList(a.Template) || a.Class == step.Checks && strings.ContainsAny(arg.Text, "/."))
	}
	var merged []argument
	for _, arg := range args {
		if last := len(merged) - 1; last >= 0 && isListElement(arg) && isListElement(merged[last]) {
			merged[last].Text, merged[last].isList = merged[last].Text+" "+arg.Text, true
		} else {
			merged = append(merged, arg)
		}
	}
	return merged
}

func isCommandWord(template string, args []argument, index int) bool {
	isInTemplate := func(a argument) bool {
		isURL := strings.HasPrefix(a.Text, "repos/") || strings.Contains(a.Text, "://")
		return !isURL && isOneOf(strings.ToLower(path.Base(a.Text)), template)
	}
	arg := args[index]
	switch {
	case arg.Kind != step.Word || arg.prefix != "" || isFlag(arg.Text):
		return false
	case index == 0 || args[index-1].Kind == step.Operator && strings.ContainsAny(args[index-1].Text, "|&"), isInTemplate(arg):
		return true
	case args[index-1].Text == "timeout", index > 1 && args[index-2].Text == "env" && args[index-1].Text == "-u":
		return true
	case isPlainWord(arg.Text) && args[index-1].Text == getFirstWord(template) && strings.Contains(template, " "):
		return true // the template has the canonical form of an abbreviated subcommand, such as `npm i`
	}
	return arg.label == "" && isPlainWord(arg.Text) && args[index-1].Text != "ssh" && slices.ContainsFunc(args[index:], isInTemplate)
}

// isCountFlag reports whether text is a numeric flag, such as the -5 of `git log -5`.
func isCountFlag(text string) bool { return isFlag(text) && isNumber(text[1:]) }

func isFlag(text string) bool {
	return len(text) > 1 && (text[0] == '-' || text[0] == '+' && isPlainWord(text[1:]))
}

// findCounterpart returns the argument in peer that corresponds to args[index]. Equal
// values match each other, and the remaining values match in order.
func findCounterpart(args []argument, index int, peer []argument) (argument, bool) {
	arg := args[index]
	if i := slices.IndexFunc(peer, arg.equals); i >= 0 {
		return peer[i], true
	}
	rank := 0
	for _, earlier := range args[:index] {
		if earlier.isValue() && !earlier.isCommandName && earlier.label == arg.label && !slices.ContainsFunc(peer, earlier.equals) {
			rank++
		}
	}
	var found []argument
	for _, other := range peer {
		// A flag that has no value in args may directly precede an operand in peer.
		isOperand := arg.label == "" && slices.ContainsFunc(args, func(a argument) bool { return a.Text == other.label }) &&
			!slices.ContainsFunc(args, func(a argument) bool { return a.isValue() && a.label == other.label })
		if other.isValue() && !other.isCommandName && (other.label == arg.label || isOperand) && !slices.ContainsFunc(args, other.equals) {
			found = append(found, other)
		}
	}
	if len(found) == 0 {
		return argument{}, false
	}
	return found[min(rank, len(found)-1)], true
}

// equals compares the texts and labels of a and b. An empty label matches any label,
// because a boolean flag is parsed as the label of the next operand.
func (a argument) equals(b argument) bool {
	return a.Text == b.Text && (a.label == b.label || a.label == "" || b.label == "")
}
