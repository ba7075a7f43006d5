package failures

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// findSubstitution returns the remedy of using the program of fixed for the job of failed.
func (f *failedCall) findSubstitution(failed, fixed command) remedy {
	before, after := failed.getProgram(), fixed.getProgram()
	isMissing := f.Class == errorclass.CommandNotFound
	if before == after {
		return f.findAPIRequest(failed, fixed)
	}
	r := remedy{id: "program " + after, terms: before + termSeparator + after}
	switch {
	case isPackageManager(before) && isPackageManager(after) && len(failed.launcher) == 1 && len(fixed.launcher) == 1:
		// The error of a failed check says nothing about the package manager.
		if !isMissing && failed.isCheck() || len(subtractWords(failed.args, fixed.args)) > 1 {
			return remedy{}
		}
		r.sentence, r.worked, r.terms = fmt.Sprintf("Use `%s` instead of `%s`.", after, before), fixed.formatHead(), after
		return r
	case isMissing && isEquivalent(before, after):
		r.worked, r.isConclusive, r.isMachine = after, true, true
	case isMissing && isTaskFor(failed, fixed):
		r.worked = fixed.formatHead()
	case (isMissing || f.Class == errorclass.MissingModule) && fixed.isInlineScript() &&
		slices.ContainsFunc(fixed.listTokens(), func(token string) bool { return isDataFile(token) && strings.Contains(f.script, path.Clean(token)) }):
		r.worked, r.isMachine, r.isConclusive = joinWords(fixed.launcher)+" "+fixed.args[0], true, isMissing
	default:
		return remedy{}
	}
	if isMissing {
		r.sentence = fmt.Sprintf("`%s` is not installed: use `%s` instead.", f.subject, r.worked)
		return r
	}
	module := failed.findInlineModule(f.Hash)
	if module == "" {
		return remedy{}
	}
	r.sentence = fmt.Sprintf("`%s` has no `%s` module: use `%s` for scripts that need it.", joinWords(failed.launcher), module, r.worked)
	r.terms += termSeparator + module
	return r
}

// findAPIRequest returns the remedy of using `gh api`, if fixed requests the issue or pull request that failed could not view or edit.
func (f *failedCall) findAPIRequest(failed, fixed command) remedy {
	operation := failed.formatOperation()
	if f.Class != errorclass.Unclassified || !slices.Contains([]string{"gh pr edit", "gh pr view", "gh issue edit", "gh issue view"}, operation) ||
		len(failed.args) < 3 || len(fixed.args) == 0 || fixed.args[0] != "api" ||
		!slices.ContainsFunc(fixed.args, func(arg string) bool { return strings.HasSuffix(arg, "/"+failed.args[2]) }) {
		return remedy{}
	}
	return newRemedy("api", "Use `gh api` instead of "+targetPlaceholder+".", operation, "gh api", "gh api", operation)
}

func isPackageManager(program string) bool { return wordlist.Has("npm pnpm yarn bun", program) }

// isEquivalent reports whether the programs a and b do the same job.
func isEquivalent(a, b string) bool {
	return slices.ContainsFunc([]string{"rg ag ack grep", "fd tree find", "wget curl", "docker podman", "pip uv", "ss netstat lsof", "sha256sum shasum"},
		func(programs string) bool { return wordlist.Has(programs, a) && wordlist.Has(programs, b) })
}

// isTaskFor reports whether fixed runs a project task that is named after failed, as "make lint" is after "golangci-lint".
func isTaskFor(failed, fixed command) bool {
	const minNameLength = 3
	subcommands := fixed.listSubcommands()
	if len(subcommands) == 0 || !isPackageManager(fixed.getProgram()) && !wordlist.Has("make just task mise", fixed.getProgram()) {
		return false
	}
	name := subcommands[len(subcommands)-1]
	return len(name) >= minNameLength && strings.Contains(failed.formatOperation(), name)
}

// findInlineModule returns the token whose errorclass.HashText is hash, if c is an inline script for the machine's interpreter, or "".
func (c command) findInlineModule(hash string) string {
	if hash == "" || !c.isInlineScript() || findRunner(c.launcher) != "" {
		return ""
	}
	for _, token := range c.listTokens() {
		if errorclass.HashText(token) == hash && isPlainText(token) {
			return token
		}
	}
	return ""
}

// isInlineScript reports whether c passes source code to an interpreter as an argument.
func (c command) isInlineScript() bool {
	return wordlist.Has("python node bun ruby perl php", c.getProgram()) && len(c.args) > 1 && wordlist.Has("-c -e -p -r --eval", c.args[0])
}

// listTokens returns the identifiers and paths in the arguments of c.
func (c command) listTokens() []string {
	return strings.FieldsFunc(strings.Join(c.args, " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
}

// isDataFile reports whether token has the extension of a data file, which distinguishes a path from a member access such as "sys.argv".
func isDataFile(token string) bool {
	extension := path.Ext(token)
	return extension != "" && wordlist.Has(".json .jsonl .yaml .yml .toml .xml .html .csv .tsv .xlsx .parquet .db .sqlite .pdf .png .jpg .svg .md .txt", extension)
}
