package gemini

import (
	"strings"

	"spotter/internal/agents"
)

// The body of each of spotter's custom commands ends with its name and its arguments, after these labels.
const (
	commandPrefix  = "/spotter:"
	commandLabel   = "\nCommand: " + commandPrefix
	argumentsLabel = "\nArguments:"
)

// collapseOwnCommand returns the invocation that expands to message, or message if it is not the body of one of
// spotter's commands. Gemini CLI reports only the body, and only its terminal UI keeps an input history.
func collapseOwnCommand(message string) string {
	_, trailer, _ := strings.Cut(message, commandLabel)
	name, arguments, isFound := strings.Cut(trailer, argumentsLabel)
	if !isFound || strings.ContainsAny(name, " \n") {
		return message
	}
	return commandPrefix + name + arguments
}

// extractTypedText removes the text that Gemini CLI adds to message. The result may be empty,
// because Gemini CLI logs many generated messages with the user role.
func extractTypedText(message string) string {
	message, _, _ = strings.Cut(message, "\n--- Content from referenced ")
	message = strings.TrimSpace(message)
	for strings.HasPrefix(message, "<hook_context>") {
		_, message, _ = strings.Cut(message, "</hook_context>")
		message = strings.TrimSpace(message)
	}
	message, _, _ = strings.Cut(message, "<hook_context>")
	if message == "Please continue." || strings.Contains(message, "</state_snapshot>") || agents.HasAnyPrefix(message,
		"<session_context>", "<state_snapshot>", "This is the Gemini CLI. We are setting up", "- **Workspace Directories:**",
		"I ran the following shell command:", "Here is the user's editor context", "Here is a summary of changes in the user's editor context",
		"System: Potential loop detected", "System: Please continue.", "User has manually exited Plan Mode.", "Plan approved. Switching to",
	) {
		return ""
	}
	return strings.TrimSpace(collapseOwnCommand(message))
}
