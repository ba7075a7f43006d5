package claude

import (
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

func TestExtractTypedTextRemovesGeneratedText(t *testing.T) {
	for prompt, expected := range map[string]string{
		"  fix the <div> tag\n":                                                      "fix the <div> tag",
		"<ide_opened_file>a.go is open</ide_opened_file>\nfix it":                    "fix it",
		"fix it<system-reminder>file contents</system-reminder>":                     "fix it",
		"<ide_selection>a selection that was cut sho":                                "",
		"why is <system-reminder> in the log?":                                       "why is <system-reminder> in the log?",
		"<task-notification><status>done</status></task-notification>":               "",
		"This session is being continued from a previous conversation":               "",
		"Stop hook feedback:\nrun the tests":                                         "",
		"Operation stopped by hook: run the tests first":                             "",
		"Implement the following plan:\n\n# Add coupons":                             planPrompt,
		"<command-name>/deploy</command-name>\n<command-args>staging</command-args>": "/deploy staging",
	} {
		if actual := ExtractTypedText(prompt); actual != expected {
			t.Errorf("Typed(%q) = %q, expected %q", prompt, actual, expected)
		}
	}
}

func TestIsHeadlessByEntrypoint(t *testing.T) {
	for _, tt := range []struct {
		entrypoint           string
		unattended, headless bool
	}{
		{"cli", false, false}, {"", false, false}, {"claude-vscode", true, false}, {"sdk-ts", true, false},
		{"sdk-cli", true, true}, {"cli", true, true}, {"claude-code-github-action", false, true},
	} {
		if isHeadless(tt.entrypoint, tt.unattended) != tt.headless {
			t.Errorf("isHeadless differs from the expected value for %+v", tt)
		}
	}
}

func FuzzDecodersAcceptArbitraryInput(f *testing.F) {
	sample := turn.Turn{Session: "s", Prompt: "hi", Calls: []turn.Call{{Tool: turn.MCP, Target: "db/query", Args: []string{"sql"}, Failed: true}}}
	for _, text := range append(agenttest.BuildClaudeHookPayloads(sample, "out"), agenttest.BuildClaudeTranscript(sample, "out")...) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		events, err := Agent{}.DecodeHook(data)
		if err != nil && len(events) > 0 {
			t.Errorf("DecodeHook returned both events and error %v", err)
		}
		for _, event := range (Agent{}).NewLogReader("s.jsonl", "").DecodeLine(events, data) {
			if event.Session == "" || event.Kind == turn.Prompted && strings.TrimSpace(event.Prompt) == "" {
				t.Errorf("incomplete event %+v", event)
			}
		}
	})
}
