package tasks

import (
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/internal/wordlist"
	"spotter/matcher/feature"
)

const (
	// maxReadyCount bounds the ready clusters that a new one is compared with.
	maxReadyCount = 64
	// minVariantRunCount is the number of runs from which a variant of committing is a task of its own.
	minVariantRunCount = 5
)

// readyList holds the newest ready clusters, so that their variants are not suggested too.
type readyList struct{ summaries []summary }

type summary struct {
	key       int64
	steps     []int64
	project   int64
	signature pattern.Signature // of a task
}

// Serialize implements index.Record.
func (l *readyList) Serialize(c *codec.Codec) {
	codec.Slice(c, &l.summaries, func(c *codec.Codec, s *summary) {
		codec.Int(c, &s.key)
		codec.Slice(c, &s.steps, codec.Int)
		codec.Int(c, &s.project)
		codec.Slice(c, &s.signature.Terms, codec.String)
		codec.Slice(c, &s.signature.Steps, codec.String)
	})
}

func (c *Clusterer) summarize(g *cluster) summary {
	e := g.selectEvidence()
	s := summary{key: g.key, steps: g.steps, project: e.project}
	if g.kind() == pattern.Task {
		s.signature = feature.ComputeSignature(listRequests(c.listHeads(e.runs, 0, descriptionSampleSize)))
	}
	return s
}

func (c *Clusterer) addToReadyList(g *cluster) {
	list := c.ready.Edit(0)
	list.summaries = append(list.summaries[max(len(list.summaries)-maxReadyCount+1, 0):], c.summarize(g))
}

func (c *Clusterer) removeFromReadyList(g *cluster) {
	if g.isReady {
		list := c.ready.Edit(0)
		list.summaries = slices.DeleteFunc(list.summaries, func(s summary) bool { return s.key == g.key })
	}
}

// findReadyVariant returns the key of a ready cluster that is nearly g, or 0.
func (c *Clusterer) findReadyVariant(g *cluster) int64 {
	list := c.ready.Get(0)
	if list == nil {
		return 0
	}
	own := c.summarize(g)
	for _, other := range list.summaries {
		switch {
		case other.key == g.key || (len(other.steps) > 1) != (len(g.steps) > 1):
		case own.project != other.project && own.project != 0 && other.project != 0:
		case g.kind() == pattern.Workflow:
			if c.overlapsWorkflow(g, other.steps) {
				return other.key
			}
		case feature.IsNearDuplicate(own.signature, other.signature), g.count < minVariantRunCount && feature.IsDeliveryVariant(own.signature, other.signature):
			return other.key
		}
	}
	return 0
}

// overlapsWorkflow reports whether workflow g is a variant of the one with these steps. Two distinct
// workflows may share one universal task, since a commit ends some workflows and begins others.
func (c *Clusterer) overlapsWorkflow(g *cluster, steps []int64) bool {
	if wordlist.CountShared(g.steps, steps) > 1 {
		return true
	}
	for i, step := range g.steps {
		for _, head := range c.listHeads(g.runs, i, 1) {
			beginsBoth := i == 0 && step == steps[0] && !head.request.IsDelivery()
			if beginsBoth || slices.Contains(steps, step) && !head.request.IsUniversal() {
				return true
			}
		}
	}
	return false
}
