package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spotter/internal/discover"
)

// parseCommitHistory returns four sessions that ask for a commit, and one that asks for it in other words and runs no tool.
func parseCommitHistory(t *testing.T) []Entry {
	var lines strings.Builder
	const format = `{"id": "e%d", "project": "shop", "session": "s%[1]d", "time": "2026-03-0%[1]dT09:00:00Z", "prompt": %q, "actions": [%s]}` + "\n"
	for day := 1; day <= 4; day++ {
		fmt.Fprintf(&lines, format, day, "commit and push the changes", `{"tool": "Bash", "input": {"command": "git add -A && git commit -m x && git push"}}`)
	}
	fmt.Fprintf(&lines, format, 5, "get my work onto the server", "")
	entries, err := Parse(lines.String())
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestProposalsRejectOrExtendALocalSuggestion(t *testing.T) {
	entries := parseCommitHistory(t)
	digest, err := BuildDigest(entries)
	if err != nil || !strings.Contains(digest, "\np1 skill, ready: ") {
		t.Fatalf("error %v, digest:\n%s", err, digest)
	}
	var ids []string
	for _, match := range regexp.MustCompile(`(?m)^(t\d+) `).FindAllStringSubmatch(digest, -1) {
		ids = append(ids, `"`+match[1]+`"`)
	}
	local, err := Replay(entries)
	if err != nil || len(local) != 1 {
		t.Fatalf("local suggestions %v, error %v", local, err)
	}
	for text, expected := range map[string][]Suggestion{
		`{"patterns": []}`:                   local,
		`{"patterns": [], "reject": ["p1"]}`: nil,
		`{"patterns": [{"kind": "skill", "name": "ship-it", "turns": [` + strings.Join(ids[2:], ",") + `]}]}`: {
			{"skill", "p1", "e5", []string{"e1", "e2", "e3", "e4", "e5"}, "ship-it"},
		},
	} {
		reply, err := discover.ReadReply(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		actual, skipped, err := ReplayWithProposals(entries, reply)
		if err != nil || len(skipped) > 0 || !slices.EqualFunc(actual, expected, func(a, b Suggestion) bool { return fmt.Sprint(a) == fmt.Sprint(b) }) {
			t.Errorf("%s: suggestions %v, skipped %v, error %v", text, actual, skipped, err)
		}
	}
}
