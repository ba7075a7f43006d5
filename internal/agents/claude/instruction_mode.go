package claude

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"spotter/internal/jsonc"
)

// The values of the instructionFiles option of Claude Code's built-in agents-md plugin.
const (
	claudeMDOnly        = "claude-md"
	agentsMDFallback    = "claude-md-or-agents-md"
	claudeMDAndAgentsMD = "claude-md-and-agents-md"
	managedOnly         = "managed-only"
)

// readInstructionMode returns the effective instructionFiles option. Managed
// settings override the user's; Claude Code reads no plugin option from a project.
func readInstructionMode() string {
	var files []*jsonc.File
	for _, path := range []string{filepath.Join(resolveManagedDir(), "managed-settings.json"), resolveSettingsPath()} {
		if file, err := jsonc.Load(path); err == nil {
			files = append(files, file)
		}
	}
	lookUpPluginSetting := func(section string, keys ...string) gjson.Result {
		for _, file := range files {
			for _, plugin := range [...]string{"cc-plugin-agents-md@builtin", "agents-md@builtin"} {
				if value := gjson.Parse(file.Get(append([]string{section, plugin}, keys...)...)); value.Exists() {
					return value
				}
			}
		}
		return gjson.Result{}
	}
	if lookUpPluginSetting("enabledPlugins").Type == gjson.False {
		return claudeMDOnly
	}
	switch mode := lookUpPluginSetting("pluginConfigs", "options", "instructionFiles").Str; mode {
	case claudeMDOnly, claudeMDAndAgentsMD, managedOnly:
		return mode
	}
	// The option's former name applies while instructionFiles has its default.
	formerValues := map[string]string{"": agentsMDFallback, "agents-fallback": agentsMDFallback, "both": claudeMDAndAgentsMD, "none": managedOnly}
	return cmp.Or(formerValues[lookUpPluginSetting("pluginConfigs", "options", "projectInstructions").Str], claudeMDOnly)
}

func resolveManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}
