package script

import (
	"strings"

	"spotter/internal/wordlist"
)

// arguments is a command line, split into options and operands.
type arguments struct {
	options  map[string][]string
	operands []string
	// trailing is what follows "--".
	trailing []string
}

// parseArguments splits args. valuedOptions lists the options that take the next word as their value.
func parseArguments(args []string, valuedOptions string) arguments {
	parsed := arguments{options: map[string][]string{}}
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			parsed.trailing = args[i+1:]
			return parsed
		case !strings.HasPrefix(name, "-"):
			parsed.operands = append(parsed.operands, args[i])
			continue
		case !hasValue && wordlist.Has(valuedOptions, name) && i+1 < len(args):
			i++
			value = args[i]
		}
		parsed.options[name] = append(parsed.options[name], value)
	}
	return parsed
}

// getValues returns one value, possibly empty, for each occurrence of the space-separated options.
func (a arguments) getValues(options string) (values []string) {
	for option := range strings.FieldsSeq(options) {
		values = append(values, a.options[option]...)
	}
	return values
}

func (a arguments) hasOption(options string) bool { return len(a.getValues(options)) > 0 }
