//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents"
)

func TestClaudeSaveCommandUsesThePreviousRequest(t *testing.T) {
	t.Parallel()
	c := newClaudeCode(t)
	c.runSpotter("install", "claude")
	// The command's own allowed-tools must approve the call.
	c.allowedTools = "Read"
	session := c.openSession()
	session.runTurn("tidy up the imports")
	cli := agents.QuoteProgram(filepath.Join(c.dataDir(), "bin", "spotter"))
	session.runTurn("/spotter:save", newBashReply(cli+" create --last 1 --json"))
	session.exit()

	var detail struct{ State, Prompt string }
	c.runSpotterJSON(&detail, "show", "p1")
	if detail.Prompt != "tidy up the imports" {
		t.Errorf("p1 = %+v", detail)
	}
	if !strings.Contains(c.joinRequestText(), cli+" draft --preview ID") {
		t.Error("the command does not continue with the draft")
	}
}
