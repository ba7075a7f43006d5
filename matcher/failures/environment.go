package failures

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"spotter/internal/wordlist"
)

// environment holds the parts of a script that change the environment of its commands, as written.
type environment struct {
	assignments map[int][]string // by the offset of the command that they precede
	statements  []statement
}

type statement struct {
	end  int
	text string
}

// parseEnvironment returns the environment of a stored script, whose length limits the parser's recursion. It is empty if script does not parse.
func parseEnvironment(script string) environment {
	e := environment{assignments: map[int][]string{}}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return e
	}
	getText := func(node syntax.Node) string { return script[node.Pos().Offset():node.End().Offset()] }
	for node := range syntax.Preorder(file) {
		isSetup := false
		switch node := node.(type) {
		case *syntax.DeclClause:
			isSetup = node.Variant.Value == "export"
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				continue
			}
			offset := int(node.Args[0].Pos().Offset())
			for _, assignment := range node.Assigns {
				e.assignments[offset] = append(e.assignments[offset], getText(assignment))
			}
			isSetup = isSetupCommand(strings.Fields(getText(node)))
		}
		if isSetup {
			e.statements = append(e.statements, statement{int(node.End().Offset()), getText(node)})
		}
	}
	return e
}

// isSetupCommand reports whether words load variables or select a toolchain for the current shell.
func isSetupCommand(words []string) bool {
	return len(words) > 1 && (wordlist.Has("source .", words[0]) || words[0] == "eval" && strings.HasPrefix(words[1], `"$(`) ||
		words[0] == "set" && wordlist.Has("-a +a", words[1]) ||
		wordlist.Has("nvm fnm rvm sdk conda mamba micromamba pyenv rbenv", words[0]) && wordlist.Has("use activate shell", words[1]))
}

// listSetup returns the statements that end before offset.
func (e environment) listSetup(offset int) (texts []string) {
	for _, s := range e.statements {
		if s.end <= offset {
			texts = append(texts, s.text)
		}
	}
	return texts
}
