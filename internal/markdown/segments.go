package markdown

import (
	"iter"
	"strings"
)

// maxInlineLength limits a code span or an inline comment, in bytes, so that a
// long line of unmatched delimiters does not take quadratic time.
const maxInlineLength = 2000

// Segments is Lines with code spans and comments separated from the prose of
// each line. Concatenated, the segments equal text. A code span or an inline
// comment must end on its own line.
func Segments(text string) iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		for line := range Lines(text) {
			kind, block, inline := line.Kind, line.Text, ""
			switch end := strings.Index(block, commentClose); {
			case kind == Prose:
				block, inline = "", block
			case kind == Comment && end >= 0:
				block, inline = block[:end+len(commentClose)], block[end+len(commentClose):]
			}
			if block != "" && !yield(kind, block) {
				return
			}
			for kind, segment := range InlineSegments(inline) {
				if !yield(kind, segment) {
					return
				}
			}
		}
	}
}

// InlineSegments splits one line into Prose, CodeSpan and Comment segments. An unmatched delimiter is Prose.
func InlineSegments(line string) iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		start := 0
		for offset := 0; offset < len(line); {
			kind, length := scanInline(line[offset:min(len(line), offset+maxInlineLength)])
			if kind != Prose {
				if start < offset && !yield(Prose, line[start:offset]) || !yield(kind, line[offset:offset+length]) {
					return
				}
				start = offset + length
			}
			offset += length
		}
		if start < len(line) {
			yield(Prose, line[start:])
		}
	}
}

// scanInline classifies the token with which text starts.
func scanInline(text string) (kind Kind, length int) {
	switch text[0] {
	case '\\':
		return Prose, min(2, len(text))
	case '<':
		if strings.HasPrefix(text, commentOpen) {
			if end := strings.Index(text, commentClose); end >= 0 {
				return Comment, end + len(commentClose)
			}
		}
	case '`':
		opening := countLeading(text, '`')
		for end := opening; ; {
			start, closing := findBacktickRun(text[end:], opening)
			if start < 0 {
				return Prose, opening
			}
			if end += start + closing; closing == opening {
				return CodeSpan, end
			}
		}
	}
	return Prose, 1
}

// findBacktickRun returns the offset and length of the first run of at least minLength backticks, or -1 and 0.
func findBacktickRun(text string, minLength int) (offset, length int) {
	for {
		skipped := strings.IndexByte(text[offset:], '`')
		if skipped < 0 {
			return -1, 0
		}
		offset += skipped
		if length = countLeading(text[offset:], '`'); length >= minLength {
			return offset, length
		}
		offset += length
	}
}

// CutChatBlock returns the text around the first code block of a chat message,
// where, unlike in CommonMark, a backtick fence opens or closes anywhere in a
// line. A block that is not closed takes the rest of message.
func CutChatBlock(message string) (before, after string, found bool) {
	start, opening := findBacktickRun(message, minFenceLength)
	if start < 0 {
		return message, "", false
	}
	rest := message[start+opening:]
	if end, closing := findBacktickRun(rest, opening); end >= 0 {
		after = rest[end+closing:]
	}
	return message[:start], after, true
}
