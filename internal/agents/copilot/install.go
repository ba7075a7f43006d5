package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/jsonc"
	"spotter/internal/project"
	"spotter/internal/skill"
)

const (
	skillPrefix      = "spotter-"
	settingsFileName = "settings.json"
)

// hookSetup implements agents.HookSetup.
type hookSetup struct{}

// HookFile names the events in camel case. In Pascal case, their payloads would rename the tools, and no longer match the log.
func (hookSetup) HookFile() agents.HookFile {
	const timeoutSeconds = 5
	return agents.HookFile{
		Path: filepath.Join(resolveConfigDir(), "hooks", "spotter.json"), IsDedicated: true,
		Agent: Agent{}.Name(), Timeout: timeoutSeconds, WindowsShell: agents.PowerShell,
		Events: []string{"sessionStart", "userPromptSubmitted", "postToolUse", "postToolUseFailure", "agentStop", "sessionEnd"},
	}
}

// BuildCommands returns the portable commands as manual-only skills.
func (hookSetup) BuildCommands(cli string) agents.Bundle {
	// Copilot CLI expands $1 and $ARGUMENTS. A dollar sign can only occur in the quoted
	// path, where an empty pair of quotes separates it from the next character.
	program := agents.QuoteProgram(filepath.ToSlash(cli))
	escapedProgram := strings.ReplaceAll(program, "$", "$''")
	bundle := agents.Bundle{Agent: Agent{}.Name(), Root: resolveConfigDir(), Files: map[string]string{}}
	for _, command := range plugin.RenderPortableCommands(cli) {
		name := skillPrefix + command.Name
		bundle.Files["skills/"+name+"/"+skill.FileName] = fmt.Sprintf("---\n%sname: %s\ndescription: %q\ndisable-model-invocation: true\n---\n\n%s",
			skill.OwnershipMarker, name, command.Description, strings.ReplaceAll(command.Body, program, escapedProgram))
		bundle.Contents = append(bundle.Contents, "/"+name)
	}
	return bundle
}

// CheckEnabled reads disableAllHooks from the first settings file that sets it, in decreasing precedence.
func (hookSetup) CheckEnabled(string) agents.Finding {
	paths := joinPaths(resolveConfigDir(), settingsFileName)
	if workingDirectory, err := os.Getwd(); err == nil {
		paths = append(joinPaths(project.Locate(workingDirectory).Checkout, ".github/copilot/settings.local.json", ".github/copilot/"+settingsFileName), paths...)
	}
	finding := agents.Finding{Subject: "hook trust", Detail: "hooks need no approval"}
	for _, path := range paths {
		file, err := jsonc.Load(path)
		if err != nil || file.Get("disableAllHooks") == "" {
			continue
		}
		if file.Get("disableAllHooks") == "true" {
			finding.Detail, finding.Fix = "hooks are switched off in "+path, "set disableAllHooks to false"
		}
		break
	}
	return finding
}
