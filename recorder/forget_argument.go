package recorder

import "strings"

// stripForgetArgument reduces a prompt or command that runs `spotter forget --matching` to those words.
// An agent reports the command after it has run, which would store the erased text again.
// The text may be anywhere in it, as in `echo TEXT | spotter forget --matching -`.
func stripForgetArgument(text string) string {
	before, _, found := strings.Cut(text, "--matching")
	if !found || !strings.Contains(before, "spotter") || !strings.Contains(before, "forget") {
		return text
	}
	if strings.HasPrefix(text, "/spotter:forget") {
		return "/spotter:forget --matching"
	}
	return "spotter forget --matching"
}
