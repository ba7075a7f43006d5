package opencode

import (
	"path/filepath"
	"testing"

	"spotter/internal/agents/agenttest"
)

func TestTypedCommandIsRecoveredFromItsExpansion(t *testing.T) {
	agenttest.SetTempHome(t)
	project := t.TempDir()
	agenttest.WriteLines(t, filepath.Join(resolveConfigDir(), "commands", "spotter-draft.md"), "---", "description: d", "---", "Improve the draft.", "Arguments: $ARGUMENTS")
	agenttest.WriteLines(t, filepath.Join(project, ".opencode", "command", "git", "move.md"), "Given !`git status`, move the branch $1 onto $2 and push.")
	agenttest.WriteLines(t, filepath.Join(project, "opencode.jsonc"), `{"command": {"test": {"template": "Run the tests."}, "fix": {"template": "Fix $ARGUMENTS"}}} // mine`)
	for text, expected := range map[string]string{
		"Improve the draft.\nArguments: p1":                        "/spotter:draft p1",
		"Improve the draft.\nArguments:":                           "/spotter:draft",
		"Given a\nclean tree, move the branch a onto b and push.":  "/git:move a b",
		"Given a clean tree, move the branch a onto b and squash.": "",
		"Run the tests.":             "/test",
		"Run the tests.\n\n--race":   "/test --race",
		"Run the tests. Then commit": "",
		"Fix the login page":         "",
		"Body.\n\nBase directory for this skill: /removed/wipe\nRelative paths in this skill are relative.\n\nnow": "/wipe now",
	} {
		if actual := (commandCache{}).findCommandLine(filepath.Join(project, "src"), text); actual != expected {
			t.Errorf("%q: %q, expected %q", text, actual, expected)
		}
	}
}
