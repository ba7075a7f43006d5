//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"
)

// rejectCall has the model request call, and answers the permission dialog that contains question with Escape.
func (s *agentSession) rejectCall(question string, call reply) {
	s.t.Helper()
	s.api.queueReplies(call)
	s.submitPrompt("create the marker file")
	s.waitForText(question)
	// A dialog ignores key presses just after it opens, and two Escapes in quick succession open another dialog.
	var pressedAt time.Time
	s.waitUntil("the dialog to close", func(screen string) bool {
		isOpen := strings.Contains(screen, question)
		if isOpen && time.Since(pressedAt) > 3*time.Second {
			s.pressKeys("Escape")
			pressedAt = time.Now()
		}
		return !isOpen
	})
}

func TestClaudeRejectedCallAndLocalCommandAreNotStored(t *testing.T) {
	c := newInstalledClaudeCode(t)
	c.allowedTools = "Read"
	session := c.openSession()
	session.enterLine("/cd .")
	session.waitForText("Already in")
	session.rejectCall("Do you want to proceed?", newBashReply("touch marker"))
	session.runTurn("never mind")
	session.exit()
	c.runSpotter("import")
	c.assertTotals(2, 0)
}

func TestCodexRejectedCallIsNotStored(t *testing.T) {
	a := newAgentDriver(newSandbox(t), "codex")
	a.runSpotter("install", "codex")
	session := a.openSession("--sandbox=read-only", "--ask-for-approval=on-request")
	session.rejectCall("Would you like to make", newWriteReply("marker", "text"))
	session.runTurn("never mind")
	session.exit()
	a.assertHookAndLogTotals(2, 0)
}

func TestGeminiRejectedCallIsNotStored(t *testing.T) {
	g := newGemini(newSandbox(t))
	g.runSpotter("install", "gemini")
	session := &agentSession{g.openTerminal(g.program), g.api}
	session.waitForText("Type your message")
	session.rejectCall("Allow execution", newBashReply("touch marker"))
	session.runTurn("never mind")
	session.exit()
	g.runSpotter("import")
	g.assertTotals(2, 0)
}
