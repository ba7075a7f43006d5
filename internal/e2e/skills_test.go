//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func formatSkill(name, description, extraFields, body string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n" + extraFields + "---\n" + body + "\n"
}

// writeCollection writes a skill collection with two plugins, of which one has a manifest, and returns its directory.
func writeCollection(s *sandbox) string {
	dir := filepath.Join(s.root, "team")
	s.writeFile(dir+"/plugins/git/.claude-plugin/plugin.json", `{"name": "git", "version": "1.0.0", "description": "Chores around git", "author": {"name": "Platform team"}}`)
	s.writeFile(dir+"/plugins/git/skills/sync/SKILL.md", formatSkill("sync", "Sync a fork", "", "Sync it."))
	s.writeFile(dir+"/plugins/ops/skills/deploy/SKILL.md",
		formatSkill("deploy", "Deploy the shop", "disable-model-invocation: true\n", "Deploy to $ARGUMENTS with `awk '{print \\$1}'`."))
	return dir
}

// formatSkillListEntry returns the prefix of the entry for name in the skill list that agent sends to the model.
func formatSkillListEntry(agent, name string) string {
	if agent == "gemini" {
		return "<name>" + name + "</name>"
	}
	return "\n- " + name + ":"
}

func readLastRequest(api *scriptedModel) string {
	requests := api.listRequests()
	return requests[len(requests)-1].joinStrings()
}

func assertCount(t *testing.T, text, substring string, expected int) {
	t.Helper()
	if actual := strings.Count(text, substring); actual != expected {
		t.Errorf("%q occurs %d times, expected %d", substring, actual, expected)
	}
}

func TestClaudeValidatesAndInstallsPackedMarketplace(t *testing.T) {
	c := newClaudeCode(t)
	dir := writeCollection(c.sandbox)
	c.runSpotter("skills", "pack", dir)
	c.runCommand(c.program, "plugin", "validate", "--strict", dir)
	c.runCommand(c.program, "plugin", "marketplace", "add", dir)
	c.runCommand(c.program, "plugin", "install", "git@team")
	c.runCommand(c.program, "plugin", "install", "ops@team")
	c.runHeadless("/ops:deploy staging")
	assertCount(t, readLastRequest(c.api), formatSkillListEntry("claude", "git:sync"), 1)
	assertCount(t, readLastRequest(c.api), "Deploy to staging", 1)
}

func TestCodexInstallsPackedMarketplace(t *testing.T) {
	c := newCodex(newSandbox(t))
	dir := writeCollection(c.sandbox)
	c.runSpotter("skills", "pack", dir)
	c.runCommand(c.program, "plugin", "marketplace", "add", dir)
	c.runCommand(c.program, "plugin", "add", "git@team")
	c.runCommand(c.program, "plugin", "add", "ops@team")
	c.runHeadless("hello")
	assertCount(t, readLastRequest(c.api), formatSkillListEntry("codex", "git:sync"), 1)
}

func TestAgentsInstallAPackedTopLevelSkillsDirectory(t *testing.T) {
	claude := newClaudeCode(t)
	codex := newCodex(claude.sandbox)
	dir := filepath.Join(claude.root, "solo")
	claude.writeFile(dir+"/skills/sync/SKILL.md", formatSkill("sync", "Sync a fork", "", "Sync it."))
	claude.runSpotter("skills", "pack", dir)
	claude.runCommand(claude.program, "plugin", "validate", "--strict", dir)
	claude.runCommand(claude.program, "plugin", "marketplace", "add", dir)
	claude.runCommand(claude.program, "plugin", "install", "solo@solo")
	codex.runCommand(codex.program, "plugin", "marketplace", "add", dir)
	codex.runCommand(codex.program, "plugin", "add", "solo@solo")
	claude.runHeadless("hello")
	codex.runHeadless("hello")
	assertCount(t, readLastRequest(claude.api), formatSkillListEntry("claude", "solo:sync"), 1)
	assertCount(t, readLastRequest(codex.api), formatSkillListEntry("codex", "solo:sync"), 1)
}

