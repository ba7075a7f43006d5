package agenttest

import (
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// MustDecodeHook decodes payload, and fails the test on an error.
func MustDecodeHook(t testing.TB, agent agents.Agent, payload string) []turn.Event {
	t.Helper()
	events, err := agent.DecodeHook([]byte(payload))
	RequireNoError(t, err)
	return events
}

// AssertDecodeErrors asserts that DecodeHook returns an error for each of payloads.
func AssertDecodeErrors(t testing.TB, agent agents.Agent, payloads []string) {
	t.Helper()
	for _, payload := range payloads {
		if events, err := agent.DecodeHook([]byte(payload)); err == nil {
			t.Errorf("%s: %+v", payload, events)
		}
	}
}

// FuzzHook asserts that any payload yields complete events or an error, never both.
func FuzzHook(f *testing.F, agent agents.Agent, seeds []string) {
	for _, payload := range seeds {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		if strings.Contains(payload, "transcript_path") {
			t.Skip("transcript_path could name a file outside the test")
		}
		events, err := agent.DecodeHook([]byte(payload))
		for _, event := range events {
			if err != nil || event.Session == "" || event.Kind == "" {
				t.Errorf("%+v, %v", event, err)
			}
		}
	})
}
