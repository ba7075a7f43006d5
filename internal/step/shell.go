package step

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// stepCollector collects the steps of one script.
type stepCollector struct {
	source string
	depth  int
	dir    string
	setup  []string
	steps  []Step
	// isProduction is true after an export that selects a production environment for the following commands.
	isProduction bool
}

// commandContext describes the syntax that encloses a command.
type commandContext struct {
	command string // the outermost enclosing pipeline, loop or condition
	isPiped bool   // the command reads the output of the previous one
}

func parseShellSteps(command string) []Step {
	w := stepCollector{source: stripHeredocBodies(command)}
	w.visitScript()
	// A database client's statements may come from a pipe or a heredoc, so the entire command is scanned.
	if slices.ContainsFunc(w.steps, isDatabaseClient) {
		classifyDatabaseSteps(w.steps, command[:min(len(command), maxParsedBytes)])
	}
	return markOmittedDanger(w.steps, w.source)
}

func (w *stepCollector) visitScript() {
	if file, ok := parseScript(w.source); ok {
		for _, statement := range file.Stmts {
			w.visitStatement(statement, commandContext{})
		}
		return
	}
	// The source is invalid or in another shell's syntax, so split it at separators.
	segments := strings.FieldsFunc(w.source, func(r rune) bool { return strings.ContainsRune("\n;&", r) })
	for _, segment := range segments[:min(len(segments), maxStatements)] {
		context := commandContext{command: strings.TrimSpace(segment)}
		for part := range strings.FieldsFuncSeq(segment, func(r rune) bool { return strings.ContainsRune("|(){}`", r) }) {
			var args words
			for field := range strings.FieldsSeq(part) {
				if len(args) > 0 || !containsWord("if then else elif while until do done fi end and or not ! $", field) && !isAssignment(field) {
					args = append(args, word{text: strings.Trim(field, `'"`)})
				}
			}
			w.visitCall(args, context)
			context.isPiped = true
		}
	}
}

func (w *stepCollector) visitStatement(visitStatement *syntax.Stmt, context commandContext) {
	if visitStatement == nil {
		return
	}
	enclosing := context
	if enclosing.command == "" {
		enclosing.command = w.extractCommandText(visitStatement)
	}
	firstStepIndex := len(w.steps)
	switch command := visitStatement.Cmd.(type) {
	case nil, *syntax.FuncDecl:
		w.visitNestedStatements(visitStatement, enclosing)
	case *syntax.BinaryCmd:
		right := context
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			context, right = enclosing, commandContext{enclosing.command, true}
		}
		w.visitStatement(command.X, context)
		w.visitStatement(command.Y, right)
	case *syntax.Subshell:
		dir := w.dir
		for _, inner := range command.Stmts {
			w.visitStatement(inner, context)
		}
		w.dir = dir
	case *syntax.DeclClause:
		w.visitNestedStatements(command, enclosing)
		w.isProduction = w.isProduction || w.hasProductionAssignment(command.Args)
	case *syntax.CallExpr:
		w.visitNestedStatements(command, enclosing)
		if len(command.Args) > 0 {
			// A read-only substitution that supplies an argument, such as $(date), produces no step.
			kept := slices.DeleteFunc(w.steps[firstStepIndex:], func(s Step) bool { return s.Class == Reads })
			w.steps = w.steps[:firstStepIndex+len(kept)]
			w.visitCall(newWords(w.source, command.Args), enclosing)
			if w.isProduction || w.hasProductionAssignment(command.Assigns) {
				markProductionSteps(w.steps[firstStepIndex:])
			}
		}
	default:
		w.visitNestedStatements(command, enclosing)
	}
	w.visitRedirects(visitStatement, firstStepIndex, enclosing)
	if context.command == "" && len(w.setup) < maxSetupCommands && isSetupCommand(visitStatement.Cmd) {
		w.setup = append(w.setup, enclosing.command)
	}
}

// maxSetupCommands limits Step.Setup. Real commands stay below it.
const maxSetupCommands = 8

// isSetupCommand reports whether command sets variables for the commands that follow it.
func isSetupCommand(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(command.Args) == 0 || containsWord("source .", command.Args[0].Lit()) ||
			len(command.Args) > 1 && containsWord("conda/activate nvm/use", command.Args[0].Lit()+"/"+command.Args[1].Lit())
	}
	return false
}

// visitNestedStatements visits the statements inside node, which is a loop, a condition or a substitution.
func (w *stepCollector) visitNestedStatements(node syntax.Node, context commandContext) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok && inner != node {
			w.visitStatement(statement, context)
			return false
		}
		return true
	})
}

