package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"spotter/internal/codec"
	"spotter/internal/nlp"
	"spotter/matcher/feature"
	"spotter/matcher/model"
)

// statement is a clause as a possible standing instruction.
type statement struct {
	text  string
	terms []term // distinct, and never empty
	// probability is that of the clause being a standing instruction.
	probability         model.Probability
	common              model.Probability // the same according to model-written examples alone
	likeliestPractice   practice
	practiceProbability model.Probability
	turnID              int64
	isOrder             bool
	subject             subject // needed only until the statement has joined its rules, and not serialized
	// unsigned is terms without their signs, for comparison.
	unsigned feature.Terms
}

func serializeStatement(c *codec.Codec, s *statement) {
	codec.String(c, &s.text)
	codec.Slice(c, &s.terms, codec.String)
	codec.Int(c, &s.probability)
	codec.Int(c, &s.common)
	codec.Int(c, &s.likeliestPractice)
	codec.Int(c, &s.practiceProbability)
	codec.Int(c, &s.turnID)
	codec.Bool(c, &s.isOrder)
	s.unsigned.Serialize(c)
}

const (
	// maxStatementTerms is the length of the longest instruction. A longer clause describes a piece of work.
	maxStatementTerms = 14
	// minStatementProbability is low, because a weak statement still counts as a mention of a rule that others state clearly.
	minStatementProbability = 0.02
)

func (s *statement) practice() practice {
	if s.practiceProbability.Float() < 0.5 {
		return noPractice
	}
	return s.likeliestPractice
}

func (s *statement) identify() model.Subject { return model.Subject{Turn: s.turnID, Text: s.text} }

// parseStatement classifies clauses[index], whose prompt reports a failure if isReport is true. It returns false if the clause cannot be an instruction.
func parseStatement(turnID int64, clauses []clause, index int, isReport bool) (statement, bool) {
	c := clauses[index]
	s := statement{text: c.Text, terms: c.parseTerms(), turnID: turnID}
	if len(s.terms) == 0 || len(s.terms) > maxStatementTerms || strings.HasPrefix(c.Text, "/") {
		return s, false
	}
	var v model.Vector
	c.addFeatures(&v, s.terms)
	practiceInput := v
	if s.isOrder = c.isOrder(); s.isOrder {
		v.AddValue(2, "order form")
	}
	addContextFeatures(&v, clauses, index)
	v.AddIf("report", isReport)
	commonInput := v
	probability := v.Predict(model.Instruction, s.identify())
	if s.probability = model.Quantize(probability); probability < minStatementProbability {
		return s, false
	}
	s.common = model.Quantize(commonInput.Predict(model.CommonRule, s.identify()))
	class, practiceProbability := practiceInput.Classify(model.Practice, len(practices), s.identify())
	s.likeliestPractice, s.practiceProbability = practice(class), model.Quantize(practiceProbability)
	s.subject = findSubject(&s, clauses, index)
	stems := make([]string, len(s.terms))
	for i, t := range s.terms {
		stems[i] = t.stem()
	}
	s.unsigned = feature.NewTerms(stems, s.text)
	return s, true
}

// addFeatures adds the features of the clause alone. terms is the result of parseTerms.
func (c clause) addFeatures(v *model.Vector, terms []term) {
	previous := ""
	for _, t := range c.tokens[:min(len(c.tokens), maxClauseTokens/2)] {
		name := feature.TokenName(t.Word)
		v.AddValue(0.7, "token", name)
		v.AddValue(0.7, "bigram", previous, name)
		v.AddIndex("marker", int(classifyMarker(t)), min(float64(classifyMarker(t)), 1))
		previous = name
	}
	v.Add("last token", previous)
	for i, t := range terms {
		v.AddValue(0.7, "term", string(t))
		for _, earlier := range terms[max(i-2, 0):i] {
			v.AddValue(0.5, "term pair", string(min(t, earlier)), string(max(t, earlier)))
		}
	}
	language := detectLanguage(c.Text)
	if h := parseHead(c.tokens); language == english {
		v.AddIndex("strength", int(h.strength), 1)
		v.Add("prefix", h.prefix)
		v.AddIf("leading condition", h.conditionEnd > 0)
		if body := c.tokens[h.bodyStart:]; len(body) > 0 {
			v.Add("body start", body[0].Stem)
			v.AddIf("imperative", isImperative(body[0].lower))
			v.AddIf("finite verb", slices.ContainsFunc(body, isFiniteVerb))
		}
	} else {
		// These languages mark an order, a question or a prohibition at the end of the clause.
		for end, count := len(c.Text), 0; end > 0 && count < 3; count++ {
			_, size := utf8.DecodeLastRuneInString(c.Text[:end])
			end -= size
			v.Add("suffix", c.Text[end:])
		}
	}
	v.AddIndex("language", int(language), 1)
	v.AddCount("terms", len(terms))
	v.AddCount("tokens", len(c.tokens))
	v.AddIf("question", c.IsQuestion)
	v.AddIf("order", c.statesOrder())
	v.AddIf("negated term", slices.ContainsFunc(terms, term.isNegated))
	v.AddIf("option", slices.ContainsFunc(terms, term.isOption))
	v.AddIf("process term", slices.ContainsFunc(terms, func(t term) bool { return isProcessStem(t.stem()) }))
	v.AddIf("only generic terms", !slices.ContainsFunc(terms, func(t term) bool { return !t.isGeneric() }))
}

