package matcher

import (
	"cmp"
	"slices"

	"spotter/internal/pattern"
	"spotter/matcher/rules"
)

// A constrained pattern consists of its examples and the other runs of their clusters, less its removed turns.
// Constraints do not affect clustering, so a change to one needs no rebuild.

// Resolution is the current state of a constrained pattern.
type Resolution struct {
	// Group has no Key. Its Count is 0 if the index contains none of the examples.
	Group pattern.Group
	// ClusterKeys are the keys of the clusters whose groups it replaces.
	ClusterKeys []int64
}

// ListChangedKeys lists the keys of the clusters that changed since the last Flush, including those that Flush does not report.
func (m *Matcher) ListChangedKeys() []int64 {
	return append(m.tasks.ListChangedKeys(), m.rules.ListChangedKeys()...)
}

// FindRequest returns the turns of the request to which the turn id belongs, as a part of a pattern.Run.
// It returns nil for a turn that only controls the session, such as /clear.
func (m *Matcher) FindRequest(id int64) []int64 { return m.tasks.FindRequest(id) }

// ListClusterKeys returns the keys of the task, the workflows and the rules that have a run with the turn id.
func (m *Matcher) ListClusterKeys(id int64) []int64 {
	return slices.Concat(m.tasks.ListClusterKeys(id), m.rules.ListClusterKeys(id))
}

// FindClusters returns the key of the cluster of each example of c, or 0 where it has none.
func (m *Matcher) FindClusters(c pattern.Constraint) []int64 {
	ids := make([]int64, len(c.Examples))
	for i, example := range c.Examples {
		if ids[i] = example.Parts[0][0]; c.Kind != pattern.Rule {
			ids[i] = m.tasks.FindCluster(example.Parts)
		}
	}
	if c.Kind == pattern.Rule {
		return m.rules.FindClusters(ids, c.Sentence)
	}
	return ids
}

// claim is the examples that one constraint has in one cluster.
type claim struct {
	constraintIndex int
	turnIDs         []int64 // the first turn of each example
}

// resolver resolves constraints together, because several can have examples in one cluster.
type resolver struct {
	*Matcher
	constraints []pattern.Constraint
	claims      map[int64][]claim // by cluster key, the largest first
}

// ResolveConstraints returns the Resolution of each of constraints, which must include all that share a cluster with one of them.
func (m *Matcher) ResolveConstraints(constraints []pattern.Constraint) []Resolution {
	r := resolver{m, slices.Clone(constraints), map[int64][]claim{}}
	resolutions := make([]Resolution, len(constraints))
	for i := range r.constraints {
		c := &r.constraints[i]
		// The index lacks the turns of excluded projects.
		hiddenIDs := slices.DeleteFunc(c.ListExampleTurnIDs(), m.tasks.HasTurn)
		if c.Examples = slices.Clone(c.Examples); c.DeleteExamples(hiddenIDs) {
			c.ClearDerivedText()
		}
		turnIDsByKey := map[int64][]int64{}
		for j, key := range m.FindClusters(*c) {
			if key != 0 && turnIDsByKey[key] == nil {
				resolutions[i].ClusterKeys = append(resolutions[i].ClusterKeys, key)
			}
			turnIDsByKey[key] = append(turnIDsByKey[key], c.Examples[j].Parts[0][0])
		}
		for _, key := range resolutions[i].ClusterKeys {
			r.claims[key] = append(r.claims[key], claim{i, turnIDsByKey[key]})
			slices.SortStableFunc(r.claims[key], func(a, b claim) int { return cmp.Compare(len(b.turnIDs), len(a.turnIDs)) })
		}
	}
	for i, c := range r.constraints {
		if len(c.Examples) > 0 {
			resolutions[i].Group = r.buildGroup(i, resolutions[i].ClusterKeys)
		}
	}
	return resolutions
}

func (r resolver) describeCluster(key int64) pattern.Group {
	if key < 0 {
		return r.rules.DescribeCluster(key)
	}
	return r.tasks.DescribeCluster(key)
}

