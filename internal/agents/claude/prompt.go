package claude

import (
	"strings"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// planPrompt replaces the message that starts the implementation of an approved plan. The plan is model output, so it is
// not stored. The message still starts a turn, which the matcher skips like any other slash command.
const planPrompt = "/plan"

// ExtractTypedText returns the part of prompt that the user typed, which may be empty.
func ExtractTypedText(prompt string) string {
	if text, kind := parsePrompt(prompt, false); kind == turn.Prompted {
		return text
	}
	return ""
}

// ParseStoredPrompt implements agents.PromptParser.
func (Agent) ParseStoredPrompt(prompt string) (string, turn.Kind) {
	if command, _ := turn.ParseSlashCommand(prompt); isLocalCommand(command) {
		return "", turn.Injected
	}
	return parsePrompt(prompt, false)
}

// parsePrompt removes generated markup from prompt and classifies it. hasHumanOrigin is true if the
// log attributes prompt to the user, who may have pasted a notification.
func parsePrompt(prompt string, hasHumanOrigin bool) (string, turn.Kind) {
	text, kind := agents.ParseMarkup(prompt)
	if hasHumanOrigin && text != "" {
		kind = turn.Prompted
	}
	switch {
	case strings.HasPrefix(text, "<command-"):
		text = strings.TrimSpace("/" + strings.TrimPrefix(extractElementText(text, "command-name"), "/") + " " + extractElementText(text, "command-args"))
	case strings.HasPrefix(text, "Implement the following plan:"):
		text = planPrompt
	case agents.HasAnyPrefix(text, "[SCHEDULED TASK - ", "[Cross-session ", "<<autonomous-loop", "Another Claude session sent a message",
		"A peer session sent a message", "The coordinator sent a message", "Activity was observed in the bound conversation"):
		kind = turn.Automated
	case kind == turn.Prompted && agents.HasAnyPrefix(text, "[Request interrupted", "[SYSTEM NOTIFICATION - ",
		"This session is being continued from", "Caveat: The messages below", "Stop hook feedback:", "Operation stopped by hook:",
		"Base directory for this skill:", "Tool loaded.",
		// A task notification's trailers, which format 1 and 2 stores hold without the element.
		"Read the output file to retrieve the result:", "Full transcript available at:"):
		kind = turn.Injected
	}
	return text, kind
}

// hasEditorContext reports whether an editor added its own elements to prompt, which shows that a user typed it.
func hasEditorContext(prompt string) bool {
	return agents.HasAnyPrefix(strings.TrimSpace(prompt), "<ide_", "<system_instruction>", "<system-instruction>")
}

// isLocalCommand reports whether Claude Code handles the slash command name without the model. It is
// the fallback for older logs and stored prompts, which have no origin fields.
func isLocalCommand(name string) bool {
	switch name {
	case "add-dir", "agents", "branch", "btw", "cd", "chrome", "clear", "color", "compact", "config", "context", "copy", "cost", "doctor",
		"effort", "exit", "export", "extra-usage", "fast", "fork", "help", "hooks", "ide", "install-github-app", "keybindings", "login",
		"logout", "mcp", "memory", "model", "output-style", "permissions", "plugin", "privacy-settings", "quit", "rate-limit-options",
		"reload-plugins", "reload-skills", "remote-control", "rename", "resume", "rewind", "sandbox", "skills", "stats", "status",
		"tasks", "terminal-setup", "theme", "usage", "vim", "voice":
		return true
	}
	return false
}

func extractElementText(text, name string) string {
	_, inner, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ = strings.Cut(inner, "</"+name+">")
	return strings.TrimSpace(inner)
}
