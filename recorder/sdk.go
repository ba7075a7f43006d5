package recorder

import (
	"slices"

	"spotter/internal/turn"
	"spotter/store"
)

// updateSDKSession counts or withholds the SDK turns of e's session, after the prompt e of turn t, which
// may be nil. A withheld turn keeps its text, since a later prompt can show that a user typed it.
func (b *batch) updateSDKSession(t *turnEntry, e turn.Event) {
	turns := b.loadSDKTurns(e.Session)
	if e.IsFromSDK && t != nil && t.Session == e.Session && t.Flags&(store.FromSDK|store.Forgotten) == 0 {
		b.markDirty(t).Flags |= store.FromSDK
		turns = append(turns, t)
		b.sdkTurns[e.Session] = turns
	}
	var set, unset store.Flags
	switch {
	case !e.IsFromSDK:
		set, unset = store.Counted, store.FromSDK|store.Unattended
		b.sdkTurns[e.Session] = nil
	case b.source == store.FromLog:
		set, unset = store.Unattended, store.Counted
	case t.Flags&store.FromLog != 0:
		return // the log reported this prompt first, and its classification takes precedence
	case slices.ContainsFunc(turns, func(other *turnEntry) bool { return other.Flags&store.Unattended != 0 }):
		unset = store.Counted
	case len(turns) > 1 || b.hasCountedTurn(e.Session):
		// A hook cannot measure the pause before a prompt, so any second prompt is evidence until the log is read.
		set = store.Counted
	default:
		unset = store.Counted
	}
	for _, other := range turns {
		if flags := other.Flags&^unset | set; flags != other.Flags && other.Flags&(store.Forgotten|store.Excluded) == 0 {
			b.markDirty(other).Flags = flags
		}
	}
}

// hasCountedTurn reports whether the session had a counted turn before the current prompt.
func (b *batch) hasCountedTurn(session string) bool {
	if previous := b.latestTurns[session]; previous != nil && previous.Flags&store.Counted != 0 {
		return true
	}
	ids, err := b.store.ListTurnIDsWithFlag(session, store.Counted)
	b.recordError(err)
	return len(ids) > 0
}

func (b *batch) loadSDKTurns(session string) []*turnEntry {
	turns, isLoaded := b.sdkTurns[session]
	if isLoaded {
		return turns
	}
	ids, err := b.store.ListTurnIDsWithFlag(session, store.FromSDK)
	b.recordError(err)
	for _, id := range ids {
		turns = append(turns, b.loadTurn(id))
	}
	b.sdkTurns[session] = turns
	return turns
}
