package rules

import (
	"slices"
	"strings"

	"spotter/internal/nlp"
)

// token is a word and its grammatical function in its clause.
type token struct {
	nlp.Word
	lower      string // in lower case, without apostrophes
	isFunction bool   // it only modifies the instruction: "please", "make sure"
	isNegated  bool
	isPurpose  bool // it states what the instruction is for: "use the debugger to find the leak"
}

type tokens []token

func tokenize(text string) tokens {
	words := nlp.Split(text)
	list := make(tokens, len(words))
	for i, word := range words {
		list[i] = token{Word: word, lower: word.Stem}
		if word.Kind != nlp.Stop {
			list[i].lower = strings.ToLower(word.Text)
		}
		if corrected := correctFunctionWord(list[i].lower); corrected != "" {
			list[i].lower, list[i].Stem, list[i].Kind = corrected, corrected, nlp.Stop
		}
	}
	return list
}

// correctFunctionWord returns the function word that word is, or is a typo of, or an empty string.
func correctFunctionWord(word string) string {
	if word == "pls" || word == "plz" {
		return "please"
	}
	for _, correct := range [...]string{"always", "instead", "before", "without", "please", "remember"} {
		if word[0] == correct[0] && len(word) >= len(correct)-1 && nlp.IsWithinOneEdit(word, correct) {
			return correct
		}
	}
	return ""
}

func (t token) is(words ...string) bool { return slices.Contains(words, t.lower) }

// term returns what t adds to the meaning of an instruction, or an empty term.
func (t token) term() term {
	if t.isFunction || t.isPurpose || t.Kind != nlp.Plain && t.Kind != nlp.File || isLightWord(t.Stem) || classifyMarker(t) != noMarker {
		return ""
	}
	positive := term(canonicalize(t.Stem))
	if !t.isNegated {
		return positive
	}
	if antonym := findAntonym(positive); antonym != "" {
		return antonym
	}
	return positive.negate()
}

func (list tokens) terms() []term {
	terms := make([]term, 0, len(list)/2+1)
	for _, t := range list {
		if term := t.term(); term != "" && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

func (list tokens) index(words ...string) int {
	for i := range list {
		if slices.Contains(words, list[i].lower) {
			return i
		}
	}
	return -1
}

func (list tokens) has(words ...string) bool { return list.index(words...) >= 0 }

func (list tokens) hasStem(stems ...string) bool {
	return slices.ContainsFunc(list, func(t token) bool { return slices.Contains(stems, t.Stem) })
}

func (list tokens) hasMarker(m marker) bool {
	return slices.ContainsFunc(list, func(t token) bool { return classifyMarker(t) == m })
}

func (list tokens) setNegated(negated bool) {
	for i := range list {
		list[i].isNegated = negated
	}
}

type language int

const (
	english language = iota // and any other language that is written with spaces
	korean
	japanese
	chinese
)

func detectLanguage(text string) language {
	found := english
	for _, r := range text {
		switch {
		case '가' <= r && r <= '힣':
			return korean
		case 'ぁ' <= r && r <= 'ヺ':
			return japanese
		case '一' <= r && r <= '鿿':
			found = chinese
		}
	}
	return found
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
