package tasks

import (
	"encoding/binary"
	"slices"

	"spotter/internal/codec"
	"spotter/matcher/index"
)

const maxWorkflowLength = 4

// updateRuns updates the runs that include or adjoin the count segments of window
// from first on, and evaluates their clusters. cause is the turn that was just observed.
func (c *Clusterer) updateRuns(window []segment, first, count int, cause int64) {
	affected := make([]int64, 0, 32)
	for _, s := range window[first : first+count] {
		for _, e := range s.others {
			affected = append(affected, c.replaceRuns(e, nil)...)
		}
	}
	start, end := max(findAdjacent(window, first, -1), 0), first+count-1
	for range maxWorkflowLength + 1 {
		end = min(findAdjacent(window, end, +1), len(window)-1)
	}
	for last := start; last <= end; last++ {
		affected = append(affected, c.replaceRuns(window[last].head, listRunsEndingAt(window, last))...)
	}
	// A workflow that became ready now stands for its earlier steps.
	for i, n := start, 0; i >= 0 && n < maxWorkflowLength; i, n = findAdjacent(window, i, -1), n+1 {
		affected = append(affected, window[i].head.clusterKeys...)
	}
	c.evaluateAll(affected, cause)
}

// findAdjacent returns the index of the nearest segment in direction that is not transparent. It is out of range if there is none.
func findAdjacent(sequence []segment, index, direction int) int {
	for index += direction; index >= 0 && index < len(sequence) && sequence[index].isTransparent(); {
		index += direction
	}
	return index
}

// keyedRun is a run together with the cluster that it belongs to.
type keyedRun struct {
	run
	key   int64
	steps []int64
}

// listRunsEndingAt returns the run of the task of sequence[last], then that of each workflow that ends there.
func listRunsEndingAt(sequence []segment, last int) []keyedRun {
	head := sequence[last].head
	if head.task == 0 {
		return nil
	}
	next := keyedRun{time: head.Time, session: head.session, nextStep: pendingStep, isRoutine: head.request.IsRoutine, reusable: head.request.Reusable}
	if head.project != "" {
		next.project = codec.Hash(head.project)
	}
	if following := findAdjacent(sequence, last, +1); following < len(sequence) {
		next.nextStep = identifyStep(sequence, following)
	}
	var runs []keyedRun
	for first := last; first >= 0 && len(runs) < maxWorkflowLength; first = findAdjacent(sequence, first, -1) {
		s, step := sequence[first], identifyStep(sequence, first)
		if first < last && (step == 0 || next.steps[0] == 0 || slices.Contains(next.steps, step)) {
			break
		}
		request := s.head.request
		next.steps, next.firstStep = append([]int64{step}, next.steps...), step
		next.parts = append([][]int64{s.listTurnIDs()}, next.parts...)
		next.reusable, next.callCount = min(next.reusable, request.Reusable), next.callCount+int64(request.CallCount)
		// In a user's shell, an earlier line can set a variable that makes a later one dangerous.
		next.isDangerous = next.isDangerous || request.IsDangerous || request.IsRoutine
		next.key, next.isSlashCommand, next.usedCommand, next.previousStep = hashWorkflowKey(next.steps), false, false, 0
		if first == last {
			next.key, next.isSlashCommand, next.usedCommand = head.task, request.IsSlashCommand, request.Command != ""
		}
		if preceding := findAdjacent(sequence, first, -1); preceding >= 0 {
			next.previousStep = identifyStep(sequence, preceding)
		}
		runs = append(runs, next)
	}
	return runs
}

// identifyStep returns the step of sequence[index] in a workflow, or 0. A push that is requested right after its commit is a step of its own.
func identifyStep(sequence []segment, index int) int64 {
	head := sequence[index].head
	if head.step == 0 || sequence[index].isTransparent() {
		return 0
	}
	if i := findAdjacent(sequence, index, -1); i >= 0 && head.step == sequence[i].head.step && head.request.IsPush() && !sequence[i].head.request.IsPush() {
		return head.task
	}
	return head.step
}

// firstWorkflowKey is the least key of a workflow. The keys of tasks are below it.
const firstWorkflowKey = index.MaxID/2 + 1

func hashTaskKey(parts ...string) int64 { return codec.Hash(parts...) / 2 }

func hashWorkflowKey(steps []int64) int64 {
	encoded := make([]byte, 0, 8*maxWorkflowLength)
	for _, step := range steps {
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(step))
	}
	return firstWorkflowKey + codec.Hash(string(encoded))/2
}

// replaceRuns makes runs the runs that end at e, and returns the keys of the affected clusters.
func (c *Clusterer) replaceRuns(e *entry, runs []keyedRun) []int64 {
	previousKeys := e.clusterKeys
	var keys []int64
	for _, r := range runs {
		keys = append(keys, r.key)
		c.putRun(r, slices.Contains(previousKeys, r.key))
	}
	for _, key := range previousKeys {
		if !slices.Contains(keys, key) {
			c.removeRun(key, e.ID)
		}
	}
	if slices.Equal(previousKeys, keys) {
		return keys
	}
	e.clusterKeys = keys
	c.entries.Put(e.ID, e)
	return slices.Concat(previousKeys, keys)
}

// putRun adds a run to its cluster, or updates it if it is already counted there.
func (c *Clusterer) putRun(r keyedRun, isCounted bool) {
	g := c.clusters.Get(r.key)
	if g == nil {
		g, isCounted = &cluster{key: r.key, steps: r.steps}, false
	}
	if !isCounted {
		c.markChanged(g)
		g.insertRun(r.run)
		c.markChanged(g)
		return
	}
	i := g.findRun(r.id())
	if i < 0 {
		return
	}
	switch old := &g.runs[i]; {
	case !slices.EqualFunc(old.parts, r.parts, slices.Equal) || old.callCount != r.callCount || old.isDangerous != r.isDangerous || old.reusable != r.reusable:
		c.markChanged(g)
		*old = r.run
		c.markChanged(g)
	case old.previousStep != r.previousStep || old.nextStep != r.nextStep || old.firstStep != r.firstStep:
		*old = r.run
		c.clusters.Put(g.key, g)
	}
}

func (c *Clusterer) removeRun(key, id int64) {
	g := c.clusters.Get(key)
	if g == nil {
		return
	}
	c.markChanged(g)
	if i := g.findRun(id); i >= 0 {
		session := g.runs[i].session
		if g.runs = slices.Delete(g.runs, i, i+1); !g.hasSession(session) {
			g.sessionCount--
		}
	}
	if g.count--; len(g.runs) == 0 {
		c.removeFromReadyList(g)
		c.clusters.Put(key, nil)
	}
}

// markChanged marks g for writing and, if it is reportable now, for the next Flush to report.
func (c *Clusterer) markChanged(g *cluster) {
	c.clusters.Put(g.key, g)
	if _, isMarked := c.changed[g.key]; !isMarked && g.isReportable() {
		c.changed[g.key] = 0
	}
}
