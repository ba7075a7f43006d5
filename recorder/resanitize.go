package recorder

import (
	"reflect"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/project"
	"spotter/internal/turn"
	"spotter/store"
)

// ResanitizeTurns applies the current prompt parsers and redaction to the stored turns with these ids, in
// the caller's transaction. It retracts those that the user did not type. parsers is keyed by agent name.
func ResanitizeTurns(s *store.Store, ids []int64, parsers map[string]agents.PromptParser) error {
	records, err := s.LoadRecords(ids...)
	if err != nil {
		return err
	}
	b := newBatch(s, store.FromLog)
	for _, record := range records {
		t := newStoredTurnEntry(record)
		prompt, kind := t.Prompt, turn.Prompted
		// Local commands do not trigger hooks, so a slash command from a hook was typed by the user.
		command, _ := turn.ParseSlashCommand(prompt)
		if parser := parsers[t.Agent]; parser != nil && prompt != "" && (command == "" || t.Flags&store.FromHook == 0) {
			prompt, kind = parser.ParseStoredPrompt(prompt)
		}
		if kind != turn.Prompted {
			b.retractGeneratedTurn(t)
			continue
		}
		if prompt != strings.TrimSpace(t.Prompt) && prompt != t.Prompt {
			b.markDirty(t).Flags |= store.ContextRemoved
		}
		if prompt = SanitizePrompt(prompt); prompt != t.Prompt {
			b.markDirty(t).Prompt = prompt
		}
		for i, call := range t.Calls {
			if sanitized := sanitizeCall(call.Call, project.Location{}); !reflect.DeepEqual(sanitized, call.Call) {
				b.markDirty(t).Calls[i].Call = sanitized
			}
		}
	}
	return b.writeDirtyTurns()
}
