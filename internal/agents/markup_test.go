package agents

import (
	"testing"

	"spotter/internal/turn"
)

func TestParseMarkupKeepsTypedText(t *testing.T) {
	for prompt, expected := range map[string]string{
		"<editor-context kind=\"tab\">a.go</editor-context>\nrename it":          "rename it",
		"merge it\n\n<review_context>\nPR 12\n</review_context>":                 "merge it",
		"explain this:\n<task-notification>done</task-notification>":             "explain this:",
		"<ide_selection>x</ide_selection><ide_opened_file>y</ide_opened_file>go": "go",
	} {
		if text, kind := ParseMarkup(prompt); text != expected || kind != turn.Prompted {
			t.Errorf("%q: got %s %q, expected %q", prompt, kind, text, expected)
		}
	}
	for _, prompt := range []string{
		"why does <task-notification> appear twice?",
		"wrap it in <theme-context>dark</theme-context> again",
		"<channel><title>News</title></channel> is not valid RSS",
		"<error-message>Required</error-message> renders twice",
		"<user_story>Export orders as CSV</user_story>",
		`<mail from="ann">Hello</mail> should parse`,
		"[BUILD FAILED]\nfix the linker flags",
		"a < b <",
	} {
		if text, kind := ParseMarkup(prompt); text != prompt || kind != turn.Prompted {
			t.Errorf("%q: got %s %q, expected no change", prompt, kind, text)
		}
	}
}

func TestParseMarkupClassifiesGeneratedPrompts(t *testing.T) {
	for prompt, expected := range map[string]turn.Kind{
		"<task-notification>done</task-notification>\nAny trailer.":                            turn.Injected,
		"[BACKGROUND EVENT]\nAny header.\n\n<task-notification>done</task-notification>":       turn.Injected,
		"<system-reminder>x</system-reminder>\n<task-notification>y</task-notification>\nMore": turn.Injected,
		"<browser-context>truncated":                                                        turn.Injected,
		"<scheduled-task name=\"report\">truncated":                                         turn.Automated,
		"<channel source=\"chat\" user=\"ann\">deploy</channel>\nReply with the tool.":      turn.Automated,
		"<agent-message from=\"a\">one</agent-message>\n<agent-message>two</agent-message>": turn.Automated,
		"<webhook-event source=\"ci\">red</webhook-event>":                                  turn.Automated,
		"<build_notification>red</build_notification>":                                      turn.Automated,
	} {
		if _, kind := ParseMarkup(prompt); kind != expected {
			t.Errorf("%q: got %s, expected %s", prompt, kind, expected)
		}
	}
}
