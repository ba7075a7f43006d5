package codex

import (
	"fmt"
	"path/filepath"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/jsonc"
	"spotter/internal/skill"
)

const (
	hooksFileName = "hooks.json"
	skillPrefix   = "spotter-"

	sandboxNote = "\nspotter keeps its data outside the workspace, so its commands fail inside the sandbox. " +
		"Run them with escalated permissions. If that is not allowed, give the user the command to run in a terminal.\n"
)

// hookSetup implements agents.HookSetup.
type hookSetup struct{}

func (hookSetup) HookFile() agents.HookFile {
	// Codex prints a warning at every start if a SessionEnd hook has a longer timeout.
	const timeoutSeconds = 3
	return agents.HookFile{
		Path: filepath.Join(resolveConfigDir(), hooksFileName), Agent: Agent{}.Name(), Timeout: timeoutSeconds, IsPositional: true,
		WindowsShell: agents.CmdOrPowerShell,
		Events:       []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"},
	}
}

// BuildCommands returns the manual-only skills for the portable commands.
func (hookSetup) BuildCommands(cli string) agents.Bundle {
	bundle := agents.Bundle{Agent: Agent{}.Name(), Root: resolveConfigDir(), Files: map[string]string{}}
	for _, command := range plugin.RenderPortableCommands(cli) {
		name := skillPrefix + command.Name
		body := strings.NewReplacer("`/NAME`", "`$NAME`", "the arguments at the end of this message", "the user's message").Replace(command.Body)
		bundle.Files["skills/"+name+"/SKILL.md"] = fmt.Sprintf("---\n%sname: %s\ndescription: %q\n---\n\n%s%s",
			skill.OwnershipMarker, name, command.Description, body, sandboxNote)
		bundle.Files["skills/"+name+"/agents/openai.yaml"] = skill.OwnershipMarker + "policy:\n  allow_implicit_invocation: false\n"
		bundle.Contents = append(bundle.Contents, "$"+name)
	}
	return bundle
}

// CheckEnabled reports whether Codex will run the hook entries for program. Codex silently skips untrusted entries.
func (s hookSetup) CheckEnabled(program string) agents.Finding {
	newFinding := func(detail, fix string) agents.Finding {
		return agents.Finding{Subject: "hook trust", Detail: detail, Fix: fix}
	}
	hooks := s.HookFile()
	if file, err := jsonc.Load(hooks.Path); err == nil && !file.IsStrict() {
		return newFinding("Codex ignores "+hooks.Path, "remove its comments or byte order mark")
	}
	settings, err := loadConfig()
	if err != nil {
		return newFinding(err.Error(), "fix the file")
	}
	if settings.areHooksDisabled() {
		return newFinding("hooks are switched off in "+resolveConfigPath(), "run `codex features enable hooks`")
	}
	entries, _ := hooks.ListEntries(program)
	for _, entry := range entries {
		if !settings.isTrustedAndEnabled(entry) {
			return newFinding("Codex runs spotter's hooks only after you approve them",
				`start codex and choose "Trust all and continue", or review them with /hooks`)
		}
	}
	return newFinding("approved in Codex", "")
}
