package gemini

import (
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/skill"
)

const hookName = "spotter"

// hookSetup implements agents.HookSetup.
type hookSetup struct{}

func (hookSetup) HookFile() agents.HookFile {
	const timeoutMilliseconds = 5000
	return agents.HookFile{
		Path: resolveSettingsPath(""), Agent: Agent{}.Name(), Name: hookName, Timeout: timeoutMilliseconds, WindowsShell: agents.PowerShell,
		Events: []string{"SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"},
	}
}

// BuildCommands returns the portable commands as custom commands. Unlike
// skills, custom commands cannot be invoked by the model.
func (hookSetup) BuildCommands(cli string) agents.Bundle {
	type definition struct {
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}
	// Gemini CLI expands !{…}, @{…} and {{args}}. A brace can only occur in the quoted path, where
	// an empty pair of quotes separates it from the preceding character.
	braceEscaper := strings.NewReplacer("{", "''{")
	bundle := agents.Bundle{Agent: Agent{}.Name(), Root: resolveConfigDir(""), Files: map[string]string{}}
	for _, command := range plugin.RenderPortableCommands(cli) {
		text, _ := toml.Marshal(definition{command.Description, braceEscaper.Replace(command.Body) + commandLabel + command.Name + argumentsLabel + " {{args}}\n"})
		bundle.Files["commands/spotter/"+command.Name+".toml"] = skill.OwnershipMarker + string(text)
		bundle.Contents = append(bundle.Contents, "/spotter:"+command.Name)
	}
	return bundle
}

// CheckEnabled reports whether Gemini CLI will run the hook entries. Gemini
// CLI grants trust per directory, not per hook.
func (hookSetup) CheckEnabled(string) agents.Finding {
	finding := agents.Finding{Subject: "hook trust", Detail: "hooks run in every directory that you trust in Gemini CLI"}
	// The settings of the launch directory override the user's "enabled", and add to their "disabled".
	workingDirectory, _ := os.Getwd()
	isEnabledLocally := readSetting(workingDirectory, "hooksConfig", "enabled").Type == gjson.True
	for _, directory := range []string{workingDirectory, ""} {
		if readSetting(directory, "hooksConfig", "enabled").Type == gjson.False && !isEnabledLocally {
			finding.Detail, finding.Fix = "hooks are switched off in "+resolveSettingsPath(directory), "set hooksConfig.enabled to true"
			return finding
		}
		for _, disabled := range readSetting(directory, "hooksConfig", "disabled").Array() {
			if disabled.Str == hookName {
				finding.Detail, finding.Fix = "spotter's hooks are disabled in "+resolveSettingsPath(directory), "type `/hooks enable spotter` in Gemini CLI"
			}
		}
	}
	return finding
}
