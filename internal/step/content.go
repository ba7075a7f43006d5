package step

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"spotter/internal/wordlist"
)

const (
	// printPrograms print their arguments.
	printPrograms = "echo printf print yes write-output"
	// fileWriterPrograms store their standard input in a file.
	fileWriterPrograms = "tee sponge dd patch apply_patch ed ex crontab " + powerShellWriters
	// powerShellWriters take the content as an argument or from a pipe.
	powerShellWriters = "set-content add-content out-file new-item tee-object writealltext writealllines appendalltext appendalllines"
	// contentPrograms can have file content among their arguments.
	contentPrograms = printPrograms + " apply_patch " + powerShellWriters + " " + textProcessors + " " + codeRunners
	// remoteRunners take a shell script as one argument, at a position that stripWrappers does not know.
	remoteRunners = "vagrant ansible fly flyctl gcloud aws az adb heroku tmux screen script"

	// DestructiveOmissionMarker replaces omitted text without which the command would no longer be classified as dangerous.
	DestructiveOmissionMarker = OmissionMarker + "destructive" + OmissionMarker
)

// omitFileContent replaces the text that command writes into a file with OmissionMarker. No dangerous step becomes a safe one.
func omitFileContent(command string) string {
	omitter := contentOmitter{marker: OmissionMarker, exceedsLimit: len(command) > MaxCommandLength}
	result := omitter.rewriteScript(command, false)
	if result == command {
		return result
	}
	if dangerousCount := countDangerousSteps(command); dangerousCount > 0 && countDangerousSteps(result) < dangerousCount {
		omitter.marker = DestructiveOmissionMarker
		return omitter.rewriteScript(command, false)
	}
	return result
}

func countDangerousSteps(command string) int {
	return len(slices.DeleteFunc(parseShellSteps(command), func(s Step) bool { return !s.Dangerous }))
}

// markOmittedDanger classifies the steps of command that contain DestructiveOmissionMarker as dangerous.
func markOmittedDanger(steps []Step, command string) []Step {
	if !strings.Contains(command, DestructiveOmissionMarker) {
		return steps
	}
	hasMarkedStep := false
	for i := range steps {
		if strings.Contains(steps[i].Command, DestructiveOmissionMarker) {
			steps[i].Class, steps[i].Dangerous, hasMarkedStep = Effect, true, true
		}
	}
	if hasMarkedStep {
		return steps
	}
	return append(steps, Step{Template: "sh" + InlineSuffix, Class: Effect, Dangerous: true, Command: command})
}

// contentOmitter holds the options that a script shares with the scripts nested in it.
type contentOmitter struct {
	marker       string
	exceedsLimit bool // the outermost command will be truncated
	depth        int
}

// rewriteScript returns script without file content. isRedirected reports that the script's output goes to a file.
func (o contentOmitter) rewriteScript(script string, isRedirected bool) string {
	// Most commands run no such program, and need no parser.
	lower := lowerASCII(script)
	first := indexProgram(lower, contentPrograms+" <<<")
	if first < 0 && !hasRedirection(script) {
		return script
	}
	file, ok := parseScript(script)
	switch {
	case !ok && first < 0:
		return script
	case !ok:
		return o.truncateUnparsed(script, lower, first, isRedirected)
	}
	finder := contentFinder{contentOmitter: o, source: script}
	finder.visit(file, isRedirected)
	finder.omitVariables()
	return applySplices(script, finder.splices)
}

// truncateUnparsed ends a script that may write a file after the program name at index start.
// Without a syntax tree, all that follows may be content.
func (o contentOmitter) truncateUnparsed(script, lower string, start int, isRedirected bool) string {
	if !isRedirected && !strings.HasSuffix(script, OmissionMarker) && !wordlist.ContainsAnySubstring(lower, " -i", " -pi") &&
		strings.Count(lower, ">") == strings.Count(lower, "2>&1") && indexProgram(lower, fileWriterPrograms) < 0 && !codeWritesFile(lower) {
		return script
	}
	end := start + len(script[start:]) - len(strings.TrimLeft(lower[start:], "abcdefghijklmnopqrstuvwxyz0123456789_-<"))
	// In PowerShell the content can precede the program.
	if quote := strings.IndexAny(script[:end], `"'`); quote >= 0 && indexProgram(lower, powerShellWriters) >= 0 {
		end = quote
	}
	if strings.TrimSpace(script[end:]) == DestructiveOmissionMarker {
		return script
	}
	return strings.TrimSpace(script[:end]) + " " + o.marker
}

