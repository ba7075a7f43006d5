package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/step"
	"spotter/internal/wordlist"
)

const (
	interpreters      = "python pypy py node nodejs tsx ts-node zx bun deno ruby perl php uv"
	programExtensions = ".py .js .mjs .cjs .ts .mts .cts .rb .pl .php"
	stringLiteral     = "(?:\"[^\"\\n]*\"|'[^'\\n]*'|`[^`]*`)"
)

var (
	// nonExecutableText matches comments that start a line, docstrings and imports.
	nonExecutableText = compileOnce(`(?m)^\s*(?:(?:#|//|import |from \S+ import |.*= require\([^()]*\);?$).*|/\*(?s:.*?)\*/)|(?:\A|:\n)\s*"""(?s:.*?)"""`)
	// treeDeletion captures the first argument of a call that can delete a directory tree.
	treeDeletion = compileOnce(`\b(?:rmtree|remove_tree|rm_rf?|rimraf(?:\.sync|Sync)?|rm(?:dir)?(?:Sync)?|remove(?:Sync)?)\(((?:[^(),]|\([^()]*\))*)`)
	// processCall captures the leading string literals of a call or template that starts a process.
	processCall = compileOnce(`(?:\b(?:system|[pP]open|run|call|check_call|check_output|sh|shell_exec|passthru|exec(?:a|File)?(?:Sync)?|spawn(?:Sync)?)\(|\$)` +
		`((?:[\s,\[]*f?` + stringLiteral + `)+)`)
	literalPattern     = compileOnce(stringLiteral)
	identifierPattern  = compileOnce(`[A-Z]?[a-z]+|[A-Z]+`)
	interpreterShebang = compileOnce(`^#![^\n]*\b(?:python|node|tsx|ts-node|zx|bun|deno|ruby|perl|php|uv)`)
)

func compileOnce(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// findProgramFile returns the source file that call passes to an interpreter, or "".
func findProgramFile(call step.Invocation) string {
	start := slices.IndexFunc(call.Words, func(word string) bool {
		return wordlist.Has(interpreters, strings.TrimRight(path.Base(word), "0123456789."))
	})
	// The interpreter must be the program or one of its wrappers, and not an argument.
	if start < 0 || start > len(call.Words)-len(call.Args) {
		return ""
	}
	for args := call.Words[start+1:]; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "-m" && len(args) > 1 && strings.Contains(args[1], "."):
			return strings.ReplaceAll(args[1], ".", "/") + ".py"
		case wordlist.Has("-m -c -e --check --test", arg):
			return ""
		case wordlist.Has("-r -W -X --require --import --loader --env-file --with --python", arg) && len(args) > 1:
			args = args[1:]
		case strings.HasPrefix(arg, "-") || wordlist.Has("run python python3", arg):
		case wordlist.Has(programExtensions, path.Ext(arg)):
			return arg
		default:
			return ""
		}
	}
	return ""
}

// inspectProgram judges source code that is not a shell script, and follows the commands that it starts. It does not follow imports.
func (t *traversal) inspectProgram(source string, f frame) bool {
	if len(source) > maxScriptSize {
		return true
	}
	source = nonExecutableText().ReplaceAllString(source, "")
	source = treeDeletion().ReplaceAllStringFunc(source, func(call string) string {
		if _, target, _ := strings.Cut(call, "("); isDisposableExpression(target) {
			return ""
		}
		return call
	})
	var commands []string
	source = processCall().ReplaceAllStringFunc(source, func(call string) string {
		command := strings.Join(listLiterals(call), " ")
		commands = append(commands, command)
		if strings.HasPrefix(command, "rm ") {
			return "" // inspectSource exempts generated files
		}
		return call
	})
	return step.IsDestructiveCode(source) || slices.ContainsFunc(commands, func(command string) bool { return t.inspectSource(command, f) })
}

// isDisposableExpression reports whether the path expression target names build output or a temporary directory.
func isDisposableExpression(target string) bool {
	if literals := listLiterals(target); len(literals) > 0 && isGenerated(path.Join(literals...)) {
		return true
	}
	return slices.ContainsFunc(identifierPattern().FindAllString(literalPattern().ReplaceAllString(target, ""), -1), func(word string) bool {
		return wordlist.Has("tmp temp tmpdir tempdir dist build", strings.ToLower(word))
	})
}

// listLiterals returns the string literals of code, without their quotes.
func listLiterals(code string) []string {
	literals := literalPattern().FindAllString(code, -1)
	for i, literal := range literals {
		literals[i] = literal[1 : len(literal)-1]
	}
	return literals
}
