package step

import (
	"slices"
	"strings"
)

// textProcessors transform text with a script that is an argument.
const textProcessors = "sed gsed awk gawk mawk nawk jq gojq jaq yq sd ex vi vim nvim"

// findProcessorContent returns the arguments of a text processor that end up in a file, and whether it writes one.
// isRedirected reports that its output goes to a file.
func findProcessorContent(program string, args words, isRedirected bool) (content words, writesFile bool) {
	switch program {
	case "sed", "gsed":
		return findSedContent(args, isRedirected)
	case "sd":
		operands := args.listOperands("-f -n --flags --max-replacements")
		if writesFile = len(operands) > 2 || isRedirected; writesFile {
			content = operands[:min(2, len(operands))]
		}
		return content, writesFile
	case "ex", "vi", "vim", "nvim":
		for i, arg := range args {
			if strings.HasPrefix(arg.text, "+") && strings.Trim(arg.text, "+0123456789") != "" || i > 0 && containsWord("-c --cmd -sc -esc", args[i-1].text) {
				content = append(content, arg)
			}
		}
		return content, true
	case "jq", "gojq", "jaq", "yq":
		return findQueryContent(args, isRedirected)
	}
	return findAwkContent(args, isRedirected)
}

func findSedContent(args words, isRedirected bool) (content words, writesFile bool) {
	var scripts, operands words
	hasScriptFile := false
	for i := 0; i < len(args); i++ {
		arg := args[i].text
		option := strings.TrimLeft(arg, "-nrsuzE")
		isShort := args[i].isFlag() && arg[1] != '-'
		switch {
		case (arg == "--expression" || isShort && option == "e") && i+1 < len(args):
			i++
			scripts = append(scripts, args[i])
		case strings.HasPrefix(arg, "--expression="), isShort && strings.HasPrefix(option, "e"):
			scripts = append(scripts, args[i])
		case arg == "--file" || isShort && option == "f":
			hasScriptFile = true
		case strings.HasPrefix(arg, "--in-place"), isShort && strings.IndexAny(option, "iI") == 0:
			writesFile = true
			// BSD sed takes the backup suffix as the next argument.
			if suffix := args.skipWords(i + 1).firstText(); len(option) == 1 && (suffix == "" || suffix[0] == '.') {
				i++
			}
		case !args[i].isFlag():
			operands = append(operands, args[i])
		}
	}
	if len(scripts) == 0 && !hasScriptFile {
		scripts = operands[:min(1, len(operands))]
	}
	source := scripts.String()
	writesFile = writesFile || strings.Contains(source, "/w ") || strings.Contains(source, "/gw ") || strings.Contains(source, ";w ")
	if !writesFile && !isRedirected {
		return nil, false
	}
	// A script of line numbers, such as 1,5p, has no text.
	return slices.DeleteFunc(scripts, func(w word) bool { return strings.Trim(w.text, "0123456789,;$!~+ pdq") == "" }), true
}

func findAwkContent(args words, isRedirected bool) (content words, writesFile bool) {
	const valueFlags = "-F -v -f -i --assign --file --include --field-separator"
	operands := args.listOperands(valueFlags)
	script := operands.firstText()
	_, output, _ := strings.Cut(script, "print")
	writesFile = isRedirected || strings.Contains(args.findFlagValue("-i --include"), "inplace") || awkRedirectsOutput(output)
	if !writesFile {
		return nil, false
	}
	if !args.hasAny("-f --file") && strings.ContainsAny(script, `"/`+OmissionMarker) {
		content = operands[:1:1]
	}
	for _, arg := range args {
		if name, value, _ := strings.Cut(strings.TrimPrefix(arg.text, "-v"), "="); isName(name) && name[0] != '-' && !isPathOrVariable(value) {
			content = append(content, arg)
		}
	}
	return content, true
}

// awkRedirectsOutput reports whether statements has a ">" or "|" outside strings and parentheses, in a print statement.
// statements starts inside one.
func awkRedirectsOutput(statements string) bool {
	isInString, isInPrint, depth := false, true, 0
	for i := 0; i < len(statements); i++ {
		switch c := statements[i]; {
		case c == '\\':
			i++
		case c == '"':
			isInString = !isInString
		case isInString:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ';' || c == '}' || c == '\n':
			isInPrint, depth = false, 0
		case strings.HasPrefix(statements[i:], "print"):
			isInPrint, depth = true, 0
		case isInPrint && depth == 0 && (c == '>' || c == '|' && strings.Contains(statements[i:min(len(statements), i+32)], "tee")):
			return true
		}
	}
	return false
}

// findQueryContent handles jq and yq. A filter that only selects, such as .items[0].name, has no content.
func findQueryContent(args words, isRedirected bool) (content words, writesFile bool) {
	if !isRedirected && !args.hasFlag("-i --inplace --in-place") {
		return nil, false
	}
	for i, arg := range args {
		isValue := i > 1 && containsWord("--arg --argjson", args[i-2].text) && !strings.HasPrefix(arg.text, "$")
		if isValue || !arg.isFlag() && arg.text != "{}" && !strings.HasPrefix(arg.text, "${") && strings.ContainsAny(arg.text, `"={`) {
			content = append(content, arg)
		}
	}
	return content, true
}
