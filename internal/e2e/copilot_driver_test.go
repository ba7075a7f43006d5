//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// copilotCLI is a sandbox with Copilot CLI configured to use a scripted model.
type copilotCLI struct {
	*sandbox
	api     *scriptedModel
	program string
}

// newCopilot also installs spotter, in a directory whose name contains shell metacharacters.
func newCopilot(t *testing.T) *copilotCLI {
	t.Helper()
	s := newSandbox(t)
	c := &copilotCLI{sandbox: s, program: s.findModuleFile("@github/copilot-linux-*/copilot")}
	c.api = newChatCompletionsMock(t, c.translateCall)
	for name, value := range map[string]string{
		"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": "scripted",
		"COPILOT_PROVIDER_BASE_URL": c.api.url, "COPILOT_PROVIDER_API_KEY": "made-up", "SPOTTER_HOME": s.specialCharacterHome(),
	} {
		s.setenv(name, value)
	}
	s.writeFile(c.resolveConfigPath("config.json"), toJSON(object{"trustedFolders": []string{s.root}}))
	s.runSpotter("install", "copilot")
	return c
}

func (c *copilotCLI) resolveConfigPath(name string) string {
	return filepath.Join(c.home, ".copilot", name)
}

func (c *copilotCLI) translateCall(call reply) (name string, input object) {
	switch call.tool {
	case "Bash":
		return "bash", object{"command": call.input["command"], "description": "Run a command"}
	case "Write":
		return "create", object{"path": c.resolvePath(call.input["file_path"].(string)), "file_text": call.input["content"]}
	case "Agent":
		return "task", object{"agent_type": "general-purpose", "name": "explore", "description": "explore", "prompt": call.input["prompt"], "mode": "sync"}
	}
	return strings.ToLower(call.tool), call.input
}

// runHeadless runs `copilot -p` and returns what it prints.
func (c *copilotCLI) runHeadless(prompt string, flags ...string) string {
	c.t.Helper()
	return c.runCommand(c.program, append(flags, "--allow-all-tools", "--prompt="+prompt)...)
}

func (c *copilotCLI) openSession(flags ...string) *agentSession {
	c.t.Helper()
	term := c.openTerminal(c.program, flags...)
	term.waitForText("/ commands")
	return &agentSession{term, c.api}
}

func (c *copilotCLI) toDriver() agentDriver {
	return agentDriver{sandbox: c.sandbox, api: c.api, openSession: c.openSession, runHeadless: c.runHeadless}
}
