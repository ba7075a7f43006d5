package recorder

import (
	"spotter/internal/codec"
	"spotter/internal/turn"
)

func isPrompt(e turn.Event) bool {
	return e.Kind == turn.Prompted || e.Kind == turn.Automated || e.Kind == turn.Injected
}

// The following functions compute the keys that map an event to its turn.
// Each returns 0 if the event lacks a required field.

// hashEventID returns the session-independent key for the record ID or call ID of e.
func hashEventID(e turn.Event) int64 {
	if e.ID == "" {
		return 0
	}
	if isPrompt(e) {
		return codec.Hash(e.Agent, "record", e.ID)
	}
	return codec.Hash(e.Agent, "call", e.ID)
}

// hashPromptID returns the key for the session and prompt ID of e.
func hashPromptID(e turn.Event) int64 {
	if e.PromptID == "" {
		return 0
	}
	return codec.Hash(e.Session, e.PromptID)
}

// hashMidTurnPrompt returns the key for a prompt that was typed during the turn with e.PromptID.
func hashMidTurnPrompt(e turn.Event) int64 {
	if e.PromptID == "" || !isPrompt(e) {
		return 0
	}
	return codec.Hash(e.Session, e.PromptID, e.Prompt)
}

// hashAutomatedPrompt returns the key of a scheduled turn with the same session and prompt text as e.
func hashAutomatedPrompt(e turn.Event) int64 {
	if e.Prompt == "" {
		return 0
	}
	return codec.Hash(e.Session, "automated", e.Prompt)
}
