package rules

import (
	"slices"
	"strings"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/matcher/index"
	"spotter/matcher/model"
)

// Instructions is the text of instruction files, parsed once to be compared with many rules.
type Instructions struct {
	sentences map[string]bool // the passages, normalized by normalizeSentence
	clauses   []writtenClause
	byKey     index.Inverted
	// byPractice classifies every clause, so it is built only if a rule needs it.
	byPractice func() index.Inverted
}

// writtenClause is a clause of an instruction file.
type writtenClause struct {
	clause
	terms     []term
	isExample bool // its passage labels a command: "Run tests: `go test`"
	isFirst   bool // in its passage
}

// ParseInstructions parses and indexes Markdown.
func ParseInstructions(markdown string) Instructions {
	in := Instructions{sentences: map[string]bool{}, byKey: index.Inverted{}}
	for text := range splitPassages(markdown) {
		in.sentences[normalizeSentence(text)] = true
		isExample := strings.Contains(text, ": `") || strings.HasPrefix(text, "`")
		for i, c := range splitClauses(nlp.Normalize(text)) {
			terms := c.parseTerms()
			for _, t := range terms {
				in.byKey.Add(t.getCoverageKey(), len(in.clauses))
			}
			in.clauses = append(in.clauses, writtenClause{c, terms, isExample, i == 0})
		}
	}
	in.byPractice = sync.OnceValue(func() index.Inverted {
		byPractice := index.Inverted{}
		for i, c := range in.clauses {
			if p, probability := c.classifyPractice(c.terms); probability >= 0.2 {
				byPractice.Add(p.String(), i)
			}
		}
		return byPractice
	})
	return in
}

func normalizeSentence(text string) string { return strings.ToLower(strings.TrimRight(text, ".。")) }

// getCoverageKey returns the key under which the clauses that can imply t are indexed.
func (t term) getCoverageKey() string {
	if t.isOption() {
		return t.optionGroup()
	}
	return t.stem()
}

// Covers reports whether the instructions already state rule, in any words.
func (in Instructions) Covers(rule pattern.Group) bool {
	const maxCandidates = 6
	if len(rule.Signature.Terms) == 0 || len(in.sentences) == 0 {
		return false
	}
	if in.sentences[normalizeSentence(toPlainText(rule.Sentence))] {
		return true
	}
	if name, ok := strings.CutPrefix(rule.Signature.Terms[0], practicePrefix); ok {
		return in.coversPractice(name)
	}
	terms, keys := make([]term, len(rule.Signature.Terms)), make([]string, len(rule.Signature.Terms))
	for i, word := range rule.Signature.Terms {
		terms[i], keys[i] = term(word), term(word).getCoverageKey()
	}
	return slices.ContainsFunc(in.byKey.Find(keys, (len(keys)+2)/3, maxCandidates), func(i int) bool { return in.clauses[i].statesTerms(terms) })
}

func (in Instructions) coversPractice(name string) bool {
	candidates := in.byPractice()[name]
	if len(candidates) == 0 {
		return false
	}
	sentence := practices[slices.Index(PracticeNames(), name)].sentences[english]
	terms := parseClause(sentence).parseTerms()
	return slices.ContainsFunc(candidates, func(i int) bool { return in.clauses[i].statesPractice(terms) })
}

// statesPractice reports whether c, which is about the practice whose sentence has these terms, requires it.
func (c *writtenClause) statesPractice(terms []term) bool {
	var v model.Vector
	c.addFormFeatures(&v)
	v.AddValue(3, "practice")
	if slices.ContainsFunc(c.terms, func(t term) bool { return slices.Contains(terms, t.negate()) && !slices.Contains(terms, t) }) {
		v.AddValue(6, "contradiction")
	}
	return v.Predict(model.RuleCoverage) >= 0.5
}

