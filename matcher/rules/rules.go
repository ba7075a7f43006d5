// Package rules finds the standing instructions that a user keeps repeating.
//
// Each typed clause is a statement with a probability of being such an instruction
// (statement.go). It joins the rule whose representatives it most probably repeats,
// and a classifier over all mentions of a rule decides whether it is ready (confidence.go).
package rules

import (
	"cmp"
	"maps"
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/index"
)

const (
	// maxCandidates bounds the rules that a statement is compared with.
	maxCandidates = 6
	// minAffinity is the mean same-rule probability from which a statement joins a rule, or two rules merge.
	minAffinity = 0.55
)

// Clusterer finds rules. Its group keys are negative.
type Clusterer struct {
	rules       *index.Table[rule, *rule]
	turns       *index.Table[ruleList, *ruleList]
	postings    index.Postings
	frequencies func() *feature.DocumentFrequencies
	changed     map[int64]bool
}

// ruleList holds the rules that one turn mentions.
type ruleList struct{ ids []int64 }

// Serialize implements index.Record.
func (l *ruleList) Serialize(c *codec.Codec) { codec.Slice(c, &l.ids, codec.Int) }

// New opens a Clusterer on the tables of storage from number 64 up. frequencies returns the user's current document frequencies.
func New(storage index.Storage, frequencies func() *feature.DocumentFrequencies) *Clusterer {
	return &Clusterer{index.NewTable[rule](storage, 64), index.NewTable[ruleList](storage, 66), index.NewPostings(storage, 65), frequencies, map[int64]bool{}}
}

// Observe adds a turn and its request, which may be nil. Only its prompt matters, so observing a turn again changes nothing.
func (c *Clusterer) Observe(features TurnFeatures, request *feature.Request) {
	if len(features.statements) == 0 || c.turns.Get(features.mentions[0].turnID) != nil {
		return
	}
	c.rules.Trim()
	c.turns.Trim()
	var ids, subjectIDs []int64
	for i, s := range features.statements {
		m, keys := features.mentions[i], s.indexKeys(c.frequencies())
		m.restatement = request.EstimateRestatement(&s.unsigned)
		if s.subject != (subject{}) {
			id := s.subject.getRuleID()
			r := c.rules.Edit(id)
			r.add(s, m, features.project)
			c.postings.Add(id, id, keys)
			if r.subject, subjectIDs = s.subject, append(subjectIDs, id); r.isReady && r.parent == 0 {
				continue
			}
		}
		id, matches := m.turnID*maxStatements+int64(i)+1, c.findMatches(&s, keys)
		if len(matches) > 0 {
			id, matches = matches[0].id, matches[1:]
		}
		c.rules.Edit(id).add(s, m, features.project)
		// A statement that matches two rules may show that they are one.
		for _, other := range matches {
			id = c.mergeIfSame(id, other.id)
		}
		c.postings.Add(id, id, keys)
		ids = append(ids, id)
	}
	// A rule of similar statements has the more exact sentence, so it is evaluated first.
	ids = append(ids, subjectIDs...)
	c.turns.Put(features.mentions[0].turnID, &ruleList{ids})
	for _, id := range ids {
		c.evaluate(c.resolve(id))
	}
}

type match struct {
	id       int64
	affinity float64
}

// findMatches returns the rules that s repeats, the best first.
func (c *Clusterer) findMatches(s *statement, keys []int64) []match {
	var matches []match
	for _, id := range c.postings.Find(keys, 0, maxCandidates) {
		id = c.resolve(id)
		if r := c.rules.Get(id); r != nil && !r.hasSubject() && !slices.ContainsFunc(matches, func(m match) bool { return m.id == id }) {
			matches = append(matches, match{id, c.measureAffinity([]statement{*s}, r.representatives)})
		}
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.affinity < minAffinity })
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.affinity, a.affinity) })
	return matches
}

// measureAffinity returns the mean same-rule probability of the pairs of a and b, or 0 if any pair contradicts.
func (c *Clusterer) measureAffinity(a, b []statement) float64 {
	sum := 0.0
	for i := range a {
		for j := range b {
			if contradicts(a[i].terms, b[j].terms) && slices.ContainsFunc(a[i].terms, term.isOption) {
				return 0
			}
			sum += a[i].compare(&b[j], c.frequencies())
		}
	}
	return sum / float64(len(a)*len(b))
}

// mergeIfSame merges two rules if their affinity is high enough, and returns the id that holds the first afterwards.
func (c *Clusterer) mergeIfSame(id, otherID int64) int64 {
	otherID = c.resolve(otherID)
	a, b := c.rules.Get(id), c.rules.Get(otherID)
	if id == otherID {
		return id
	}
	if c.measureAffinity(a.representatives, b.representatives) < minAffinity {
		return id
	}
	if b.isReady && (!a.isReady || a.parent == otherID) {
		id, otherID = otherID, id
	}
	c.merge(id, otherID)
	return id
}

// merge moves the mentions of the rule sourceID to the rule id.
func (c *Clusterer) merge(id, sourceID int64) {
	source := c.rules.Get(sourceID)
	c.rules.Edit(id).merge(source)
	if source.isReported {
		c.changed[sourceID], c.rules.Edit(id).isReported = true, true
	}
	c.rules.Put(sourceID, &rule{parent: id, isMerged: true})
}

// resolve follows merges to the rule that now holds the mentions of rule id.
func (c *Clusterer) resolve(id int64) int64 {
	for id > 0 {
		r := c.rules.Get(id)
		if r == nil || !r.isMerged {
			break
		}
		id = r.parent
	}
	return id
}

// Merge merges the rules whose statements have become similar since they were first seen.
func (c *Clusterer) Merge() {
	for _, id := range c.rules.IDs() {
		c.rules.Trim()
		if r := c.rules.Get(id); !r.isMerged && r.isReported && !r.hasSubject() {
			typical := r.selectTypical()
			for _, other := range c.findMatches(&typical, typical.indexKeys(c.frequencies())) {
				id = c.mergeIfSame(id, other.id)
			}
			c.evaluate(id)
		}
	}
}

// Flush writes the index, and returns the reported rules that changed since the last Flush.
func (c *Clusterer) Flush() []pattern.Group {
	var groups []pattern.Group
	for _, id := range slices.Sorted(maps.Keys(c.changed)) {
		group := pattern.Group{Kind: pattern.Rule, IsDeleted: true, ParentKey: -c.resolve(id)}
		if r := c.rules.Get(id); !r.isMerged {
			group = r.describe()
			group.ParentKey = -c.resolve(r.parent)
		}
		group.Key = -id
		groups = append(groups, group)
	}
	clear(c.changed)
	c.rules.Flush()
	c.turns.Flush()
	c.postings.Flush()
	return groups
}

// ListTurns lists every turn that mentions the rule with this key. Its cost grows with the history.
func (c *Clusterer) ListTurns(key int64) []int64 {
	ruleID := c.resolve(-key)
	return slices.DeleteFunc(c.turns.IDs(), func(turnID int64) bool {
		return !slices.ContainsFunc(c.turns.Get(turnID).ids, func(id int64) bool { return c.resolve(id) == ruleID })
	})
}
