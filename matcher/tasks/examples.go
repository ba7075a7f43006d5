package tasks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"spotter/internal/pattern"
	"spotter/matcher/feature"
)

// HasTurn reports whether the index contains the turn id.
func (c *Clusterer) HasTurn(id int64) bool { return c.entries.Get(id) != nil }

// ListChangedKeys lists the clusters that changed since the last Flush, including those that are not reported.
func (c *Clusterer) ListChangedKeys() []int64 { return c.clusters.ListDirtyIDs() }

// FindRequest returns the turn that starts the request to which the turn id belongs, and the turns that complete it.
// It returns nil if the turn is a session command or is not in the index.
func (c *Clusterer) FindRequest(id int64) []int64 {
	e := c.getEntry(id)
	ids := c.listSessionTurns(e.session)
	position := slices.Index(ids, id)
	if position < 0 || e.Prompt.Role == feature.SessionCommand {
		return nil
	}
	window, center := c.loadWindow(ids, position)
	return window[center].listTurnIDs()
}

// FindCluster returns the key of the task or workflow that has a run with these parts, or 0.
func (c *Clusterer) FindCluster(parts [][]int64) int64 {
	keys := c.getEntry(parts[len(parts)-1][0]).clusterKeys
	if len(keys) < len(parts) {
		return 0
	}
	key := keys[len(parts)-1]
	if g := c.clusters.Get(key); g != nil {
		if i := g.findRun(parts[len(parts)-1][0]); i >= 0 && g.runs[i].parts[0][0] != parts[0][0] {
			return 0
		}
	}
	return key
}

// DescribeCluster returns the group of the cluster key, even if it is not reported.
func (c *Clusterer) DescribeCluster(key int64) pattern.Group {
	if g := c.clusters.Get(key); g != nil && len(g.selectEvidence().runs) > 0 {
		return c.describe(g)
	}
	return pattern.Group{}
}

// CompareTurns returns the probability that the turns a and b request the same task.
func (c *Clusterer) CompareTurns(a, b int64) float64 {
	first, second := c.getEntry(a), c.getEntry(b)
	if first.request == nil || second.request == nil {
		return 0
	}
	return c.compare(first, second).Probability
}

// DescribeRuns returns the group that consists of these runs, of which there is at least one. They need not share a cluster.
func (c *Clusterer) DescribeRuns(partsByRun [][][]int64) pattern.Group {
	runs := make([]run, len(partsByRun))
	var projects []string
	for i, parts := range partsByRun {
		last := c.getEntry(parts[len(parts)-1][0])
		runs[i] = run{parts: parts, time: last.Time, session: last.session}
		for _, id := range slices.Concat(parts...) {
			runs[i].callCount += int64(c.getEntry(id).Steps.CallCount)
		}
		if last.project != "" && !slices.Contains(projects, last.project) {
			projects = append(projects, last.project)
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id(), b.id())) })
	// IsRisky makes the draft decide, because a turn that is no request has no features.
	group := pattern.Group{Count: len(runs), SessionCount: countSessions(runs), CallCount: computeMedianCallCount(runs), IsRisky: true}
	if len(projects) == 1 {
		group.Project = projects[0]
	}
	var latestRuns []pattern.Run
	for _, r := range runs[max(len(runs)-pattern.MaxRuns, 0):] {
		latestRuns = append(latestRuns, pattern.Run{Parts: r.parts, Time: time.UnixMilli(r.time)})
	}
	group.Runs = pattern.NewRuns(latestRuns...)
	c.describeSteps(&group, runs)
	return group
}

// describeSteps sets the prompt, name and signature of group from those runs that have as many parts as the newest.
func (c *Clusterer) describeSteps(group *pattern.Group, runs []run) {
	newest := runs[len(runs)-1].parts
	runs = slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return len(r.parts) != len(newest) })
	var latestPrompts, names []string
	var signatures []pattern.Signature
	for step, part := range newest {
		latestPrompt := c.getEntry(part[0]).Prompt.Display()
		if heads := c.listHeads(runs, step, descriptionSampleSize); len(heads) > 0 {
			requests, prompts := listRequests(heads), make([]string, len(heads))
			for i, head := range heads {
				prompts[i] = head.Prompt.Display()
			}
			signature := feature.ComputeSignature(requests)
			signatures, names = append(signatures, signature), append(names, feature.NameTask(requests, signature, prompts))
			latestPrompt = cmp.Or(latestPrompt, requests[0].Summarize())
		}
		latestPrompts = append(latestPrompts, latestPrompt)
	}
	group.Prompt, group.Signature = strings.Join(latestPrompts, " → "), feature.JoinSignatures(signatures)
	if len(names) > 0 {
		group.Name = feature.JoinNames(names)
	}
}

// ListClusterKeys returns the keys of the clusters that have a run with the request of the turn id: its task, then the workflows that end there.
func (c *Clusterer) ListClusterKeys(id int64) []int64 {
	e := c.getEntry(id)
	if e.task == 0 {
		if request := c.FindRequest(id); len(request) > 0 {
			e = c.getEntry(request[0])
		}
	}
	return e.clusterKeys
}
