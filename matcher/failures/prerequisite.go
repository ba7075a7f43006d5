package failures

import (
	"slices"
	"strings"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// findPrerequisite returns the remedy of running another command first, if failed then succeeded with no file edit in between.
func (f *failedCall) findPrerequisite(failed command) remedy {
	verbs := "start up init generate codegen build sync fetch"
	if f.Class == errorclass.StoppedService {
		verbs = "start up"
	}
	var r remedy
	for _, c := range f.later {
		switch {
		case c.isAfterEdit:
			return remedy{}
		case c.formatOperation() == failed.formatOperation():
			if f.Class == errorclass.Unclassified && !c.isSame(failed) {
				return remedy{}
			}
			return r
		case c.hasFailed || !isPrerequisite(c, verbs):
		default:
			text := joinWords(slices.Concat(c.launcher, c.args))
			if isSubdirectory(c.directory) && c.directory != failed.directory {
				text = "cd " + c.directory + " && " + text
			}
			template := "Run `" + text + "` before " + targetPlaceholder + "."
			if f.Class == errorclass.StoppedService {
				template = "If " + targetPlaceholder + " cannot connect, run `" + text + "` first."
			}
			r = newRemedy("after "+c.formatOperation(), template, failed.formatHead(), text, c.formatOperation(), "before|first")
			r.isAnyProgram, r.isMachine = true, wordlist.Has("colima orb orbctl brew open", c.getProgram())
		}
	}
	return remedy{}
}

// isPrerequisite reports whether c is safe and one of verbs names its operation, as in "make db-up" or "brew services start redis".
func isPrerequisite(c command, verbs string) bool {
	const maxOperationLength = 2
	words := slices.Concat(c.launcher, c.args)
	operation := strings.Join(c.args[:min(maxOperationLength, len(c.args))], " ")
	hasVerb := slices.ContainsFunc(strings.FieldsFunc(operation, func(r rune) bool { return strings.ContainsRune(" :-_", r) }),
		func(word string) bool { return wordlist.Has(verbs, word) })
	return (hasVerb || c.getProgram() == "open" && operation == "-a Docker") && !c.isUtility() && !isDangerous(c) &&
		!slices.ContainsFunc(words, isBypassWord) && isPlainText(joinWords(words))
}

// findInstallation returns the remedy of running fixed first, if it installs all dependencies of the project in which failed ran.
func (f *failedCall) findInstallation(failed, fixed command) remedy {
	operation := fixed.formatOperation()
	isPythonInstaller := operation == "poetry install" || operation == "uv sync"
	isInstaller := slices.Contains([]string{"npm install", "npm i", "npm ci", "pnpm install", "pnpm i", "yarn install", "bun install",
		"bundle install", "composer install", "dotnet restore"}, operation)
	switch {
	case f.Class == errorclass.MissingModule && isPythonInstaller && findRunner(failed.launcher) != "", f.Class == errorclass.MissingDependency && isInstaller:
	case f.Class == errorclass.CommandNotFound && (isInstaller || isPythonInstaller) && f.isRerun(failed):
	default:
		return remedy{}
	}
	if slices.ContainsFunc(fixed.args[1:], func(arg string) bool { return !isFlag(arg) }) ||
		isSubdirectory(fixed.directory) && isSubdirectory(failed.directory) && fixed.directory != failed.directory {
		return remedy{}
	}
	location := ""
	if isSubdirectory(fixed.directory) {
		location = " in `" + fixed.directory + "/`"
	}
	r := newRemedy("install "+fixed.getProgram(), "In a new checkout or worktree, run `"+operation+"`"+location+" before "+targetPlaceholder+".",
		failed.formatHead(), operation, operation, "before|first|worktree")
	r.isAnyProgram = true
	return r
}

// isRerun reports whether the program of failed later started in the same way.
func (f *failedCall) isRerun(failed command) bool {
	return slices.ContainsFunc(f.later, func(c command) bool { return slices.Equal(c.launcher, failed.launcher) })
}
