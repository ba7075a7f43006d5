//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// codexCLI is a sandbox with Codex configured to use a scripted model.
type codexCLI struct {
	*sandbox
	api     *scriptedModel
	program string
}

func newCodex(s *sandbox) *codexCLI {
	s.t.Helper()
	c := &codexCLI{s, newResponsesAPI(s.t), findNPMProgram("codex")}
	c.setenv("SCRIPTED_API_KEY", "made-up")
	c.writeFile(c.configPath(), fmt.Sprintf(`model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
disable_paste_burst = true

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, c.api.url, c.project))
	return c
}

func (c *codexCLI) configPath() string { return filepath.Join(c.home, ".codex", "config.toml") }

// runHeadless runs `codex exec` and returns what it prints.
func (c *codexCLI) runHeadless(prompt string, args ...string) string {
	c.t.Helper()
	return c.runCommand(c.program, append(append([]string{"exec"}, args...), "--", prompt)...)
}

// openSession starts the terminal UI and accepts any hook trust prompt. It
// disables Codex's daemon, which would outlive the test.
func (c *codexCLI) openSession(args ...string) *agentSession {
	c.t.Helper()
	const question, readyText = "Trust all and continue", "? for shortcuts"
	term := c.openTerminal(c.program, append(args, "--no-daemon")...)
	// The prompt is drawn before the hooks are loaded, but the model's name only after.
	isReady := func(screen string) bool {
		return strings.Contains(screen, readyText) && strings.Contains(screen, " · "+c.project)
	}
	term.waitUntil("a prompt or a question", func(screen string) bool { return isReady(screen) || strings.Contains(screen, question) })
	if strings.Contains(term.captureScreen(), question) {
		// Codex can drop a key press that arrives while it renders the dialog.
		var lastPressTime time.Time
		term.waitUntil("the second answer to be chosen", func(screen string) bool {
			if strings.Contains(screen, "› 1. ") && time.Since(lastPressTime) > 5*time.Second {
				term.pressKeys("Down")
				lastPressTime = time.Now()
			}
			return strings.Contains(screen, "› 2. "+question)
		})
		term.pressKeys("Enter")
		term.waitUntil("the prompt", isReady)
	}
	return &agentSession{term, c.api}
}
