package gemini

import (
	"path"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"spotter/internal/agents/agenttest"
)

func TestExtractTypedTextCollapsesOwnCommands(t *testing.T) {
	agenttest.SetTempHome(t)
	for file, text := range (hookSetup{}).BuildCommands("/opt/spotter").Files {
		var definition struct{ Prompt string }
		agenttest.RequireNoError(t, toml.Unmarshal([]byte(text), &definition))
		for _, arguments := range []string{"", "p1 --all"} {
			expected := strings.TrimSpace("/spotter:" + strings.TrimSuffix(path.Base(file), ".toml") + " " + arguments)
			if actual := extractTypedText(strings.ReplaceAll(definition.Prompt, "{{args}}", arguments)); actual != expected {
				t.Errorf("%s: prompt = %.80q, expected %q", file, actual, expected)
			}
		}
	}
	const typedText = "explain this\nCommand: /spotter:save printed nothing\nArguments: none"
	if actual := extractTypedText(typedText); actual != typedText {
		t.Errorf("prompt = %q, expected %q", actual, typedText)
	}
}
