package failures

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// These classes refine a stored class by the text of the command.
const (
	windowsCommand errorclass.Class = "windows-command"
	windowsPath    errorclass.Class = "windows-path"
)

// classRemedy describes a class whose remedy does not depend on the command.
type classRemedy struct {
	subject   string // what failed, for the evidence; empty to name the command
	isMachine bool
	sentence  string
	terms     string // see remedy.terms
}

// findClassRemedy returns the remedy that follows from class alone, if there is one.
func findClassRemedy(class errorclass.Class) (classRemedy, bool) {
	var r classRemedy
	switch class {
	case errorclass.UnmatchedGlob:
		r = classRemedy{"An unquoted glob", true, "The shell is zsh, where an unmatched glob aborts the command: quote arguments that contain `*`, `?` or brackets, " +
			"and use `find` for files that may not exist.", "quot\nglob|wildcard|bracket"}
	case errorclass.EqualsExpansion:
		r = classRemedy{"An unquoted word that starts with =", true, "The shell is zsh, where a bare word that starts with `=` aborts the command: " +
			"quote separators, as in `echo '==='`.", "quot\n==="}
	case errorclass.UnsplitVariable:
		r = classRemedy{"A command in a variable", true, "The shell is zsh, which does not split `$VAR` into words: write commands out, " +
			"or use a function or an array.", "zsh\nsplit"}
	case errorclass.ReservedVariable:
		r = classRemedy{"An assignment to a reserved variable", true, "The shell is zsh, which reserves `status` and `path`: give variables other names.", "zsh\nstatus\nvariable"}
	case errorclass.BashSyntax:
		r = classRemedy{"Bash syntax in zsh", true, "The shell is zsh: run scripts that use Bash-only expansions with `bash -c`.", "zsh\nbash -c"}
	case errorclass.FishSyntax:
		r = classRemedy{"Bash syntax in fish", true, "The shell is fish: run heredocs, loops and other Bash syntax with `bash -c`.", "fish\nbash|shell"}
	case errorclass.PowerShellSyntax:
		r = classRemedy{"Bash syntax in PowerShell", true, "The shell is PowerShell: use its syntax and cmdlets, not `&&`, heredocs or Unix utilities.",
			"powershell\n&&|cmdlet|syntax|shell is"}
	case windowsCommand:
		r = classRemedy{"A Windows command in Bash", true, "The shell is Bash: use Unix commands, not those of PowerShell or cmd.", "bash\npowershell|cmd"}
	case windowsPath:
		r = classRemedy{"A Windows path in Bash", true, "The shell is Bash, which removes unquoted backslashes: write Windows paths with forward slashes.",
			"path\nforward slash|backslash"}
	case errorclass.SedSyntax:
		r = classRemedy{"sed -i", true, "`sed` is the BSD version: to edit in place, write `sed -i ''`, not `sed -i`.",
			"sed \n-i ''|-i \"\"|bsd|gsed"}
	case errorclass.NoTerminal:
		r = classRemedy{"A container with a TTY", true, "Commands run without a terminal: do not pass `-t` or `-it` to `docker`, " +
			"and pass `-T` to `docker compose exec`.", "docker\ntty|-it|terminal"}
	case errorclass.EscapedBang:
		r = classRemedy{"An inline script that contains !", true, "The shell escapes `!` in inline scripts: pass such a script in a quoted heredoc or a file.", "`!\nheredoc|escap"}
	case errorclass.BlockedSleep:
		r = classRemedy{"Waiting with sleep", true, "Do not wait with `sleep`, which is blocked: run long commands in the background, " +
			"and continue when they finish.", "sleep\nbackground"}
	case errorclass.ManagedPython:
		r = classRemedy{"", true, "The system Python accepts no packages: install them in a virtual environment.", "pip|python\nvenv|virtual env"}
	case errorclass.NoUpstream:
		r = classRemedy{"", false, "Push a new branch with `git push -u origin HEAD`, because it has no upstream yet.", "push -u|--set-upstream"}
	case errorclass.MissingDirectory:
		r = classRemedy{"A path relative to another directory", false, "Use absolute paths, or `cd` to the repository root first: " +
			"an earlier `cd` may still be in effect.", "absolute path|working directory persists"}
	default:
	}
	return r, r.sentence != ""
}

