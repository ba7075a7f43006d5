package step

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// TokenKind is the syntactic role of a Token.
type TokenKind int

// The kinds of token.
const (
	Word     TokenKind = iota // a program, an argument or an assignment
	Operator                  // a pipe, "&&", "&", or a redirection without its file
	Heredoc                   // the opening of a heredoc, whose body is never stored
	Script                    // an entire loop, condition or unparsable command
)

// Token is a lexical element of a command, as written.
type Token struct {
	Kind TokenKind
	Text string
}

// TokenizeCommand splits command into tokens. Joining them with spaces yields an equivalent command.
func TokenizeCommand(command string) []Token {
	file, ok := parseScript(command)
	if !ok && strings.Contains(command, "<<") {
		// A step's command ends before the body of its heredoc.
		if delimiters := findHeredocDelimiters(readLogicalLine(command)); len(delimiters) > 0 {
			command += "\n" + strings.Join(delimiters, "\n")
			file, ok = parseScript(command)
		}
	}
	if !ok || len(file.Stmts) != 1 {
		return []Token{{Script, command}}
	}
	return tokenizeStatement(command, file.Stmts[0])
}

func tokenizeStatement(source string, statement *syntax.Stmt) []Token {
	var tokens []Token
	if statement.Negated {
		tokens = append(tokens, Token{Operator, "!"})
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		tokens = append(tokens, tokenizeStatement(source, command.X)...)
		tokens = append(tokens, Token{Operator, command.Op.String()})
		tokens = append(tokens, tokenizeStatement(source, command.Y)...)
	case *syntax.CallExpr:
		for _, assignment := range command.Assigns {
			tokens = append(tokens, Token{Word, extractSourceText(source, assignment)})
		}
		for _, arg := range command.Args {
			tokens = append(tokens, Token{Word, extractSourceText(source, arg)})
		}
	case *syntax.TimeClause:
		tokens = append(tokens, Token{Word, "time"})
		if command.Stmt != nil {
			tokens = append(tokens, tokenizeStatement(source, command.Stmt)...)
		}
	case *syntax.DeclClause:
		tokens = append(tokens, Token{Word, command.Variant.Value})
		for _, assignment := range command.Args {
			tokens = append(tokens, Token{Word, extractSourceText(source, assignment)})
		}
	default:
		tokens = append(tokens, Token{Script, extractSourceText(source, command)})
	}
	for _, redirect := range statement.Redirs {
		tokens = append(tokens, tokenizeRedirect(source, redirect)...)
	}
	if statement.Background {
		tokens = append(tokens, Token{Operator, "&"})
	}
	return tokens
}

func tokenizeRedirect(source string, redirect *syntax.Redirect) []Token {
	if redirect.Word == nil {
		return nil
	}
	operator, target := redirect.Op.String(), extractSourceText(source, redirect.Word)
	if redirect.N != nil {
		operator = redirect.N.Value + operator
	}
	switch {
	case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
		return []Token{{Heredoc, operator + target}}
	case redirect.Op == syntax.DplOut || redirect.Op == syntax.DplIn || target == "/dev/null":
		return []Token{{Operator, operator + target}}
	}
	return []Token{{Operator, operator}, {Word, target}}
}
