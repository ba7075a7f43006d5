//go:build e2e

package e2e

import "path/filepath"

// geminiCLI is a sandbox with Gemini CLI configured to use a scripted model.
type geminiCLI struct {
	*sandbox
	api     *scriptedModel
	program string
}

func newGemini(s *sandbox) *geminiCLI {
	s.t.Helper()
	g := &geminiCLI{s, newGenerateAPI(s.t), findNPMProgram("gemini")}
	g.setenv("GEMINI_API_KEY", "made-up")
	g.setenv("GOOGLE_GEMINI_BASE_URL", g.api.url)
	g.setenv("GEMINI_MODEL", "gemini-2.5-pro")
	// Gemini CLI otherwise relaunches itself with a larger heap, which doubles its start-up time.
	g.setenv("GEMINI_CLI_NO_RELAUNCH", "true")
	g.writeFile(filepath.Join(g.home, ".gemini", "trustedFolders.json"), toJSON(object{g.project: "TRUST_FOLDER"}))
	g.writeFile(g.settingsPath(), `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "hooksConfig": {"notifications": false},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`)
	return g
}

func (g *geminiCLI) settingsPath() string { return filepath.Join(g.home, ".gemini", "settings.json") }

// runHeadless runs `gemini -p` and returns what it prints.
func (g *geminiCLI) runHeadless(prompt string, flags ...string) string {
	g.t.Helper()
	return g.runCommand(g.program, append(flags, "--approval-mode=yolo", "--prompt="+prompt)...)
}

func (g *geminiCLI) openSession(flags ...string) *agentSession {
	g.t.Helper()
	term := g.openTerminal(g.program, append(flags, "--approval-mode=yolo")...)
	term.waitForText("Type your message")
	return &agentSession{term, g.api}
}