func (w *stepCollector) visitRedirects(statement *syntax.Stmt, firstStepIndex int, context commandContext) {
	for _, redirect := range statement.Redirs {
		if statement.Cmd != nil && redirect.Word != nil {
			w.visitNestedStatements(redirect.Word, context)
		}
		if redirect.Op == syntax.RdrIn && redirect.Word != nil && redirect.Word.Lit() != "/dev/null" {
			markDatabaseRestore(w.steps[firstStepIndex:])
		}
		if !writesFile(redirect) {
			continue
		}
		file := newWord(w.source, redirect.Word).text
		if isBlockDevice(file) {
			w.addSteps(context, Step{Template: EditSource, Class: Effect, Dangerous: true, File: file})
		}
		edit := newEditSteps(file)
		if len(edit) > 0 && len(w.steps) == firstStepIndex+1 && w.steps[firstStepIndex].Class == Reads {
			w.steps = w.steps[:firstStepIndex] // `cat > file` is one step
		}
		w.addSteps(context, edit...)
	}
}

func writesFile(redirect *syntax.Redirect) bool {
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		return redirect.Word != nil && (redirect.N == nil || redirect.N.Value != "2")
	}
	return false
}

func (w *stepCollector) extractCommandText(statement *syntax.Stmt) string {
	text := extractSourceText(w.source, statement)
	if statement.Semicolon.IsValid() {
		text = strings.TrimSuffix(text, ";")
	}
	return strings.TrimSpace(text)
}

func (w *stepCollector) visitCall(rawArgs words, context commandContext) {
	args, isScript := stripWrappers(rawArgs)
	if len(args) == 0 {
		return
	}
	firstStepIndex := len(w.steps)
	if isScript {
		w.visitInnerScript(args.String(), containsWord(shells, normalizeProgramName(rawArgs.firstText())) && !context.isPiped, context)
	} else {
		w.visitCommand(args, context)
	}
	if slices.ContainsFunc(rawArgs, isProductionAssignment) {
		markProductionSteps(w.steps[firstStepIndex:])
	}
	if source, _, _ := strings.Cut(context.command, "|"); context.isPiped && !hasLiteralOutput(source) {
		markDatabaseRestore(w.steps[firstStepIndex:])
	}
	if rawArgs[:len(rawArgs)-len(args)].hasAny("ssh kubectl oc") {
		classifyDatabaseSteps(w.steps[firstStepIndex:], args.String())
		markRemoteSteps(w.steps[firstStepIndex:])
	}
}

// visitCommand adds the steps of args, a command without wrappers.
func (w *stepCollector) visitCommand(args words, context commandContext) {
	program := normalizeProgramName(args.firstText())
	switch files, isEditor := findEditedFiles(program, args[1:]); {
	case containsWord("cd pushd set-location", program):
		w.changeDir(args[1:].skipFlags("").firstText())
	case isEditor:
		for _, file := range files {
			w.addSteps(context, newEditSteps(file.text)...)
		}
	case containsWord(builtins, program) && !isRelativePath(args.firstText()):
	default:
		step := classifyCommand(program, args)
		// A shell that reads from a pipe executes unreviewed code.
		step.Dangerous = step.Dangerous || context.isPiped && containsWord(shells, step.Template)
		if w.wrapsDestructiveCommand(step, args) {
			step.Class, step.Dangerous = Effect, true
		}
		isFilter := step.Class == Reads || strings.HasSuffix(step.Template, InlineSuffix) || containsWord(outputFormatters, program)
		if step.Template != "" && (!context.isPiped || !isFilter || step.Dangerous) {
			w.addSteps(context, step)
		}
	}
}

// isRelativePath distinguishes a project script such as ./bin/export from the shell builtin with the same name.
func isRelativePath(word string) bool { return strings.Index(word, "/") > 0 }

// markRemoteSteps marks the steps with side effects as dangerous, because they run on another machine.
func markRemoteSteps(steps []Step) {
	for i, step := range steps {
		steps[i].Dangerous = step.Dangerous || step.Class == Effect && step.Template != "mkdir"
	}
}

func (w *stepCollector) changeDir(dir string) {
	if w.dir != "" && dir != "" && !strings.ContainsAny(dir[:1], "/~$-") {
		dir = path.Join(w.dir, dir)
	}
	w.dir = dir
	if dir == "-" || dir == "." {
		w.dir = ""
	}
}

// visitInnerScript adds the steps of script, the argument of `bash -c` or `ssh`. They keep their own Command only
// if isStandalone, which means that they behave the same without the enclosing command.
func (w *stepCollector) visitInnerScript(script string, isStandalone bool, context commandContext) {
	if w.depth == maxScriptDepth {
		w.addSteps(context, Step{Template: "sh", Class: Effect, Dangerous: true})
		return
	}
	inner := stepCollector{source: script, depth: w.depth + 1, dir: w.dir}
	inner.visitScript()
	if isStandalone {
		w.steps = append(w.steps, inner.steps...)
	} else {
		w.addSteps(context, inner.steps...)
	}
}

func (w *stepCollector) addSteps(context commandContext, steps ...Step) {
	for _, step := range steps {
		step.Command, step.Dir, step.Setup = context.command, w.dir, slices.Clip(w.setup)
		w.steps = append(w.steps, step)
	}
}
