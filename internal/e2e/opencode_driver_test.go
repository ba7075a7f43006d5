//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// openCode is a sandbox with one major version of OpenCode configured to use a scripted model.
type openCode struct {
	*sandbox
	api        *scriptedModel
	program    string
	isVersion1 bool
}

// runForOpenCodeVersions runs test for both major versions, with spotter
// installed in a directory whose name contains shell metacharacters.
func runForOpenCodeVersions(t *testing.T, test func(*testing.T, *openCode)) {
	for _, version := range []string{"1", "2"} {
		t.Run("v"+version, func(t *testing.T) {
			t.Parallel()
			o := newOpenCode(newSandbox(t), version == "1")
			o.setenv("SPOTTER_HOME", o.specialCharacterHome())
			o.runSpotter("install", "opencode")
			test(t, o)
		})
	}
}

func newOpenCode(s *sandbox, isVersion1 bool) *openCode {
	s.t.Helper()
	api := newChatCompletionsMock(s.t, func(call reply) (string, object) { return translateOpenCodeCall(call, isVersion1) })
	o := &openCode{sandbox: s, api: api, isVersion1: isVersion1}
	// Both packages provide the command opencode, so neither link in .bin is used.
	if o.program = s.findModuleFile("@opencode/cli-linux-*/bin/opencode"); isVersion1 {
		o.program = s.findModuleFile("opencode-linux-*/bin/opencode")
	}
	// The skill tool of version 1 would download ripgrep, which Codex's package includes.
	s.addToPath(s.findModuleFile("@openai/codex-linux-*/vendor/*/codex-path/rg"))
	for _, name := range []string{"OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_LSP_DOWNLOAD", "npm_config_offline"} {
		s.setenv(name, "true")
	}
	s.writeFile(filepath.Join(s.home, ".config", "opencode", "opencode.json"), toJSON(object{
		"model": "mock/scripted", "enabled_providers": []string{"mock"},
		"permission": object{"bash": object{"rm *": "deny", "touch *": "ask"}},
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "models": object{"scripted": object{}}, "options": object{"apiKey": "made-up", "baseURL": o.api.url},
		}},
	}))
	return o
}

// findModuleFile returns the file in modulesDir with the shortest path that matches pattern, which excludes musl and baseline builds.
func (s *sandbox) findModuleFile(pattern string) string {
	s.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(modulesDir, pattern))
	if len(paths) == 0 {
		s.t.Fatalf("no %s in %s", pattern, modulesDir)
	}
	return slices.MinFunc(paths, func(a, b string) int { return len(a) - len(b) })
}

// addStandaloneFlag keeps version 2 from starting a background service, which would outlive the test.
func (o *openCode) addStandaloneFlag(args ...string) []string {
	if o.isVersion1 {
		return args
	}
	return append(args, "--standalone")
}

// runHeadless runs `opencode run` and returns what it prints.
func (o *openCode) runHeadless(prompt string, flags ...string) string {
	o.t.Helper()
	return o.runCommand(o.program, o.addStandaloneFlag(append([]string{"run", prompt}, flags...)...)...)
}

func (o *openCode) openSession(flags ...string) *agentSession {
	o.t.Helper()
	term := o.openTerminal(o.program, o.addStandaloneFlag(flags...)...)
	term.waitForText("scripted")
	return &agentSession{term, o.api}
}

func (o *openCode) toDriver() agentDriver {
	return agentDriver{sandbox: o.sandbox, api: o.api, openSession: o.openSession, runHeadless: o.runHeadless}
}

func translateOpenCodeCall(call reply, isVersion1 bool) (name string, input object) {
	selectName := func(version1, version2 string) string {
		if isVersion1 {
			return version1
		}
		return version2
	}
	switch call.tool {
	case "Bash":
		return selectName("bash", "shell"), call.input
	case "Write":
		return "write", object{selectName("filePath", "path"): call.input["file_path"], "content": call.input["content"]}
	case "Skill":
		return "skill", object{selectName("name", "id"): call.input["skill"]}
	case "Agent":
		return selectName("task", "subagent"), object{"description": "explore", "prompt": call.input["prompt"], selectName("subagent_type", "agent"): "general"}
	}
	return strings.ToLower(call.tool), call.input
}
