package rules

import (
	"slices"

	"spotter/internal/codec"
	"spotter/internal/nlp"
	"spotter/matcher/index"
)

// subject is what an order is about, if one feature shows that. Orders with the same subject are mentions of one
// rule however much their other words differ, so each subject has a rule that collects them without comparison.
type subject struct {
	practice practice
	tool     term // what the agent is told to use
}

// minPracticeProbability is the probability from which a practice is the subject of an order.
const minPracticeProbability = 0.8

// getRuleID returns the id of the rule that collects s. It is above the ids that are derived from turns.
func (s subject) getRuleID() int64 {
	return index.MaxID - codec.Hash(s.practice.String(), string(s.tool))/2
}

// findSubject returns the subject of s, which is the statement of clauses[position], or the zero value.
func findSubject(s *statement, clauses []clause, position int) subject {
	switch {
	case !s.isOrder:
		return subject{}
	case s.practiceProbability.Float() >= minPracticeProbability && !s.likeliestPractice.isAlsoTask():
		return subject{practice: s.likeliestPractice}
	}
	return subject{tool: findTool(clauses, position)}
}

// findTool returns the specific term that clauses[position] tells the agent to use, or an empty term.
// To name a skill is to start it, which is a request and no instruction.
func findTool(clauses []clause, position int) term {
	const maxDistance = 3 // a determiner and a particle may come between the verb and its object
	c := clauses[position]
	verb := slices.IndexFunc(c.tokens, func(t token) bool { return t.Stem == "use" || t.is("via") })
	if verb < 0 || c.tokens.hasStem("skill") {
		return ""
	}
	objects := c.tokens[verb+1:]
	switch detectLanguage(c.Text) {
	case korean, japanese:
		objects = slices.Clone(c.tokens[:verb])
		slices.Reverse(objects)
	case english:
		// "Using" and "via" give the means of an order, as in "check it using curl", or of a report.
		preceding := c.tokens[:verb]
		if verb == 0 && position > 0 && c.Boundary == nlp.SpaceBoundary {
			preceding = clauses[position-1].tokens
		}
		if c.tokens[verb].is("use") && verb > parseHead(c.tokens).bodyStart || !c.tokens[verb].is("use") && !isPlainOrder(preceding) {
			return ""
		}
	case chinese:
	}
	if terms := objects[:min(len(objects), maxDistance)].terms(); len(terms) > 0 && terms[0].isPositive() && !terms[0].isGeneric() {
		return terms[0]
	}
	return ""
}

// isPlainOrder reports whether list is an English imperative without a subordinate clause.
func isPlainOrder(list tokens) bool {
	body := list[parseHead(list).bodyStart:]
	return len(body) > 0 && isImperative(body[0].lower) && !body.has("that", "which", "when", "while") && !slices.ContainsFunc(body[1:], isFiniteVerb)
}

// mergeDuplicates merges into r, which has a subject, the rules that hold its statements and are listed or hold nothing
// else. They would be its duplicates, for a listing and for a constraint, and a dismissal of one of them must apply to r.
func (c *Clusterer) mergeDuplicates(id int64, r *rule) {
	for _, s := range slices.Clone(r.representatives) {
		for _, key := range c.ListClusterKeys(s.turnID) {
			other := c.rules.Get(-key)
			if other != nil && (other.isReported || other.count == 1) && !other.isReady && other.countSupport(func(o *statement) bool { return o.text == s.text }) > 0 {
				c.merge(id, -key)
			}
		}
	}
}
