package tasks

import (
	"cmp"
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/wordlist"
)

// evaluateAll evaluates the clusters with these keys, the longest first, because they may stand for shorter ones.
func (c *Clusterer) evaluateAll(keys []int64, cause int64) {
	var clusters []*cluster
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if g := c.clusters.Get(key); g != nil && (g.count > 1 || g.isReady || g.parent != 0) {
			clusters = append(clusters, g)
		}
	}
	slices.SortStableFunc(clusters, func(a, b *cluster) int {
		return cmp.Or(cmp.Compare(len(b.steps), len(a.steps)), cmp.Compare(b.count, a.count))
	})
	// A cluster that an incomplete version of this turn made ready is evaluated again. Any other stays ready.
	for _, g := range clusters {
		if g.isReady && (g.readyTurn == cause && cause != noCause || g.count < pattern.MinRunCount) {
			c.markChanged(g)
			c.removeFromReadyList(g)
			g.isReady = false
		}
	}
	for _, g := range clusters {
		if g.isReady {
			continue
		}
		if isReady, parent := c.evaluate(g); isReady || parent != g.parent {
			if g.isReady, g.readyTurn, g.parent = isReady, cause, parent; isReady {
				c.addToReadyList(g)
			}
			c.markChanged(g)
		}
	}
}

// evaluate returns whether g deserves a suggestion, or else the cluster that stands for it, if any.
func (c *Clusterer) evaluate(g *cluster) (isReady bool, parent int64) {
	e := g.selectEvidence()
	if len(e.runs) < 2 {
		return false, 0
	}
	if enclosing := c.findEnclosingWorkflow(g); enclosing != nil {
		outer := c.clusters.Get(enclosing.parent)
		switch {
		case enclosing.isReady:
			return false, enclosing.key
		case outer != nil && wordlist.CountShared(g.listOwnSteps(), outer.steps) == len(g.steps):
			return false, outer.key
		case enclosing.parent == 0 && !enclosing.selectEvidence().meetsThreshold(pattern.Workflow) || c.awaitsLongerWorkflow(enclosing):
			// A task is deferred while its workflow forms. A part of the workflow is not listed separately.
			if g.kind() == pattern.Workflow {
				return false, enclosing.key
			}
			return false, 0
		}
	}
	if !e.meetsThreshold(g.kind()) || g.findCommandRun(e.project) != nil {
		return false, 0
	}
	if g.kind() == pattern.Workflow && !c.isStableWorkflow(g) || g.kind() == pattern.Task && !c.isConfident(e.runs) {
		return false, 0
	}
	parent = c.findReadyVariant(g)
	return parent == 0, parent
}

// awaitsLongerWorkflow reports whether workflow g is deferred until a longer one reaches the repeat threshold.
func (c *Clusterer) awaitsLongerWorkflow(g *cluster) bool {
	enclosing := c.findEnclosingWorkflow(g)
	return enclosing != nil && enclosing.key == g.parent && !enclosing.isReady &&
		(!enclosing.selectEvidence().meetsThreshold(pattern.Workflow) || c.awaitsLongerWorkflow(enclosing))
}

// findEnclosingWorkflow returns the longer workflow that every run of g is part
// of, or nil. The newest run may still be waiting for its next step.
func (c *Clusterer) findEnclosingWorkflow(g *cluster) *cluster {
	if len(g.steps) == maxWorkflowLength {
		return nil
	}
	previous, next := g.runs[0].previousStep, g.runs[0].nextStep
	for i := 1; i < len(g.runs) && (previous != 0 || next != 0); i++ {
		r := &g.runs[i]
		if r.previousStep != previous {
			previous = 0
		}
		if r.nextStep != next && (r.nextStep != pendingStep || i < len(g.runs)-1) {
			next = 0
		}
	}
	if previous > 0 {
		if enclosing := c.findWorkflow(slices.Concat([]int64{previous}, g.listOwnSteps())); enclosing != nil {
			return enclosing
		}
	}
	if next > 0 {
		return c.findWorkflow(slices.Concat(g.listOwnSteps(), []int64{next}))
	}
	return nil
}

// listOwnSteps returns the steps of g as they were in the session of its newest run.
func (g *cluster) listOwnSteps() []int64 {
	return slices.Concat([]int64{g.runs[len(g.runs)-1].firstStep}, g.steps[1:])
}

// findWorkflow returns the reportable workflow with these steps, or nil.
func (c *Clusterer) findWorkflow(steps []int64) *cluster {
	if g := c.clusters.Get(hashWorkflowKey(steps)); g != nil && g.isReportable() {
		return g
	}
	return nil
}
