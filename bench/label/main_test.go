package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"spotter/internal/app"
	"spotter/internal/turn"
)

func TestLabelSuggestionsPrintsPrecision(t *testing.T) {
	application, cleanup, err := app.OpenTemp()
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	if err := labelSuggestions(application, strings.NewReader(""), new(strings.Builder)); err == nil {
		t.Error("expected an error for an empty store")
	}
	var events []turn.Event
	for task, runCount := range map[string]int{"deploy": 3, "backup": 3, "reindex": 3, "seed": 2} {
		for i := range runCount {
			event := turn.Event{Kind: turn.Prompted, Agent: "claude", Session: fmt.Sprint(task, i), Time: time.Now(), Prompt: task + " \x1b[2J"}
			call := event
			call.Kind, call.Prompt, call.Call = turn.Called, "", turn.Call{Tool: turn.Shell, Target: "./" + task + ".sh"}
			events = append(events, event, call)
		}
	}
	if err := application.RecordEvents(events); err != nil {
		t.Fatal(err)
	}
	if err := application.Sync(); err != nil {
		t.Fatal(err)
	}
	for answers, expected := range map[string]string{
		"y\nwhat?\nNo\r\ny\n": "all       precision 0.67 (2/3)\n",
		"s\nn\nq\n":           "all       precision 0.00 (0/1)\n",
		"y":                   "all       precision 1.00 (1/1)\n",
		"":                    "No suggestion was labeled.\n",
	} {
		var out strings.Builder
		err := labelSuggestions(application, strings.NewReader(answers), &out)
		if actual := out.String(); err != nil || !strings.HasSuffix(actual, expected) || !strings.HasPrefix(actual, "1 of 3: ") || strings.Contains(actual, "\x1b") {
			t.Errorf("answers %q: error %v, output\n%s", answers, err, actual)
		}
	}
}
