package outline

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var tagLine = compileLazily(`^\s*</?[A-Za-z][\w-]*( [^<>]*)?>\s*$`)

// tagParser replaces CommonMark's HTML block, which extends to the next blank
// line and so hides the Markdown that skills put inside <steps> or <details>.
// Only a comment keeps that extent; any other block is one line with one tag.
type tagParser struct{ parser.BlockParser }

// newParser returns goldmark's CommonMark parser, with tagParser in place of the HTML block parser.
func newParser() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(prioritizeInOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
			tagParser{parser.NewHTMLBlockParser()}, parser.NewParagraphParser())...),
		parser.WithInlineParsers(prioritizeInOrder[parser.InlineParser](
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(), parser.NewEmphasisParser())...),
		parser.WithParagraphTransformers(prioritizeInOrder[parser.ParagraphTransformer](parser.LinkReferenceParagraphTransformer)...),
	)
}

func prioritizeInOrder[T comparable](values ...T) (prioritized []util.PrioritizedValue[T]) {
	for priority, value := range values {
		prioritized = append(prioritized, util.Prioritized(value, priority))
	}
	return prioritized
}

func (p tagParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")):
		return p.BlockParser.Open(parent, reader, context)
	case tagLine().Match(line):
		reader.AdvanceToEOL()
		return ast.NewHTMLBlock(ast.HTMLBlockKind7), parser.NoChildren
	}
	return nil, parser.NoChildren
}

func (p tagParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	if block, ok := node.(*ast.HTMLBlock); ok && block.HTMLBlockKind == ast.HTMLBlockKind7 {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, context)
}
