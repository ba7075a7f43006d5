package agents

import (
	"bytes"
	"slices"
)

// Limits on one hook payload or log line. They are applied while streaming, so memory use does not grow with input size.
const (
	// maxStringBytes is the maximum retained length of a JSON string.
	maxStringBytes = 64 << 10
	// maxRecordBytes is the output size above which the remaining items of nested arrays and objects are dropped.
	maxRecordBytes = 2 << 20
	maxDepth       = 64
)

// JSONTruncator is an io.Writer that truncates a JSON text to the limits and keeps it
// valid, because the required ids follow the tool output.
type JSONTruncator struct {
	output      []byte
	depth       int
	skipDepth   int // if nonzero, input is dropped until the container at this depth closes
	stringStart int // if nonzero, the offset in output of the open string's content
	isEscaped   bool
}

// Bytes returns the truncated JSON text.
func (t *JSONTruncator) Bytes() []byte { return t.output }

// Write implements io.Writer.
func (t *JSONTruncator) Write(data []byte) (int, error) {
	t.output = slices.Grow(t.output, min(len(data), maxStringBytes))
	for chunk := range bytes.SplitAfterSeq(data, []byte{'"'}) {
		// In a string at the limit, only the backslashes that precede a quote affect parsing.
		if t.stringStart > 0 && t.isStringAtLimit() {
			if skippedCount := len(bytes.TrimRight(chunk, `\"`)); skippedCount > 0 {
				chunk, t.isEscaped = chunk[skippedCount:], false
			}
		}
		for _, b := range chunk {
			if t.stringStart > 0 {
				t.writeStringByte(b)
			} else {
				t.writeStructuralByte(b)
			}
		}
	}
	return len(data), nil
}

func (t *JSONTruncator) isStringAtLimit() bool { return len(t.output)-t.stringStart >= maxStringBytes }

func (t *JSONTruncator) writeStringByte(b byte) {
	isAtLimit := t.isStringAtLimit()
	isClosingQuote := b == '"' && !t.isEscaped
	t.isEscaped = b == '\\' && !t.isEscaped
	if isClosingQuote {
		if isAtLimit {
			t.output = t.output[:t.stringStart+findTruncationOffset(t.output[t.stringStart:])]
		}
		t.stringStart = 0
	}
	if isClosingQuote || !isAtLimit {
		t.appendByte(b)
	}
}

// findTruncationOffset returns the length to which text must be reduced so that no escape sequence is split.
func findTruncationOffset(text []byte) int {
	const maxEscapeLength = len(`\u0000`)
	tailStart := len(text) - maxEscapeLength
	if index := bytes.IndexByte(text[tailStart:], '\\'); index >= 0 {
		return len(bytes.TrimRight(text[:tailStart+index], `\`))
	}
	return len(text)
}

func (t *JSONTruncator) writeStructuralByte(b byte) {
	switch b {
	case '}', ']':
		if t.depth == t.skipDepth {
			t.skipDepth = 0
		}
		t.depth--
	case ',':
		if t.skipDepth == 0 && t.depth > 1 && len(t.output) > maxRecordBytes {
			t.skipDepth = t.depth
		}
	}
	t.appendByte(b)
	switch b {
	case '"':
		t.stringStart = len(t.output)
	case '{', '[':
		t.depth++
		if t.skipDepth == 0 && t.depth > maxDepth {
			t.skipDepth = t.depth
		}
	}
}

func (t *JSONTruncator) appendByte(b byte) {
	if t.skipDepth == 0 && len(t.output) < 2*maxRecordBytes {
		t.output = append(t.output, b)
	}
}