// refineClass returns the class that the error and the commands show together, or errorclass.None if they contradict each other.
func (f *failedCall) refineClass() errorclass.Class {
	isConfirmed := true
	switch f.Class {
	case errorclass.MissingDirectory, errorclass.MissingFile, errorclass.UnmatchedPathspec:
		return f.refinePathClass()
	case errorclass.CommandNotFound:
		if isWindowsCommand(f.subject) && !f.hasProgram("pwsh powershell") {
			return windowsCommand
		}
	case errorclass.UnknownFlag:
		if f.subject != "" && f.subject[0] != '-' {
			return errorclass.Unclassified // an excess operand
		}
	case errorclass.NoUpstream:
		isConfirmed = f.hasProgram("git gh")
	case errorclass.SedSyntax:
		isConfirmed = strings.Contains(f.script, "sed -i ") && !wordlist.ContainsAnySubstring(f.script, "-i '' ", `-i "" `)
	case errorclass.UnsplitVariable:
		isConfirmed = strings.Contains(f.script, "$")
	case errorclass.EscapedBang:
		isConfirmed = strings.Contains(f.script, "!")
	default:
	}
	if !isConfirmed {
		return errorclass.None
	}
	return f.Class
}

func isWindowsCommand(program string) bool {
	verb, _, hasNoun := strings.Cut(program, "-")
	return wordlist.Has("del copy move ren cls", program) ||
		hasNoun && wordlist.Has("Get Set New Remove Select Where ForEach Test Start Stop Invoke Write Out Copy Move", verb)
}

// refinePathClass returns errorclass.MissingDirectory if a missing path exists relative to another directory.
func (f *failedCall) refinePathClass() errorclass.Class {
	hasDrivePath := slices.ContainsFunc(strings.Fields(f.script), func(word string) bool { return strings.Index(word, `:\`) == 1 })
	isRelativeCd := func(c command) bool { return c.directory != "" && !strings.ContainsAny(c.directory[:1], "/~$") }
	namesSubject := func(c command) bool {
		return c.getProgram() == "git" && slices.ContainsFunc(c.args, func(arg string) bool { return path.Base(arg) == path.Base(f.subject) })
	}
	switch {
	case hasDrivePath:
		return windowsPath
	case f.Class == errorclass.MissingDirectory && slices.ContainsFunc(f.commands, isRelativeCd),
		f.Class == errorclass.UnmatchedPathspec && f.subject != "" && slices.ContainsFunc(f.later, namesSubject),
		f.Class == errorclass.MissingFile && slices.ContainsFunc(f.commands, f.isRepeatedFromRoot):
		return errorclass.MissingDirectory
	case f.Class == errorclass.MissingFile:
		return errorclass.Unclassified
	}
	return errorclass.None
}

// isRepeatedFromRoot reports whether the program of failed later succeeded on one of its relative paths, made absolute or resolved from the repository root.
func (f *failedCall) isRepeatedFromRoot(failed command) bool {
	for _, relativePath := range failed.args {
		if failed.directory != "" || !strings.Contains(relativePath, "/") || strings.ContainsAny(relativePath[:1], "/~$-") {
			continue
		}
		if slices.ContainsFunc(f.later, func(c command) bool {
			return c.getProgram() == failed.getProgram() && !c.isAfterEdit &&
				(c.directory == "." && slices.Contains(c.args, relativePath) || slices.Contains(c.args, path.Join(f.project, relativePath)))
		}) {
			return true
		}
	}
	return false
}

// inferZshClass returns the class with which zsh always aborts f's script, or errorclass.None.
// zsh's message follows the output of the earlier commands, and is lost if that output is truncated.
func (f *failedCall) inferZshClass() errorclass.Class {
	for _, c := range f.commands {
		for _, arg := range c.args {
			if !c.isUnquoted(arg) {
				continue
			}
			if c.getProgram() == "echo" && strings.HasPrefix(arg, "==") {
				return errorclass.EqualsExpansion
			}
			if strings.HasPrefix(arg, "--") && strings.Contains(arg, "=*") {
				return errorclass.UnmatchedGlob
			}
		}
	}
	return errorclass.None
}

// applyClassRemedy returns the observation of f with the remedy known of class.
func (f *failedCall) applyClassRemedy(class errorclass.Class, known classRemedy) observation {
	o := observation{subject: known.subject, remedy: remedy{id: builtInID, isConclusive: true, sentence: known.sentence, terms: known.terms}}
	if !known.isMachine {
		o.project = f.project
	}
	o.causes = []cause{{o.project, string(class)}}
	if len(f.candidates) > 0 {
		o.head = f.candidates[0].formatHead()
	}
	isPush := func(c command) bool { return c.getProgram() == "git" && slices.Contains(c.args, "push") }
	if class == errorclass.NoUpstream {
		if slices.ContainsFunc(f.candidates, isPush) {
			o.head = "git push"
		}
		if slices.ContainsFunc(f.later, func(c command) bool {
			return isPush(c) && !c.hasFailed && wordlist.CountShared(c.args, []string{"-u", "--set-upstream"}) > 0
		}) {
			o.remedy.worked = "git push -u"
		}
	}
	o.subject = cmp.Or(o.subject, o.head, "A command")
	return o
}
