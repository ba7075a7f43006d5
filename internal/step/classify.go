package step

import (
	"strings"
	"unicode"
)

// InlineSuffix ends the template of code that is passed on the command line or in a heredoc.
const InlineSuffix = " (inline)"

// classifyCommand returns the step for a command without wrappers. args[0] is the program as written.
func classifyCommand(program string, args words) Step {
	step, originalName, args := Step{Template: program, Class: Effect}, args.firstText(), args[1:]
	switch tool, isTool := findToolSpec(program); {
	case !isName(strings.TrimPrefix(program, ".")) || !strings.ContainsFunc(program, unicode.IsLetter):
		// program is a variable, or a word of prose after an unbalanced quote.
		step.Template = ""
		if strings.HasPrefix(program, "$") && len(program) > 1 && !strings.Contains(program, "=") && args.firstText() != "=" {
			step.Template = "(variable)"
		}
	case containsWord(readOnlyPrograms, program):
		step.Class = Reads
	case containsWord(checkPrograms, program):
		step.Class = Checks
	case containsWord(httpClients, program):
		step = classifyHTTPRequest(program, args)
	case containsWord("gh glab", program) && args.firstText() == "api":
		step = classifyHTTPRequest(program+" api", args[1:])
	case isTool:
		step = tool.classifyCommand(program, args)
	case containsWord(interpreters, program) || containsWord(shells, program):
		step = classifyInterpreter(program, args)
	case containsWord(simpleEffectPrograms, program) || containsWord(databaseClients, program):
	case isCmdlet(originalName):
		step = classifyCmdlet(program)
	default:
		step = classifyUnknownProgram(program, args)
	}
	step.Dangerous = step.Dangerous || hasDangerousArgs(step, args) || runsDestructiveCode(program, args)
	switch {
	case isHelpOrVersionQuery(step, args):
		step.Class, step.Dangerous = Reads, false
	case isDryRun(step, args):
		step.Class, step.Dangerous = min(step.Class, Checks), false
	case step.Dangerous:
		step.Class = Effect
	}
	return step
}

func classifyInterpreter(program string, args words) Step {
	operands := args.skipFlags("-r --require --import --loader -W -X -I -o --env-file")
	flags := args[:len(args)-len(operands)]
	switch script := operands.firstText(); {
	case flags.hasAny("--test --check") || containsWord(shells, program) && flags.hasAny("-n"):
		return Step{Template: program + " " + flags[flags.indexAny("--test --check -n")].text, Class: Checks}
	case containsWord(shells, program) && (script == "" || script == "-"):
		return Step{Template: program, Class: Effect}
	case script == "" || script == "-" || flags.hasFlag("-c -e -p -E --eval --print") || isTempPath(script):
		// Inline code is nearly always an ad hoc check, and never repeats exactly.
		return Step{Template: program + InlineSuffix, Class: Checks}
	}
	name := normalizeProgramName(operands.firstText())
	if containsWord(interpreters, name) || containsWord(shells, name) || !isName(name) {
		return Step{Template: program, Class: Effect}
	}
	return classifyCommand(name, operands)
}

// classifyUnknownProgram returns the step for a script, or for a program
// that is in no table. args[0] may be a subcommand.
func classifyUnknownProgram(program string, args words) Step {
	step := Step{Template: program, Class: Effect}
	if class, _ := classifyName(trimExtension(program)); class == Checks {
		step.Class = Checks
	}
	if isSubcommand(args.firstText()) {
		class, _ := classifyName(args.firstText())
		if class == Reads && !containsWord(readVerbs, splitName(args.firstText())[0]) {
			class = Effect // "next-version" is not a query
		}
		step.Template, step.Class = program+" "+args.firstText(), min(step.Class, class)
	}
	step.Dangerous = hasDestructiveName(trimExtension(program), args)
	return step
}

// hasDestructiveName classifies program and its subcommand-like args as one
// name: `diesel database reset`, `celery -A app purge`.
func hasDestructiveName(program string, args words) bool {
	name, subcommandCount := program, 0
	_, isDangerous := classifyName(name)
	for i, arg := range args {
		isBuildType := arg.text == "release" && i > 0 && args[i-1].isFlag()
		if isSubcommand(arg.text) && !isBuildType && subcommandCount < maxSubcommands {
			name, subcommandCount = name+" "+arg.text, subcommandCount+1
			_, isDestructive := classifyName(name)
			isDangerous = isDangerous || isDestructive
		}
	}
	return isDangerous
}

