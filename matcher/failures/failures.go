// Package failures clusters the agent's failed commands by cause, and derives the instruction
// that prevents each. It does no I/O and has no clock. docs/failures.md explains the method.
package failures

import (
	"cmp"
	"maps"
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/matcher/index"
)

// keyBase is the least group key of a failure. It exceeds the key of every task.
const keyBase = 1 << 60

// IsKey reports whether key is the group key of a failure.
func IsKey(key int64) bool { return key&^index.MaxID == keyBase }

// occurrence is the failed calls of one turn that have one cause.
type occurrence struct {
	turnID, session, unixMillis int64
	callCount                   int
	subject                     string // what failed
	project                     string // empty if the cause belongs to the machine
	isTentative                 bool   // it counts only in a cluster that has another kind of occurrence
	remedy                      remedy
}

// cause identifies the reason for a failure within a project, or on the machine if project is empty.
type cause struct{ project, text string }

// cluster is the occurrences of one cause, and of the causes that are linked to it. Clusters form a union-find structure.
type cluster struct {
	cause       string
	parentID    int64        // the cluster into which this one was merged, or 0
	occurrences []occurrence // the newest pattern.MaxRuns, oldest first
	// olderCallCount and olderSessionCount count what was evicted from occurrences.
	olderCallCount, olderSessionCount int
	isReported                        bool
}

// Serialize implements index.Record.
func (c *cluster) Serialize(coder *codec.Codec) {
	codec.String(coder, &c.cause)
	codec.Int(coder, &c.parentID)
	codec.Int(coder, &c.olderCallCount)
	codec.Int(coder, &c.olderSessionCount)
	codec.Bool(coder, &c.isReported)
	codec.Slice(coder, &c.occurrences, func(coder *codec.Codec, o *occurrence) {
		codec.Int(coder, &o.turnID)
		codec.Int(coder, &o.session)
		codec.Int(coder, &o.unixMillis)
		codec.Int(coder, &o.callCount)
		codec.Bool(coder, &o.isTentative)
		r := &o.remedy
		codec.Bool(coder, &r.isConclusive)
		for _, text := range []*string{&o.subject, &o.project, &r.id, &r.sentence, &r.template, &r.target, &r.worked, &r.terms} {
			codec.String(coder, text)
		}
	})
}

func (c *cluster) add(o occurrence) {
	if i := slices.IndexFunc(c.occurrences, func(other occurrence) bool { return other.turnID == o.turnID }); i >= 0 {
		existing := &c.occurrences[i]
		if o.callCount += existing.callCount; existing.isTentative || existing.remedy.id == "" && !o.isTentative {
			*existing = o
		}
		existing.callCount = o.callCount
		return
	}
	c.occurrences = append(c.occurrences, o)
	slices.SortStableFunc(c.occurrences, func(a, b occurrence) int { return cmp.Compare(a.unixMillis, b.unixMillis) })
	if oldest := c.occurrences[0]; len(c.occurrences) > pattern.MaxRuns {
		c.occurrences, c.olderCallCount = c.occurrences[1:], c.olderCallCount+oldest.callCount
		if !slices.ContainsFunc(c.occurrences, func(other occurrence) bool { return other.session == oldest.session }) {
			c.olderSessionCount++
		}
	}
}

// clusterList is the IDs of the clusters that have an occurrence in one turn.
type clusterList struct{ ids []int64 }

// Serialize implements index.Record.
func (l *clusterList) Serialize(coder *codec.Codec) { codec.Slice(coder, &l.ids, codec.Int) }

// Clusterer finds recurring failures.
type Clusterer struct {
	clusters *index.Table[cluster, *cluster]
	turns    *index.Table[clusterList, *clusterList]
	changed  map[int64]bool
}

// New opens a Clusterer on the index in storage.
func New(storage index.Storage) *Clusterer {
	return &Clusterer{index.NewTable[cluster](storage, 96), index.NewTable[clusterList](storage, 97), map[int64]bool{}}
}

// Observe adds the failures of a turn, or replaces them with a more complete version.
func (c *Clusterer) Observe(features TurnFeatures) {
	if !features.hasCause {
		return
	}
	var evictedIDs []int64 // the clusters that only count this turn
	if previous := c.turns.Get(features.turnID); previous != nil {
		for _, id := range c.findRoots(previous.ids) {
			record := c.clusters.Edit(id)
			if i := slices.IndexFunc(record.occurrences, func(o occurrence) bool { return o.turnID == features.turnID }); i >= 0 {
				record.occurrences, c.changed[id] = slices.Delete(record.occurrences, i, i+1), true
			} else {
				evictedIDs = append(evictedIDs, id)
			}
		}
	}
	ids := slices.Clone(evictedIDs)
	for _, o := range features.observations {
		if id := c.mergeCauses(o.causes); !slices.Contains(c.findRoots(evictedIDs), id) {
			c.clusters.Edit(id).add(o.occurrence)
			ids, c.changed[id] = append(ids, id), true
		}
	}
	c.turns.Put(features.turnID, &clusterList{c.findRoots(ids)})
}

func (c *Clusterer) findRoot(id int64) int64 {
	for record := c.clusters.Get(id); record != nil && record.parentID != 0; record = c.clusters.Get(id) {
		id = record.parentID
	}
	return id
}

// findRoots returns the distinct roots of ids in ascending order.
func (c *Clusterer) findRoots(ids []int64) (roots []int64) {
	for _, id := range ids {
		roots = append(roots, c.findRoot(id))
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// mergeCauses merges the clusters of causes into the largest, or the first of equal size, and returns its ID.
func (c *Clusterer) mergeCauses(causes []cause) int64 {
	var ids []int64
	for _, linked := range causes {
		id := c.findRoot(codec.Hash(linked.project, linked.text))
		if c.clusters.Get(id) == nil {
			c.clusters.Put(id, &cluster{cause: linked.text})
		}
		ids = append(ids, id)
	}
	rootID := slices.MaxFunc(ids, func(a, b int64) int { return len(c.clusters.Get(a).occurrences) - len(c.clusters.Get(b).occurrences) })
	for _, id := range ids {
		if id == rootID {
			continue
		}
		root, child := c.clusters.Edit(rootID), c.clusters.Edit(id)
		for _, o := range child.occurrences {
			root.add(o)
		}
		root.olderCallCount += child.olderCallCount
		root.olderSessionCount += child.olderSessionCount
		*child = cluster{parentID: rootID, isReported: child.isReported}
		c.changed[id], c.changed[rootID] = true, true
	}
	return rootID
}

// Flush writes the index, and returns the reported failures that changed since the last Flush.
func (c *Clusterer) Flush() (groups []pattern.Group) {
	for _, id := range slices.Sorted(maps.Keys(c.changed)) {
		record := c.clusters.Edit(id)
		group, isReported := record.describe()
		if isReported || record.isReported {
			group.Key, group.IsDeleted, record.isReported = keyBase|id, !isReported, isReported
			if record.parentID != 0 {
				group.ParentKey = keyBase | c.findRoot(id)
			}
			groups = append(groups, group)
		}
	}
	clear(c.changed)
	c.clusters.Flush()
	c.turns.Flush()
	return groups
}

// ListTurns lists every turn that has the failure with this key. Its cost grows with the history.
func (c *Clusterer) ListTurns(key int64) []int64 {
	return slices.DeleteFunc(c.turns.IDs(), func(turnID int64) bool {
		return !slices.Contains(c.findRoots(c.turns.Get(turnID).ids), key&index.MaxID)
	})
}
