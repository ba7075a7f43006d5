package nlp

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Boundary is what separates a clause from the text before it.
type Boundary int

// The boundaries.
const (
	SpaceBoundary    Boundary = iota // a space before a word such as "and"
	CommaBoundary                    // a comma, colon, dash or parenthesis
	SentenceBoundary                 // the end of a sentence, or the start of a line
)

// Clause is a part of a text between two boundaries.
type Clause struct {
	Text       string // without surrounding whitespace and the punctuation that ends it
	Offset     int    // of Text in the whole text
	Boundary   Boundary
	IsQuestion bool
}

// SplitClauses yields the non-empty clauses of a normalized text. It does not
// split inside quotation marks, backticks, a file name or a link.
func SplitClauses(text string) iter.Seq[Clause] {
	return func(yield func(Clause) bool) {
		for start, boundary := 0, SentenceBoundary; start < len(text); {
			end, next, nextBoundary := findBoundary(text, start)
			trimmed := strings.TrimSpace(text[start:end])
			offset := start + strings.Index(text[start:end], trimmed)
			if trimmed != "" && !yield(Clause{trimmed, offset, boundary, strings.Contains(text[end:next], "?")}) {
				return
			}
			if start = next; trimmed != "" || nextBoundary > boundary {
				boundary = nextBoundary
			}
		}
	}
}

// findBoundary returns the end of the clause that starts at start, and the start of the next one.
func findBoundary(text string, start int) (end, next int, boundary Boundary) {
	for i := start; i < len(text); i++ {
		switch c := text[i]; c {
		case '\n':
			return i, i + 1, SentenceBoundary
		case '`', '"':
			if length := strings.IndexAny(text[i+1:], string(c)+"\n"); length >= 0 && text[i+1+length] == c {
				i += 1 + length
			}
		case ' ':
			word, rest, _ := strings.Cut(text[i+1:min(len(text), i+32)], " ")
			switch {
			case i == start:
			case word == "-" || word == "--" || word == "—" || word == "–" || word == "->":
				return i, i + 1 + len(word), CommaBoundary
			case startsClause(text[start:i], word, rest):
				return i, i + 1, SpaceBoundary
			}
		case '.', '!', '?', ';', ',', ':', '(', ')', "。"[0]:
			if size, boundary := measurePunctuation(text, start, i); size > 0 {
				return i, i + size, boundary
			}
		}
	}
	return len(text), len(text), SentenceBoundary
}

// measurePunctuation returns the size of the mark at offset, or 0 if it is no boundary, as in main.go.
func measurePunctuation(text string, start, offset int) (size int, boundary Boundary) {
	before, rest := text[start:offset], text[offset:]
	afterWide := offset > 0 && text[offset-1] >= utf8.RuneSelf
	endsWord := len(rest) == 1 || rest[1] <= ' ' || rest[1] >= utf8.RuneSelf || afterWide
	switch mark, size := utf8.DecodeRuneInString(rest); {
	case mark == '。', endsWord && strings.ContainsRune(".!?;", mark) && !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e"):
		return size, SentenceBoundary
	case mark == '、', endsWord && (mark == ',' || mark == ':'),
		mark == '(' && (offset == 0 || text[offset-1] <= ' ' || afterWide),
		mark == ')' && (endsWord || strings.IndexByte("?.,", rest[1]) >= 0) && !strings.Contains(before, "("):
		return size, CommaBoundary
	}
	return 0, SpaceBoundary
}

// startsClause reports whether word, which follows before and a space, starts a clause without punctuation.
func startsClause(before, word, rest string) bool {
	if before[len(before)-1] >= utf8.RuneSelf {
		for _, ending := range [...]string{"줘", "주세요", "하고", "주고", "して", "ください"} {
			if strings.HasSuffix(before, ending) {
				return true
			}
		}
	}
	switch strings.ToLower(word) {
	case "and", "but", "then", "so", "because", "since", "without", "그리고":
		return true
	case "using":
		return !strings.HasPrefix(rest, "th") && endsInContent(before) && !strings.HasSuffix(before, "top") && !strings.HasSuffix(before, "eep") &&
			!strings.HasSuffix(before, "void") && !strings.HasSuffix(before, "refer") // stop, keep, avoid, prefer
	case "always", "never", "don't", "dont", "remember":
		// After a subject, these words describe: "the tests never pass".
		return (strings.HasPrefix(rest, "use ") || strings.HasPrefix(rest, "to ") || word[0] < 'a') && endsInContent(before)
	case "do":
		return (strings.HasPrefix(rest, "NOT ") || strings.HasPrefix(rest, "not use ")) && endsInContent(before)
	}
	return false
}

func endsInContent(text string) bool {
	last := Split(text[strings.LastIndexByte(text, ' ')+1:])
	return len(last) > 0 && (last[0].Kind != Stop || last[0].Stem == "this" || last[0].Stem == "it")
}
