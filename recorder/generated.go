package recorder

import (
	"spotter/internal/turn"
	"spotter/store"
)

// addGeneratedPrompt handles an Automated or Injected event. It retracts the turn that was stored for the prompt, if any. An
// automated turn keeps a row without text, so that its calls are discarded and not assigned to another turn.
func (b *batch) addGeneratedPrompt(e turn.Event) {
	t := b.turnsByKey[hashEventID(e)]
	if t == nil {
		t = b.findGeneratedTurn(e)
	}
	// A hook reports a mid-turn message with the running turn's id.
	isMidTurn := e.IsMidTurn || b.source == store.FromHook && b.turnsByKey[hashPromptID(e)] != nil
	startsTurn := e.Kind == turn.Automated && !isMidTurn
	if t == nil {
		if !startsTurn || b.isCorrection {
			return
		}
		t = newTurnEntry(e)
	}
	b.retractGeneratedTurn(t)
	if t.Flags&b.source == 0 {
		b.markDirty(t).Flags |= b.source
	}
	b.bindKey(hashEventID(e), t)
	if startsTurn {
		b.bindKey(hashPromptID(e), t)
		b.latestTurns[e.Session] = t
		if b.source == store.FromLog {
			b.bindKey(hashAutomatedPrompt(e), t)
		}
	}
}

// findGeneratedTurn returns the turn that a hook stored for a log's generated prompt. The prompt id
// alone is not enough, because a notification can share it with the typed prompt of the same turn.
func (b *batch) findGeneratedTurn(e turn.Event) *turnEntry {
	if b.source != store.FromLog {
		return nil
	}
	running := b.turnsByKey[hashPromptID(e)]
	if e.Kind == turn.Automated && !e.IsMidTurn && b.isUnreportedBySource(running) &&
		(!hasPrompt(running) || running.Time.Sub(e.Time).Abs() <= maxTimeSkew) {
		return running
	}
	return b.findTurnByText(e)
}

// findTurnByText returns the turn with e's prompt that only the other source has reported.
func (b *batch) findTurnByText(e turn.Event) *turnEntry {
	isMatch := func(t *turnEntry) bool { return b.isUnreportedBySource(t) && t.Prompt == e.Prompt }
	switch midTurn, running := b.turnsByKey[hashMidTurnPrompt(e)], b.turnsByKey[hashPromptID(e)]; {
	case e.Prompt == "":
		return nil
	case isMatch(running) && !e.IsMidTurn:
		return running
	case isMatch(midTurn):
		return midTurn
	}
	if t := b.findTurnByTime(e); isMatch(t) && !e.IsMidTurn && !hasDifferentPromptID(t, e) {
		return t
	}
	return nil
}

// retractGeneratedTurn erases the text and calls of a turn that the user did not type.
func (b *batch) retractGeneratedTurn(t *turnEntry) {
	if t.Flags&store.Forgotten == 0 {
		b.markDirty(t).Flags = t.Flags&(store.FromHook|store.FromLog|store.MidTurn|store.Stopped) | store.Forgotten | store.Generated
		t.Prompt, t.Calls, t.CallCount = "", nil, 0
	}
}

// isPresumedGenerated reports whether only a hook has classified t as generated. The log can override that classification.
func isPresumedGenerated(t *turnEntry) bool {
	return t != nil && t.Flags&(store.Generated|store.FromLog) == store.Generated
}

// correctPrompt applies a log's typed prompt to the turn that is stored for it, and never adds one.
func (b *batch) correctPrompt(e turn.Event) {
	t := b.turnsByKey[hashEventID(e)]
	if t == nil {
		t = b.findTurnByText(e)
	}
	if running := b.turnsByKey[hashPromptID(e)]; t == nil && !e.IsHeadless && !e.IsMidTurn && isPresumedGenerated(running) {
		t = running
		b.setPrompt(t, e)
		b.bindKey(hashEventID(e), t)
	}
	if e.IsHeadless {
		if t != nil {
			b.retractHookTurn(t)
		}
		return
	}
	// Generated context may have filled the length limit, in which case only the log has the typed text.
	if t != nil && isTruncated(t.Prompt) && t.Prompt != e.Prompt {
		b.markDirty(t).Prompt = e.Prompt
		t.Flags |= store.ContextRemoved
	}
	b.updateSDKSession(t, e)
}

// IsUserTurn returns false if the turn that stop ends is known to have been
// started by a scheduler, another agent or a program.
func IsUserTurn(s *store.Store, stop turn.Event) (bool, error) {
	b := newBatch(s, store.FromHook)
	b.loadTurnsForEvents([]turn.Event{stop})
	t := b.turnsByKey[hashPromptID(stop)]
	if stop.PromptID == "" {
		t = b.findLatestTurn(stop)
	}
	return t == nil || t.Flags&store.Counted != 0 || t.Flags&(store.Generated|store.FromSDK) == 0, b.err
}
