package feature

import (
	"slices"
	"strings"

	"spotter/internal/pattern"
	"spotter/internal/wordlist"
	"spotter/matcher/index"
	"spotter/matcher/model"
)

// SkillIndex finds the skill that does a pattern's task. It is safe for concurrent use.
type SkillIndex struct {
	skills []*parsedSkill
	// byTerm indexes names, descriptions and categories, and byToken the bodies.
	byTerm, byToken index.Inverted
}

// NewSkillIndex parses and indexes skills.
func NewSkillIndex(skills []Skill) *SkillIndex {
	x := &SkillIndex{byTerm: index.Inverted{}, byToken: index.Inverted{}}
	for i, source := range skills {
		s := parseSkill(source)
		x.skills = append(x.skills, s)
		for _, key := range append(slices.Clip(s.terms), s.name.category.getIndexKey(), s.purpose.category.getIndexKey()) {
			x.byTerm.Add(key, i)
		}
		for token := range strings.FieldsFuncSeq(s.body, isTokenSeparator) {
			x.byToken.Add(token, i)
		}
	}
	return x
}

func isTokenSeparator(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
}

// getIndexKey returns a key that the categories which can cover each other share.
func (c category) getIndexKey() string {
	if c.isDelivery() {
		c = commit
	}
	return categoryPrefix + c.String()
}

// coverageQuery is one task of a pattern. A workflow has several.
type coverageQuery struct {
	taskSignature
	objects, keySteps []string
}

// FindCovering returns the index of the skill that most probably does the work of the pattern with
// this signature, or -1. A skill that only mentions the work, or has another purpose, does not count.
func (x *SkillIndex) FindCovering(signature pattern.Signature) int {
	if len(x.skills) == 0 {
		return -1
	}
	var queries []coverageQuery
	var candidates []int
	for _, task := range parseSignature(signature) {
		q := coverageQuery{task, selectObjects(task.words), task.selectKeySteps()}
		if task.command != "" {
			q.objects = extractStems(splitName(task.command))
		}
		queries, candidates = append(queries, q), append(candidates, x.findCandidates(q)...)
	}
	slices.Sort(candidates)
	best, bestProbability := -1, 0.5
	for _, i := range slices.Compact(candidates) {
		var v model.Vector
		if len(queries) == 1 {
			x.skills[i].addTaskFeatures(&v, queries[0])
		} else {
			x.skills[i].addWorkflowFeatures(&v, queries)
		}
		x.skills[i].addEffectFeatures(&v, signature.Steps)
		if probability := v.Predict(model.SkillCoverage); probability > bestProbability {
			best, bestProbability = i, probability
		}
	}
	return best
}

// findCandidates returns a few skills for each of the category, the terms and the steps of q.
func (x *SkillIndex) findCandidates(q coverageQuery) []int {
	const maxCandidates, maxCategoryCandidates = 3, 16
	var tokens []string
	for _, template := range q.keySteps {
		tokens = slices.AppendSeq(tokens, strings.FieldsFuncSeq(strings.Join(listMentionParts(template), " "), isTokenSeparator))
	}
	candidates := append(x.byTerm.Find(q.objects, len(q.objects)/2+1, maxCandidates), x.byToken.Find(tokens, len(tokens)*2/3+1, maxCandidates)...)
	if q.category != noCategory {
		candidates = append(candidates, x.byTerm.Find([]string{q.category.getIndexKey()}, 1, maxCategoryCandidates)...)
	}
	return candidates
}

// selectKeySteps returns the steps that define the task.
func (s taskSignature) selectKeySteps() []string {
	for _, threshold := range [...]stepKind{auxiliaryStep, commonStep} {
		if steps := s.filterSteps(threshold); len(steps) > 0 && (s.category == noCategory || s.category == runChecks || threshold == auxiliaryStep) {
			return steps
		}
	}
	return slices.DeleteFunc(slices.Clone(s.steps), func(template string) bool { return template != "git commit" && template != "git push" })
}

func computeShare(items, others []string) float64 {
	return min(float64(wordlist.CountShared(items, others))/float64(max(len(items), 1)), 1)
}

// computeMentionShare returns the share of templates that the body mentions.
func (s *parsedSkill) computeMentionShare(templates []string) float64 {
	return float64(countFunc(templates, s.hasMention)) / float64(max(len(templates), 1))
}

// isShort reports whether the body has at most a command and a paragraph for each of stepCount steps.
func (s *parsedSkill) isShort(stepCount int) bool {
	const bytesPerStep = 400
	return len(s.body) <= (stepCount+1)*bytesPerStep
}