func (r resolver) buildGroup(index int, clusterKeys []int64) pattern.Group {
	c := r.constraints[index]
	var runs [][][]int64
	for _, example := range c.Examples {
		runs = append(runs, example.Parts)
	}
	countedIDs := c.ListExampleTurnIDs()
	var largest pattern.Group
	olderRunCount, isAnyReady, command := 0, false, ""
	for _, key := range clusterKeys {
		cluster := r.describeCluster(key)
		clusterRuns := cluster.Runs.All()
		for _, run := range clusterRuns {
			if !pattern.HasAnyTurn(run.Parts, countedIDs) && r.selectOwner(key, run) == index {
				runs, countedIDs = append(runs, run.Parts), append(countedIDs, slices.Concat(run.Parts...)...)
			}
		}
		// A cluster only counts its runs beyond pattern.MaxRuns, and some of them may be examples.
		if first := r.claims[key][0]; first.constraintIndex == index {
			retainedIDs := pattern.CollectTurnIDs(clusterRuns)
			olderExamples := slices.DeleteFunc(slices.Clone(first.turnIDs), func(id int64) bool { return slices.Contains(retainedIDs, id) })
			olderRunCount += max(cluster.Count-len(clusterRuns)-len(olderExamples), 0)
		}
		if isAnyReady = isAnyReady || cluster.IsReady; cluster.Count > largest.Count {
			largest = cluster
		}
		// The command that does a stray example's task does not cover the pattern.
		isMajority := func(other claim) bool {
			return other.constraintIndex == index && 2*len(other.turnIDs) > len(c.Examples)
		}
		if slices.ContainsFunc(r.claims[key], isMajority) {
			command = cluster.Command
		}
	}
	g := r.tasks.DescribeRuns(runs)
	if olderRunCount > 0 {
		g.Count, g.SessionCount = g.Count+olderRunCount, max(g.SessionCount, largest.SessionCount)
	}
	if g.Kind = c.Kind; c.Kind == pattern.Rule {
		describeRule(&g, c.Sentence.Text, largest)
	}
	g.Name = cmp.Or(c.Name.Text, g.Name)
	g.IsReady = c.IsUncovered || !c.IsRejected && (c.AssertedBy != pattern.MatcherSource || isAnyReady && g.Count >= pattern.MinRunCount)
	if !c.IsUncovered {
		g.Command = command
	}
	if !g.IsReady && !c.IsRejected && !slices.Contains(clusterKeys, largest.ParentKey) {
		g.ParentKey = largest.ParentKey
	}
	return g
}

// describeRule replaces the description of g as a task with that of the rule that sentence states, or else that of cluster.
func describeRule(g *pattern.Group, sentence string, cluster pattern.Group) {
	g.Prompt = cmp.Or(cluster.Prompt, g.Prompt)
	g.Sentence = cmp.Or(sentence, cluster.Sentence, g.Prompt)
	if described, ok := rules.DescribeSentence(g.Sentence); ok && g.Sentence != cluster.Sentence {
		cluster = described
	}
	g.Name, g.Signature, g.CallCount, g.IsRisky = cluster.Name, cluster.Signature, 0, false
}

// selectOwner returns the index of the constraint to which run, of the cluster key, belongs, or -1. That is the one with the
// most examples in the cluster, unless the run is clearly more similar to the examples of another, or to a removed turn.
func (r resolver) selectOwner(key int64, run pattern.Run) int {
	const minMargin = 0.1
	claims := r.claims[key]
	for _, candidate := range claims {
		if pattern.HasAnyTurn(run.Parts, candidate.turnIDs) && key > 0 {
			return candidate.constraintIndex
		}
	}
	owner, ownerSimilarity := -1, 0.0
	for _, candidate := range claims {
		removedIDs := r.constraints[candidate.constraintIndex].RemovedTurnIDs
		if pattern.HasAnyTurn(run.Parts, removedIDs) {
			continue
		}
		// The similarity of whole requests says nothing about a rule.
		if key < 0 || len(claims) == 1 && len(removedIDs) == 0 {
			return candidate.constraintIndex
		}
		similarity := r.measureSimilarity(run, candidate.turnIDs)
		if r.measureSimilarity(run, removedIDs) < similarity+minMargin && (owner < 0 || similarity >= ownerSimilarity+minMargin) {
			owner, ownerSimilarity = candidate.constraintIndex, similarity
		}
	}
	return owner
}

// measureSimilarity returns the greatest same-task probability of run and one of the last few of turnIDs.
func (r resolver) measureSimilarity(run pattern.Run, turnIDs []int64) (similarity float64) {
	const sampleSize = 4
	for _, id := range turnIDs[max(len(turnIDs)-sampleSize, 0):] {
		similarity = max(similarity, r.tasks.CompareTurns(run.Parts[0][0], id))
	}
	return similarity
}
