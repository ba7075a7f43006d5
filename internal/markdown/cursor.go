package markdown

import "strings"

const whitespace = " \t\r\n"

// cursor consumes the container markers and the indentation at the start of a line.
type cursor struct {
	rest   string
	column int // may lie inside the tab that starts rest
}

// peek returns the indentation of the rest of the line in columns, and that rest without surrounding whitespace.
func (c cursor) peek() (indent int, content string) {
	start := c.column
	for c.skipColumn() {
	}
	return c.column - start, strings.TrimRight(c.rest, whitespace)
}

// skipColumn consumes one column of whitespace, if there is one.
func (c *cursor) skipColumn() bool {
	if c.rest == "" || c.rest[0] != ' ' && c.rest[0] != '\t' {
		return false
	}
	if c.column++; c.rest[0] == ' ' || c.column%tabWidth == 0 {
		c.rest = c.rest[1:]
	}
	return true
}

func (c *cursor) skipColumns(count int) {
	for range count {
		c.skipColumn()
	}
}

func (c *cursor) skipMarker(indent, length int) {
	c.skipColumns(indent)
	c.rest, c.column = c.rest[length:], c.column+length
}

// continueContainer consumes the prefix by which the line stays in container, and reports whether it has one.
func (c *cursor) continueContainer(container int) bool {
	indent, content := c.peek()
	if container != blockQuote {
		if content != "" && indent < container {
			return false
		}
		c.skipColumns(container)
		return true
	}
	if indent >= codeIndent || !strings.HasPrefix(content, ">") {
		return false
	}
	c.skipMarker(indent, 1)
	c.skipColumn()
	return true
}

// openContainer consumes the marker of a new block quote or list item. While
// inParagraph, an empty item or an ordered list that does not start at 1 is text.
func (c *cursor) openContainer(inParagraph bool) (container int, ok bool) {
	if c.continueContainer(blockQuote) {
		return blockQuote, true
	}
	indent, content := c.peek()
	marker := findListMarker(content)
	if marker == "" || indent >= codeIndent || isThematicBreak(content) ||
		inParagraph && (marker == content || len(marker) > 1 && marker[:len(marker)-1] != "1") {
		return 0, false
	}
	c.skipMarker(indent, len(marker))
	padding, content := c.peek()
	if content == "" || padding > codeIndent {
		padding = 1
	}
	c.skipColumns(padding)
	return indent + len(marker) + padding, true
}

// findListMarker returns the marker, such as "-" or "12.", with which a trimmed line starts.
func findListMarker(content string) string {
	const maxDigitCount = 9
	digitCount, delimiters := len(content)-len(strings.TrimLeft(content, "0123456789")), "-+*"
	if digitCount > 0 {
		delimiters = ".)"
	}
	if digitCount > maxDigitCount || digitCount == len(content) || strings.IndexByte(delimiters, content[digitCount]) < 0 {
		return ""
	}
	if rest := content[digitCount+1:]; rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return ""
	}
	return content[:digitCount+1]
}
