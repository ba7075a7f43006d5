package recorder

import (
	"cmp"
	"slices"

	"spotter/internal/turn"
	"spotter/store"
)

// maxStoredCallCount limits the calls stored per turn. Further calls only increment CallCount.
const maxStoredCallCount = 1000

func (b *batch) addCall(e turn.Event) {
	key := hashEventID(e)
	t, isKnown := b.turnsByKey[key]
	isKnown = isKnown && !b.detachMisassignedCall(t, e)
	if !isKnown {
		t = b.findTurnForCall(e)
		if t.Flags&store.Generated != 0 {
			return // the key is not bound, so the call is stored later if the log shows that the user typed the prompt
		}
		b.bindKey(key, t)
	}
	if t.Flags&store.Forgotten != 0 {
		return
	}
	// If one source has no call IDs, calls with the same tool and target are paired in order.
	matchIndex := slices.IndexFunc(t.Calls, func(c store.CallRecord) bool {
		if isKnown {
			return c.Key == key
		}
		return (c.Key == 0 || key == 0) && c.Flags&b.source == 0 && c.Tool == e.Call.Tool && c.Target == e.Call.Target
	})
	switch {
	case matchIndex >= 0:
		if call := &t.Calls[matchIndex]; call.Flags&b.source == 0 {
			b.markDirty(t)
			call.Key, call.Flags = cmp.Or(call.Key, key), call.Flags|b.source
		}
		if e.Call.Failed {
			b.setFailure(t, matchIndex, e)
		}
	case !isKnown:
		b.markDirty(t).CallCount++
		if len(t.Calls) < maxStoredCallCount {
			t.insertCall(store.CallRecord{Call: e.Call, Key: key, OffsetMillis: e.Time.Sub(t.Time).Milliseconds(), Flags: b.source})
		}
	}
}

// detachMisassignedCall removes the call e from t and returns true if it was assigned to t by timestamp,
// because hooks missed its prompt, and the log has now supplied its actual turn.
func (b *batch) detachMisassignedCall(t *turnEntry, e turn.Event) bool {
	promptTurn := b.turnsByKey[hashPromptID(e)]
	if promptTurn == nil || promptTurn == t || promptTurn.Session != t.Session {
		return false
	}
	key := hashEventID(e)
	position := slices.IndexFunc(t.Calls, func(c store.CallRecord) bool { return c.Key == key && c.Flags&b.source == 0 })
	if position < 0 || b.source != store.FromLog {
		return false
	}
	t.Calls = slices.Delete(t.Calls, position, position+1)
	b.markDirty(t).CallCount--
	return true
}

// insertCall inserts call in timestamp order. Subagent calls come from a separate log, and so arrive out of order.
func (t *turnEntry) insertCall(call store.CallRecord) {
	position := len(t.Calls)
	for position > 0 && t.Calls[position-1].OffsetMillis > call.OffsetMillis {
		position--
	}
	t.Calls = slices.Insert(t.Calls, position, call)
}

// findTurnForCall returns the turn of the call e: by prompt ID, which also handles late calls, or else by
// timestamp. If there is none, it creates a placeholder turn without a prompt.
func (b *batch) findTurnForCall(e turn.Event) *turnEntry {
	if t := cmp.Or(b.turnsByKey[hashPromptID(e)], b.latestTurns[e.Session]); t != nil {
		return t
	}
	if t := b.findLatestTurn(e); t != nil {
		return t
	}
	t := newTurnEntry(e)
	b.bindKey(hashPromptID(e), t)
	b.latestTurns[e.Session] = t
	return t
}

// findLatestTurn returns the stored turn that was running in the session of e at its time, or nil.
func (b *batch) findLatestTurn(e turn.Event) *turnEntry {
	id, err := b.store.FindLatestTurnID(e.Session, e.Time)
	b.recordError(err)
	if id == 0 {
		return nil
	}
	return b.loadTurn(id)
}

// removeCall deletes a rejected call. Its key stays known, so reading the log again does not restore it.
func (b *batch) removeCall(e turn.Event) {
	key := hashEventID(e)
	t := b.turnsByKey[key]
	if t == nil {
		return
	}
	index := slices.IndexFunc(t.Calls, func(call store.CallRecord) bool { return call.Key == key })
	if index < 0 {
		return
	}
	if call := t.Calls[index]; call.Tool == turn.Skill {
		// writeDirtyTurns adds the use again if another call in the turn invokes the skill.
		b.recordError(b.store.RemoveSkillUse(call.Target, t.Record))
	}
	t.Calls = slices.Delete(t.Calls, index, index+1)
	b.markDirty(t).CallCount--
}

func (b *batch) markCallFailed(e turn.Event) {
	key := hashEventID(e)
	t := b.turnsByKey[key]
	if t == nil {
		return
	}
	for i, call := range t.Calls {
		if call.Key == key {
			b.setFailure(t, i, e)
		}
	}
}

// setFailure marks the call of t at index as failed, unless e reports a success, and adds the cause of e if it is a shell call that has none.
func (b *batch) setFailure(t *turnEntry, index int, e turn.Event) {
	call := &t.Calls[index]
	cause, isFailed := e.Call.Cause, call.Failed || e.Kind != turn.ShellErrored
	if call.Tool != turn.Shell || call.Cause != "" {
		cause = call.Cause
	}
	if call.Failed != isFailed || call.Cause != cause {
		b.markDirty(t)
		call.Failed, call.Cause = isFailed, cause
	}
}
