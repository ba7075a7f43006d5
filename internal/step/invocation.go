package step

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Invocation is one simple command of a shell script.
type Invocation struct {
	// Words are the command's words without quotes. Args are what remains without wrappers such as sudo and npx.
	Words, Args []string
	// Dir is the directory that the script's earlier cd commands selected, as written.
	Dir string
	// Start and End are the command's offsets in the script. They are equal for a command inside `sh -c`.
	Start, End int
}

// ListInvocations returns the simple commands of source, including those in
// functions and substitutions. If source does not parse, each line is parsed alone.
func ListInvocations(source string) []Invocation {
	var lister invocationLister
	if !lister.addScript(source, 0, 0) {
		offset := 0
		for line := range strings.Lines(source) {
			lister.addScript(line, offset, 0)
			offset += len(line)
		}
	}
	return lister.invocations
}

type invocationLister struct {
	collector   stepCollector // tracks the working directory
	invocations []Invocation
}

func (l *invocationLister) addScript(source string, offset, depth int) (isParsed bool) {
	file, isParsed := parseScript(source)
	if !isParsed {
		return false
	}
	var visit func(syntax.Node) bool
	visitSubshell := func(statements []*syntax.Stmt) bool {
		dir := l.collector.dir
		for _, statement := range statements {
			syntax.Walk(statement, visit)
		}
		l.collector.dir = dir
		return false
	}
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			return visitSubshell(node.Stmts)
		case *syntax.CmdSubst:
			return visitSubshell(node.Stmts)
		case *syntax.Stmt:
			l.addStdinScripts(source, node)
		case *syntax.CallExpr:
			l.addCall(newWords(source, node.Args), offset, depth)
		}
		return true
	}
	syntax.Walk(file, visit)
	return true
}

func (l *invocationLister) addCall(call words, offset, depth int) {
	args, isScript := stripWrappers(call)
	switch {
	case len(args) == 0:
	case isScript && depth < maxScriptDepth:
		l.addScript(args.String(), 0, depth+1)
	case containsWord("cd pushd", args.firstText()):
		l.collector.changeDir(args[1:].skipFlags("").firstText())
	default:
		invocation := Invocation{Words: call.listTexts(), Args: args.listTexts(), Dir: l.collector.dir}
		if depth == 0 {
			invocation.Start, invocation.End = offset+call[0].start, offset+call[len(call)-1].end
		}
		l.invocations = append(l.invocations, invocation)
	}
}

// addStdinScripts adds the invocation `sh FILE` for a statement such as `sh < FILE` or `cat FILE | sh`.
func (l *invocationLister) addStdinScripts(source string, statement *syntax.Stmt) {
	var files words
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		if producer, ok := pipe.X.Cmd.(*syntax.CallExpr); ok && len(producer.Args) > 0 && producer.Args[0].Lit() == "cat" {
			files, statement = newWords(source, producer.Args[1:]), pipe.Y
		}
	}
	for _, redirect := range statement.Redirs {
		if redirect.Op == syntax.RdrIn {
			files = newWords(source, []*syntax.Word{redirect.Word})
		}
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(files) == 0 {
		return
	}
	args, _ := stripWrappers(newWords(source, call.Args))
	if program, _, _ := strings.Cut(args.firstText(), " "); !containsWord(shells, program) || args.hasAny("-n") {
		return
	}
	for _, file := range files {
		command := []string{"sh", file.text}
		l.invocations = append(l.invocations, Invocation{Words: command, Args: command, Dir: l.collector.dir})
	}
}
