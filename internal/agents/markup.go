package agents

import (
	"strings"

	"spotter/internal/turn"
)

// PromptParser is implemented by the agents whose stored prompts can hold generated text.
type PromptParser interface {
	// ParseStoredPrompt returns the typed part of a stored prompt. The kind is
	// turn.Prompted, unless the user typed none of it.
	ParseStoredPrompt(prompt string) (string, turn.Kind)
}

// maxUnclosedElements bounds the failed searches for an end tag, each of which scans the rest of the prompt.
const maxUnclosedElements = 8

// ParseMarkup removes the XML-like elements that agents and editors add to a prompt, and
// classifies the prompt. The kind is turn.Injected or turn.Automated if the prompt starts with
// a notification or a message, in which case the returned text is that element's header and trailer.
func ParseMarkup(prompt string) (string, turn.Kind) {
	kind := turn.Prompted
	var output strings.Builder
	copiedOffset, unclosedCount := 0, 0
	for index := 0; unclosedCount < maxUnclosedElements; {
		offset := strings.IndexByte(prompt[index:], '<')
		if offset < 0 {
			break
		}
		start := index + offset
		index = start + 1
		tag := parseStartTag(prompt[start:])
		elementKind := tag.classify(start == 0 || prompt[start-1] == '\n' || start == copiedOffset)
		if elementKind == "" {
			continue
		}
		_, after, isClosed := strings.Cut(prompt[start:], "</"+tag.name+">")
		before := prompt[copiedOffset:start]
		isFirst := strings.TrimSpace(output.String()) == "" && strings.TrimSpace(before) == ""
		// An element without an end tag was truncated if it starts the prompt, and is otherwise a word in it.
		if !isClosed && !isFirst {
			unclosedCount++
			continue
		}
		output.WriteString(before)
		if kind == turn.Prompted && (isFirst || hasBannerLine(output.String())) {
			kind = elementKind
		}
		copiedOffset = len(prompt) - len(after)
		index = copiedOffset
	}
	output.WriteString(prompt[copiedOffset:])
	text := strings.TrimSpace(output.String())
	switch {
	case kind != turn.Prompted:
	case text == "":
		kind = turn.Injected
	case isDeliveredMessage(text):
		kind = turn.Automated
	}
	return text, kind
}

// startTag is the name and the unparsed attributes of an element.
type startTag struct{ name, attributes string }

// parseStartTag returns the zero value unless text starts with a tag whose name is in lower case.
func parseStartTag(text string) startTag {
	const maxTagBytes = 1024
	text, ok := strings.CutPrefix(text[:min(len(text), maxTagBytes)], "<")
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz0123456789-_")
	if !ok || !HasAnyPrefix(rest, ">", " ", "\n") {
		return startTag{}
	}
	attributes, _, _ := strings.Cut(rest, ">")
	return startTag{text[:len(text)-len(rest)], attributes}
}

// classify returns the kind of a prompt that starts with this element: turn.Prompted for context
// that accompanies typed text. The kind is empty for an element that the user may have typed.
func (t startTag) classify(isAtLineStart bool) turn.Kind {
	switch t.name {
	case "task-notification", "subagent_notification":
		return turn.Injected
	case "scheduled-task", "teammate-message", "agent-message", "cross-session-message", "mcp-resource-update":
		return turn.Automated
	case "system-reminder", "system_instruction", "system-instruction", "user-prompt-submit-hook", "user-memory-input",
		"bash-input", "bash-stdout", "bash-stderr", "assistant_citations", "recommended_plugins":
		return turn.Prompted
	}
	switch {
	case t.name == "channel" && t.hasSender():
		return turn.Automated
	case HasAnyPrefix(t.name, "ide_", "local-command-"), isAtLineStart && t.hasLastWord("context"):
		return turn.Prompted
	}
	return ""
}

func (t startTag) hasSender() bool {
	return strings.Contains(t.attributes, ` from="`) || strings.Contains(t.attributes, ` source="`) || strings.Contains(t.attributes, ` sender="`)
}

// hasLastWord reports whether the name has several words, of which word is the last.
func (t startTag) hasLastWord(word string) bool {
	prefix, ok := strings.CutSuffix(t.name, word)
	return ok && (strings.HasSuffix(prefix, "-") || strings.HasSuffix(prefix, "_"))
}

// hasBannerLine reports whether the first line of text is an upper-case title in square brackets.
func hasBannerLine(text string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") && line == strings.ToUpper(line)
}

// isDeliveredMessage reports whether all of text is one element that names its sender or is a notification.
func isDeliveredMessage(text string) bool {
	tag := parseStartTag(text)
	return (tag.hasSender() || tag.hasLastWord("notification")) && strings.HasSuffix(text, "</"+tag.name+">")
}