// statesTerms reports whether an agent that follows c follows the rule with these terms.
func (c *writtenClause) statesTerms(rule []term) bool {
	var v model.Vector
	c.addFormFeatures(&v)
	// If a rule chooses something, the rejected alternatives on either side do not matter.
	required, written := rule, c.terms
	if slices.ContainsFunc(rule, func(t term) bool { return t.isPositive() && !t.isGeneric() }) && !shareProhibition(rule, c.terms) {
		required = slices.DeleteFunc(slices.Clone(rule), term.isNegated)
		if slices.ContainsFunc(written, term.isPositive) {
			written = slices.DeleteFunc(slices.Clone(written), term.isNegated)
		}
	}
	// A clause that chooses an option prohibits the others of its group.
	if i := slices.IndexFunc(c.terms, func(t term) bool { return t.isPositive() && t.excludes(rule[0]) }); i >= 0 && len(rule) == 1 && rule[0].isNegated() {
		rule, required = c.terms[i:i+1], c.terms[i:i+1]
	}
	ruleShare, clauseShare := addOverlapFeatures(&v, "rule", required, c.terms), addOverlapFeatures(&v, "clause", written, rule)
	v.AddValue(2*ruleShare*clauseShare, "mutual share")
	if contradicts(rule, c.terms) {
		v.AddValue(3, "contradiction")
	}
	if !slices.ContainsFunc(rule, term.isPositive) {
		v.AddIf("prohibition, positive clause", !slices.ContainsFunc(c.terms, term.isNegated))
		v.AddIf("broader prohibition", clauseShare == 1)
		// "Never force push" prohibits less than "never push", and "never rebase or push" more.
		if !c.tokens.has("or", "and", ",") {
			v.AddValue(4*(1-clauseShare), "narrower prohibition")
		}
	}
	v.AddIf("same prohibition", shareProhibition(rule, c.terms))
	v.AddIf("same option", slices.ContainsFunc(rule, func(t term) bool { return t.isOption() && slices.Contains(c.terms, t) }))
	v.AddIf("both have other terms", ruleShare < 1 && clauseShare < 1)
	return v.Predict(model.RuleCoverage) >= 0.5
}

// addOverlapFeatures describes which of terms occur in other, and returns their weighted share.
func addOverlapFeatures(v *model.Vector, side string, terms, other []term) float64 {
	var shared, total float64
	for _, t := range terms {
		weight, kind := 1.0, "specific"
		switch {
		case t.isOption():
			kind = "option"
		case t.stem() == "add" || t.stem() == "code":
			weight, kind = 0.2, "optional"
		case t.isGeneric():
			weight, kind = 0.6, "generic"
		}
		if total += weight; isRepeated(t, terms, other) {
			shared += weight
		} else if t.isNegated() {
			v.AddValue(0.5, side, "unshared negated", kind)
		} else {
			v.AddValue(0.5, side, "unshared", kind)
		}
	}
	v.AddRatio(side, shared/total)
	if shared == total {
		v.Add(side, "complete")
	}
	return shared / total
}

// addFormFeatures adds the features that distinguish an instruction from a description.
func (c *writtenClause) addFormFeatures(v *model.Vector) {
	if c.isExample {
		v.AddValue(2, "example")
	}
	h := parseHead(c.tokens)
	v.AddIf("imperative", h.bodyStart < len(c.tokens) && isImperative(c.tokens[h.bodyStart].lower))
	v.AddIf("addresses agent", h.addressesAgent)
	v.AddIf("later clause", !c.isFirst)
	v.AddIf("emphasis", c.tokens.hasMarker(emphasisMarker))
	v.AddIf("condition", c.tokens.hasMarker(conditionMarker))
	if !c.isOrder() && !c.tokens.has("forbidden", "banned", "prohibited", "allowed", "required", "mandatory", "must", "should", "need", "needs") {
		v.AddValue(2, "description")
	}
	for _, t := range c.tokens {
		if t.Kind == nlp.Stop {
			v.AddValue(0.5, "function word", t.lower)
		}
	}
}
