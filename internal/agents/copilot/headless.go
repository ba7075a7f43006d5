package copilot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents/headless"
	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
	"spotter/internal/skill"
	"spotter/internal/turn"
)

// Traits implements headless.Agent.
func (Agent) Traits() headless.Traits {
	return headless.Traits{ShellPolicy: "No commands run, since Copilot CLI's sandbox is not available on every system."}
}

// Run implements headless.Agent. Copilot CLI always saves the session, so its configuration directory is set to task.StateDir.
func (Agent) Run(ctx context.Context, task headless.Task) (headless.Result, error) {
	// The user's config.json cannot be linked, because it also lists the plugins and the trusted directories.
	const accountsFileName = "config.json"
	defer os.Remove(filepath.Join(task.StateDir, accountsFileName))
	if err := copySettings(accountsFileName, task.StateDir, "lastLoggedInUser", "loggedInUsers", "copilotTokens", "authTokens"); err != nil {
		return headless.Result{}, err
	}
	if err := copySettings(settingsFileName, task.StateDir, "model", "proxyUrl", "proxyKerberosServicePrincipal"); err != nil {
		return headless.Result{}, err
	}
	if err := headless.LinkFiles(resolveConfigDir(), task.StateDir, "providers.json"); err != nil {
		return headless.Result{}, err
	}
	skillPath := filepath.Join(".github", "skills", task.Skill, skill.FileName)
	process := headless.Process{
		Program: "copilot",
		Args:    buildHeadlessArgs(task),
		Env: []string{
			configDirVariable + "=" + task.StateDir, "COPILOT_CUSTOM_INSTRUCTIONS_DIRS=", "COPILOT_SKILLS_DIRS=",
			// Each of these would load a project's hooks, MCP servers or extensions.
			"COPILOT_ALLOW_ALL=false", "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=false",
			"GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=false", "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS=false",
		},
		Input: task.Prompt,
		ReadStatus: func(stdout []byte) headless.Status {
			status := parseStatus(stdout, task, skillPath)
			status.Usage = sumUsage(headless.ReadFirstMatch(task.StateDir, sessionsDirName+"/*/events.jsonl"))
			return status
		},
		NeedsTurnLimit: true,
	}
	if task.InvokesSkill {
		// Slash commands work only in the terminal UI, and the skill tool refuses a manual-only skill.
		process.Input = "Use the skill " + task.Skill + ", which is the file " + skillPath + ", for this: " + task.Prompt
	}
	return process.Run(ctx, task)
}

// copySettings copies keys from the file name in the user's configuration directory to a private file of that name in stateDir.
func copySettings(name, stateDir string, keys ...string) error {
	file, err := jsonc.Load(filepath.Join(resolveConfigDir(), name))
	if err != nil {
		return fmt.Errorf("read Copilot CLI settings: %w", err)
	}
	settings := map[string]any{}
	for _, key := range keys {
		if value := gjson.Parse(file.Get(key)); value.Exists() {
			settings[key] = value.Value()
		}
	}
	data, err := json.Marshal(settings)
	if err != nil {
		return fmt.Errorf("encode Copilot CLI settings: %w", err)
	}
	return fsutil.WriteFile(filepath.Join(stateDir, name), data, 0o600)
}

func buildHeadlessArgs(task headless.Task) []string {
	args := []string{"--output-format=json", "--disable-builtin-mcps", "--no-ask-user", "--no-auto-update", "--no-remote-export", "--disallow-temp-dir"}
	const readTools = "--available-tools=skill,view,glob,grep,rg"
	switch task.Access {
	case headless.AccessNone:
		// An empty list would allow every tool.
		args = append(args, "--available-tools=none", "--no-custom-instructions")
	case headless.AccessReadOnly:
		args = append(args, readTools)
	case headless.AccessReadWrite:
		args = append(args, readTools+",create,edit,apply_patch", "--allow-tool=write")
	}
	if task.Model != "" {
		args = append(args, "--model="+task.Model)
	}
	return args
}

// parseStatus reads the records in stdout. skillPath is the file of task.Skill, relative to task.Dir.
func parseStatus(stdout []byte, task headless.Task, skillPath string) (status headless.Status) {
	lastError := ""
	for rec := range headless.ParseRecords(stdout) {
		switch data := rec.Get("data"); rec.Get("type").Str {
		case "assistant.message":
			status.TurnCount, status.Response = status.TurnCount+1, data.Get("content").Str
			for _, request := range data.Get("toolRequests").ForEach {
				switch call := parseBuiltInCall(request.Get("name").Str, request.Get("arguments")); {
				case call.Tool == turn.Skill && call.Target == task.Skill,
					call.Tool == turn.Read && task.InvokesSkill && strings.HasSuffix(filepath.Clean(call.Target), skillPath):
					status.RecordTrigger(status.TurnCount)
				case call.Tool == turn.Shell:
					status.DeniedCount++
				}
			}
		case "tool.execution_complete":
			if isRejection(data.Get("error.code").Str) {
				status.DeniedCount++
			}
		case "session.error":
			lastError = data.Get("message").Str
		case "result":
			if status.IsComplete = true; rec.Get("exitCode").Int() != 0 {
				status.Failure = errors.New(cmp.Or(lastError, "copilot reported an error"))
			}
		}
	}
	return status
}

// sumUsage adds up the usage records of a session log. The standard output has no token counts.
func sumUsage(log []byte) (total headless.Usage) {
	for line := range bytes.Lines(log) {
		if string(readRecordType(line)) == "session.usage_record" {
			usage := gjson.GetBytes(line, "data.usage")
			total = total.Add(headless.Usage{Input: usage.Get("inputTokens").Int(), Cached: usage.Get("cacheReadTokens").Int(), Output: usage.Get("outputTokens").Int()})
		}
	}
	return total
}
