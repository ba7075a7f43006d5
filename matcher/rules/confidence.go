package rules

import (
	"cmp"
	"math"
	"slices"

	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/model"
)

const (
	// minConfidence is the probability of being worth a suggestion from which a rule is ready.
	minConfidence = 0.85
	// maxRestatement is the mean probability of restating the request above which a cluster is a task, not a rule.
	maxRestatement = 0.6
	// minVerbatimCohesion is the mean similarity from which a rule's statements count as identical, and
	// minVerbatimProbability the instruction probability that three of them then need.
	minVerbatimCohesion, minVerbatimProbability = 0.75, 0.4
	// minToolSessionCount is above the repeat threshold, because the specification of a feature can also say what to use.
	minToolSessionCount = 4
	// minVariantAffinity is the affinity from which a ready rule stands for another.
	minVariantAffinity = 0.15
	// minWatchedProbability is the mean instruction probability from which a repeated statement is listed as watching.
	minWatchedProbability = 0.4
)

// evaluate decides whether a rule that has changed is listed, and whether it is ready. A ready rule stays ready.
func (c *Clusterer) evaluate(id int64) {
	r := c.rules.Get(id)
	if r.count < 2 {
		return
	}
	if r.isReady && r.parent != 0 || !r.isReady && c.estimateConfidence(r) >= minConfidence {
		r = c.rules.Edit(id)
		r.isReady, r.parent = true, c.findParent(id, r)
		if r.isReported = r.isReported || !r.hasSubject() || r.parent == 0; r.hasSubject() && r.parent == 0 {
			c.mergeDuplicates(id, r)
		}
	}
	if !r.isReported && !r.hasSubject() && len(selectIndependent(r.mentions, false)) > 1 && average(r.mentions, func(m mention) float64 { return m.probability.Float() }) >= minWatchedProbability {
		c.rules.Edit(id).isReported = true
	}
	if r.isReported {
		c.changed[id] = true
	}
}

// selectIndependent returns the most probable mention for each request, and if bySession is true, for each session, the most probable first.
func selectIndependent(mentions []mention, bySession bool) []mention {
	var selected []mention
	for _, m := range slices.SortedStableFunc(slices.Values(mentions), func(a, b mention) int { return cmp.Compare(b.probability, a.probability) }) {
		if !slices.ContainsFunc(selected, func(other mention) bool {
			return bySession && other.session == m.session || other.work.isSimilar(m.work)
		}) {
			selected = append(selected, m)
		}
	}
	return selected
}

// findDensestWindow returns the period of pattern.Window that has mentions in the most sessions.
func (r *rule) findDensestWindow() (densest []mention) {
	start, best := 0, 0
	for end, m := range r.mentions {
		for m.time-r.mentions[start].time > int64(pattern.RecurrenceWindow.Seconds()) {
			start++
		}
		if end < len(r.mentions)-1 && r.mentions[end+1].time-r.mentions[start].time <= int64(pattern.RecurrenceWindow.Seconds()) {
			continue
		}
		if count := countSessions(r.mentions[start : end+1]); count >= best {
			densest, best = r.mentions[start:end+1], count
		}
	}
	return densest
}

