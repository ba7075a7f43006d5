package tasks

import (
	"math"
	"slices"

	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/model"
)

const (
	// minConfidence is the probability of being worth a suggestion from which a task is ready.
	minConfidence = 0.8
	// minVerbatimSimilarity is the mean text similarity from which a task's requests count as identical.
	minVerbatimSimilarity = 0.9
	// minTextSimilarity is the mean text similarity below which a task's requests count as unrelated in wording.
	minTextSimilarity = 0.1
	// minQuestionCount is how often a request that only looks something up must recur.
	minQuestionCount = 5
	// confidenceSampleSize is how many of a task's newest runs its confidence is based on.
	confidenceSampleSize = 10
	// minFollowShare is the share of a step's runs that the rest of a workflow must follow.
	minFollowShare = 0.5
	// minCommitShare is the share of all commits that a workflow of one task and its commit must account for.
	minCommitShare = 0.25
	// minOrderRatio is how many times more often a workflow's steps must occur in their order than in reverse.
	minOrderRatio = 3
)

// isConfident reports whether the task with these runs is probably worth a suggestion. Few labelled tasks are
// both loose and frequent, so the classifier underrates frequency, and a full sample only has to be more likely than not.
func (c *Clusterer) isConfident(runs []run) bool {
	confidence := c.estimateConfidence(runs)
	isProcedure := func(e *entry) bool { return !e.request.IsIdle() || e.request.IsUniversal() }
	if len(runs) < minQuestionCount && !slices.ContainsFunc(c.listHeads(runs, 0, len(runs)), isProcedure) {
		return false
	}
	return confidence >= minConfidence || len(runs) >= confidenceSampleSize && c.getEntry(runs[len(runs)-1].id()).request.IsSpecific() && confidence >= 0.5
}

// estimateConfidence returns the probability that a suggestion of the task with these runs would be right.
func (c *Clusterer) estimateConfidence(runs []run) float64 {
	heads := c.listHeads(runs, 0, confidenceSampleSize)
	joined := slices.DeleteFunc(slices.Clone(heads), func(e *entry) bool { return e.affinity == 0 })
	if len(joined) == 0 || !slices.ContainsFunc(heads, requestsWork) {
		return 0
	}
	// A shell routine is recorded only if model.RoutineWorth accepts it.
	if len(heads) >= pattern.MinRunCount && !slices.ContainsFunc(heads, func(e *entry) bool { return !e.request.IsRoutine }) {
		return 1
	}
	var v model.Vector
	v.AddValue(math.Log2(float64(min(len(runs), confidenceSampleSize))/pattern.MinRunCount), "runs")
	v.AddValue(average(heads, func(e *entry) float64 { return e.request.Reusable.Logit() / 2 }), "reusable")
	priorWeight := c.Frequencies().MeasurePriorWeight()
	v.AddValue(priorWeight, "prior weight")
	v.AddValue(priorWeight*average(heads, func(e *entry) float64 { return e.request.Common.Logit() / 2 }), "common")
	v.AddValue(average(joined, func(e *entry) float64 { return e.affinity.Logit() / 2 }), "affinity")
	v.AddValue(average(heads, func(e *entry) float64 { return e.request.CategoryProbability.Float() }), "category")
	var cohesion feature.Match
	pairCount := 0.0
	for i, a := range heads[:min(len(heads), representativeCount)] {
		for _, b := range heads[:i] {
			m := c.compare(a, b)
			cohesion.Probability, cohesion.Text, cohesion.Steps, pairCount = cohesion.Probability+m.Probability, cohesion.Text+m.Text, cohesion.Steps+m.Steps, pairCount+1
		}
	}
	if cohesion.Text/pairCount >= minVerbatimSimilarity && isVerbatimTask(heads) {
		return 1
	}
	// In a long history, a few unrelated requests share a step by chance.
	if priorWeight < 0.5 && len(runs) < minQuestionCount && cohesion.Text/pairCount < minTextSimilarity &&
		!slices.ContainsFunc(heads, func(e *entry) bool { return e.request.NamesItsWork() }) {
		return 0
	}
	v.AddValue(3*cohesion.Probability/pairCount, "cohesion")
	v.AddValue(3*cohesion.Steps/pairCount, "step cohesion")
	v.AddValue(average(heads, func(e *entry) float64 { return math.Log2(float64(1+len(e.request.Stems))) / 2 }), "terms")
	addShare := func(name string, matches func(*entry) bool) {
		v.AddValue(float64(len(heads)-len(slices.DeleteFunc(slices.Clone(heads), matches)))/float64(len(heads)), name)
	}
	addShare("universal", func(e *entry) bool { return e.request.IsUniversal() })
	addShare("edits source", func(e *entry) bool { return e.request.EditsSource() })
	addShare("specific", func(e *entry) bool { return e.request.IsSpecific() })
	addShare("idle", func(e *entry) bool { return e.request.IsIdle() })
	addShare("routine", func(e *entry) bool { return e.request.IsRoutine })
	subjects := make([]model.Subject, len(runs))
	for i := range runs {
		subjects[i].Turn = runs[i].id()
	}
	return v.Predict(model.TaskConfidence, subjects...)
}

