package tasks

import (
	"cmp"
	"slices"

	"spotter/internal/pattern"
	"spotter/matcher/index"
)

// noCause replaces a turn id as the cause of a change that no later version of a turn can revoke.
const noCause = -1

// Merge merges the repeated tasks that the online pass kept apart because their runs were too far apart.
func (c *Clusterer) Merge() {
	type task struct {
		key   int64
		count int
	}
	var repeated []task
	for _, key := range c.clusters.IDs() {
		if key >= firstWorkflowKey {
			break
		}
		c.trimCaches()
		if g := c.clusters.Get(key); g.count > 1 {
			repeated = append(repeated, task{key, g.count})
		}
	}
	slices.SortStableFunc(repeated, func(a, b task) int { return cmp.Compare(b.count, a.count) })
	postings := index.NewPostings(index.Memory{}, 0)
	for _, t := range repeated {
		c.trimCaches()
		heads := c.listRepresentatives(t.key)
		if len(heads) == 0 || heads[0].request.TaskName() != "" {
			continue
		}
		keys := heads[0].request.IndexKeys(c.Frequencies())
		if !slices.ContainsFunc(postings.Find(keys, t.key, maxCandidates/4), func(other int64) bool { return c.mergeIfSame(other, t.key, nil) }) {
			postings.Add(t.key, t.key, keys)
		}
	}
	c.applyMerges(noCause)
}

// mergeIfSame schedules the merge of two tasks if the mean same-task probability of their
// representatives is high enough. newest, if not nil, is about to join the first task.
func (c *Clusterer) mergeIfSame(first, second int64, newest *entry) bool {
	a, b := c.clusters.Get(first), c.clusters.Get(second)
	if a == nil || b == nil || c.pendingMerges[first] != 0 || c.pendingMerges[second] != 0 {
		return false
	}
	left, right := c.listRepresentatives(first), c.listRepresentatives(second)
	if a.count < b.count {
		a, b = b, a
	}
	// Only the retained runs of a task show in which sessions it occurs.
	isFixed := func(e *entry) bool { return e.request.TaskName() != "" }
	if len(left) == 0 || len(right) == 0 || b.count > pattern.MaxRuns || slices.ContainsFunc(c.listRepresentatives(b.key), isFixed) {
		return false
	}
	if newest != nil && !slices.Contains(left, newest) {
		left = append(left, newest)
	}
	if c.measureAffinity(left, right) < minAffinity {
		return false
	}
	for source, target := range c.pendingMerges {
		if target == b.key {
			c.pendingMerges[source] = a.key
		}
	}
	c.pendingMerges[b.key] = a.key
	return true
}

// measureAffinity returns the mean same-task probability of the pairs of left and right, or 0 if there is none.
func (c *Clusterer) measureAffinity(left, right []*entry) float64 {
	sum := 0.0
	for _, x := range left {
		for _, y := range right {
			sum += c.compare(x, y).Probability
		}
	}
	return sum / float64(max(len(left)*len(right), 1))
}

// applyMerges moves the requests of the tasks in pendingMerges, and the runs of their workflows, to their successors.
func (c *Clusterer) applyMerges(cause int64) {
	defer clear(c.pendingMerges)
	var sessions, affected []int64
	for key := range c.pendingMerges {
		c.trimCaches()
		if g := c.clusters.Get(key); g != nil {
			for _, r := range g.runs {
				sessions = append(sessions, r.session)
			}
		}
	}
	slices.Sort(sessions)
	for _, session := range slices.Compact(sessions) {
		c.trimCaches()
		sequence := c.loadSequence(session)
		for _, s := range sequence {
			if successor := c.pendingMerges[s.head.task]; successor != 0 {
				c.setTask(s.head, successor)
			}
		}
		for last, s := range sequence {
			previousKeys := s.head.clusterKeys
			affected = append(affected, c.replaceRuns(s.head, listRunsEndingAt(sequence, last))...)
			for i, key := range previousKeys[:min(len(previousKeys), len(s.head.clusterKeys))] {
				if _, isChanged := c.changed[key]; isChanged && key != s.head.clusterKeys[i] {
					c.changed[key] = s.head.clusterKeys[i]
				}
			}
		}
	}
	c.evaluateAll(affected, cause)
}
