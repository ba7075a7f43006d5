package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/internal/wordlist"
	"spotter/matcher/model"
)

// maxRepresentatives is how many statements a rule keeps for comparison.
const maxRepresentatives = 5

// rule is a cluster of statements, from its first mention on.
type rule struct {
	representatives []statement
	mentions        []mention // the newest pattern.MaxRuns, oldest first
	latestText      string
	project         int64  // the hash of the only project in which it was mentioned, or 0
	projectPath     string // that project, from the second mention on
	count           int
	sessionCount    int
	subject         subject // if set, the rule collects all orders with this subject
	isReported      bool    // it is at least being watched
	isReady         bool
	parent          int64 // the rule that stands for this one
	isMerged        bool  // parent holds its mentions
}

// mention is one occurrence of a rule.
type mention struct {
	turnID      int64
	time        int64 // Unix seconds
	session     int32 // hashed
	probability model.Probability
	restatement model.Probability // that the clause only states the task of its request
	work        workSet
}

// Serialize implements index.Record.
func (r *rule) Serialize(c *codec.Codec) {
	codec.Slice(c, &r.representatives, serializeStatement)
	codec.Slice(c, &r.mentions, func(c *codec.Codec, m *mention) {
		codec.Int(c, &m.turnID)
		codec.Int(c, &m.time)
		codec.Int(c, &m.session)
		codec.Int(c, &m.probability)
		codec.Int(c, &m.restatement)
		codec.Int(c, &m.work)
	})
	codec.String(c, &r.latestText)
	codec.Int(c, &r.project)
	codec.String(c, &r.projectPath)
	codec.Int(c, &r.count)
	codec.Int(c, &r.sessionCount)
	codec.Int(c, &r.subject.practice)
	codec.String(c, &r.subject.tool)
	codec.Bool(c, &r.isReported)
	codec.Bool(c, &r.isReady)
	codec.Int(c, &r.parent)
	codec.Bool(c, &r.isMerged)
}

func (r *rule) hasSubject() bool { return r.subject != subject{} }

func (r *rule) add(s statement, m mention, project string) {
	s.text = strings.Clone(s.text) // a substring would keep its whole prompt in memory
	other := rule{representatives: []statement{s}, mentions: []mention{m}, latestText: s.text, count: 1, sessionCount: 1}
	if project != "" {
		other.project = codec.Hash(project)
	}
	if r.count > 0 {
		other.projectPath = project
	}
	r.merge(&other)
}

// merge adds the statements and mentions of other. A turn counts once.
func (r *rule) merge(other *rule) {
	if r.count == 0 {
		*r = *other
		return
	}
	if r.projectPath = cmp.Or(r.projectPath, other.projectPath); r.project != other.project {
		r.project, r.projectPath = 0, ""
	}
	if other.mentions[len(other.mentions)-1].time >= r.mentions[len(r.mentions)-1].time {
		r.latestText = other.latestText
	}
	r.count, r.sessionCount = r.count+other.count, r.sessionCount+other.sessionCount
	r.sessionCount -= countSessions(r.mentions) + countSessions(other.mentions) - countSessions(slices.Concat(r.mentions, other.mentions))
	for _, m := range other.mentions {
		i, found := slices.BinarySearchFunc(r.mentions, m, func(a, b mention) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.turnID, b.turnID)) })
		if found {
			r.count--
		} else {
			r.mentions = slices.Insert(r.mentions, i, m)
		}
	}
	r.mentions = r.mentions[max(len(r.mentions)-pattern.MaxRuns, 0):]
	r.representatives = append(r.representatives, other.representatives...)
	for len(r.representatives) > maxRepresentatives {
		least := slices.MinFunc(r.representatives, func(a, b statement) int { return cmp.Compare(a.probability, b.probability) })
		i := slices.IndexFunc(r.representatives, func(s statement) bool { return s.probability == least.probability })
		r.representatives = slices.Delete(r.representatives, i, i+1)
	}
}

