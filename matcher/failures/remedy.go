package failures

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// remedy is what to do instead of a failed command. Its text is constant, or comes from redacted commands.
type remedy struct {
	id       string // equal for the same edit to different commands; empty if no remedy is known
	sentence string
	// template, if not empty, is the sentence for several commands. The list of their targets replaces targetPlaceholder.
	template, target string
	worked           string // the command that succeeded, if one did
	// terms, separated by termSeparator, occur in one line of an instruction file that has the remedy. "|" separates alternatives.
	terms string
	// isConclusive is true if the error's class explains the edit, so that one observation suffices.
	isConclusive bool

	// These fields are not stored.
	isMachine    bool // it changes the shell or PATH, and uses nothing of the project
	isAnyProgram bool // it has the same meaning for every program
}

const (
	termSeparator     = "\n"
	targetPlaceholder = "\x00"
	// builtInID is the id of a remedy that follows from the class alone, and so need not be observed.
	builtInID = "built-in"
)

// newRemedy returns the remedy whose sentence is template for the one command target.
func newRemedy(id, template, target, worked string, terms ...string) remedy {
	return remedy{
		id: id, sentence: strings.Replace(template, targetPlaceholder, "`"+target+"`", 1), template: template, target: target,
		worked: worked, terms: strings.Join(terms, termSeparator),
	}
}

func newReplacement(id, failed, fixed string) remedy {
	return remedy{id: id, sentence: fmt.Sprintf("Use `%s` instead of `%s`.", fixed, failed), worked: fixed, terms: id}
}

// findEdit returns the remedy that turns failed into fixed, if they are similar commands.
func (f *failedCall) findEdit(failed, fixed command) remedy {
	isSameOperation := failed.formatOperation() == fixed.formatOperation()
	hasSameArgs := len(subtractWords(failed.args, fixed.args))+len(subtractWords(fixed.args, failed.args)) == 0
	// An unclassified failure needs the same arguments, because a rerun with others may do a different job.
	isRerun := isSameOperation && (hasSameArgs || f.Class != errorclass.Unclassified)
	isFlagError := f.Class == errorclass.UnknownFlag || f.Class == errorclass.UnknownSubcommand
	switch {
	case len(subtractWords(fixed.setup, failed.setup)) > 0 && isRerun && !isFlagError:
		return describeSetupEdit(failed, fixed)
	case !slices.Equal(failed.launcher, fixed.launcher):
		if isRerun && !isFlagError || hasSameArgs && len(failed.args) > 0 && !fixed.isUtility() {
			return f.describeLauncherEdit(failed, fixed)
		}
	case failed.directory == fixed.directory || f.Class == errorclass.UnknownFlag:
		return f.describeArgumentEdit(failed, fixed)
	case isSameOperation && f.Class == errorclass.MissingManifest && isSubdirectory(fixed.directory):
		return describeSubprojectEdit(fixed)
	case isSameOperation && (hasSameArgs || f.Class == errorclass.MissingManifest):
		return describeDirectoryEdit(failed, fixed)
	case f.Class == errorclass.UnknownSubcommand:
		return f.describeArgumentEdit(failed, fixed)
	}
	return remedy{}
}

// moveWrapperToLauncher returns fixed with a longer launcher, if it runs failed through a
// wrapper that package step does not know: "fvm flutter" for "flutter", or "docker compose" for "docker-compose".
func moveWrapperToLauncher(failed, fixed command) command {
	const maxWrapperArgCount = 3
	count := len(fixed.args) - len(failed.args)
	if count < 1 || count > maxWrapperArgCount || fixed.isUtility() || failed.getProgram() == fixed.getProgram() || !slices.Equal(fixed.args[count:], failed.args) {
		return fixed
	}
	last, program := fixed.args[count-1], failed.launcher[len(failed.launcher)-1]
	switch {
	case fixed.getProgram()+"-"+last == program:
		fixed.launcher, fixed.args = slices.Concat(fixed.launcher, fixed.args[:count]), failed.args
	case path.Clean(last) == path.Clean(program) && (len(failed.args) > 0 || wordlist.Has("bash sh", fixed.getProgram())):
		fixed.launcher, fixed.args = slices.Concat(fixed.launcher, fixed.args[:count-1], []string{program}), failed.args
	}
	return fixed
}

