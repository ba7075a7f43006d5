// Package markdown separates the prose of a Markdown text from its code and
// HTML comments, by the rules of CommonMark. It builds no syntax tree and has
// no dependencies, because the hook links it. Each scan takes linear time.
package markdown

import (
	"iter"
	"strings"
)

// Kind classifies a line or a segment of a Markdown text.
type Kind int

// Lines yields every Kind except CodeSpan.
const (
	Prose      Kind = iota // anything else, including blank lines and indented code
	FenceOpen              // the line that opens a fenced code block
	FencedCode             // a line inside a fenced code block
	FenceClose             // the line that closes a fenced code block
	CodeSpan               // inline code, with its backticks
	Comment                // an HTML comment
)

// IsFenced reports whether k is part of a fenced code block, fences included.
func (k Kind) IsFenced() bool { return k == FenceOpen || k == FencedCode || k == FenceClose }

const (
	minFenceLength = 3
	codeIndent     = 4 // columns of indentation at which a line opens no block
	tabWidth       = 4
	// maxNesting limits the depth of lists and block quotes, and so the work for each line.
	maxNesting   = 32
	commentOpen  = "<!--"
	commentClose = "-->"
)

// Line is one line of a Markdown text.
type Line struct {
	Kind Kind
	// Text is the whole line, with its line ending.
	Text string
	// Content is the suffix of Text after the markers and indentation of the enclosing lists and block quotes.
	Content string
	// Info is the info string of the enclosing code block, such as "sh".
	Info string
}

// Lines yields the classified lines of text. A line on which a block-level
// comment starts or ends is a Comment as a whole. A code block or a comment
// that is not closed ends with its list item, its block quote or the text.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var s scanner
		for line := range strings.Lines(text) {
			if !yield(s.scanLine(line)) {
				return
			}
		}
	}
}

// FindUnclosed returns the offset in text of the line that opens a code block
// or a comment which would also enclose an unindented paragraph appended to text.
func FindUnclosed(text string) (offset int, found bool) {
	var s scanner
	position := 0
	for line := range strings.Lines(text) {
		wasInComment := s.inComment && len(s.containers) == 0
		if kind := s.scanLine(line).Kind; kind == FenceOpen || kind == Comment && !wasInComment {
			offset = position
		}
		position += len(line)
	}
	if len(s.containers) > 0 || s.fence == "" && !s.inComment {
		return 0, false
	}
	return offset, true
}

// blockQuote is the entry of scanner.containers for a block quote.
const blockQuote = 0

// scanner holds the blocks that are open between two lines.
type scanner struct {
	containers  []int // outermost first: blockQuote, or the content indentation of a list item
	fence, info string
	inComment   bool
	inParagraph bool
}

func (s *scanner) scanLine(text string) Line {
	c := cursor{rest: text}
	matchedCount := 0
	for matchedCount < len(s.containers) && c.continueContainer(s.containers[matchedCount]) {
		matchedCount++
	}
	if matchedCount < len(s.containers) {
		s.fence, s.inComment = "", false
	}
	switch {
	case s.fence != "":
		line := Line{Kind: FencedCode, Text: text, Content: c.rest, Info: s.info}
		indent, content := c.peek()
		if fence, info := cutFence(content); indent < codeIndent && info == "" && strings.HasPrefix(fence, s.fence) {
			line.Kind, s.fence = FenceClose, ""
		}
		return line
	case s.inComment:
		s.inComment = !strings.Contains(c.rest, commentClose)
		return Line{Kind: Comment, Text: text, Content: c.rest}
	}
	for matchedCount < maxNesting {
		container, ok := c.openContainer(s.inParagraph && matchedCount == len(s.containers))
		if !ok {
			break
		}
		s.containers, s.inParagraph = append(s.containers[:matchedCount], container), false
		matchedCount++
	}
	line, wasParagraph := Line{Text: text, Content: c.rest}, s.inParagraph
	indent, content := c.peek()
	switch fence, info := cutFence(content); {
	case content == "":
		s.inParagraph = false
	case indent >= codeIndent:
	case fence != "":
		line.Kind, line.Info = FenceOpen, info
		s.fence, s.info, s.inParagraph = fence, info, false
	case strings.HasPrefix(content, commentOpen):
		line.Kind = Comment
		s.inComment, s.inParagraph = !strings.Contains(content, commentClose), false
	default:
		isUnderline := s.inParagraph && matchedCount == len(s.containers) && (countLeading(content, '=') == len(content) || countLeading(content, '-') == len(content))
		s.inParagraph = !isUnderline && HeadingLevel(content) == 0 && !isThematicBreak(content)
	}
	// A lazy continuation line of a paragraph leaves the containers open.
	if !s.inParagraph || !wasParagraph {
		s.containers = s.containers[:matchedCount]
	}
	return line
}

// cutFence splits a trimmed line into a code fence and its info string. fence is empty for any other line.
func cutFence(content string) (fence, info string) {
	length := max(countLeading(content, '`'), countLeading(content, '~'))
	if length < minFenceLength || content[0] == '`' && strings.Contains(content[length:], "`") {
		return "", ""
	}
	return content[:length], strings.TrimSpace(content[length:])
}

// HeadingLevel returns the level of an unindented ATX heading, or 0 for any other line.
func HeadingLevel(line string) int {
	level := countLeading(line, '#')
	if level > 6 || level < len(line) && !strings.Contains(whitespace, line[level:level+1]) {
		return 0
	}
	return level
}

func isThematicBreak(content string) bool {
	delimiter := content[:1]
	return strings.ContainsAny(delimiter, "-*_") && strings.TrimLeft(content, delimiter+" \t") == "" && strings.Count(content, delimiter) >= 3
}

func countLeading(text string, char byte) int {
	count := 0
	for count < len(text) && text[count] == char {
		count++
	}
	return count
}