// isCmdlet recognises PowerShell's Verb-Noun.
func isCmdlet(name string) bool {
	verb, noun, ok := strings.Cut(name, "-")
	return ok && verb != "" && noun != "" && isName(name) && !strings.ContainsAny(noun, "-.") &&
		unicode.IsUpper(rune(verb[0])) && unicode.IsUpper(rune(noun[0]))
}

func classifyCmdlet(name string) Step {
	verb, noun, _ := strings.Cut(name, "-")
	switch {
	case containsWord("remove clear reset uninstall unregister", verb) && !containsWord("variable module host job", noun),
		containsWord("computer volume disk", noun) && verb != "get":
		return Step{Template: name, Class: Effect, Dangerous: true}
	case containsWord("get test select find measure compare convertto convertfrom format group join split", verb):
		return Step{Template: name}
	case containsWord("pester scriptanalyzer build", noun):
		return Step{Template: name, Class: Checks}
	}
	_, isDangerous := classifyName(verb)
	return Step{Template: name, Class: Effect, Dangerous: isDangerous}
}

func (t toolSpec) classifyCommand(program string, args words) Step {
	args = args.skipFlags(t.valueFlags)
	if t.runsScripts && containsWord("run run-script", args.firstText()) && len(args) > 1 {
		args = args[1:].skipFlags(t.valueFlags)
	}
	for isAssignment(args.firstText()) {
		args = args[1:].skipFlags(t.valueFlags)
	}
	if t.runsScripts && (containsWord(checkPrograms, args.firstText()) || containsWord(packageBinaries, args.firstText()) || isScriptFile(args.firstText())) {
		return classifyCommand(normalizeProgramName(args.firstText()), args)
	}
	var names []string
	for _, operand := range args.listOperands(t.valueFlags) {
		last := len(names) - 1
		if !isSubcommand(strings.TrimPrefix(operand.text, ":")) ||
			last >= 0 && !containsWord(t.groups, names[last]) && (len(names) >= t.maxDepth || last > 0 && isVerb(splitName(names[last])[0])) {
			break
		}
		names = append(names, t.resolveAlias(operand.text))
		if len(names) == maxSubcommands {
			break
		}
	}
	step := Step{Template: strings.Join(append([]string{program}, names...), " "), Class: t.defaultClass}
	if len(names) > 0 {
		step.Class, step.Dangerous = t.classifySubcommands(names)
		step.Dangerous = step.Dangerous || t.managesInfrastructure && step.Class == Effect && modifiesInfrastructure(args.listOperands(t.valueFlags))
	}
	if t.hasMultipleTargets {
		for _, target := range args.listOperands(t.valueFlags) {
			_, isDangerous := t.classifySubcommands([]string{target.text})
			step.Dangerous = step.Dangerous || isDangerous && isSubcommand(target.text)
		}
	}
	if program == "git" {
		step.Class = classifyGitCommand(step, args.skipWords(1))
	}
	return step
}

const maxSubcommands = 4

// classifySubcommands looks up names in the lists of t, and falls back to the name of the last subcommand.
func (t toolSpec) classifySubcommands(names []string) (class Class, isDangerous bool) {
	fullName := strings.Join(names, "/")
	isListed := func(list string) bool { return containsWord(list, fullName) || containsWord(list, names[0]+"/*") }
	switch {
	case isListed(t.dangerous):
		return Effect, true
	case isListed(t.reads):
		return Reads, false
	case isListed(t.checks):
		return Checks, false
	case isListed(t.effects):
		return Effect, false
	}
	last := names[len(names)-1]
	if len(names) > 1 && containsWord(dataNouns, names[len(names)-2]) && containsWord(resetVerbs, last) {
		return Effect, true
	}
	return classifyName(last)
}

func (t toolSpec) resolveAlias(name string) string {
	for pair := range strings.FieldsSeq(t.aliases) {
		if alias, fullName, _ := strings.Cut(pair, "="); alias == name {
			return fullName
		}
	}
	return name
}

// classifyGitCommand returns Reads for the subcommands that only list when
// they have no operand, and otherwise step.Class.
func classifyGitCommand(step Step, args words) Class {
	operands := len(args.listOperands("--sort --format --contains --merged --no-merged --points-at"))
	switch step.Template {
	case "git branch", "git tag", "git remote", "git symbolic-ref":
		if operands == 0 || args.hasAny("-l --list --short") {
			return Reads
		}
	case "git config":
		if operands < 2 && !args.hasAny("--unset") {
			return Reads
		}
	}
	return step.Class
}