// lowerASCII converts ASCII letters only, so that byte offsets stay valid.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// indexProgram returns the index of the first word in text that is one of names, or -1. A version number may follow the name.
func indexProgram(text, names string) int {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	for start, end := 0, 0; start < len(text); start = end {
		end = start + 1
		if !isLetter(start) {
			if strings.HasPrefix(text[start:], "<<<") && containsWord(names, "<<<") {
				return start
			}
			continue
		}
		for isLetter(end) || isLetter(end+1) && (text[end] == '-' || text[end] == '_') {
			end++
		}
		if isExtension := start > 0 && text[start-1] == '.'; !isExtension && containsWord(names, text[start:end]) {
			return start
		}
	}
	return -1
}

// contentFinder collects the splices for one script.
type contentFinder struct {
	contentOmitter
	source    string
	splices   []splice
	variables []variable
	// omittedNames holds the identifiers in the omitted text, which include the variables that it reads.
	omittedNames map[string]bool
}

type variable struct {
	name  string
	value word
}

// visit examines the statements under node. isRedirected reports that their output goes to a file.
func (f *contentFinder) visit(node syntax.Node, isRedirected bool) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.Stmt:
			f.visitStatement(inner, isRedirected)
			return false
		case *syntax.Assign:
			if inner.Name != nil && inner.Value != nil {
				f.variables = append(f.variables, variable{inner.Name.Value, newWord(f.source, inner.Value)})
			}
		}
		return true
	})
}

// visitStatement reports whether the statement writes its standard input to a file.
func (f *contentFinder) visitStatement(statement *syntax.Stmt, isRedirected bool) bool {
	if statement == nil || statement.Cmd == nil {
		return isRedirected
	}
	isRedirected = isRedirected || slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool {
		return writesFile(r) && !strings.HasPrefix(newWord(f.source, r.Word).text, "/dev/")
	})
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		right := f.visitStatement(command.Y, isRedirected)
		isPipe := command.Op == syntax.Pipe || command.Op == syntax.PipeAll
		if left := f.visitStatement(command.X, isRedirected || right && isPipe); isPipe {
			isRedirected = left
		}
	case *syntax.CallExpr:
		isRedirected = f.visitCall(newWords(f.source, command.Args), isRedirected)
		f.visit(command, isRedirected)
	default:
		f.visit(command, isRedirected)
	}
	for _, redirect := range statement.Redirs {
		if redirect.Word == nil {
			continue
		}
		if isRedirected && redirect.Op == syntax.WordHdoc {
			f.omitWords(newWord(f.source, redirect.Word))
		}
		f.visit(redirect.Word, isRedirected)
	}
	return isRedirected
}

// visitCall reports whether the command writes its standard input to a file.
func (f *contentFinder) visitCall(args words, isRedirected bool) bool {
	if len(args) == 0 {
		return isRedirected
	}
	if name, ok := strings.CutPrefix(args.firstText(), "$"); ok && len(args) == 3 && args[1].text == "=" { // PowerShell
		f.variables = append(f.variables, variable{name, args[2]})
	}
	if isRedirected && len(args) == 1 && strings.ContainsAny(f.source[args[0].start:][:1], `"'`) && !isPathOrVariable(args.firstText()) {
		f.omitWords(args[0]) // PowerShell prints a string that is a statement.
		return true
	}
	inner, isScript := stripWrappers(args)
	if !isScript {
		inner, isScript = stripWrappers(skipUnknownWrapper(inner))
	}
	if isScript {
		return f.visitScript(inner, isRedirected)
	}
	program := normalizeProgramName(inner.firstText())
	if containsWord(remoteRunners, program) {
		for _, arg := range inner {
			if strings.Contains(arg.text, " ") {
				isRedirected = f.visitScript(words{arg}, isRedirected)
			}
		}
		return isRedirected
	}
	content, writesInput := f.findContent(program, inner.skipWords(1), isRedirected)
	if containsWord(printPrograms, program) && len(content) > 1 {
		f.omitWordsWithOneMarker(content)
	} else {
		f.omitWords(content...)
	}
	return isRedirected || writesInput
}

// skipUnknownWrapper returns args from the first word that names a shell or a program that takes content,
// as in `docker run image python -c code`. It returns args if there is none, or if the words are only text.
func skipUnknownWrapper(args words) words {
	program := normalizeProgramName(args.firstText())
	if containsWord(readOnlyPrograms+" git gh glab "+remoteRunners, program) || containsWord(contentPrograms, program) && !containsWord("bun deno", program) {
		return args
	}
	for i, arg := range args {
		name := normalizeProgramName(arg.text)
		if containsWord(shells+" tee "+textProcessors+" "+codeRunners, name) && (i > 0 || !containsWord("bun deno", name)) || name == "echo" || name == "printf" {
			return args[i:]
		}
	}
	return args
}

