package recorder

import (
	"cmp"
	"slices"

	"spotter/internal/turn"
	"spotter/store"
)

// IngestLogEvents stores the sanitized events of one session log, in the caller's transaction. It is idempotent.
func IngestLogEvents(s *store.Store, events []turn.Event) error {
	return newBatch(s, store.FromLog).ingestEvents(events)
}

// CorrectTurns is like IngestLogEvents, but only updates stored turns: it adds no turn and no call.
func CorrectTurns(s *store.Store, events []turn.Event) error {
	b := newBatch(s, store.FromLog)
	b.isCorrection = true
	return b.ingestEvents(slices.DeleteFunc(events, func(e turn.Event) bool { return e.Kind == turn.Called }))
}

// batch applies events to their turns in memory, and then writes each modified turn once.
type batch struct {
	store  *store.Store
	source store.Flags
	err    error
	// isCorrection restricts the batch to changing stored turns.
	isCorrection bool

	turnsByKey  map[int64]*turnEntry    // by event key, for the events of this batch
	turnsByID   map[int64]*turnEntry    // by turn ID
	latestTurns map[string]*turnEntry   // by session: the last turn that this batch started
	sdkTurns    map[string][]*turnEntry // by session
	dirtyTurns  []*turnEntry
}

func newBatch(s *store.Store, source store.Flags) *batch {
	return &batch{
		store: s, source: source,
		turnsByKey: map[int64]*turnEntry{}, turnsByID: map[int64]*turnEntry{}, latestTurns: map[string]*turnEntry{}, sdkTurns: map[string][]*turnEntry{},
	}
}

type turnEntry struct {
	store.Record
	newKeys    []int64
	isDirty    bool
	wasCounted bool // store.Counted was set when the turn was loaded
}

func newTurnEntry(e turn.Event) *turnEntry {
	return &turnEntry{Agent: e.Agent, Session: e.Session, Project: e.Dir, Time: e.Time, PromptID: e.PromptID}
}

func newStoredTurnEntry(record store.Record) *turnEntry {
	return &turnEntry{Record: record, wasCounted: record.Flags&store.Counted != 0}
}

func (b *batch) ingestEvents(events []turn.Event) error {
	excluded, err := b.store.LoadExcludedIntervals()
	if err != nil {
		return err
	}
	// Hook events always follow every erasure and pause, even if the clock was set back, so they are not filtered.
	if b.source != store.FromHook {
		events = slices.DeleteFunc(events, func(e turn.Event) bool { return excluded.Contains(e.Dir, e.Time) })
	}
	if len(events) == 0 {
		return nil
	}
	b.loadTurnsForEvents(events)
	for i, event := range events {
		switch event.Kind {
		case turn.Prompted:
			b.addPrompt(event, events[i+1:])
		case turn.Automated, turn.Injected:
			b.addGeneratedPrompt(event)
		case turn.CallRejected:
			b.removeCall(event)
		case turn.Called:
			b.addCall(event)
		case turn.CallFailed, turn.ShellErrored:
			b.markCallFailed(event)
		case turn.Stopped:
			if t := cmp.Or(b.turnsByKey[hashPromptID(event)], b.latestTurns[event.Session]); t != nil && t.Flags&store.Stopped == 0 {
				b.markDirty(t).Flags |= store.Stopped
			}
		case turn.SessionEnded:
			b.recordError(b.store.CloseSuggestion(event.Session, event.Time))
		case turn.SessionStarted:
		}
	}
	if b.err != nil {
		return b.err
	}
	return b.writeDirtyTurns()
}

func (b *batch) recordError(err error) { b.err = cmp.Or(b.err, err) }

func (b *batch) loadTurnsForEvents(events []turn.Event) {
	keys := make([]int64, 0, 3*len(events))
	for _, event := range events {
		keys = append(keys, hashEventID(event), hashPromptID(event), hashMidTurnPrompt(event))
		if b.source == store.FromHook || event.Kind == turn.Automated {
			keys = append(keys, hashAutomatedPrompt(event))
		}
	}
	slices.Sort(keys)
	turnIDs, err := b.store.LookUpEventKeys(slices.Compact(keys))
	b.recordError(err)
	for key, id := range turnIDs {
		b.turnsByKey[key] = b.loadTurn(id)
	}
}

// loadTurn returns the cached entry of the turn id, loading it if necessary. A deleted turn has the Forgotten flag.
func (b *batch) loadTurn(id int64) *turnEntry {
	if b.turnsByID[id] == nil {
		b.turnsByID[id] = &turnEntry{ID: id, Flags: store.Forgotten | store.FromHook | store.FromLog}
		records, err := b.store.LoadRecords(id)
		b.recordError(err)
		if len(records) > 0 {
			b.turnsByID[id] = newStoredTurnEntry(records[0])
		}
	}
	return b.turnsByID[id]
}

func (b *batch) markDirty(t *turnEntry) *turnEntry {
	isDeleted := t.Time.IsZero()
	if !t.isDirty && !isDeleted {
		t.isDirty = true
		b.dirtyTurns = append(b.dirtyTurns, t)
	}
	return t
}

func (b *batch) bindKey(key int64, t *turnEntry) {
	if key != 0 && b.turnsByKey[key] != t {
		b.turnsByKey[key] = t
		b.markDirty(t)
		t.newKeys = append(t.newKeys, key)
	}
}

func (b *batch) writeDirtyTurns() error {
	var records []*store.Record
	for _, t := range b.dirtyTurns {
		if t.ID != 0 && !t.wasCounted && t.Flags&store.Counted == 0 {
			// Keep the revision: the catalog treats a new revision of an uncounted
			// turn as a retraction, and rebuilds the index.
			b.recordError(b.store.UpdateRecord(&t.Record))
		} else {
			records = append(records, &t.Record)
		}
	}
	if len(records) > 0 {
		b.recordError(b.store.PutRecords(records))
	}
	for _, t := range b.dirtyTurns {
		keys := slices.DeleteFunc(t.newKeys, func(key int64) bool { return b.turnsByKey[key] != t })
		if len(keys) > 0 {
			b.recordError(b.store.PutEventKeys(keys, &t.Record))
		}
		if t.wasCounted && t.Flags&store.Generated != 0 {
			b.recordError(b.store.RemoveSkillUsesByTurn(t.ID))
		}
		b.recordError(recordSkillUses(b.store, t.Record))
	}
	return b.err
}

// recordSkillUses stores the skills that r invoked, by slash command or by tool call.
func recordSkillUses(s *store.Store, r store.Record) error {
	succeededByName := map[string]bool{}
	if name, _ := turn.ParseSlashCommand(r.Prompt); name != "" {
		succeededByName[name] = true
	}
	for _, call := range r.Calls {
		if call.Tool == turn.Skill {
			succeededByName[call.Target] = succeededByName[call.Target] || !call.Failed
		}
	}
	for name, succeeded := range succeededByName {
		updateUse := s.RemoveSkillUse
		if succeeded {
			updateUse = s.AddSkillUse
		}
		if err := updateUse(name, r); err != nil {
			return err
		}
	}
	return nil
}
