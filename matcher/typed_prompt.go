package matcher

import (
	"spotter/internal/turn"
	"spotter/matcher/feature"
)

// ExtractTypedPrompt returns the prompt of t without pasted text, and whether it had any.
// The text is empty for a slash command that only manages the session.
func ExtractTypedPrompt(t turn.Turn) (text string, hasPaste bool) {
	prompt := feature.NewPrompt(t)
	return prompt.Display(), prompt.HasPaste
}
