package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"spotter/internal/agents/headless"
	"spotter/internal/fsutil"
)

// Traits implements headless.Agent.
func (Agent) Traits() headless.Traits {
	return headless.Traits{ShellPolicy: "No commands run, since Gemini CLI's sandbox needs a container."}
}

// Run implements headless.Agent. Gemini CLI always writes a session log and has no flag to ignore
// the user's settings, so its home directory is set to task.StateDir.
func (Agent) Run(ctx context.Context, task headless.Task) (headless.Result, error) {
	userConfigDir, isolatedConfigDir := resolveConfigDir(""), resolveConfigDir(task.StateDir)
	settings, err := json.Marshal(buildHeadlessSettings(task))
	if err != nil {
		return headless.Result{}, fmt.Errorf("encode Gemini CLI settings: %w", err)
	}
	if err := fsutil.WriteFile(resolveSettingsPath(task.StateDir), settings, 0o600); err != nil {
		return headless.Result{}, err
	}
	if err := headless.LinkFiles(filepath.Dir(userConfigDir), task.StateDir, ".env"); err != nil {
		return headless.Result{}, err
	}
	err = headless.LinkFiles(userConfigDir, isolatedConfigDir, "oauth_creds.json", "gemini-credentials.json", "google_accounts.json", ".env")
	if err != nil {
		return headless.Result{}, err
	}
	process := headless.Process{
		Program: "gemini",
		Args:    []string{"--output-format=stream-json", "--approval-mode=default", "--prompt="},
		Env:     []string{"GEMINI_CLI_HOME=" + task.StateDir, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true", "NO_BROWSER=true"},
		Input:   task.Prompt,
		ReadStatus: func(stdout []byte) headless.Status {
			return parseStatus(stdout, parseSessionLog(headless.ReadFirstMatch(isolatedConfigDir, "tmp/*/chats/*.jsonl"), task))
		},
	}
	if task.InvokesSkill {
		// Slash commands invoke skills only in the terminal UI.
		process.Input = "Use the skill " + task.Skill + " for this: " + task.Prompt
	}
	if task.Model != "" {
		process.Args = append(process.Args, "--model="+task.Model)
	}
	return process.Run(ctx, task)
}

// buildHeadlessSettings copies the authentication, model, context file and
// usage statistics settings from the user's settings.
func buildHeadlessSettings(task headless.Task) map[string]any {
	type object = map[string]any
	tools := []string{}
	if task.Access >= headless.AccessReadOnly {
		tools = append(tools, "activate_skill", "list_directory", "glob", "grep_search", "read_file")
	}
	if task.Access == headless.AccessReadWrite {
		tools = append(tools, "write_file", "replace")
	}
	copyUserSetting := func(keys ...string) object {
		values := object{}
		if value := readSetting("", keys...); value.Exists() {
			values[keys[len(keys)-1]] = value.Value()
		}
		return values
	}
	model := copyUserSetting("model", "name")
	if task.MaxTurns > 0 {
		model["maxSessionTurns"] = task.MaxTurns
	}
	return object{
		"security":     copyUserSetting("security", "auth"),
		"privacy":      copyUserSetting("privacy", "usageStatisticsEnabled"),
		"context":      copyUserSetting("context", "fileName"),
		"model":        model,
		"tools":        object{"core": tools},
		"hooksConfig":  object{"enabled": false},
		"experimental": object{"enableAgents": false},
		"general":      object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	}
}

// parseSessionLog builds a Result from log, which repeats a reply each time the status of one of its calls changes.
func parseSessionLog(log []byte, task headless.Task) (result headless.Result) {
	var replies []gjson.Result
	for record := range headless.ParseRecords(log) {
		if record.Get("type").Str != "gemini" {
			continue
		}
		id := record.Get("id").Str
		if i := slices.IndexFunc(replies, func(reply gjson.Result) bool { return reply.Get("id").Str == id }); i >= 0 {
			replies[i] = record
		} else {
			replies = append(replies, record)
		}
	}
	for _, reply := range replies {
		result.TurnCount, result.Response = result.TurnCount+1, joinTextParts(reply.Get("content"))
		result.Usage = result.Usage.Add(parseUsage(reply.Get("tokens.input"), reply.Get("tokens.cached"), reply.Get("tokens.total")))
		for _, call := range reply.Get("toolCalls").Array() {
			switch tool := call.Get("name").Str; {
			case tool == "activate_skill" && call.Get("args.name").Str == task.Skill:
				result.RecordTrigger(result.TurnCount)
			case tool == "run_shell_command":
				result.DeniedCount++
			}
		}
	}
	return result
}

// parseUsage counts reasoning tokens as output, as billing does.
func parseUsage(input, cached, total gjson.Result) headless.Usage {
	return headless.Usage{Input: input.Int(), Cached: cached.Int(), Output: total.Int() - input.Int()}
}

func parseStatus(stdout []byte, result headless.Result) headless.Status {
	status := headless.Status{Result: result}
	for record := range headless.ParseRecords(stdout) {
		if record.Get("type").Str != "result" {
			continue
		}
		// Unlike the log, "stats" includes auxiliary requests.
		status.IsComplete, status.Usage = true, parseUsage(record.Get("stats.input_tokens"), record.Get("stats.cached"), record.Get("stats.total_tokens"))
		if record.Get("status").Str != "success" && record.Get("error.type").Str != "FatalTurnLimitedError" {
			status.Failure = errors.New(cmp.Or(record.Get("error.message").Str, "gemini reported an error"))
		}
	}
	return status
}
