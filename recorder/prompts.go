package recorder

import (
	"cmp"
	"time"

	"spotter/internal/turn"
	"spotter/store"
)

// Maximum differences between the hook timestamp and the log timestamp of one prompt.
const (
	// maxTimeSkew applies even if the prompt IDs differ, as they do in a forked session.
	maxTimeSkew = 3 * time.Second
	// maxHookDelay allows for other hooks that run before the log is written.
	maxHookDelay = time.Minute
	// maxQueueDelay allows for a prompt that waits for the running turn to end.
	maxQueueDelay = time.Hour
)

// addPrompt creates a turn for the prompt e, or updates its stored turn. following are the later events of the batch.
func (b *batch) addPrompt(e turn.Event, following []turn.Event) {
	if b.isCorrection {
		b.correctPrompt(e)
		return
	}
	if b.source == store.FromHook && b.turnsByKey[hashAutomatedPrompt(e)] != nil && b.turnsByKey[hashPromptID(e)] == nil {
		// A schedule repeats its prompt. Counting each repetition until the log retracts it would require a rebuild.
		e.Kind = turn.Automated
		b.addGeneratedPrompt(e)
		return
	}
	t := b.turnsByKey[hashEventID(e)]
	if t == nil {
		t = b.findMatchingTurn(e, following)
	} else if t.Session != e.Session {
		// A fork's copy of the prompt was read before the original, and had no call ID to match it with the hook's turn.
		if duplicate := b.findMatchingTurn(e, nil); duplicate != nil && duplicate != t {
			b.retractHookTurn(duplicate)
		}
	}
	if e.IsHeadless {
		if t != nil {
			b.retractHookTurn(t)
		}
		return
	}
	if t == nil {
		t = newTurnEntry(e)
		if e.IsMidTurn || b.isRunning(b.turnsByKey[hashPromptID(e)]) {
			t.Flags = store.MidTurn
		}
	}
	b.setPrompt(t, e)
	b.updateSDKSession(t, e)
	b.bindKey(hashEventID(e), t)
	if t.Flags&store.MidTurn != 0 {
		b.bindKey(hashMidTurnPrompt(e), t)
	} else {
		b.bindKey(hashPromptID(e), t)
	}
	if !e.IsMidTurn {
		b.latestTurns[e.Session] = t
	}
}

// isRunning reports whether t has not stopped, in a hook batch. This detects a
// mid-turn prompt, which hooks report with the running turn's ID.
func (b *batch) isRunning(t *turnEntry) bool {
	return b.source == store.FromHook && t != nil && t.Flags&store.Stopped == 0
}

// setPrompt sets the prompt of t from e. The log's text takes precedence, because a hook may receive an expanded prompt.
func (b *batch) setPrompt(t *turnEntry, e turn.Event) {
	if t.Flags&b.source != 0 {
		return
	}
	if b.source == store.FromLog && isPresumedGenerated(t) {
		t.Flags &^= store.Generated | store.Forgotten
	}
	b.markDirty(t).Flags |= b.source
	if t.Flags&store.Forgotten == 0 && (!hasPrompt(t) || b.source == store.FromLog) {
		t.Flags |= store.Counted
		t.Prompt, t.Project = e.Prompt, cmp.Or(t.Project, e.Dir)
	}
}

func (b *batch) retractHookTurn(t *turnEntry) {
	if t.Flags&store.FromLog != 0 {
		return
	}
	b.markDirty(t)
	t.Flags = t.Flags&^store.Counted | store.Forgotten | store.FromLog
	t.Prompt, t.Calls, t.CallCount = "", nil, 0
}

// findMatchingTurn returns the turn that the other source, or an earlier call, created for the prompt e, or nil. No single
// key suffices: hooks lack the record ID, forks rewrite the prompt ID, and a user may repeat a prompt.
func (b *batch) findMatchingTurn(e turn.Event, following []turn.Event) *turnEntry {
	running := b.turnsByKey[hashPromptID(e)]
	for _, t := range []*turnEntry{running, b.turnsByKey[hashMidTurnPrompt(e)]} {
		if b.isUnreportedBySource(t) && t.Prompt == e.Prompt {
			return t
		}
	}
	if !e.IsMidTurn {
		if t := b.findTurnByCall(e, following); t != nil {
			return t
		}
	}
	if t := b.findTurnByTime(e); t != nil {
		return t
	}
	if b.isUnreportedBySource(running) && !e.IsMidTurn && (b.source == store.FromLog || !hasPrompt(running)) {
		return running
	}
	return nil
}

// isUnreportedBySource reports whether t is not nil and b.source has not reported its prompt.
func (b *batch) isUnreportedBySource(t *turnEntry) bool { return t != nil && t.Flags&b.source == 0 }

func hasCompatiblePrompt(t *turnEntry, e turn.Event) bool {
	return t.Prompt == e.Prompt || !hasPrompt(t)
}

// hasPrompt reports whether t is neither a placeholder for calls nor an erased turn.
func hasPrompt(t *turnEntry) bool { return t.Flags&store.Counted != 0 || t.Prompt != "" }

func (b *batch) findTurnByCall(e turn.Event, following []turn.Event) *turnEntry {
	for _, next := range following {
		if next.Session != e.Session || next.PromptID != e.PromptID || (next.Kind == turn.Prompted || next.Kind == turn.Automated) && !next.IsMidTurn {
			break
		}
		t := b.turnsByKey[hashEventID(next)]
		if t != nil && next.Kind == turn.Called && !hasDifferentPromptID(t, e) && (hasCompatiblePrompt(t, e) || b.isUnreportedBySource(t)) {
			return t
		}
	}
	return nil
}

// hasDifferentPromptID reports whether t and e have different non-empty prompt IDs in the same
// session. IDs are not compared across sessions, because a fork rewrites them.
func hasDifferentPromptID(t *turnEntry, e turn.Event) bool {
	return t.Session == e.Session && t.PromptID != "" && e.PromptID != "" && t.PromptID != e.PromptID
}

// findTurnByTime returns an unreported turn with a compatible prompt near e.Time. It
// selects the earliest, because both sources report in order.
func (b *batch) findTurnByTime(e turn.Event) *turnEntry {
	ids, err := b.store.ListUnreportedTurnIDs(b.source, e.Session, e.Time, maxQueueDelay)
	b.recordError(err)
	for _, id := range ids {
		t, maxDistance := b.loadTurn(id), maxTimeSkew
		switch {
		case b.source == store.FromHook && e.ID != "" && t.Flags&store.MidTurn != 0:
			continue // the log would have reported this prompt with the same ID
		case e.IsMidTurn || t.Flags&store.MidTurn != 0:
			maxDistance = maxQueueDelay
		case e.PromptID == "" || t.PromptID == "":
			maxDistance = maxHookDelay
		}
		// A generated turn has no text to compare, so only its prompt id identifies it.
		if b.isUnreportedBySource(t) && hasCompatiblePrompt(t, e) && t.Flags&store.Generated == 0 && t.Time.Sub(e.Time).Abs() <= maxDistance {
			return t
		}
	}
	return nil
}
