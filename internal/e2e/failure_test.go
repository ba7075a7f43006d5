//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func TestClaudeRecurringFailureIsSavedAsRule(t *testing.T) {
	c := newInstalledClaudeCode(t)
	c.writeFile("site/Makefile", "all:\n\t@true\n")
	for i, prompt := range []string{"add a login page", "why is the footer blue?", "upgrade the router"} {
		session := c.openSession()
		session.runTurn(prompt, newBashReply("make"), newBashReply("cd site && make"))
		if i == 2 {
			session.waitForText("make failed 3 times in 3 sessions")
		}
		session.exit()
	}
	c.runSpotter("rule", "f1", "--save", "--project")
	if actual, expected := c.readFile("CLAUDE.md"), "Run `make` in the directory that has its project file, such as `site/`."; !strings.Contains(actual, expected) {
		t.Errorf("CLAUDE.md = %q, expected it to contain %q", actual, expected)
	}
}
