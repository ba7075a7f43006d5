// Package recorder converts events to stored turns. It redacts events before any disk
// write, and deduplicates those that both a hook and a log report.
package recorder

import (
	"strings"
	"unicode/utf8"

	"spotter/internal/config"
	"spotter/internal/errorclass"
	"spotter/internal/project"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/redact"
)

// Limits on stored text. Lengths are in characters.
const (
	maxPromptLength = 2000
	maxNameLength   = 300
	maxArgCount     = 32
)

// Sanitizer filters, redacts and truncates events before they are stored. It is not safe for concurrent use.
type Sanitizer struct {
	settings     config.Settings
	resolvedDirs map[string]resolvedDir
}

type resolvedDir struct {
	project.Location
	isExcluded bool
}

// NewSanitizer returns a Sanitizer that applies the exclude and headless values of settings.
func NewSanitizer(settings config.Settings) *Sanitizer {
	return &Sanitizer{settings, map[string]resolvedDir{}}
}

// SanitizeEvents drops the events that must not be recorded and redacts the rest, in place.
func (c *Sanitizer) SanitizeEvents(events []turn.Event) []turn.Event {
	kept := events[:0]
	for _, event := range events {
		location, isCached := c.resolvedDirs[event.Dir]
		if !isCached {
			location.Location = project.Locate(event.Dir)
			location.isExcluded = c.settings.IsExcluded(location.Location)
			c.resolvedDirs[event.Dir] = location
		}
		// A headless prompt from a log is kept, so that it can retract a turn that a hook stored as interactive.
		event.IsHeadless = event.IsHeadless && !c.settings.Headless
		event.IsFromSDK = event.IsFromSDK && !c.settings.Headless
		if location.isExcluded || event.IsHeadless && (event.Kind != turn.Prompted || event.ID == "") {
			continue
		}
		event.Dir = location.Root
		event.Session, event.ID, event.PromptID = truncateText(event.Session, maxNameLength), truncateText(event.ID, maxNameLength), truncateText(event.PromptID, maxNameLength)
		event.Prompt = SanitizePrompt(event.Prompt)
		event.Prompt, event.Call.Target = stripForgetArgument(event.Prompt), stripForgetArgument(event.Call.Target)
		event.Call = sanitizeCall(event.Call, location.Location)
		kept = append(kept, event)
	}
	return kept
}

// SanitizePrompt redacts prompt and truncates it to the stored length.
func SanitizePrompt(prompt string) string {
	return redactAndTruncate(strings.ReplaceAll(prompt, "\r\n", "\n"), maxPromptLength)
}

// isTruncated reports whether a stored prompt has the maximum length.
func isTruncated(prompt string) bool { return utf8.RuneCountInString(prompt) >= maxPromptLength }

func sanitizeCall(call turn.Call, location project.Location) turn.Call {
	// A CallFailed or ShellErrored event has no tool.
	if call.ErrorText != "" && (call.Tool == turn.Shell || call.Tool == "") {
		call.Cause = errorclass.Classify(call.ErrorText).String()
	}
	call.ErrorText = ""
	switch call.Tool {
	case turn.Shell:
		call.Target = strings.Clone(step.TruncateCommand(call.Target, redact.Text))
	case turn.Read, turn.Edit:
		call.Target = redactAndTruncate(location.RelativizePath(call.Target), maxNameLength)
	default:
		call.Target = redactAndTruncate(call.Target, maxNameLength)
	}
	var names []string
	for _, name := range call.Args[:min(len(call.Args), maxArgCount)] {
		names = append(names, redactAndTruncate(name, maxNameLength))
	}
	call.Args = names
	return call
}

// redactAndTruncate redacts text and then truncates it to limit characters. The order matters, because a truncated secret
// no longer matches its pattern. Text far beyond limit is removed first, at a word boundary.
func redactAndTruncate(text string, limit int) string {
	if text == "" {
		return ""
	}
	if maxInputBytes := 4*limit + 4096; len(text) > maxInputBytes {
		text = text[:maxInputBytes]
		if spaceIndex := strings.LastIndexAny(text, " \n"); spaceIndex > 4*limit {
			text = text[:spaceIndex]
		}
	}
	return truncateText(redact.Text(text), limit)
}

// truncateText returns the first limit characters of text as valid UTF-8. It returns a
// copy, so that the result does not retain a whole log line.
func truncateText(text string, limit int) string {
	if len(text) > limit {
		end := 0
		for count := 0; count < limit && end < len(text); count++ {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		text = text[:end]
	}
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}
