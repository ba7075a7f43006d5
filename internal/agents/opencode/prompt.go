package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// userShellNotice is the synthetic text of the version 1 message whose reply is the user's own !command.
const userShellNotice = "The following tool was executed by the user"

// parseVersion1Prompt returns the typed text in the parts of a user message, and who wrote the message.
func parseVersion1Prompt(parts []gjson.Result) (string, turn.Kind) {
	var texts []string
	for _, part := range parts {
		switch partType, text := part.Get("type").Str, part.Get("text").Str; {
		case partType == "subtask" && part.Get("command").Str != "":
			return "/" + part.Get("command").Str, turn.Prompted
		case partType != "text" || part.Get("ignored").Bool():
		case !part.Get("synthetic").Bool():
			texts = append(texts, text)
		case text == userShellNotice:
			return "", turn.Automated
		}
	}
	return strings.Join(texts, "\n"), turn.Prompted
}

// isRunPrompt reports whether a version 2 user message came from `opencode run`, which sends "files" but not "agents".
// The terminal UI sends both, and a message that was migrated from version 1 has neither.
func isRunPrompt(message gjson.Result) bool {
	return message.Get("files").Exists() && !message.Get("agents").Exists()
}

// recoverTypedText returns what the user typed to produce text in dir. The kind is Prompted only if that is not empty.
func (c commandCache) recoverTypedText(dir, text string) (string, turn.Kind) {
	if command := c.findCommandLine(dir, text); command != "" {
		return command, turn.Prompted
	}
	text, kind := agents.ParseMarkup(text)
	if text = strings.TrimSpace(text); text == "" && kind == turn.Prompted {
		kind = turn.Injected
	}
	return text, kind
}
