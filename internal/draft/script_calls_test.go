package draft

import (
	"fmt"
	"slices"
	"testing"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

func TestListScriptCallsOmitsRepeatedAndIncidentalCommands(t *testing.T) {
	var runs turn.Runs
	for i, incidental := range []string{"make lint", "node probe.js", "./once.sh"} {
		recorded := turn.Turn{ID: int64(i + 1), Project: "/shop", Prompt: "refresh the fixtures"}
		for _, command := range []string{incidental, "git pull", "python tools/fixtures.py", fmt.Sprintf("git commit -m 'Batch %d'", i)} {
			recorded.Calls = append(recorded.Calls, turn.Call{Tool: turn.Shell, Target: command})
		}
		runs = append(runs, [][]turn.Turn{{recorded}})
	}
	if actual, expected := ListScriptCalls(runs), []pattern.CallReference{{TurnID: 1, CallIndex: 2}}; !slices.Equal(actual, expected) {
		t.Errorf("ListScriptCalls = %v, expected %v", actual, expected)
	}
}
