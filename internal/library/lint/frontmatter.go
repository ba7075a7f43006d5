package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"spotter/internal/agents/registry"
	"spotter/internal/library"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

func (c *checker) checkFormat() {
	const maxCompatibilityLength, maxBodyLines = 500, 500
	reportError := func(message string) { c.report(Error, "format", noOffset, "%s", message) }
	for _, violation := range c.FormatViolations {
		reportError(violation)
	}
	if err := skill.ValidateName(c.Name); err != nil {
		reportError(err.Error())
	} else if dir, _ := filepath.Abs(c.Dir()); c.Dir() != "" && filepath.Base(dir) != c.Name {
		reportError(fmt.Sprintf("the name %q differs from the directory name %q", c.Name, filepath.Base(dir)))
	}
	if err := skill.ValidateDescription(c.Description); err != nil {
		reportError(err.Error())
	}
	if utf8.RuneCountInString(c.ExtraValue("compatibility")) > maxCompatibilityLength {
		reportError(fmt.Sprintf("compatibility is longer than %d characters", maxCompatibilityLength))
	}
	if c.Body == "" {
		c.report(Warning, "format", noOffset, "the body is empty")
	} else if strings.Count(c.Body, "\n") >= maxBodyLines {
		c.report(Warning, "format", noOffset, "the body has more than %d lines; move detail into files that it links to", maxBodyLines)
	}
}

func (c *checker) checkKeys() {
	const maxListingLength = 1536
	reportWarning := func(format string, args ...any) { c.report(Warning, "agent", noOffset, format, args...) }
	var claudeKeys, unknownKeys []string
	for _, key := range c.ExtraKeys() {
		switch key {
		case "license", "compatibility", "metadata", "allowed-tools":
		case "when_to_use", "argument-hint", "arguments", "user-invocable", "disallowed-tools", "model", "effort",
			"context", "agent", "background", "hooks", "paths", "shell":
			claudeKeys = append(claudeKeys, key)
		default:
			if strings.ReplaceAll(skill.Slugify(key), "-", "") == "disablemodelinvocation" {
				c.report(Error, "agent", noOffset,
					`Claude Code ignores %q, and will start the skill by itself; write "disable-model-invocation"`, key)
			} else {
				unknownKeys = append(unknownKeys, key)
			}
		}
	}
	if claudeKeys != nil {
		reportWarning("Codex and Gemini CLI ignore Claude Code's own keys, and the open format's validator rejects them: %s", strings.Join(claudeKeys, ", "))
	}
	if unknownKeys != nil {
		reportWarning("neither the open format nor Claude Code knows these keys, which belong under metadata: %s", strings.Join(unknownKeys, ", "))
	}
	if utf8.RuneCountInString(c.Description+c.ExtraValue("when_to_use")) > maxListingLength {
		reportWarning("Claude Code truncates description and when_to_use at %d characters together", maxListingLength)
	}
	if c.IsManual && c.ExtraValue("user-invocable") == "false" {
		c.report(Error, "agent", noOffset, "neither the agent nor the user may start this skill")
	}
}

// checkManualOnly reports a manual-only skill in the directory of an agent that ignores disable-model-invocation.
func (c *checker) checkManualOnly() {
	const fix = "move the skill out of this directory, and run `spotter skills install` on it"
	if !c.IsManual || c.Dir() == "" {
		return
	}
	if title := findLoadingAgent(c.Dir(), skill.ByCommand); title != "" {
		c.report(Warning, "agent", noOffset, "%s has no manual-only skills, and will start this one by itself; "+fix, title)
	} else if title := findLoadingAgent(c.Dir(), skill.ByPolicyFile); title != "" && !skill.IsManualByPolicy(c.Dir()) {
		c.report(Warning, "agent", noOffset, "%s ignores disable-model-invocation, and will start the skill by itself; "+fix, title)
	}
}

// findLoadingAgent returns the title of an agent with this style that loads the skill in skillDir, or "".
func findLoadingAgent(skillDir string, style skill.ManualStyle) string {
	parent := filepath.Dir(skillDir)
	for _, agent := range registry.ListAgents() {
		userPaths := agent.SearchPaths("")
		if userPaths.ManualOnly == style && slices.Contains(slices.Concat(userPaths.Skills, agent.SearchPaths(filepath.Join(parent, "..", "..")).Skills), parent) {
			return agent.Title()
		}
	}
	return ""
}

func (c *checker) checkReservedName() {
	if library.IsReserved(c.Name) && c.Path != "" {
		c.report(Warning, "agent", noOffset, "%s is the name of spotter's own skill, which an agent may lose to this one", c.Name)
	}
}

func (c *checker) checkDangerousCommands() {
	if c.IsManual {
		return
	}
	// checkSecrets reports unreadable files.
	if dangers, _ := outline.FindDangerousCommands(c.Skill); len(dangers) > 0 {
		c.report(Warning, "danger", noOffset,
			"an agent may start this skill by itself, and it runs %.80q; set disable-model-invocation: true", dangers[0])
	}
}
