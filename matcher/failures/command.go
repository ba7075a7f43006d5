package failures

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"spotter/internal/errorclass"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// command is one simple command of a shell call.
type command struct {
	setup     []string // the earlier statements of the call that change the environment, as written: "source .env"
	launcher  []string // the assignments, the wrappers and the program: "poetry run pytest"
	args      []string
	directory string // selected by an earlier cd, relative to the project where possible
	source    string
	isPiped   bool // a pipe or "||" hides its exit status

	// These fields describe a command that follows a failure.
	isAfterEdit bool // a file changed in between
	hasFailed   bool // it ran, and failed for a reason that is no cause, such as a failing test
}

// parseCommands returns the simple commands of script, which ran in project.
func parseCommands(script, project string) (commands []command) {
	var unsetPrefix []string
	environment := parseEnvironment(script)
	for _, invocation := range step.ListInvocations(script) {
		words := invocation.Words
		if words[0] == "unset" && len(words) == 2 {
			unsetPrefix = []string{"env", "-u", words[1]}
			continue
		}
		end := min(max(len(words)-len(invocation.Args), 0)+1, len(words))
		if end+1 < len(words) && words[end] == "-m" && strings.HasPrefix(path.Base(words[end-1]), "python") {
			end += 2
		}
		if slices.Contains(words[:end], "") {
			continue
		}
		c := command{setup: environment.listSetup(invocation.Start), args: words[end:], source: script[invocation.Start:invocation.End]}
		c.launcher = slices.Concat(unsetPrefix, environment.assignments[invocation.Start], words[:end])
		c.isPiped = strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(script[invocation.End:], " 2>&1"), " "), "|")
		if c.directory = invocation.Dir; c.directory != "" {
			c.directory = path.Clean(c.directory)
		}
		if rest, isInside := strings.CutPrefix(c.directory+"/", project+"/"); isInside && path.IsAbs(project) {
			c.directory = path.Clean(rest)
		}
		commands = append(commands, c)
	}
	return commands
}

// isSame reports whether c and other are the same command in the same environment.
func (c command) isSame(other command) bool {
	return c.directory == other.directory && slices.Equal(c.setup, other.setup) && slices.Equal(c.launcher, other.launcher) && slices.Equal(c.args, other.args)
}

// getProgram returns the program's name without its directory and version: "python" for ".venv/bin/python3".
func (c command) getProgram() string {
	return strings.TrimRight(path.Base(c.launcher[len(c.launcher)-1]), "0123456789.")
}

// listSubcommands returns the leading arguments that name an operation, such as "pr checks".
func (c command) listSubcommands() []string {
	limit := 1
	if wordlist.Has("gh glab aws az gcloud", c.getProgram()) || len(c.args) > 0 && wordlist.Has("run compose", c.args[0]) {
		limit = 2
	}
	if c.isUtility() || wordlist.Has("pytest jest rspec eslint prettier mypy black", c.getProgram()) {
		return nil // the first operand is a path
	}
	count := 0
	for count < min(limit, len(c.args)) && isName(c.args[count]) {
		count++
	}
	return c.args[:count]
}

func isName(word string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("-:_", r) })
}

// formatOperation returns the program and its subcommands.
func (c command) formatOperation() string {
	return strings.Join(append([]string{c.getProgram()}, c.listSubcommands()...), " ")
}

// formatHead returns the command up to its subcommands.
func (c command) formatHead() string {
	return joinWords(slices.Concat(c.launcher, c.listSubcommands()))
}

// isUnquoted reports whether arg is written in c without quotes.
func (c command) isUnquoted(arg string) bool {
	return !strings.Contains(arg, " ") && strings.Contains(c.source, " "+arg)
}

// isUtility reports whether the program is a shell utility, whose nonzero exit status is usually an answer and not an error.
func (c command) isUtility() bool {
	return wordlist.Has("echo printf cat head tail ls grep egrep rg find fd wc sort uniq cut tr sed awk tee test [ true false sleep which type command "+
		"diff cmp pgrep pkill kill lsof ps pwd mkdir rm cp mv touch stat date set source exit wait read", c.getProgram())
}

// findWord returns the word of c whose errorclass.HashText is hash, or "". A flag's value and the items of a list are separate words.
func (c command) findWord(hash string) string {
	for _, word := range slices.Concat(c.launcher, c.args) {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '=' || r == ',' }) {
			// An error names only the first part of a script such as "test:unit", and one letter of combined flags.
			name, _, _ := strings.Cut(part, ":")
			if hash != "" && errorclass.HashText(name) == hash {
				return part
			}
			index := strings.IndexFunc(part, func(r rune) bool { return r < unicode.MaxASCII && errorclass.HashText(string(r)) == hash })
			if index > 0 && part[0] == '-' && part[1] != '-' {
				return "-" + part[index:index+1]
			}
		}
	}
	return ""
}

func (c command) listSteps() []step.Step {
	return step.ParseCall(turn.Call{Tool: turn.Shell, Target: c.source})
}

// isCheck reports whether c builds, tests or lints.
func (c command) isCheck() bool {
	return slices.ContainsFunc(c.listSteps(), func(s step.Step) bool { return s.Class == step.Checks })
}

// joinWords returns words as shell text. An assignment is already as written.
func joinWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " *?&#") && !strings.ContainsAny(word, `"'$`) {
			quoted[i] = step.ShellQuote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// subtractWords returns the elements of a that are not in b.
func subtractWords(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}
