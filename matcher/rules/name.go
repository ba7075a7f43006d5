package rules

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/nlp"
)

// formatName returns a name for a statement's text, such as use-pnpm or lint-before-push. It is empty if no word has an English form.
func formatName(text string) string { return cmp.Or(formatShortName(text), abbreviateSentence(text)) }

// abbreviateSentence returns the first content words of text, with the words that negate or order them.
// It returns "" for a negated or partly translated statement in another language, whose English words alone would mislead.
func abbreviateSentence(text string) string {
	const maxWords = 6
	list := joinTokens(text)
	var words []string
	for _, t := range list {
		word := nlp.Slugify(t.English())
		switch {
		case detectLanguage(text) != english && (t.isNegated || word == "" && t.term() != ""):
			return ""
		case strings.Contains(text, `"`):
			words = append(words, t.lower)
		case t.is("never", "dont", "no", "not", "without", "before", "after", "when", "instead", "only"):
			words = append(words, t.lower)
		case word != "":
			words = append(words, word)
		}
	}
	return nlp.Slugify(strings.Join(words[:min(len(words), maxWords)], " "))
}

// formatShortName returns a verb and its object, such as use-pnpm or no-emojis, or "" if they do not express text.
func formatShortName(text string) string {
	c := clause{nlp.Clause{Text: text}, joinTokens(text)}
	terms := c.parseTerms()
	var required, prohibited []string
	for _, t := range c.tokens {
		word := t.English()
		if verb := findBaseForm(word); t.isNegated && verb != "" && len(prohibited) == 0 {
			word = verb
		}
		switch {
		case t.term() == "" || slices.Contains(required, word) || t.isNegated && slices.Contains(prohibited, word):
		case len(word) < 2 || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "":
			return ""
		case !t.isNegated:
			required = append(required, word)
		case t.term() != "-add":
			prohibited = append(prohibited, word)
		}
	}
	switch {
	case c.tokens.hasMarker(conditionMarker) || c.statesOrder(): // without its condition, the name would mislead
	case len(terms) == 2 && slices.Contains(terms, "repli") && len(required) == 2 && slices.ContainsFunc(terms, term.isOption):
		return joinName("reply-in", slices.DeleteFunc(required, func(word string) bool { return !isOptionName(word) }))
	case strings.Contains(text, `"`): // a quotation cannot be shortened
	case len(required) > 0 && c.tokens.hasStem("use"):
		return joinName("use", required)
	case len(required) == 0:
		return joinName("no", prohibited)
	case len(prohibited) == 0 && isImperative(required[0]) && detectLanguage(text) == english:
		return joinName(required[0], required[1:])
	}
	return ""
}

func joinName(verb string, words []string) string {
	const maxWords = 3
	if len(words) == 0 || len(words) > maxWords {
		return ""
	}
	return verb + "-" + strings.Join(words, "-")
}

// isOptionName reports whether text is one word that names an option.
func isOptionName(text string) bool {
	list := tokenize(text)
	return len(list) == 1 && term(list[0].Stem).isOption()
}

// IsImperativeVerb reports whether word, in lower case, is a verb with which instructions begin.
func IsImperativeVerb(word string) bool { return isImperative(word) }
