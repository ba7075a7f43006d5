package step

import "testing"

func TestShellQuoteRoundTrip(t *testing.T) {
	for _, text := range []string{"", "plain/é.txt", "two words", `it's "$HOME"`, "line\nbreak's", `back\slash`, "if", "~", "*"} {
		if actual, ok := ShellUnquote(ShellQuote(text)); !ok || actual != text {
			t.Errorf("ShellUnquote(%s) = %q, %v; expected %q", ShellQuote(text), actual, ok, text)
		}
	}
	for _, source := range []string{"", "two words", "'unterminated", "a; b"} {
		if _, ok := ShellUnquote(source); ok {
			t.Errorf("ShellUnquote(%q) accepted the input as one word", source)
		}
	}
}
