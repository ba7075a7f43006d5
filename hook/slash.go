package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/config"
	"spotter/internal/turn"
)

// parseLocalCommand returns the spotter arguments if event is one of the plugin's slash commands that need no model, or
// else nil. If Claude Code supports mods, the plugin handles these commands and the hook does not receive them.
func parseLocalCommand(agent agents.Agent, event turn.Event) []string {
	commander, ok := agent.(agents.HookCommander)
	if !ok {
		return nil
	}
	line, ok := strings.CutPrefix(event.Prompt, commander.HookCommandPrefix())
	if !ok {
		return nil
	}
	args := strings.Fields(line)
	if len(args) == 0 || !slices.Contains([]string{"status", "on", "off"}, args[0]) {
		return nil
	}
	return args
}

// runLocalCommand runs spotter with args in dir, and replies with a "block" decision whose reason is the output, so that
// the prompt does not reach the model. If spotter produces no output, the prompt is not blocked.
func runLocalCommand(stdout io.Writer, dir string, args []string) error {
	cliPath, err := config.FindCLI()
	if err != nil {
		return err
	}
	command := exec.Command(cliPath, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if len(output) == 0 {
		return fmt.Errorf("run spotter %s: %w", args[0], cmp.Or(err, io.ErrUnexpectedEOF))
	}
	return json.NewEncoder(stdout).Encode(map[string]string{"decision": "block", "reason": strings.TrimRight(string(output), "\n")})
}