// requestsWork reports whether e is more than a correction, such as "use pnpm, not npm", which is evidence for a rule whatever the agent then runs.
func requestsWork(e *entry) bool {
	return !e.Prompt.IsOnlyInstruction || e.request.Reusable.Float() >= 0.5
}

// isVerbatimTask reports whether requests that all have the same text are a task whatever their subject: the text is
// specific and is no instruction, and it either leads to changes or recurs too often to be a passing question.
func isVerbatimTask(heads []*entry) bool {
	return !slices.ContainsFunc(heads, func(e *entry) bool {
		return !e.request.IsSpecific() || e.Prompt.IsOnlyInstruction || e.continuation.Float() > 0.5 || e.request.IsReadOnly() && len(heads) < minQuestionCount
	})
}

func average(entries []*entry, value func(*entry) float64) float64 {
	sum := 0.0
	for _, e := range entries {
		sum += value(e)
	}
	return sum / float64(len(entries))
}

// isStableWorkflow reports whether each step of g is a reusable task, the rest usually
// follows the first, and the order is stable. Frequent tasks are also adjacent by chance.
func (c *Clusterer) isStableWorkflow(g *cluster) bool {
	for step := range g.steps {
		heads := c.listHeads(g.runs, step, representativeCount)
		isTask := func(e *entry) float64 {
			if e.request.IsSlashCommand {
				return 1
			}
			return e.request.Reusable.Float()
		}
		if len(heads) == 0 || average(heads, isTask) < 0.5 {
			return false
		}
	}
	reversed := slices.Clone(g.steps)
	slices.Reverse(reversed)
	if opposite := c.clusters.Get(hashWorkflowKey(reversed)); opposite != nil && g.count < minOrderRatio*opposite.count {
		return false
	}
	// The first step may stand for several tasks, such as committing and pushing.
	var firstTasks []int64
	firstCount := 0
	for _, head := range c.listHeads(g.runs, 0, confidenceSampleSize) {
		if task := c.clusters.Get(head.task); task != nil && !slices.Contains(firstTasks, head.task) {
			firstTasks, firstCount = append(firstTasks, head.task), firstCount+task.count
		}
	}
	// Any finished change ends with a commit, so a task that is only followed by one must account for many of the commits.
	last := c.getEntry(g.runs[len(g.runs)-1].id())
	if commits := c.clusters.Get(last.task); len(g.steps) == 2 && commits != nil && last.request.IsDelivery() && float64(g.count) < minCommitShare*float64(commits.count) {
		return false
	}
	return float64(g.count) >= minFollowShare*float64(firstCount)
}
