package shellhistory

import (
	"slices"
	"testing"
	"time"

	"spotter/internal/turn"
)

func TestCommandsDuplicatedInAtuinAreBlanked(t *testing.T) {
	start := time.Unix(1e9, 0)
	later := start.Add(time.Hour)
	commands := []turn.ShellCommand{{Text: "make", Time: start}, {Text: "make", Time: later}, {Text: "fish only", Time: later}}
	blankDuplicates(commands, commands[1:2:2])
	if actual := collectTexts(commands); !slices.Equal(actual, []string{"make", "", "fish only"}) {
		t.Errorf("got %q", actual)
	}
}
