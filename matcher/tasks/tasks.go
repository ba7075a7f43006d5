// Package tasks finds the tasks that a user requests repeatedly, and the
// workflows that those tasks form. docs/matching.md explains the method.
//
// A session's turns are segmented into requests (session.go). Each request joins
// the task of the earlier requests that it resembles (assign.go), and each sequence
// of two to four tasks is a run of a workflow (runs.go). A cluster of runs is then
// evaluated (readiness.go) and described (describe.go). Every stage reads a bounded
// number of records, so the cost of a turn does not depend on the size of the history.
package tasks

import (
	"maps"
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher/feature"
	"spotter/matcher/index"
)

// Clusterer finds tasks and workflows. Its group keys are positive.
type Clusterer struct {
	entries     *index.Table[entry, *entry]   // by turn id
	sessions    *index.Table[idList, *idList] // the turns of a session, in time order
	postings    index.Postings
	frequencies *index.Table[feature.DocumentFrequencies, *feature.DocumentFrequencies] // one record
	clusters    *index.Table[cluster, *cluster]
	ready       *index.Table[readyList, *readyList] // one record

	// changed holds the clusters that the next Flush reports, each with its successor if it was merged.
	changed map[int64]int64
	// pendingMerges maps each task that is about to be merged to its successor.
	pendingMerges map[int64]int64
}

// New opens a Clusterer on the tables of storage below number 64.
func New(storage index.Storage) *Clusterer {
	return &Clusterer{
		entries:       index.NewTable[entry](storage, 1),
		sessions:      index.NewTable[idList](storage, 2),
		postings:      index.NewPostings(storage, 3),
		clusters:      index.NewTable[cluster](storage, 4),
		ready:         index.NewTable[readyList](storage, 5),
		frequencies:   index.NewTable[feature.DocumentFrequencies](storage, 6),
		changed:       map[int64]int64{},
		pendingMerges: map[int64]int64{},
	}
}

// Frequencies returns the user's document frequencies, or nil before the first request.
func (c *Clusterer) Frequencies() *feature.DocumentFrequencies { return c.frequencies.Get(0) }

// TurnFeatures holds what can be computed from one turn alone.
type TurnFeatures struct {
	entry   entry
	Request *feature.Request // valid if no other turn belongs to the request
}

// Extract computes the features of t, whose prompt is prompt. It is safe for concurrent use.
func Extract(t turn.Turn, prompt feature.Prompt) TurnFeatures {
	e := entry{Turn: feature.NewTurn(t, prompt), session: codec.Hash(t.Agent, t.Session), project: t.Project}
	return TurnFeatures{e, feature.ExtractRequest(&e.Turn, nil)}
}

// Observe adds a turn, or replaces it with a more complete version.
func (c *Clusterer) Observe(features TurnFeatures) {
	c.trimCaches()
	e := new(features.entry)
	ids, position, isKnown := c.insertIntoSession(e)
	cause := e.ID
	if isKnown {
		previous := c.getEntry(e.ID)
		// Confidence depends on the history, so a turn without new calls must not revoke what it made ready.
		if e.assignment = previous.assignment; previous.Steps.CallCount == e.Steps.CallCount {
			cause = noCause
		}
	}
	c.entries.Put(e.ID, e)
	for i := position; i < min(position+2, len(ids)); i++ {
		c.classifyRole(ids, i)
	}
	// A new turn at the end of its session, which is the usual case, changes no other request.
	radius := 1
	if !isKnown && position == len(ids)-1 {
		radius = 0
	}
	window, center := c.loadWindow(ids, position)
	if len(window) == 0 {
		return
	}
	first := max(center-radius, 0)
	affected := window[first:min(center+radius+1, len(window))]
	for _, s := range affected {
		if s.head == e && len(s.others) == 0 && e.Prompt.Role != feature.Continuation {
			c.assignTask(s, features.Request)
		} else {
			c.assignTask(s, s.extractRequest())
		}
	}
	c.updateRuns(window, first, len(affected), cause)
	c.applyMerges(cause)
}

func (c *Clusterer) trimCaches() {
	c.entries.Trim()
	c.sessions.Trim()
	c.clusters.Trim()
}

// Flush writes the index, and returns the groups that changed since the last Flush.
func (c *Clusterer) Flush() []pattern.Group {
	var groups []pattern.Group
	for _, key := range slices.Sorted(maps.Keys(c.changed)) {
		c.trimCaches()
		if g := c.clusters.Get(key); g != nil && g.isReportable() {
			groups = append(groups, c.describe(g))
		} else {
			groups = append(groups, pattern.Group{Key: key, IsDeleted: true, ParentKey: c.changed[key]})
		}
	}
	clear(c.changed)
	c.entries.Flush()
	c.sessions.Flush()
	c.postings.Flush()
	c.frequencies.Flush()
	c.clusters.Flush()
	c.ready.Flush()
	return groups
}

// ListTurns lists every turn of the group with this key, including those of runs
// that are too old to be among its evidence. It reads the whole history.
func (c *Clusterer) ListTurns(key int64) []int64 {
	var ids []int64
	for _, session := range c.sessions.IDs() {
		c.trimCaches()
		sequence := c.loadSequence(session)
		for last, s := range sequence {
			length := slices.Index(s.head.clusterKeys, key) + 1
			for i := last; i >= 0 && length > 0; i, length = findAdjacent(sequence, i, -1), length-1 {
				ids = append(ids, sequence[i].head.ID)
				for _, other := range sequence[i].others {
					ids = append(ids, other.ID)
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
