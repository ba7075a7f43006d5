package tasks

import (
	"slices"

	"spotter/matcher/feature"
)

// maxWindowRadius is how many turns on each side can affect a turn. It covers a workflow's steps with many continuations between them.
const maxWindowRadius = 32

// minContinuationProbability is above one half because a lost request costs more than a spurious one, which joins no task.
const minContinuationProbability = 0.8

// segment is the consecutive turns of one request.
type segment struct {
	head     *entry
	others   []*entry // earlier attempts at the same prompt, and continuations
	isActive bool     // whether any of its turns did more than look something up
}

// listCompletions returns the continuations that carry out the request: those up to its first
// change, and after that, short ones that edit no source. Any other continuation is further work.
func (s segment) listCompletions() []*entry {
	const maxConfirmationTerms = 2
	var completions []*entry
	isReadOnly := s.head.Steps.IsReadOnly()
	for _, e := range s.others {
		switch {
		case e.Prompt.Role != feature.Continuation || e.Steps.CallCount == 0:
		case e.Prompt.TermCount() <= maxConfirmationTerms && (isReadOnly || !e.Steps.EditsSource()), isReadOnly && len(completions) == 0 && s.head.Steps.IsIdle():
			completions, isReadOnly = append(completions, e), isReadOnly && e.Steps.IsReadOnly()
		default:
			return completions
		}
	}
	return completions
}

func (s segment) extractRequest() *feature.Request {
	var later []feature.Steps
	for _, e := range s.listCompletions() {
		later = append(later, e.Steps)
	}
	return feature.ExtractRequest(&s.head.Turn, later)
}

// listTurnIDs returns the segment as a part of a pattern.Run.
func (s segment) listTurnIDs() []int64 {
	ids := []int64{s.head.ID}
	for _, e := range s.listCompletions() {
		ids = append(ids, e.ID)
	}
	return ids
}

// classifyRole decides whether the turn at position in the session ids continues the turn before it.
func (c *Clusterer) classifyRole(ids []int64, position int) {
	e := c.getEntry(ids[position])
	if e.Prompt.Role != feature.NewRequest && e.Prompt.Role != feature.Continuation {
		return
	}
	var previous *feature.Turn
	if position > 0 {
		previous = &c.getEntry(ids[position-1]).Turn
	}
	if e.Prompt.Role, e.continuation = feature.NewRequest, e.EstimateContinuation(previous); e.continuation.Float() >= minContinuationProbability {
		e.Prompt.Role = feature.Continuation
	}
	c.entries.Put(e.ID, e)
}

// loadWindow returns the segments around the turn at position in the session ids, and the index of its own.
func (c *Clusterer) loadWindow(ids []int64, position int) (window []segment, center int) {
	e := c.getEntry(ids[position])
	window = c.splitSegments(ids[c.findWindowEdge(ids, position, -1) : c.findWindowEdge(ids, position, +1)+1])
	for i, s := range window {
		if s.head == e || slices.Contains(s.others, e) || !e.precedes(s.head) {
			center = i
		}
	}
	return window, center
}

func (e *entry) precedes(other *entry) bool {
	return e.Time < other.Time || e.Time == other.Time && e.ID < other.ID
}

// insertIntoSession returns the turns of the session of e, which it inserts in time order unless it is known.
func (c *Clusterer) insertIntoSession(e *entry) (ids []int64, position int, isKnown bool) {
	if position = slices.Index(c.listSessionTurns(e.session), e.ID); position >= 0 {
		return c.listSessionTurns(e.session), position, true
	}
	session := c.sessions.Edit(e.session)
	position = len(session.ids)
	if position > 0 && e.precedes(c.getEntry(session.ids[position-1])) {
		position, _ = slices.BinarySearchFunc(session.ids, e, func(id int64, e *entry) int {
			if c.getEntry(id).precedes(e) {
				return -1
			}
			return 1
		})
	}
	session.ids = slices.Insert(session.ids, position, e.ID)
	return session.ids, position, false
}

func (c *Clusterer) listSessionTurns(session int64) []int64 {
	if list := c.sessions.Get(session); list != nil {
		return list.ids
	}
	return nil
}

// getEntry returns the entry of a turn, or an empty one if the index lacks it.
func (c *Clusterer) getEntry(id int64) *entry {
	if e := c.entries.Get(id); e != nil {
		return e
	}
	return &entry{ID: id}
}

// findWindowEdge moves from position in direction past as many requests as a change at position
// can affect: its neighbour, a workflow that includes the neighbour, and the request beyond that workflow.
func (c *Clusterer) findWindowEdge(ids []int64, position, direction int) int {
	const maxRequestCount = maxWorkflowLength + 3
	requestCount := 0
	for range maxWindowRadius {
		next := position + direction
		if next < 0 || next >= len(ids) || requestCount == maxRequestCount {
			break
		}
		position = next
		if e := c.getEntry(ids[position]); e.Prompt.Role == feature.NewRequest && !e.Steps.IsIdle() {
			requestCount++
		}
	}
	return position
}

// splitSegments splits consecutive turns of a session into requests.
func (c *Clusterer) splitSegments(ids []int64) []segment {
	segments := make([]segment, 0, len(ids))
	for _, id := range ids {
		e := c.getEntry(id)
		var current *segment
		if len(segments) > 0 {
			current = &segments[len(segments)-1]
		}
		switch {
		case e.Prompt.Role == feature.SessionCommand:
			continue
		case current != nil && current.isRetriedBy(e):
			current.head, current.others = e, append(current.others, current.head)
		case current != nil && e.Prompt.Role == feature.Continuation:
			current.others = append(current.others, e)
		default:
			segments = append(segments, segment{head: e})
			current = &segments[len(segments)-1]
		}
		current.isActive = current.isActive || !e.Steps.IsIdle()
	}
	return segments
}

// isRetriedBy reports whether e only sends the request again, after an interruption or a failure.
func (s segment) isRetriedBy(e *entry) bool {
	const retryWindow = 10 * 60 * 1000 // milliseconds
	return e.Prompt.Role == feature.NewRequest && e.Time-s.head.Time < retryWindow && e.Steps.Completes(&s.head.Steps) &&
		e.Prompt.Repeats(&s.head.Prompt) && len(s.listCompletions()) == 0
}

// isTransparent reports whether a segment neither is a workflow step nor interrupts a workflow: a question that needed no work.
func (s segment) isTransparent() bool {
	return !s.isActive && (s.head.task == 0 || s.head.request.IsOneOff() && !s.head.request.IsSlashCommand)
}

// loadSequence returns all segments of a session.
func (c *Clusterer) loadSequence(session int64) []segment {
	return c.splitSegments(c.listSessionTurns(session))
}