// describeSetupEdit returns the remedy of changing the environment earlier in the same call.
func describeSetupEdit(failed, fixed command) remedy {
	setup := strings.Join(fixed.setup, " && ")
	if !isPlainText(setup) {
		return remedy{}
	}
	var id, terms string
	for _, statement := range subtractWords(fixed.setup, failed.setup) {
		switch words := append(strings.Fields(statement), ""); words[0] {
		case "set":
		case "export":
			if isIncidentalWord(words[1]) {
				return remedy{}
			}
			id = identifyAssignment(words[1])
			terms = id
		case "source", ".":
			id, terms = words[1], strings.TrimLeft(words[1], "~./")+termSeparator+"source|activate|load|before"
		case "eval":
			id = strings.Trim(words[1], `"$()`)
			terms = id
		default:
			id = words[0] + " " + words[1]
			terms = id
		}
	}
	r := newRemedy(id, "Run `"+setup+"` before "+targetPlaceholder+", in the same shell call.", joinWords(fixed.launcher), setup+" && "+fixed.formatHead(), terms)
	r.isConclusive, r.isAnyProgram, r.isMachine = true, true, strings.HasPrefix(setup, "eval ") || namesMachinePath(setup)
	return r
}

// identifyAssignment returns the part of NAME=value that is equal for the same remedy: "NAME=", or for PATH the first directory.
func identifyAssignment(assignment string) string {
	name, value, _ := strings.Cut(assignment, "=")
	if name != "PATH" {
		return name + "="
	}
	directory, _, _ := strings.Cut(strings.NewReplacer(`"`, "", "$HOME", "", "~", "", "$PATH:", "").Replace(value), ":")
	return directory
}

// namesMachinePath reports whether text has a path outside the project.
func namesMachinePath(text string) bool {
	return wordlist.ContainsAnySubstring(" "+text, "~/", "$HOME", "$NVM_DIR", " /", "=/", `="/`, "$(/", "$(brew")
}

