//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

// claudeCode is a sandbox with Claude Code configured to use a scripted model.
type claudeCode struct {
	*sandbox
	api          *scriptedModel
	program      string
	allowedTools string // the tools that run without a permission prompt
}

func newClaudeCode(t *testing.T) *claudeCode {
	t.Helper()
	const key = "made-up-key-for-the-scripted-api"
	c := &claudeCode{newSandbox(t), newMessagesAPI(t), findNPMProgram("claude"), "Bash,Read,Edit,Write,Skill,Agent"}
	c.setenv("ANTHROPIC_API_KEY", key)
	c.setenv("ANTHROPIC_BASE_URL", c.api.url)
	c.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	c.setenv("CLAUDE_CODE_TMPDIR", filepath.Join(c.root, "tmp"))
	state, err := json.Marshal(object{
		"hasCompletedOnboarding": true,
		"projects":               object{c.project: object{"hasTrustDialogAccepted": true}},
		"customApiKeyResponses":  object{"approved": []string{key[len(key)-20:]}},
	})
	requireNoError(t, err)
	c.writeFile(filepath.Join(c.home, ".claude.json"), string(state))
	c.writeFile(filepath.Join(c.home, ".claude", "settings.json"), "{}\n")
	return c
}

// buildFlags sets an explicit permission mode, because the default mode sends tool calls to a model for approval.
func (c *claudeCode) buildFlags(extraFlags ...string) []string {
	return append([]string{"--allowedTools=" + c.allowedTools, "--permission-mode=default"}, extraFlags...)
}

// runHeadless runs `claude -p`.
func (c *claudeCode) runHeadless(prompt string, flags ...string) {
	c.t.Helper()
	c.runCommand(c.program, append(c.buildFlags(flags...), "-p", "--", prompt)...)
}

func (c *claudeCode) openSession(flags ...string) *agentSession {
	c.t.Helper()
	session := &agentSession{c.openTerminal(c.program, c.buildFlags(flags...)...), c.api}
	session.waitForText("? for shortcuts")
	return session
}

// joinRequestText returns the text of all requests so far.
func (c *claudeCode) joinRequestText() string { return c.api.joinRequestText() }
