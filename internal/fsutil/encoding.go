package fsutil

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText returns a whole text as UTF-8 without a byte order mark. Line endings are unchanged.
func DecodeText(data string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data) // these decoders do not fail
	return text
}

// EncodeLike is the inverse of DecodeText: it returns text with the byte order mark and encoding of original.
func EncodeLike(original []byte, text string) []byte {
	var utf16 encoding.Encoding
	switch {
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		utf16 = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\ufeff")):
		return []byte("\ufeff" + text)
	default:
		return []byte(text)
	}
	data, _ := utf16.NewEncoder().Bytes([]byte(text)) // UTF-16 encodes every character
	return data
}

// MatchLineEndings converts each "\n" of text to the line ending that most lines of original have.
func MatchLineEndings(original, text string) string {
	if 2*strings.Count(original, "\r\n") > strings.Count(original, "\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
