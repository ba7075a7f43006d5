package tasks

import (
	"cmp"
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/model"
)

// entry is the indexed form of one turn.
type entry struct {
	feature.Turn
	session      int64 // hashed
	project      string
	continuation model.Probability // that the turn only continues the previous one
	assignment
}

// assignment is set only for a turn that starts a request which could be a run of a task.
type assignment struct {
	request *feature.Request
	task    int64 // the key of the request's cluster
	step    int64 // identifies the request as a step of a workflow; 0 if it cannot be one
	// affinity is how well the request matched its task when it joined. It is 0 for the request that started the task.
	affinity model.Probability
	// clusterKeys holds the clusters that have a run which ends at this turn: the
	// task, then the workflows of two, three and four steps.
	clusterKeys []int64
}

// Serialize implements index.Record.
func (e *entry) Serialize(c *codec.Codec) {
	e.Turn.Serialize(c)
	codec.Int(c, &e.session)
	codec.String(c, &e.project)
	codec.Int(c, &e.continuation)
	codec.Slice(c, &e.clusterKeys, codec.Int)
	if codec.Int(c, &e.task); e.task != 0 {
		if e.request == nil {
			e.request = new(feature.Request)
		}
		e.request.Serialize(c)
		codec.Int(c, &e.step)
		codec.Int(c, &e.affinity)
	}
}

type idList struct{ ids []int64 }

// Serialize implements index.Record.
func (l *idList) Serialize(c *codec.Codec) { codec.Slice(c, &l.ids, codec.Int) }

// run is one occurrence of a task or workflow.
type run struct {
	parts     [][]int64 // as in pattern.Run
	time      int64
	callCount int64
	session   int64
	project   int64 // hashed; 0 if unknown
	// previousStep and nextStep identify the adjacent requests as workflow steps. They
	// are 0 for a request that cannot be a step, and pendingStep until a request follows.
	previousStep, nextStep int64
	firstStep              int64
	reusable               model.Probability // the least among its requests
	isDangerous            bool
	isSlashCommand         bool
	usedCommand            bool // a slash command or a skill did the work
	isRoutine              bool
}

const pendingStep = -1

// id identifies a run within its cluster.
func (r *run) id() int64 { return r.parts[len(r.parts)-1][0] }

func serializeRun(c *codec.Codec, r *run) {
	codec.IntLists(c, &r.parts)
	for _, n := range [...]*int64{&r.time, &r.callCount, &r.session, &r.project, &r.previousStep, &r.nextStep, &r.firstStep} {
		codec.Int(c, n)
	}
	codec.Int(c, &r.reusable)
	codec.Bool(c, &r.isDangerous)
	codec.Bool(c, &r.isSlashCommand)
	codec.Bool(c, &r.usedCommand)
	codec.Bool(c, &r.isRoutine)
}

// cluster is a task or a workflow, from its first run on.
type cluster struct {
	key          int64
	steps        []int64 // one for a task
	runs         []run   // the newest pattern.MaxRuns, oldest first
	count        int
	sessionCount int

	isReady   bool
	readyTurn int64 // the turn that made it ready
	parent    int64 // the cluster that stands for this one
}

// Serialize implements index.Record.
func (g *cluster) Serialize(c *codec.Codec) {
	codec.Int(c, &g.key)
	codec.Slice(c, &g.steps, codec.Int)
	codec.Slice(c, &g.runs, serializeRun)
	codec.Int(c, &g.count)
	codec.Int(c, &g.sessionCount)
	codec.Bool(c, &g.isReady)
	codec.Int(c, &g.readyTurn)
	codec.Int(c, &g.parent)
}

func (g *cluster) insertRun(r run) {
	if g.count++; !g.hasSession(r.session) {
		g.sessionCount++
	}
	i, _ := slices.BinarySearchFunc(g.runs, r, func(a, b run) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id(), b.id())) })
	if g.runs = slices.Insert(g.runs, i, r); len(g.runs) > pattern.MaxRuns {
		g.runs = slices.Delete(g.runs, 0, 1)
	}
}

// findRun returns the index of the run with this id, or -1.
func (g *cluster) findRun(id int64) int {
	for i := len(g.runs) - 1; i >= 0; i-- {
		if g.runs[i].id() == id {
			return i
		}
	}
	return -1
}

func (g *cluster) hasSession(session int64) bool {
	return slices.ContainsFunc(g.runs, func(r run) bool { return r.session == session })
}

func (g *cluster) kind() pattern.Kind {
	if len(g.steps) > 1 {
		return pattern.Workflow
	}
	return pattern.Task
}
