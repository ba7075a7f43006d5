package rules

import (
	"slices"
	"strings"

	"spotter/internal/nlp"
)

// clause is a part of a text that can hold one instruction.
type clause struct {
	nlp.Clause
	tokens tokens
}

// maxClauseTokens is far above the length of any instruction, and bounds the work on an endless list.
const maxClauseTokens = 64

// splitClauses splits a normalized text wherever a new instruction could begin.
// "Before you commit, run the tests" and "use pnpm, not npm" are one clause each.
func splitClauses(text string) []clause {
	var clauses []clause
	for part := range nlp.SplitClauses(text) {
		next := clause{part, tokenize(part.Text)}
		if !slices.ContainsFunc(next.tokens, func(t token) bool { return t.Kind != nlp.Number }) {
			continue
		}
		if len(clauses) == 0 || !clauses[len(clauses)-1].isContinuedBy(next) {
			clauses = append(clauses, next)
			continue
		}
		last := &clauses[len(clauses)-1]
		if next.Boundary != nlp.SpaceBoundary {
			last.tokens = append(last.tokens, token{Stem: ",", Kind: nlp.Stop, lower: ","})
		}
		last.Text, last.IsQuestion, last.tokens = text[last.Offset:next.Offset+len(next.Text)], next.IsQuestion, append(last.tokens, next.tokens...)
	}
	return clauses
}

// maxItemTokens is the most words in one item of a list: "no comments, type hints or docstrings".
const maxItemTokens = 2

func (c clause) isContinuedBy(next clause) bool {
	switch {
	case len(c.tokens) > maxClauseTokens:
		return false
	case c.contrastsWith(next):
		return true
	case next.Boundary == nlp.SentenceBoundary:
		return false
	case c.isIncomplete():
		return true
	case detectLanguage(next.Text) != english || detectLanguage(c.Text) != english:
		return false
	}
	first := next.tokens[0]
	if first.is("without", "using") {
		return next.Boundary == nlp.SpaceBoundary && (isFiniteVerb(c.tokens[len(c.tokens)-1]) || c.tokens.hasMarker(prohibitionMarker))
	}
	start := slices.IndexFunc(next.tokens, func(t token) bool { return !t.is("and", "but", "then", "so", "or", "just", "please", "maybe") })
	if start < 0 || next.tokens[start].is("not", "instead", "rather") {
		return true
	}
	rest := next.tokens[start:]
	if next.Boundary == nlp.SpaceBoundary && first.is("and") && isImperative(rest[0].lower) {
		// Two verbs share the words around them: "always lint and test", "lint and test before you push".
		return c.tokens.has("always", "never") && len(c.tokens) <= maxItemTokens+1 || len(rest) > 1 && rest[1].is("before")
	}
	isItem := start > 0 && first.is("and", "or") || rest.has("or", "etc") ||
		len(rest) <= maxItemTokens && !rest.has("please") && (len(rest) == 1 || !first.is("then"))
	return isItem && !startsClause(rest)
}

// isIncomplete recognises words that need what follows: "from now on", "before you push".
func (c clause) isIncomplete() bool {
	switch {
	case c.tokens.has(","):
		return false
	case startsCondition(c.tokens[0]),
		hasAnySuffix(c.Text, "前に", "前", "ときは", "時は", "たら", "时", "時", "後", "后", "전에", "전에는", "때", "때는", "なく", "なくて", "ず", "말고", "は"):
		return true
	case detectLanguage(c.Text) != english:
		return c.tokens.hasMarker(emphasisMarker) && len(c.tokens.terms()) == 0
	}
	h := parseHead(c.tokens)
	return h.bodyStart == len(c.tokens) && h.strength >= mannerStrength && !h.prohibits
}

// contrastsWith recognises the two halves of a choice: "Don't use npm. Use pnpm."
func (c clause) contrastsWith(next clause) bool {
	const maxHalfTokens = 10
	replaces := next.Boundary == nlp.CommaBoundary && next.tokens[0].is("use") && c.tokens[0].is("no", "dont", "never") // "no inline styles, use Tailwind"
	if len(c.tokens) > maxHalfTokens || len(next.tokens) > maxHalfTokens || !c.tokens.hasStem("use") && !replaces {
		return false
	}
	if !next.tokens.hasStem("use") { // "use pnpm, never npm", "用 pnpm,而不是 npm"
		last := next.tokens[len(next.tokens)-1]
		return len(next.tokens.terms()) == 1 && !isImperative(last.lower) &&
			(next.tokens.has("never", "不是") || last.is("말고") || term(last.Stem).isOption() && next.tokens.hasMarker(prohibitionMarker))
	}
	negative, positive := c.parseTerms(), next.parseTerms()
	if len(negative) == 0 || len(positive) == 0 {
		return false
	}
	if negative[0].isPositive() {
		negative, positive = positive, negative
	}
	// "Use pnpm. Don't use emojis." is no choice.
	return !slices.ContainsFunc(negative, term.isPositive) && !slices.ContainsFunc(positive, term.isNegated) &&
		slices.ContainsFunc(negative, term.isOption) == slices.ContainsFunc(positive, term.isOption)
}

// parseClause returns all of a normalized text as one clause.
func parseClause(text string) clause {
	return clause{nlp.Clause{Text: text, IsQuestion: strings.HasSuffix(text, "?")}, joinTokens(text)}
}

// joinTokens returns the tokens of all clauses of text.
func joinTokens(text string) tokens {
	var list tokens
	for _, c := range splitClauses(text) {
		list = append(list, c.tokens...)
	}
	return list
}
