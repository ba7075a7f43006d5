package discover

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"spotter/internal/turn"
)

const validReply = `{"patterns": [{"kind": "skill", "name": "ship-it", "why": "a } in text", "turns": ["t1", "T2", 3]}], "reject": ["p2"]}`

func TestReadReplyIgnoresTextAroundTheObject(t *testing.T) {
	for _, text := range []string{
		validReply,
		"\ufeff" + validReply + "\r\n",
		"```json\n" + validReply + "\n```",
		"I found one repeat {commit, push}, and {\"a\": 1} is none:\n\n" + validReply + "\n\nAsk if {anything is unclear.",
	} {
		reply, err := ReadReply(strings.NewReader(text))
		if err != nil || len(reply.Proposals) != 1 || fmt.Sprint(reply.Proposals[0].ListTurnIDs(), reply.RejectedIDs) != "[1 2 3] [p2]" {
			t.Errorf("%q: %+v, %v", text, reply, err)
		}
	}
}

func TestReadReplyNamesTheFault(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                      `expected a JSON object with the key "patterns"`,
		"I found nothing.":                      `expected a JSON object with the key "patterns"`,
		`[{"kind": "skill"}]`:                   `expected a JSON object with the key "patterns"`,
		strings.Repeat(`{"a":`, 100_000):        `expected a JSON object with the key "patterns"`,
		validReply[:len(validReply)-20]:         "line 1: unexpected EOF",
		"Here:\n{\"patterns\": [\n{},\n]}":      "line 4: invalid character",
		`{"patterns": [], "patterns": []}`:      "duplicate",
		validReply + validReply:                 "found 2",
		`{"patterns": null}`:                    "must be an array",
		`{"patterns": [{"turns": "t1 t2 t3"}]}`: "/patterns/0/turns has the wrong type",
		`{"patterns": [{"turns": [["t1"]]}]}`:   "/patterns/0/turns/0 has the wrong type",
		validReply + strings.Repeat(" ", 1<<20): "exceed 1048576 bytes",
	} {
		if _, err := ReadReply(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.60q: error %v, expected %q", text, err, expected)
		}
	}
}

func TestValidate(t *testing.T) {
	turns := map[int64]turn.Turn{}
	for i, session := range strings.Fields("a a a b b c c d") {
		turns[int64(i+1)] = newTurn(i+1, session, "prompt")
	}
	turns[9] = turn.Turn{ID: 9, Session: "e", Time: startTime.Add(31 * 24 * time.Hour)}
	secret := "ghp_" + strings.Repeat("aB3dE6", 6)
	for _, test := range []struct{ proposal, expected string }{
		{`"kind": "Skill", "name": "Ship It", "turns": ["t4", "t1", "t2", "t1"]`, "{skill ship-it  [[1] [2] [4]]}"},
		{`"kind": "skill", "name": "a", "turns": ["t1", "t2", "t4", "t9"]`, "[[1] [2] [4] [9]]"},
		{`"kind": "skill", "name": "a", "turns": ["t1", "t2", "t3"]`, "needs 3 runs in 2 sessions"},
		{`"kind": "skill", "name": "a", "turns": ["t1", "t4", "t4"]`, "needs 3 runs"},
		{`"kind": "skill", "name": "a", "turns": ["t1", "t4", "t9"]`, "within 30 days"},
		{`"kind": "skill", "name": "a", "turns": ["t1", "t2", "t4", "t99"]`, `no turn "t99"`},
		{`"kind": "skill", "name": "../a", "turns": ["t1", "t2", "t4"]`, "may hold only"},
		{`"kind": "skill", "name": "` + secret + `", "turns": ["t1", "t2", "t4"]`, "contains a secret"},
		{`"kind": "skill", "turns": ["t1", "t2", "t4"]`, "{skill   [[1] [2] [4]]}"},
		{`"kind": "macro", "name": "a"`, "is not skill, workflow or rule"},
		{`"kind": "workflow", "name": "a", "runs": [["t2", "t1"], ["t4", "t5"], ["t6", "t7"], ["t3", "t8"]]`, "[[1 2] [4 5] [6 7]]"},
		{`"kind": "workflow", "name": "a", "runs": [["t1", "t2", "t3"], ["t4", "t5"], ["t6", "t7"]]`, "[[1 2 3] [4 5] [6 7]]"},
		{`"kind": "workflow", "name": "a", "runs": [["t1", "t2"], ["t4", "t5"], ["t7", "t8"], []]`, "from one session"},
		{`"kind": "rule", "sentence": "Ask first.", "turns": ["t1", "t2", "t4"]`, "in 3 sessions"},
		{`"kind": "rule", "sentence": "Use\n# ` + secret + `", "turns": ["t1", "t4", "t6"]`, "Use # ["},
		{`"kind": "rule", "sentence": "Ask \u001b[8mfirst", "turns": ["t1", "t4", "t6"]`, "control character"},
		{`"kind": "rule", "sentence": "Ask\udb40\udc41 first", "turns": ["t1", "t4", "t6"]`, "control character"},
		{`"kind": "rule", "sentence": "` + strings.Repeat("Ask me. ", 60) + `"`, "the limit is 400"},
		{`"kind": "rule", "turns": ["t1", "t4", "t6"]`, "no words"},
	} {
		reply, err := ReadReply(strings.NewReader(`{"patterns": [{` + test.proposal + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		finding, err := reply.Proposals[0].Validate(turns)
		actual := fmt.Sprint(finding)
		if err != nil {
			actual = err.Error()
		}
		if !strings.Contains(actual, test.expected) || strings.Contains(actual, secret) {
			t.Errorf("%.100s: %s, expected %s", test.proposal, actual, test.expected)
		}
	}
}