func (s *parsedSkill) addTaskFeatures(v *model.Vector, q coverageQuery) {
	// The description says what a skill does. The name counts fully only if there is none.
	main := s.purpose
	if len(main.terms) == 0 {
		main = s.name
	}
	known := slices.Concat(q.words, extractStems(splitName(strings.Join(q.keySteps, " "))))
	taskShare, mentionShare := computeShare(q.objects, slices.Concat(s.name.terms, s.purpose.terms)), s.computeMentionShare(q.keySteps)
	if q.category == noCategory || q.category == runChecks {
		v.AddRatio("task terms", taskShare)
		v.AddValue(2*computeShare(q.objects, main.terms), "task terms in purpose")
		v.AddValue(2*taskShare*computeShare(main.objects, known), "mutual purpose terms")
		v.AddValue(2*taskShare*computeShare(s.name.objects, known), "mutual name terms")
		v.AddValue(taskShare*(1-computeShare(s.name.objects, known))*min(float64(wordlist.CountShared(s.name.terms, known)), 1), "more specific name")
		v.AddIf("unrelated category", main.category != noCategory && computeShare(main.objects, known) < 1)
	} else {
		s.addCategoryFeatures(v, q.category, main, known)
	}
	v.AddRatio("mentioned steps", mentionShare)
	if !s.isShort(len(q.keySteps)) {
		v.AddValue(2*mentionShare*(1-taskShare), "steps in a long body")
	}
	taskVerbs, skillVerbs := classifyVerbs(q.words), classifyVerbs(slices.Concat(s.name.terms, main.terms[:min(len(main.terms), 1)]))
	v.AddIf("other verb", taskVerbs != 0 && skillVerbs != 0 && taskVerbs&skillVerbs == 0)
	if skillVerbs&^taskVerbs&(deleteVerb|inspectVerb) != 0 {
		v.AddValue(2, "deletes or inspects")
	}
	v.AddIf("no description", len(s.purpose.terms) == 0)
	v.AddIf("implements", slices.ContainsFunc(main.terms, func(term string) bool {
		return (term == "implement" || term == "featur" || term == "bug") && !slices.Contains(q.words, term)
	}))
}

func (s *parsedSkill) addCategoryFeatures(v *model.Vector, expected category, main phrase, known []string) {
	operations := s.loadSteps().operations
	actual := main.category
	// A review of something other than code changes is another task.
	if actual == reviewChanges && main.topics&aboutChanges == 0 && len(main.objects) > 1 {
		actual = noCategory
	}
	if (expected == push || expected == commitAndPush) && (actual == commitAndPush || actual == commit && operations&pushes != 0) {
		actual = expected
	}
	isSpecific := func(term string) bool {
		return lookUpTopics(term) == 0 && term != "request" && !slices.Contains(known, term)
	}
	switch actual {
	case expected:
		v.AddValue(3, "same category")
		v.AddValue(float64(min(countFunc(main.objects, isSpecific), 3))/2, "other terms in purpose")
	case noCategory:
		v.Add("no category")
	default:
		v.AddValue(2, "other category")
	}
	v.AddIf("name of the category", s.name.category == expected)
	v.AddIf("name of another category", s.name.category != expected && s.name.category != noCategory)
	v.AddIf("more specific category name", s.name.category == expected && slices.ContainsFunc(s.name.objects, isSpecific))
	v.AddIf("defining operation", operations&categories[expected].operation != 0)
}

func (s *parsedSkill) addWorkflowFeatures(v *model.Vector, queries []coverageQuery) {
	minEvidence, describedCount, stepCount := 1.0, 0.0, 0
	for _, q := range queries {
		described := computeShare(q.objects, s.terms)
		if q.category.isMentioned(s.topics) || q.command != "" && strings.Contains(s.body, q.command) {
			described = 1
		}
		minEvidence = min(minEvidence, max(described, s.computeMentionShare(q.keySteps)))
		describedCount, stepCount = describedCount+described, stepCount+len(q.steps)
	}
	v.AddValue(2, "workflow")
	v.AddValue(4*minEvidence*minEvidence, "least covered task")
	if !s.isShort(stepCount) {
		v.AddValue(2*(1-describedCount/float64(len(queries))), "steps in a long body")
	}
}

// addEffectFeatures compares the body's commands that have side effects with the step templates of a pattern.
func (s *parsedSkill) addEffectFeatures(v *model.Vector, templates []string) {
	var sharedCount, otherCount float64
	for _, own := range s.loadSteps().list {
		switch {
		case own.kind != effectStep && own.template != "git push":
		case slices.ContainsFunc(templates, func(template string) bool { return strings.HasPrefix(template+" ", own.template+" ") }):
			sharedCount++
		default:
			otherCount++
		}
	}
	if otherCount > 0 {
		v.AddValue(3*otherCount/(sharedCount+otherCount), "other effects")
	}
	v.AddIf("shared effect", sharedCount > 0)
}
