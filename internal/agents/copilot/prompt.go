package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// parseHookPrompt returns what the user typed to produce prompt, which is the text for the model. The text is empty for any other kind.
func parseHookPrompt(prompt string) (string, turn.Kind) {
	if rest, isPlanMode := strings.CutPrefix(prompt, "[[PLAN]] "); isPlanMode {
		_, request, _ := strings.Cut(rest, "\nMy request: ")
		prompt = cmp.Or(request, rest)
	}
	if name, argumentsLabel := findBuiltInCommand(prompt); name != "" {
		return formatCommandLine(name, extractAfterLast(prompt, argumentsLabel)), turn.Prompted
	}
	if rest, ok := strings.CutPrefix(prompt, `The user explicitly invoked the "/`); ok {
		// The typed text follows the skill if it only mentions the skill. The arguments are absent if the skill has placeholders.
		expansion, typedText, _ := strings.CutLast(rest, "</skill-context>")
		if prompt = strings.TrimSpace(typedText); prompt == "" {
			name, _, _ := strings.Cut(rest, `"`)
			return formatCommandLine(name, extractAfterLast(expansion, "\nARGUMENTS: ")), turn.Prompted
		}
	}
	switch {
	case strings.HasPrefix(prompt, "[Scheduled prompt #"):
		return "", turn.Automated
	case agents.HasAnyPrefix(prompt, "<system_notification>", "You have not yet marked the task as complete"):
		return "", turn.Injected
	}
	text, kind := agents.ParseMarkup(prompt)
	if kind != turn.Prompted {
		text = ""
	}
	return text, kind
}

// parseLogPrompt returns what the user typed, from the data of a user.message record. The text is empty for any other kind.
func parseLogPrompt(message gjson.Result) (string, turn.Kind) {
	switch source := message.Get("source").Str; {
	case agents.HasAnyPrefix(source, "schedule-", "agent-", "command-"):
		return "", turn.Automated
	case source != "" && source != "user", message.Get("isAutopilotContinuation").Bool():
		return "", turn.Injected
	}
	content := message.Get("content").Str
	// The content of some built-in commands is a caption, such as "Review: the parser". Their expansion follows some elements.
	if transformed := message.Get("transformedContent").Str; !strings.HasPrefix(content, "/") && !strings.Contains(transformed, content) {
		for section := range strings.SplitSeq(transformed, ">\n\n") {
			if name, _ := findBuiltInCommand(section); name != "" {
				_, arguments, _ := strings.Cut(content, ": ")
				return formatCommandLine(name, arguments), turn.Prompted
			}
		}
	}
	return parseHookPrompt(content)
}

// findBuiltInCommand returns the name of the slash command that expands to text, or "", and the label that precedes its arguments there.
func findBuiltInCommand(text string) (name, argumentsLabel string) {
	switch {
	case strings.HasPrefix(text, "The user has requested a "):
		sentence, _, _ := strings.Cut(text, ". ")
		if name, ok := strings.CutSuffix(extractAfterLast(sentence, " via the /"), " command"); ok {
			return name, "\nAdditional instructions: "
		}
	case strings.HasPrefix(text, "The user ran /chronicle"):
		return "chronicle", ""
	case strings.HasPrefix(text, "Analyze this codebase and create a .github/"+instructionsName+" file to help future Copilot sessions"):
		return "init", ""
	case strings.HasPrefix(text, "You are now in fleet mode."):
		return "fleet", "\nUser request: "
	case strings.HasPrefix(text, "<orchestrator_constraint>"):
		return "research", ""
	}
	return "", ""
}

// extractAfterLast returns the text after the last label, or "" if there is none or label is empty.
func extractAfterLast(text, label string) string {
	_, after, _ := strings.CutLast(text, label)
	return after
}

func formatCommandLine(name, arguments string) string {
	return strings.TrimSpace("/" + name + " " + arguments)
}