func TestEveryAgentLoadsAnInstalledSkillOnceAndAManualOneOnRequest(t *testing.T) {
	for name, dirName := range map[string]string{"agent directories": ".claude", "shared directory": ".agents"} {
		t.Run(name, func(t *testing.T) {
			claude := newClaudeCode(t)
			codex, gemini := newCodex(claude.sandbox), newGemini(claude.sandbox)
			claude.writeFile(filepath.Join(claude.home, dirName, "README"), "")
			claude.runSpotter("skills", "install", writeCollection(claude.sandbox))

			claude.runHeadless("/ops-deploy staging")
			codex.runHeadless("$ops-deploy staging")
			gemini.runHeadless("/ops-deploy staging")
			for agent, api := range map[string]*scriptedModel{"claude": claude.api, "codex": codex.api, "gemini": gemini.api} {
				t.Run(agent, func(t *testing.T) {
					assertCount(t, readLastRequest(api), formatSkillListEntry(agent, "git-sync"), 1)
					assertCount(t, readLastRequest(api), formatSkillListEntry(agent, "ops-deploy"), 0)
					assertCount(t, readLastRequest(api), "`awk '{print $1}'`", 1)
				})
			}
		})
	}
}

func TestSkillNameConflictResolutionMatchesList(t *testing.T) {
	claude := newClaudeCode(t)
	codex, gemini := newCodex(claude.sandbox), newGemini(claude.sandbox)
	for _, base := range []string{claude.home, claude.project} {
		for _, dirName := range []string{".claude", ".codex", ".gemini", ".agents"} {
			description := "Ship from " + filepath.Base(base) + dirName + " only"
			claude.writeFile(filepath.Join(base, dirName, "skills/ship/SKILL.md"), formatSkill("ship", description, "", "Go."))
			claude.writeFile(filepath.Join(base, dirName, "skills/group/nested/SKILL.md"), formatSkill("nested", "Not to "+strings.ToLower(description), "", "Go."))
		}
	}
	var list struct {
		Skills []struct {
			Name, Description string
			Agents            []string
		}
	}
	claude.runSpotterJSON(&list, "skills", "list")
	claude.runHeadless("hello")
	codex.runHeadless("hello")
	gemini.runHeadless("hello")
	for agent, api := range map[string]*scriptedModel{"claude": claude.api, "codex": codex.api, "gemini": gemini.api} {
		counts := map[string]int{}
		for _, entry := range list.Skills {
			isListed := slices.Contains(entry.Agents, agent)
			if isListed {
				counts[entry.Name]++
			}
			// Codex sends no skill descriptions to the model.
			if isLoaded := strings.Contains(readLastRequest(api), entry.Description); isListed != isLoaded && agent != "codex" {
				t.Errorf("%s, %q: listed = %v, loaded = %v", agent, entry.Description, isListed, isLoaded)
			}
		}
		assertCount(t, readLastRequest(api), formatSkillListEntry(agent, "ship"), counts["ship"])
		assertCount(t, readLastRequest(api), formatSkillListEntry(agent, "nested"), counts["nested"])
	}
}

func TestClaudeUsesASkillThroughMCP(t *testing.T) {
	c := newClaudeCode(t)
	c.allowedTools = "mcp__spotter"
	c.writeFile(filepath.Join(c.home, ".codex/skills/notes/SKILL.md"), formatSkill("notes", "Write release notes", "", "Notes for $ARGUMENTS."))
	c.api.queueReplies(newToolReply("mcp__spotter__skill_list", object{}), newToolReply("mcp__spotter__skill_use", object{"name": "notes", "arguments": "1.2"}))
	servers := object{"mcpServers": object{"spotter": object{"command": filepath.Join(binDir, "spotter"), "args": []string{"mcp"}}}}
	c.runHeadless("hello", "--mcp-config="+toJSON(servers))
	if sent := c.api.joinRequestText(); !strings.Contains(sent, "Write release notes") || !strings.Contains(sent, "Notes for 1.2.") {
		t.Error("the tools' results did not reach the model")
	}
}