func countSessions(mentions []mention) int {
	sessions := make([]int32, len(mentions))
	for i, m := range mentions {
		sessions[i] = m.session
	}
	slices.Sort(sessions)
	return len(slices.Compact(sessions))
}

// countSupport counts the representatives that satisfy matches.
func (r *rule) countSupport(matches func(*statement) bool) int {
	count := 0
	for i := range r.representatives {
		if matches(&r.representatives[i]) {
			count++
		}
	}
	return count
}

func (r *rule) countTermSupport(t term) int {
	return r.countSupport(func(s *statement) bool { return slices.Contains(s.terms, t) })
}

// selectTypical returns the representative that has most of what the others have, and least else.
// A typo occurs in no other representative, so it counts against its own.
func (r *rule) selectTypical() statement {
	score := func(s statement) float64 {
		sum := 2 * s.probability.Float()
		if s.isOrder {
			sum += 2
		}
		for _, t := range s.terms {
			weight := 1.0
			if t.isGeneric() {
				weight = 0.5
			}
			if r.countTermSupport(t) == 1 {
				weight = -weight
			}
			sum += weight
		}
		return sum
	}
	typical := slices.MaxFunc(r.representatives, func(a, b statement) int { return cmp.Compare(score(a), score(b)) })
	// A complaint is the more probable instruction, but an order with the same terms makes the better sentence.
	for _, s := range r.representatives {
		if strings.Contains(typical.text, "?") && !strings.Contains(s.text, "?") && s.isOrder &&
			len(s.terms) == len(typical.terms) && wordlist.CountShared(s.terms, typical.terms) == len(s.terms) {
			return s
		}
	}
	return typical
}

// findPractice returns the practice that most representatives ask for, if any.
func (r *rule) findPractice() practice {
	if r.hasSubject() {
		return r.subject.practice
	}
	for _, s := range r.representatives {
		if p := s.practice(); p != noPractice && 2*r.countSupport(func(other *statement) bool { return other.practice() == p }) > len(r.representatives) {
			return p
		}
	}
	return noPractice
}

// agreesInWording reports whether most representatives have each specific term of the typical one.
func (r *rule) agreesInWording() bool {
	return !slices.ContainsFunc(r.selectTypical().terms, func(t term) bool { return !t.isGeneric() && 2*r.countTermSupport(t) <= len(r.representatives) })
}

// findCoreTerms returns the terms of the typical statement that another has too, or all of them if there is none.
func (r *rule) findCoreTerms() []term {
	typical := r.selectTypical()
	if shared := slices.DeleteFunc(slices.Clone(typical.terms), func(t term) bool { return r.countTermSupport(t) < 2 }); len(shared) > 0 {
		return shared
	}
	return typical.terms
}

func (r *rule) describe() pattern.Group {
	p := r.findPractice()
	if p.hasVariants() && r.agreesInWording() {
		p = noPractice
	}
	g := pattern.Group{
		Kind: pattern.Rule, Project: r.projectPath, Prompt: r.latestText, Sentence: formatSentence(r.selectGeneralText(), p),
		Count: r.count, SessionCount: r.sessionCount, IsReady: r.isReady && r.parent == 0,
	}
	if p != noPractice {
		g.Name, g.Signature.Terms = p.String(), []string{practicePrefix + p.String()}
	} else {
		g.Name = formatName(r.selectGeneralText())
		for _, t := range r.findCoreTerms() {
			g.Signature.Terms = append(g.Signature.Terms, string(t))
		}
	}
	runs := make([]pattern.Run, len(r.mentions))
	for i, m := range r.mentions {
		runs[i] = pattern.Run{Parts: [][]int64{{m.turnID}}, Time: time.Unix(m.time, 0)}
	}
	g.Runs = pattern.NewRuns(runs...)
	return g
}