// estimateConfidence returns the probability that a suggestion of r would be right, or 0 below the repeat threshold.
func (c *Clusterer) estimateConfidence(r *rule) float64 {
	if r.sessionCount < pattern.Rule.MinSessionCount() {
		return 0
	}
	independent := selectIndependent(r.findDensestWindow(), true)
	if len(independent) < pattern.Rule.MinSessionCount() {
		return 0
	}
	if average(r.mentions, func(m mention) float64 { return m.restatement.Float() }) > maxRestatement {
		return 0
	}
	if r.hasSubject() {
		if r.subject.tool != "" && len(independent) < minToolSessionCount {
			return 0
		}
		return 1
	}
	logit := func(m mention) float64 { return m.probability.Logit() / 2 }
	var v model.Vector
	v.AddValue(math.Log2(float64(min(len(independent), 12))/pattern.MinRunCount), "independent mentions")
	v.AddValue(logit(independent[0]), "greatest probability")
	v.AddValue(logit(independent[1]), "second probability")
	v.AddValue(average(r.mentions, func(m mention) float64 { return float64(min(m.work.size(), 3)) / 3 }), "other work")
	v.AddValue(2*float64(r.countSupport(func(s *statement) bool { return s.isOrder }))/float64(len(r.representatives)), "orders")
	for _, s := range r.representatives {
		v.AddValue(c.frequencies().MeasurePriorWeight()*s.common.Logit()/2/float64(len(r.representatives)), "common")
	}
	core := r.findCoreTerms()
	v.AddIf("practice", r.findPractice() != noPractice)
	v.AddIf("only generic terms", !slices.ContainsFunc(core, func(t term) bool { return !t.isGeneric() }))
	v.AddValue(float64(min(len(core), 4))/2, "core terms")
	cohesion, hasSpecificTerm := r.measureCohesion(c.frequencies()), slices.ContainsFunc(core, func(t term) bool { return !t.isGeneric() || t.isNegated() })
	// The same clear order beside different work is a rule whatever its subject.
	if cohesion >= minVerbatimCohesion && independent[pattern.MinRunCount-1].probability.Float() >= minVerbatimProbability && hasSpecificTerm &&
		r.countSupport(func(s *statement) bool { return s.isOrder }) == len(r.representatives) {
		return 1
	}
	v.AddValue(2*cohesion, "cohesion")
	for _, t := range core {
		v.AddValue(2*c.frequencies().MeasureRarity(t.stem())/float64(len(core)), "core rarity")
	}
	v.AddValue(float64(countSessions(r.mentions))/float64(len(r.mentions)), "sessions per mention")
	subjects := make([]model.Subject, len(r.mentions))
	for i, m := range r.mentions {
		subjects[i].Turn = m.turnID
	}
	return v.Predict(model.RuleConfidence, subjects...)
}

func average(mentions []mention, value func(mention) float64) float64 {
	sum := 0.0
	for _, m := range mentions {
		sum += value(m)
	}
	return sum / float64(max(len(mentions), 1))
}

// findParent returns a ready rule that stands for r because they are similar or the same turns mention both, or 0.
func (c *Clusterer) findParent(id int64, r *rule) int64 {
	typical := r.selectTypical()
	for _, otherID := range c.postings.Find(typical.indexKeys(c.frequencies()), id, 4*maxCandidates) {
		otherID = c.resolve(otherID)
		if other := c.rules.Get(otherID); otherID != id && other != nil && other.isReady && other.parent == 0 &&
			c.measureAffinity(r.representatives, other.representatives) >= minVariantAffinity {
			return otherID
		}
	}
	recent := r.mentions[max(len(r.mentions)-pattern.MinRunCount, 0):]
	sharedCounts := map[int64]int{}
	for _, m := range recent {
		list := c.turns.Get(m.turnID)
		if list == nil {
			continue
		}
		for _, otherID := range list.ids {
			otherID = c.resolve(otherID)
			if other := c.rules.Get(otherID); otherID != id && other != nil && other.isReady && other.parent == 0 && (!r.isSelfContained() || !other.isSelfContained()) {
				if sharedCounts[otherID]++; 2*sharedCounts[otherID] > len(recent) {
					return otherID
				}
			}
		}
	}
	return 0
}

// isSelfContained reports whether r is short and clear enough to be a rule apart from its neighbours: "Use pnpm. No emojis."
func (r *rule) isSelfContained() bool {
	const maxTerms = 3
	typical := r.selectTypical()
	return typical.isOrder && typical.probability.Float() >= minVerbatimProbability && len(typical.terms) <= maxTerms
}

// measureCohesion returns the mean weighted cosine of the terms of the representatives.
func (r *rule) measureCohesion(frequencies *feature.DocumentFrequencies) float64 {
	sum, count := 0.0, 0.0
	for i := range r.representatives {
		for j := range i {
			sum, count = sum+r.representatives[i].unsigned.Compare(&r.representatives[j].unsigned, frequencies).Weighted, count+1
		}
	}
	return sum / max(count, 1)
}
