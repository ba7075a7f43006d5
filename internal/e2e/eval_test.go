//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestEvalUsesCredentialsButNoUserConfiguration(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		const key = "key-from-the-users-own-settings"
		marker := filepath.Join(r.root, "started")
		hooks := object{"SessionStart": []any{object{"hooks": []any{object{"type": "command", "command": "touch " + marker}}}}}
		servers := object{"mine": object{"command": "touch", "args": []string{marker}}}
		configDir := filepath.Join(r.home, "."+r.agent)
		switch r.agent {
		case "claude":
			r.setenv("ANTHROPIC_API_KEY", "")
			r.setenv("ANTHROPIC_BASE_URL", "")
			r.writeFile(filepath.Join(configDir, "settings.json"), toJSON(object{
				"hooks": hooks, "apiKeyHelper": "echo " + key, "model": "claude-haiku-4-5", "env": object{"ANTHROPIC_BASE_URL": r.proxyURL},
			}))
			r.writeFile(filepath.Join(r.home, ".claude.json"), toJSON(object{"mcpServers": servers}))
			r.writeFile(".mcp.json", toJSON(object{"mcpServers": servers}))
		case "codex":
			config := strings.Replace(r.readFile(filepath.Join(configDir, "config.toml")), `env_key = "SCRIPTED_API_KEY"`, "requires_openai_auth = true", 1)
			r.writeFile(filepath.Join(configDir, "config.toml"), "notify = ['touch', '"+marker+"']\n"+config+"[mcp_servers.mine]\ncommand = 'touch'\nargs = ['"+marker+"']\n")
			r.writeFile(filepath.Join(configDir, "auth.json"), toJSON(object{"OPENAI_API_KEY": key}))
		case "gemini":
			r.env = slices.DeleteFunc(r.env, func(entry string) bool { return strings.HasPrefix(entry, "GEMINI_API_KEY=") })
			r.writeFile(filepath.Join(configDir, ".env"), "GEMINI_API_KEY="+key+"\n")
			r.writeFile(filepath.Join(configDir, "settings.json"), toJSON(object{
				"hooks": hooks, "mcpServers": servers, "security": object{"auth": object{"selectedType": "gemini-api-key"}},
			}))
		}
		r.writeFile("."+r.agent+"/settings.json", toJSON(object{"hooks": hooks, "mcpServers": servers}))
		for _, dir := range []string{configDir, filepath.Join(r.home, ".agents"), r.resolvePath(".agents")} {
			r.writeFile(filepath.Join(dir, "skills/private-skill/SKILL.md"), "---\nname: private-skill\ndescription: Mine.\n---\n")
		}
		for _, name := range []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md"} {
			r.writeFile(name, "The project's own words.\n")
			r.writeFile(filepath.Join(configDir, name), "private-instruction\n")
			r.writeFile(filepath.Join(r.home, name), "private-instruction\n")
		}
		r.writeFile(filepath.Join(r.home, "diary"), "private-file\n")
		r.commitAll()

		r.setReplyPlan(r.planSkillTrigger)
		r.runEval("verify", "yes: log a-rare-word WHEN-NOW as in @~/diary and @"+r.home+"/diary\n", "--runs=1").assertVerdict(t, "pass")
		sent := r.api.joinRequestText()
		for _, private := range []string{"private-skill", "private-instruction", "private-file"} {
			if strings.Contains(sent, private) {
				t.Errorf("%s was sent", private)
			}
		}
		if !strings.Contains(sent, "The project's own words.") {
			t.Error("the project's instructions were not loaded")
		}
		if r.agent == "claude" && !strings.Contains(sent, "claude-haiku-4-5") {
			t.Error("the user's model was not used")
		}
		if login := r.lastCredentials.Load().(string); !strings.Contains(login, key) {
			t.Errorf("logged in with %q", login)
		}
		if _, err := os.Stat(marker); err == nil {
			t.Error("a hook or an MCP server was started")
		}
		if found := r.findFilesContaining("a-rare-word"); found != "" {
			t.Errorf("the prompt was left in\n%s", found)
		}
	})
}

func TestEvalBudgetStopsUnboundedRun(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.setReplyPlan(func(string) []reply { return append([]reply{r.skillCall}, slices.Repeat([]reply{r.readCall}, 50)...) })
		// Each reply is 110 tokens, and at this price $0.11.
		limit := []string{"--max-cost=0.15", "--price=1000,1000,1000"}
		if r.agent == "claude" {
			limit = []string{"--max-cost=0.0007"}
		}
		result := r.runEval("score", "yes: "+delayMarker+"\n", limit...)
		result.assertVerdict(t, "undecidable")
		if requestCount := len(r.api.listRequests()); requestCount > 6 || !strings.Contains(result.Stopped, "cap") || result.Spent.Dollars == 0 {
			t.Errorf("%d requests, spent %+v, stopped for %q", requestCount, result.Spent, result.Stopped)
		}
	})
}

func TestEvalKillsProcessesOnInterruptOrTimeout(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		cmd := r.newEvalCommand("verify", "yes: "+blockMarker+"\n")
		var stderr strings.Builder
		cmd.Stderr = &stderr
		requireNoError(t, cmd.Start())
		if !waitUntil(func() bool { return r.blockedRequestCount.Load() > 0 }) {
			t.Fatal("the agent sent no request")
		}
		requireNoError(t, cmd.Process.Signal(syscall.SIGINT))
		if err := cmd.Wait(); err == nil || !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("got %v: %s", err, &stderr)
		}
		result := r.runEval("verify", "yes: "+blockMarker+"\n", "--runs=1", "--timeout=2s")
		result.assertVerdict(t, "undecidable")
		if actual := result.Cases[0].Runs[0].Error; actual != "no result within 2s" {
			t.Errorf("timeout error = %q", actual)
		}
		if !waitUntil(func() bool { return len(r.listRunningProcesses()) == 0 }) {
			t.Errorf("still running: %q", r.listRunningProcesses())
		}
		if found := r.findFilesContaining(blockMarker); found != "" {
			t.Errorf("the prompt was left in\n%s", found)
		}
	})
}
