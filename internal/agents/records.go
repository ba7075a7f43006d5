package agents

import (
	"bytes"
	"encoding/json/jsontext"
	"slices"
)

// AppendRecords appends the JSON objects in one line of a log to records, and reports whether they are the whole
// line. A line has several when a writer was killed before its newline, and the next one appended to the file.
func AppendRecords(records [][]byte, line []byte) (_ [][]byte, isIntact bool) {
	const padding = " \t\r\n\x00"
	line = bytes.Trim(line, padding)
	if len(line) == 0 {
		return records, true
	}
	if isSingleObject(line) {
		return append(records, line), true
	}
	// A truncated record can end inside a string, so only a backward scan finds the start of the next record.
	first := len(records)
	for start := findObjectStart(line); start >= 0; start = findObjectStart(line) {
		records = append(records, line[start:])
		line = bytes.TrimRight(line[:start], padding)
	}
	slices.Reverse(records[first:])
	// Complete records can also precede the truncated one.
	var leading [][]byte
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowInvalidUTF8(true)); decoder.PeekKind() == '{'; {
		record, err := decoder.ReadValue()
		if err != nil {
			break
		}
		leading = append(leading, record.Clone())
	}
	return slices.Insert(records, first, leading...), len(line) == 0
}

// isSingleObject reports whether the brace that starts line closes at its last byte. It runs on
// every line, so it skips strings instead of validating them, which decoders do not require.
func isSingleObject(line []byte) bool {
	depth := 0
	for index := 0; index < len(line) && line[0] == '{'; index++ {
		switch line[index] {
		case '"':
			for isClosed := false; !isClosed; isClosed = !isEscaped(line, index) {
				offset := bytes.IndexByte(line[index+1:], '"')
				if offset < 0 {
					return false
				}
				index += 1 + offset
			}
		case '\\':
			return false // the quotes of a record that follows a truncated string pair up inversely
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return index == len(line)-1
			}
		}
	}
	return false
}

// isEscaped reports whether an odd number of backslashes precedes text[index].
func isEscaped(text []byte, index int) bool {
	start := index
	for start > 0 && text[start-1] == '\\' {
		start--
	}
	return (index-start)%2 == 1
}

// findObjectStart returns the index of the brace that matches the last byte of text, or -1.
func findObjectStart(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth, isInString := 0, false
	for index, char := range slices.Backward(text) {
		switch {
		case char == '"':
			isInString = isInString == isEscaped(text, index)
		case isInString:
		case char == '}':
			depth++
		case char == '{':
			if depth--; depth == 0 {
				return index
			}
		}
	}
	return -1
}
