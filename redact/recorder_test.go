package redact_test

import (
	"strings"
	"testing"

	"spotter/internal/config"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/redact"
)

// These tests go through the recorder, which also truncates and rewrites what it redacts.

func sanitizeEvent(prompt, command string) string {
	event := turn.Event{Kind: turn.Called, Prompt: prompt, Call: turn.Call{Tool: turn.Shell, Target: command}}
	event = recorder.NewSanitizer(config.DefaultSettings()).SanitizeEvents([]turn.Event{event})[0]
	return event.Prompt + event.Call.Target
}

func assertRedacted(t *testing.T, stored string, secrets []string) {
	t.Helper()
	const fragmentLength = 5
	for _, secret := range secrets {
		if len(secret) > fragmentLength && (strings.Contains(stored, secret[:fragmentLength]) ||
			strings.Contains(stored, secret[len(secret)-fragmentLength:])) {
			t.Errorf("%q is not redacted in %q", secret, stored[max(0, len(stored)-200):])
		}
	}
}

func TestSecretsAreRedactedBeforeTruncation(t *testing.T) {
	const maxPrompt = 2000
	for text, secrets := range redact.ShellSamples(t) {
		for offset := 1; offset < len(text); offset += 7 {
			assertRedacted(t, sanitizeEvent("", strings.Repeat("w; ", max(0, step.MaxCommandLength-offset)/3)+text), secrets)
			assertRedacted(t, sanitizeEvent(strings.Repeat("w ", (maxPrompt-offset)/2)+"\n"+text, ""), secrets)
		}
	}
}

func TestSecretsAreRedactedInNestedCommands(t *testing.T) {
	for text, secrets := range redact.ShellSamples(t) {
		singleQuoted := "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		doubleQuoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`).Replace(text) + `"`
		for _, command := range []string{
			"cd app && " + text + " 2>&1 | tail -5",
			"out=$(" + text + ")",
			"ssh host " + doubleQuoted,
			"bash -c " + singleQuoted,
			// Omitting the file content requotes the script.
			`bash -c "echo x > a.txt; ` + doubleQuoted[1:],
		} {
			assertRedacted(t, sanitizeEvent("", command), secrets)
		}
	}
}

func TestFileContentIsNotStored(t *testing.T) {
	for _, command := range []string{
		"cat > .env <<EOF\nCOLOUR=marzipan\nEOF",
		"cat <<-'EOF' | tee .env\n\tmarzipan\n\tEOF\nmake",
		"ssh host \"cat > .env <<EOF\nmarzipan\nEOF\"",
		"docker login --password-stdin <<EOF\nmarzipan\nEOF",
		"cat > .env <<EOF\nmarzipan",
		"cat > .env <<< 'COLOUR=marzipan'",
		"echo COLOUR=marzipan > .env",
		`printf '%s\n' "marzipan" >> .env`,
		"echo marzipan | sudo tee /etc/app.conf",
		"{ echo A=1; echo marzipan; } > .env",
	} {
		assertRedacted(t, sanitizeEvent("", command), []string{"marzipan"})
	}
}
