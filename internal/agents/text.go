package agents

import (
	"slices"
	"strings"
)

// HasAnyPrefix reports whether text starts with any of prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// FormatSaveCommand returns the command, without an agent's prefix, that saves the pattern with this id.
func FormatSaveCommand(id string) string {
	if HasAnyPrefix(id, "r", "f") {
		return "rule " + id
	}
	return "draft " + id
}