// visitScript rewrites the script of a command such as `bash -c`, and reports whether it may write its standard input to a file.
func (f *contentFinder) visitScript(script words, isRedirected bool) bool {
	source := script.String()
	mayWrite := isRedirected || strings.Contains(source, ">") || indexProgram(source, fileWriterPrograms) >= 0 || codeWritesFile(source)
	nested := f.contentOmitter
	nested.depth++
	if len(script) > 1 && f.depth < maxScriptDepth {
		// Joining the words drops their quotes, so `ssh host sed -i 's/a b/c/' file` is read as written first.
		unjoinedFinder := contentFinder{contentOmitter: nested, source: f.source}
		if unjoinedFinder.visitCall(script, isRedirected); len(unjoinedFinder.splices) > 0 {
			f.splices = append(f.splices, unjoinedFinder.splices...)
			return true
		}
	}
	if change, ok := spliceScript(script, f.depth, func(source string) string { return nested.rewriteScript(source, isRedirected) }); ok {
		f.splices = append(f.splices, change)
	}
	return mayWrite
}

// findContent returns the arguments of program that are file content, and whether it writes its standard input to a file.
func (f *contentFinder) findContent(program string, args words, isRedirected bool) (content words, writesInput bool) {
	switch {
	case containsWord(printPrograms, program):
		// The redirection of a truncated command is unknown.
		isTruncated := strings.HasSuffix(f.source, OmissionMarker) && len(args) > 0 && args[len(args)-1].end == len(f.source)
		if isRedirected || isTruncated {
			return args, false
		}
	case program == "apply_patch":
		return args, true
	case containsWord(powerShellWriters, program):
		return findCmdletContent(program, args), true
	case containsWord(textProcessors, program):
		return findProcessorContent(program, args, isRedirected)
	case containsWord(codeRunners, program), containsWord(shells, program):
		return f.findCodeContent(program, args, isRedirected)
	case program == "git":
		return nil, args.hasAny("apply am")
	case containsWord("cp install", program):
		return nil, wordlist.ContainsAnySubstring(args.String(), "/dev/stdin", "<(")
	}
	return nil, containsWord(fileWriterPrograms, program)
}

// findCmdletContent returns the value of a cmdlet such as Set-Content, with the rest of an array.
func findCmdletContent(cmdlet string, args words) words {
	var content words
	hasPath := false
	for i := 0; i < len(args); i++ {
		switch flag := strings.ToLower(args[i].text); {
		case containsWord("-path -literalpath -filepath -name", flag):
			hasPath = true
			i++
		case containsWord("-encoding -itemtype -type -erroraction -width -variable", flag):
			i++
		case containsWord("-value -inputobject", flag) && i+1 < len(args):
			i++
			content = append(content, args[i])
		case strings.HasPrefix(flag, "-value:"):
			content = append(content, args[i])
		case args[i].isFlag():
		case hasPath && strings.HasSuffix(cmdlet, "-content") || i > 0 && strings.HasSuffix(args[i-1].text, ","):
			content = append(content, args[i])
		default:
			hasPath = true
		}
	}
	return content
}

// omitWords replaces each word with the marker.
func (f *contentFinder) omitWords(content ...word) {
	for _, w := range content {
		if w.text != OmissionMarker && w.text != DestructiveOmissionMarker {
			f.splices = append(f.splices, splice{w.start, w.end, "'" + f.marker + "'"})
			f.recordNames(w.text)
		}
	}
}

// omitWordsWithOneMarker replaces content with a single marker, and preserves any redirection between its words.
func (f *contentFinder) omitWordsWithOneMarker(content words) {
	f.omitWords(content[0])
	for _, w := range content[1:] {
		f.splices = append(f.splices, splice{len(strings.TrimRight(f.source[:w.start], " ")), w.end, ""})
		f.recordNames(w.text)
	}
}

func (f *contentFinder) recordNames(text string) {
	if !wordlist.ContainsAnySubstring(text, "$", "env", "ENV") {
		return
	}
	if f.omittedNames == nil {
		f.omittedNames = map[string]bool{}
	}
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		f.omittedNames[name] = true
	}
}

// omitVariables omits the literal values that omitted text reads: `TEXT=content; echo "$TEXT" > file`.
func (f *contentFinder) omitVariables() {
	for _, v := range slices.Backward(f.variables) {
		if f.omittedNames[v.name] && !isPathOrVariable(v.value.text) && !strings.HasPrefix(v.value.text, "$(") {
			f.omitWords(v.value)
		}
	}
}

// isPathOrVariable reports whether an argument refers to data, and so is not content itself.
func isPathOrVariable(text string) bool {
	extension := text[strings.LastIndexByte(text, '.')+1:]
	hasExtension := len(extension) < len(text) && strings.ContainsFunc(extension, unicode.IsLetter)
	return text == "" || !strings.ContainsAny(text, " \n=@") && (hasExtension || strings.ContainsAny(text, `/\$*`) || text == "{}")
}
