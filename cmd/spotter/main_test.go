package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasSummaryAndExample(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if cmd := commands[0]; cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has the summary %q and the example %q", cmd.CommandPath(), cmd.Short, cmd.Example)
		}
	}
}
