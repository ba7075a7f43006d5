//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestCodexHooksAwaitApprovalAndKeepIt(t *testing.T) {
	const approvalMessage = "only after you approve them"
	c := newCodex(newSandbox(t))
	installed := c.runSpotter("install", "codex")
	if _, err := c.tryCommand(filepath.Join(binDir, "spotter"), "doctor"); err == nil || !strings.Contains(installed, approvalMessage) || !strings.Contains(err.Error(), approvalMessage) {
		t.Errorf("install: %s\ndoctor: %v", installed, err)
	}
	session := c.openSession()
	session.runTurn("tidy the notes")
	session.assertScreen(map[string]bool{"warning ·": false})
	session.exit()
	if output := c.runSpotter("install", "codex") + c.runSpotter("doctor"); strings.Contains(output, approvalMessage) || !strings.Contains(output, "approved in Codex") {
		t.Error(output)
	}
	c.runHeadless("a headless prompt", "--ephemeral")
	c.assertTotals(1, 0)

	c.runSpotter("uninstall", "codex")
	session = c.openSession()
	session.runTurn("tidy the notes")
	session.assertScreen(map[string]bool{"warning ·": false})
	c.assertTotals(1, 0)
}

func TestCodexSubagentForkAndCompactionCountOnce(t *testing.T) {
	a := newAgentDriver(newSandbox(t), "codex")
	a.runSpotter("install", "codex")
	session := a.openSession()
	// The parent and the subagent send requests concurrently, so each reply is selected by request content.
	steps := map[bool][]reply{
		false: {newToolReply("collaboration/spawn_agent", object{"task_name": "count", "message": "count the files"}), newToolReply("collaboration/wait_agent", object{}), newTextReply("All counted.")},
		true:  {newBashReply("ls | wc -l")},
	}
	a.api.setResponder(func(r request) (next reply) {
		if isSubagent := strings.Contains(r.joinStrings(), "NEW_TASK\nTask name: /root/count"); len(steps[isSubagent]) > 0 && !a.api.isAuxiliaryRequest(r) {
			next, steps[isSubagent] = steps[isSubagent][0], steps[isSubagent][1:]
		}
		return next
	})
	session.submitPrompt("have the files counted")
	session.waitForTurn("All counted.")
	session.enterLine("/compact")
	session.waitForTurn("ompacted")
	session.exit()
	session = a.openSession("fork", "--last")
	session.runTurn("and list them", newBashReply("ls"))
	session.exit()
	a.assertHookAndLogTotals(2, 3)
}