func (f *failedCall) describeLauncherEdit(failed, fixed command) remedy {
	before, after := joinWords(failed.launcher), joinWords(fixed.launcher)
	added, removed := subtractWords(fixed.launcher, failed.launcher), subtractWords(failed.launcher, fixed.launcher)
	r := newReplacement(after, before, after)
	r.worked, r.isMachine = fixed.formatHead(), namesMachinePath(strings.Join(added, " ")) || strings.Replace(before, "-", " ", 1) == after
	r.isConclusive = strings.Contains(strings.ReplaceAll(after, " ", "-"), failed.getProgram())
	switch runner := findRunner(fixed.launcher); {
	case len(added) == 0 && f.Class == errorclass.CommandNotFound && wordlist.Has("timeout gtimeout", f.subject):
		r.id, r.sentence, r.terms = "without timeout", "`"+f.subject+"` is not installed: run commands without it.", "`"+f.subject+"`"
		r.isMachine, r.isAnyProgram = true, true
		return r
	case len(added) == 0:
		if len(removed) == 0 || wordlist.Has("timeout gtimeout", removed[0]) || slices.ContainsFunc(removed, isRestriction) {
			return remedy{}
		}
		r.id = "without " + removed[0]
		return r
	case wordlist.Has("timeout time", added[0]) || strings.Contains(added[0], "=") && isIncidentalWord(added[0]):
		return remedy{}
	case strings.Index(added[0], "=") > 0:
		id := identifyAssignment(added[0])
		assignment := newRemedy(id, "Run "+targetPlaceholder+" with `"+joinWords(added)+"`.", failed.formatHead(), r.worked, id)
		if len(removed) == 0 && fixed.directory == failed.directory {
			assignment.isMachine, assignment.isConclusive, assignment.isAnyProgram = r.isMachine, true, true
			return assignment
		}
		r.id, r.terms = id, id
	case runner != "" && runner != findRunner(failed.launcher):
		r.id, r.terms = runner, runner
		if prefix, isWrapper := strings.CutSuffix(after, " "+fixed.launcher[len(fixed.launcher)-1]); isWrapper &&
			strings.HasPrefix(prefix, runner) && !strings.Contains(runner, "/") {
			r.template = "Run " + targetPlaceholder + " with `" + strings.TrimSuffix(prefix, " python -m") + "`."
		}
	case len(added) == 1 && wordlist.Has("bash sh", added[0]) && len(removed) == 0:
		r.id, r.terms, r.template = added[0], added[0]+termSeparator+failed.getProgram(), "Run "+targetPlaceholder+" with `"+added[0]+"`."
	case len(added) == 1:
		r.id, r.terms = added[0], added[0]+termSeparator+failed.getProgram()
	}
	r.target, r.isAnyProgram = failed.launcher[len(failed.launcher)-1], r.template != "" || strings.Contains(r.id, "/")
	if fixed.directory != failed.directory && isSubdirectory(fixed.directory) {
		r.sentence = fmt.Sprintf("Use `%s` in `%s/` instead of `%s`.", after, fixed.directory, before)
		r.template = strings.Replace(r.template, targetPlaceholder, targetPlaceholder+" in `"+fixed.directory+"/`", 1)
	}
	return r
}

// findRunner returns the start of launcher that selects the project's environment, such as "poetry run", or "".
func findRunner(launcher []string) string {
	switch first := launcher[0]; {
	case len(launcher) > 2 && wordlist.Has("run exec x compose", launcher[1]):
		return first + " " + launcher[1]
	case wordlist.Has("npx bunx", first) || len(launcher) > 1 && wordlist.Has("pnpm yarn bun", first):
		return first
	case strings.Contains(first, "/") && !path.IsAbs(first) && !strings.ContainsAny(first, "~$="):
		if directory := path.Dir(first); directory != "." {
			return directory
		}
		return first
	}
	return ""
}

func isSubdirectory(directory string) bool {
	return directory != "" && directory != "." && isPlainText(directory) && !strings.ContainsAny(directory[:1], "/~$-") &&
		!wordlist.ContainsAnySubstring(directory, "..", "worktrees/", ":")
}

func describeDirectoryEdit(failed, fixed command) remedy {
	if fixed.directory == "." {
		return newRemedy("cd", "Run "+targetPlaceholder+" in the repository root.", failed.formatHead(), fixed.formatHead(), failed.getProgram(), "root")
	}
	if !isSubdirectory(fixed.directory) {
		return remedy{}
	}
	return newRemedy("cd "+fixed.directory, "Run "+targetPlaceholder+" in `"+fixed.directory+"/`.", failed.formatHead(),
		"cd "+fixed.directory+" && "+fixed.formatHead(), failed.launcher[0], fixed.directory)
}

// describeSubprojectEdit names the directory of fixed only as an example, because a repository may have several subprojects.
func describeSubprojectEdit(fixed command) remedy {
	program := fixed.launcher[len(fixed.launcher)-1]
	if runner := findRunner(fixed.launcher); runner != "" {
		program = fixed.launcher[0]
	}
	r := newRemedy("subproject", "Run "+targetPlaceholder+" in the directory that has its project file, such as `"+fixed.directory+"/`.", program,
		"cd "+fixed.directory+" && "+fixed.formatHead(), program, fixed.directory)
	// Several programs may each need another directory.
	r.isConclusive, r.template = true, "Run "+targetPlaceholder+" in the directories that have their project files, such as `"+fixed.directory+"/` for `"+program+"`."
	return r
}