// isOrder reports whether c can be an order by its form. Only English has a grammar here that can rule that out.
func (c clause) isOrder() bool {
	const maxSubjectTokens = 5
	h := parseHead(c.tokens)
	body := c.tokens[h.bodyStart:]
	switch {
	case len(body) == 0 || detectLanguage(c.Text) != english:
		return true
	case slices.ContainsFunc(body[:min(len(body), maxSubjectTokens)], isFiniteVerb):
		return h.strength >= asideStrength && h.addressesAgent
	}
	return h.addressesAgent || isImperative(body[0].lower) || body.has("should", "must", "only", "not", "instead", "please", "always", "never") || body.hasMarker(prohibitionMarker) || body.hasMarker(emphasisMarker)
}

// addContextFeatures adds the position of clauses[index] in its prompt.
func addContextFeatures(v *model.Vector, clauses []clause, index int) {
	precedingCount := 0
	for _, c := range clauses[max(index-4, 0):index] {
		for _, t := range c.tokens {
			if t.Kind != nlp.Stop {
				precedingCount++
			}
		}
	}
	isLast := index == len(clauses)-1
	v.AddCount("preceding words", precedingCount)
	v.AddCount("following clauses", len(clauses)-1-index)
	v.AddCount("clauses", len(clauses))
	v.AddIf("appended", isLast && precedingCount > 1)
	v.AddIf("whole prompt", isLast && precedingCount == 0)
	v.AddIndex("boundary", int(clauses[index].Boundary), 1)
}

// compare returns the probability that s and other state the same rule.
func (s *statement) compare(other *statement, frequencies *feature.DocumentFrequencies) float64 {
	samePractice := 0.0
	if s.likeliestPractice == other.likeliestPractice {
		samePractice = s.practiceProbability.Float() * other.practiceProbability.Float()
	}
	similarity := s.unsigned.Compare(&other.unsigned, frequencies)
	// "Never use npm" and "use pnpm" make the same choice.
	isSameChoice := slices.ContainsFunc(s.terms, func(t term) bool {
		return slices.ContainsFunc(other.terms, func(o term) bool { return t.isOption() && t == o || t.excludes(o) && t.isNegated() != o.isNegated() })
	})
	// A word such as "test" or "commit" occurs in many different rules.
	sharesSpecificTerm := slices.ContainsFunc(s.unsigned.Stems, func(stem string) bool {
		return !isGenericStem(stem) && !isProcessStem(stem) && slices.Contains(other.unsigned.Stems, stem)
	})
	if !sharesSpecificTerm && similarity.Containment < 0.6 && !isSameChoice && samePractice < 0.1 && similarity.Trigrams < 0.5 || contradicts(s.terms, other.terms) {
		return 0
	}
	var v model.Vector
	similarity.AddFeatures(&v)
	s.unsigned.AddSharedTerms(&v, &other.unsigned)
	least := min(s.probability, other.probability)
	v.AddValue(least.Logit()/2, "least probability")
	v.AddValue(max(s.probability, other.probability).Logit()/2, "greatest probability")
	v.AddValue(least.Float()*similarity.Weighted, "probable terms")
	v.AddValue(least.Float()*similarity.Rarest, "probable rare term")
	priorWeight := frequencies.MeasurePriorWeight()
	v.AddValue(2*priorWeight, "prior weight")
	v.AddValue(priorWeight*min(s.common, other.common).Logit(), "least common")
	v.AddValue(priorWeight*max(s.common, other.common).Logit(), "most common")
	v.AddRatio("same practice", samePractice)
	if samePractice < 0.25 {
		v.AddValue(max(s.practiceProbability, other.practiceProbability).Float(), "unshared practice")
	}
	v.AddIf("same prohibition", shareProhibition(s.terms, other.terms))
	if isSameChoice {
		v.AddValue(2, "same choice")
	}
	v.AddIf("opposite signs", slices.ContainsFunc(s.terms, func(t term) bool { return slices.Contains(other.terms, t.negate()) }))
	v.AddIf("only generic terms shared", !slices.ContainsFunc(s.terms, func(t term) bool { return !t.isGeneric() && slices.Contains(other.terms, t) }))
	v.AddCount("fewest terms", min(len(s.terms), len(other.terms)))
	v.AddCount("most terms", max(len(s.terms), len(other.terms)))
	return v.Predict(model.SameRule, s.identify(), other.identify())
}

// indexKeys returns a few hashed keys, one of which another statement of the same rule most likely has.
func (s *statement) indexKeys(frequencies *feature.DocumentFrequencies) []int64 {
	const maxTermKeys = 4
	keys := s.unsigned.AppendKeys(make([]int64, 0, maxTermKeys+2), maxTermKeys, frequencies)
	if i := slices.IndexFunc(s.terms, term.isOption); i >= 0 {
		keys = append(keys, codec.Hash(s.terms[i].optionGroup()))
	}
	if s.practiceProbability.Float() >= 0.25 {
		keys = append(keys, codec.Hash(practicePrefix, s.likeliestPractice.String()))
	}
	return keys
}
