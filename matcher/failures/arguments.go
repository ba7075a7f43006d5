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

// argumentEdit is the difference between the arguments of two commands that have the same launcher.
type argumentEdit struct {
	failed, fixed  command
	removed, added []string
}

// describeArgumentEdit returns the remedy that changes the arguments of failed to those of fixed.
func (f *failedCall) describeArgumentEdit(failed, fixed command) remedy {
	const maxWordCount = 4
	e := argumentEdit{failed, fixed, subtractWords(failed.args, fixed.args), subtractWords(fixed.args, failed.args)}
	switch {
	case f.Class == errorclass.CommandNotFound:
		return remedy{} // the program never read its arguments
	case f.Class == errorclass.UnknownFlag:
		return e.describeUnknownFlag(f.subject)
	case len(e.added)+len(e.removed) == 0 && countQuotes(fixed.source) > countQuotes(failed.source):
		return newRemedy("quote", "Quote the arguments of "+targetPlaceholder+".", failed.formatHead(), failed.formatHead()+" with quotes", failed.getProgram(), "quot")
	case len(e.added) > 0 && slices.EqualFunc(e.added, e.removed, func(after, before string) bool { return before != "" && before[0] == '/' && after == "/"+before }):
		r := newRemedy("//", "Git Bash converts arguments such as `/F` to paths: double the slash in the options of "+targetPlaceholder+", as in `//F`.",
			failed.getProgram(), failed.getProgram()+" with //", failed.getProgram(), " //|`//")
		r.isMachine = true
		return r
	case len(e.added)+len(e.removed) == 0 || len(e.added)+len(e.removed) > maxWordCount || !isPlainText(joinWords(slices.Concat(e.removed, e.added))):
		return remedy{}
	case f.Class == errorclass.UnknownSubcommand && slices.Contains(e.removed, f.subject):
		return e.describeUnknownSubcommand(f.subject)
	case f.Class == errorclass.Unclassified && fixed.isPiped && !failed.isPiped && failed.isCheck():
		return remedy{} // a rerun that filters the output of a check succeeds whatever its result
	case len(e.removed) == 0:
		r := e.describeAddition()
		r.isConclusive = f.Class == errorclass.MissingManifest && strings.ContainsAny(strings.Join(e.added, ""), "/.")
		return r
	case f.Class != errorclass.Unclassified || failed.formatOperation() != fixed.formatOperation() || slices.ContainsFunc(e.removed, isRestriction):
		return remedy{}
	case len(e.removed) == 1 && len(e.added) == 1:
		return e.describeReplacement()
	case len(e.added) == 0 && len(e.removed) <= 2 && isFlag(e.removed[0]) && !isIncidentalWord(e.removed[0]) && !failed.isCheck() &&
		failed.getProgram() != "git": // git's flags select another operation, as in "switch -c"
		flag, _, _ := strings.Cut(e.removed[0], "=")
		return newRemedy("without "+flag, "Run "+targetPlaceholder+" without `"+flag+"`.", failed.formatHead(), failed.formatHead()+" without "+flag, failed.getProgram(), flag)
	}
	return remedy{}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func countQuotes(source string) int { return strings.Count(source, `"`) + strings.Count(source, "'") }

func (e argumentEdit) describeUnknownFlag(flag string) remedy {
	if e.failed.formatOperation() != e.fixed.formatOperation() || e.fixed.findWord(errorclass.HashText(flag)) == flag || !isPlainText(flag) {
		return remedy{}
	}
	head := e.fixed.formatHead()
	r := newRemedy("without "+flag, "Run "+targetPlaceholder+" without `"+flag+"`, which is not supported.", head, head+" without "+flag, e.failed.getProgram(), flag)
	r.isConclusive = true
	// Another flag is the replacement only if nothing else changed.
	if len(e.added) > 0 && len(e.added) <= 2 && (len(e.removed) == 1 || len(e.removed) == 2 && !isFlag(e.removed[1])) && isFlag(e.added[0]) {
		replacement, _, _ := strings.Cut(e.added[0], "=")
		if len(flag) == 2 && len(replacement) == len(e.removed[0]) && replacement[1] != '-' {
			replacement = "-" + strings.Join(subtractWords(strings.Split(replacement, ""), strings.Split(e.removed[0], "")), "") // combined flags
		}
		if isFlag(replacement) && isPlainText(replacement) && (replacement == "-t" || !isIncidentalWord(replacement)) {
			r.sentence, r.worked, r.template = fmt.Sprintf("`%s` has no `%s` option: use `%s`.", head, flag, replacement), head+" "+replacement, ""
		}
	}
	return r
}

func (e argumentEdit) describeUnknownSubcommand(name string) remedy {
	const minSharedLength = 4
	if len(e.added) != 1 || len(e.removed) != 1 || isFlag(e.added[0]) {
		return remedy{}
	}
	format := func(c command, word string) string {
		return joinWords(slices.Concat(c.launcher, c.args[:slices.Index(c.args, word)+1]))
	}
	after := format(e.fixed, e.added[0])
	r := newReplacement(after, format(e.failed, name), after)
	r.isConclusive = len(name) >= minSharedLength && strings.Contains(e.added[0], name[:minSharedLength])
	if !r.isConclusive && e.failed.isCheck() != e.fixed.isCheck() {
		return remedy{}
	}
	return r
}

// describeAddition returns the remedy of adding a flag, a subcommand or a project file. Any other operand only selects less work.
func (e argumentEdit) describeAddition() remedy {
	head, program, text := e.failed.formatHead(), e.failed.getProgram(), joinWords(e.added)
	switch first := e.added[0]; {
	case slices.ContainsFunc(e.added, func(word string) bool { return isFlag(word) && isIncidentalWord(word) }):
	case first == "-C" && !isSubdirectory(e.added[len(e.added)-1]): // the path of one checkout
	case text == "--":
		return newRemedy(text, "Put `--` before the operands of "+targetPlaceholder+".", head, head+" --", e.failed.formatOperation(), " -- ")
	case isFlag(first) && (first != "--" || isFlag(e.added[1])) || wordlist.Has(".sln .slnx .csproj .fsproj", path.Ext(text)):
		name, _, _ := strings.Cut(first, "=")
		worked := head + " " + text
		if position := slices.Index(e.fixed.args, first); position < len(e.failed.listSubcommands()) {
			head = joinWords(slices.Concat(e.fixed.launcher, e.fixed.args[:position])) // a global flag precedes the subcommand
			worked = head + " " + text
		}
		return newRemedy(strings.ReplaceAll(text, "=", " "), "Pass `"+text+"` to "+targetPlaceholder+".", head, worked, program, name)
	case len(e.added) == 1 && len(e.failed.args) > 0 && e.fixed.args[0] == first && isName(first) && !isIncidentalWord(first):
		before, after := joinWords(e.failed.launcher), joinWords(e.fixed.launcher)+" "+first
		if first == "run" {
			before, after = head, e.fixed.formatHead()
		}
		r := newReplacement(program+" "+first, before, after)
		r.terms = strings.TrimPrefix(after, findRunner(e.fixed.launcher)+" ")
		return r
	}
	return remedy{}
}

// describeReplacement returns the remedy of replacing one flag by another, or one name by a variant of it.
func (e argumentEdit) describeReplacement() remedy {
	before, after := e.removed[0], e.added[0]
	if branches := []string{"main", "master", "trunk", "develop"}; wordlist.Has("git gh", e.failed.getProgram()) {
		if a, b := findToken(before, branches), findToken(after, branches); a != "" && strings.Replace(before, a, b, 1) == after && b != "" {
			r := newReplacement(a+" "+b, a, b)
			r.sentence, r.worked, r.terms = fmt.Sprintf("The base branch is `%s`, not `%s`.", b, a), e.fixed.formatHead()+" with "+b, "branch"+termSeparator+b
			return r
		}
	}
	isFlagReplaced := strings.HasPrefix(before, "--") && strings.HasPrefix(after, "--") &&
		!isRestriction(after) && !isIncidentalWord(before) && !isIncidentalWord(after) && (!e.failed.isCheck() || isRenamed(before, after))
	if !isFlagReplaced && !isVariant(before, after) {
		return remedy{}
	}
	if before, after = joinWords(e.removed), joinWords(e.added); isRenamed(before, after) {
		before, _, _ = strings.Cut(before, "=")
		after, _, _ = strings.Cut(after, "=")
	}
	id, head := after, e.failed.formatHead()
	template := "With " + targetPlaceholder + ", use `" + after + "` instead of `" + before + "`."
	if scope, isScoped := strings.CutSuffix(after, before); isScoped {
		id, template = scope, "With "+targetPlaceholder+", name packages with their scope: `"+after+"`, not `"+before+"`."
	}
	return newRemedy(id, template, head, head+" with "+after, e.failed.getProgram(), strings.Trim(id, "'"))
}

// isRenamed reports whether the name of the flag after extends that of the flag before.
func isRenamed(before, after string) bool {
	before, _, _ = strings.Cut(before, "=")
	after, _, _ = strings.Cut(after, "=")
	return isFlag(before) && before != after && strings.HasPrefix(after, before)
}

// findToken returns the first run of letters in word that is one of tokens, or "".
func findToken(word string, tokens []string) string {
	for token := range strings.FieldsFuncSeq(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(tokens, token) {
			return token
		}
	}
	return ""
}

// isVariant reports whether after is the name before with a scope, as in "@shop/api", or with another version or port.
func isVariant(before, after string) bool {
	removeDigits := func(word string) string { return strings.Join(strings.FieldsFunc(word, unicode.IsDigit), "") }
	return strings.HasPrefix(after, "@") && strings.HasSuffix(after, "/"+before) ||
		removeDigits(before) == removeDigits(after) && strings.ContainsAny(before, ":= ")
}
