package tasks

import (
	"cmp"
	"slices"
	"strconv"

	"spotter/matcher/feature"
	"spotter/matcher/model"
)

const (
	// maxCandidates bounds the earlier requests that a new one is compared with.
	maxCandidates = 16
	// representativeCount is how many of a task's newest runs a request is compared with.
	representativeCount = 4
	// minAffinity is the mean same-task probability from which a request joins a task, or two tasks merge.
	minAffinity = 0.45
)

// assignTask stores request, which may be nil, as that of segment s, and chooses its task.
func (c *Clusterer) assignTask(s segment, request *feature.Request) {
	for _, e := range s.others {
		if e.task != 0 {
			c.setRequest(e, nil)
		}
	}
	head := s.head
	if request.Equal(head.request) {
		return
	}
	previousTask := head.task
	if c.setRequest(head, request); request == nil {
		return
	}
	keys := request.IndexKeys(c.Frequencies())
	if name := request.TaskName(); name != "" {
		head.affinity = request.CategoryProbability
		if request.IsPerProject() {
			name += " " + head.project
		}
		c.setTask(head, hashTaskKey(name))
	} else if matches := c.findMatches(head, keys, previousTask); len(matches) > 0 {
		head.affinity = matches[0].affinity
		c.setTask(head, matches[0].task)
		for _, other := range matches[1:] {
			c.mergeIfSame(matches[0].task, other.task, head)
		}
	} else {
		c.setTask(head, c.newTaskKey(head))
	}
	if !request.IsSlashCommand {
		c.postings.Add(head.ID, head.task, keys)
	}
}

// setRequest replaces the request of e and clears its task. The next updateRuns records the consequences.
func (c *Clusterer) setRequest(e *entry, request *feature.Request) {
	if e.request.IsOneOff() {
		c.frequencies.Edit(0).Remove(e.request)
	}
	if request.IsOneOff() {
		c.frequencies.Edit(0).Add(request)
	}
	e.request, e.task, e.step, e.affinity = request, 0, 0, 0
	c.entries.Put(e.ID, e)
}

func (c *Clusterer) setTask(e *entry, task int64) {
	e.task = task
	if name := e.request.StepName(); name != "" && !e.request.IsRoutine {
		e.step = hashTaskKey(name)
	} else if !e.request.IsRoutine {
		e.step = task
	}
	c.entries.Put(e.ID, e)
}

// newTaskKey returns a key for a task that begins with e.
func (c *Clusterer) newTaskKey(e *entry) int64 {
	for attempt := 0; ; attempt++ {
		// An earlier version of the turn may have started a task that other turns have joined.
		key := hashTaskKey(strconv.FormatInt(e.ID, 10), strconv.Itoa(attempt))
		if g := c.clusters.Get(key); g == nil || g.count == 1 && g.findRun(e.ID) == 0 {
			return key
		}
	}
}

// match is a task that a request could join.
type match struct {
	task     int64
	affinity model.Probability
}

// findMatches returns the tasks that the request of e could join, the best first. previousTask is that of an
// earlier version of the request, or 0. It is always a candidate, because that version's postings may have displaced those of its other runs.
func (c *Clusterer) findMatches(e *entry, keys []int64, previousTask int64) []match {
	var matches []match
	var visited []int64
	ids := c.postings.Find(keys, e.ID, maxCandidates)
	if previousTask != 0 {
		for _, other := range c.listRepresentatives(previousTask) {
			ids = append(ids, other.ID)
		}
	}
	for _, id := range ids {
		candidate := c.getEntry(id)
		if candidate.task == 0 || slices.Contains(visited, candidate.task) {
			continue
		}
		first := c.compare(e, candidate)
		if first.Probability < minAffinity {
			continue
		}
		visited = append(visited, candidate.task)
		// Matching one run is not enough: the task would drift, run by run, into another.
		sum, count := first.Probability, 1.0
		for _, other := range c.listRepresentatives(candidate.task) {
			if other != candidate && other != e {
				sum, count = sum+c.compare(e, other).Probability, count+1
			}
		}
		if sum/count >= minAffinity {
			matches = append(matches, match{candidate.task, model.Quantize(sum / count)})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.affinity, a.affinity) })
	return matches
}

func (c *Clusterer) compare(a, b *entry) feature.Match {
	m := feature.Pair{A: a.request, B: b.request, TurnA: a.ID, TurnB: b.ID, IsSameSession: a.session == b.session, Frequencies: c.Frequencies()}.Compare()
	// The same words mean another procedure in a project that has other tools.
	if a.project != b.project && a.project != "" && b.project != "" && m.Steps < 0.5 && (!a.request.IsReadOnly() || !b.request.IsReadOnly()) {
		m.Probability = 0
	}
	return m
}

func (c *Clusterer) listRepresentatives(task int64) []*entry {
	if g := c.clusters.Get(task); g != nil {
		return c.listHeads(g.runs, 0, representativeCount)
	}
	return nil // its only run is being assigned together with this one
}

// listHeads returns the first turn of the step with this index in up to limit of the newest runs, newest first.
func (c *Clusterer) listHeads(runs []run, step, limit int) []*entry {
	heads := make([]*entry, 0, limit)
	for _, r := range slices.Backward(runs[max(len(runs)-limit, 0):]) {
		if e := c.getEntry(r.parts[step][0]); e.task != 0 {
			heads = append(heads, e)
		}
	}
	return heads
}
