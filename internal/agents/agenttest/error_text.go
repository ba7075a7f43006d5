package agenttest

import (
	"strings"
	"testing"

	"spotter/internal/turn"
)

// AssertErrorText asserts that the last of events has the ErrorText expected, ignoring surrounding whitespace.
func AssertErrorText(t testing.TB, events []turn.Event, expected string) {
	t.Helper()
	if len(events) == 0 {
		t.Fatalf("no event, expected one with ErrorText %q", expected)
	}
	if actual := strings.TrimSpace(events[len(events)-1].Call.ErrorText); actual != expected {
		t.Errorf("ErrorText = %q, expected %q", actual, expected)
	}
}
