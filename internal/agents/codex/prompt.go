package codex

import (
	"strings"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// ParseStoredPrompt implements agents.PromptParser.
func (Agent) ParseStoredPrompt(prompt string) (string, turn.Kind) { return parsePrompt(prompt) }

// parsePrompt removes generated context from prompt and classifies it.
func parsePrompt(prompt string) (string, turn.Kind) {
	prompt = strings.TrimSpace(prompt)
	switch {
	case agents.HasAnyPrefix(prompt, "<heartbeat", "<codex_delegation"), strings.HasPrefix(prompt, "Automation: ") && strings.Contains(prompt, "\nAutomation ID: "):
		return "", turn.Automated
	case isRuntimeMessage(prompt), strings.HasPrefix(prompt, "<send_user_message_question_reply>"):
		return "", turn.Injected
	case strings.HasPrefix(prompt, "Generate a file named AGENTS.md that serves as a contributor guide"):
		return "/init", turn.Prompted
	case agents.HasAnyPrefix(prompt, "Review the current code changes (staged, unstaged, and untracked files)",
		"Review the code changes against the base branch '", "Review the code changes introduced by commit "):
		return "/review", turn.Prompted
	case prompt == "Implement the plan." || agents.HasAnyPrefix(prompt, "PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan"):
		// A button sent this prompt, and the plan is model output. It still starts a turn.
		return "/plan", turn.Prompted
	}
	text, kind := agents.ParseMarkup(stripEditorContext(prompt))
	if kind == turn.Prompted {
		// Removing an element can expose a context heading that followed it.
		if text = stripEditorContext(text); text == "" {
			kind = turn.Injected
		}
	}
	return convertToSlashCommand(text), kind
}

// isRuntimeMessage reports whether the Codex runtime wrote prompt. Prompt ids count
// the other messages of a turn, so a change to this list changes stored ids.
func isRuntimeMessage(prompt string) bool {
	return agents.HasAnyPrefix(strings.TrimSpace(prompt), "# AGENTS.md instructions", "<environment_context>", "<user_instructions>",
		"<user_shell_command>", "<user_action>", "<skill>", "<turn_aborted>", "<subagent_notification>", "<hook_prompt", "<heartbeat>")
}

// stripEditorContext drops the sections and elements that an editor or the Codex app puts before the request heading.
func stripEditorContext(prompt string) string {
	if !agents.HasAnyPrefix(prompt, "# ", "## ", "<") {
		return prompt
	}
	for _, heading := range []string{"## My request for Codex:", "## My request:"} {
		if _, request, found := strings.CutLast(prompt, heading); found {
			return strings.TrimSpace(request)
		}
	}
	if agents.HasAnyPrefix(prompt, "# Context from my IDE setup:", "# Files mentioned by the user:", "# Files pasted by the user:",
		"# In app browser:", "## Referenced chats with Codex:") {
		return "" // truncated before the request heading
	}
	return prompt
}

// convertToSlashCommand rewrites a prompt that starts with a skill reference, "$name" or
// "[$name](path)", to "/name". $PATH and $5 are not skill references.
func convertToSlashCommand(prompt string) string {
	rest, isLink := strings.CutPrefix(prompt, "[")
	rest, hasDollarPrefix := strings.CutPrefix(rest, "$")
	if !hasDollarPrefix || rest == "" || rest[0] < 'a' || rest[0] > 'z' {
		return prompt
	}
	args := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789-:")
	name := rest[:len(rest)-len(args)]
	if isLink && strings.HasPrefix(args, "](") {
		_, args, _ = strings.Cut(args, ")")
	} else if isLink || args != "" && !strings.ContainsAny(args[:1], " \t\r\n") {
		return prompt
	}
	return strings.TrimSpace("/" + name + " " + strings.TrimSpace(args))
}
