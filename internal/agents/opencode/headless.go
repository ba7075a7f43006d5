package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/agents/headless"
	"spotter/internal/jsonc"
)

// Traits implements headless.Agent.
func (Agent) Traits() headless.Traits {
	return headless.Traits{ShellPolicy: "No commands run, since OpenCode has no sandbox."}
}

// CheckIsolation implements headless.IsolationChecker.
func (Agent) CheckIsolation() error {
	output, err := exec.Command("opencode", "--version").Output()
	if err != nil {
		return fmt.Errorf("run opencode --version: %w", err)
	}
	if version := strings.TrimSpace(string(output)); !strings.HasPrefix(version, "1.") {
		return fmt.Errorf("only OpenCode 1 can run isolated, and `opencode --version` prints %.40q: "+
			"version 2 keeps your credentials in the same database as your sessions; choose another agent with --agent", version)
	}
	return nil
}

// Run implements headless.Agent for version 1. All of OpenCode's directories but the cache move to task.StateDir.
func (Agent) Run(ctx context.Context, task headless.Task) (headless.Result, error) {
	settings, err := json.Marshal(buildHeadlessSettings(task))
	if err != nil {
		return headless.Result{}, fmt.Errorf("encode OpenCode settings: %w", err)
	}
	if err := linkCredentials(task.StateDir); err != nil {
		return headless.Result{}, err
	}
	process := headless.Process{
		Program: "opencode",
		// A title prevents the model call that would generate one.
		Args: []string{"run", "--format=json", "--title=spotter"},
		Env: []string{
			"HOME=" + task.StateDir, "USERPROFILE=" + task.StateDir, "XDG_CACHE_HOME=" + resolveXDGDir("XDG_CACHE_HOME", ".cache"),
			"XDG_CONFIG_HOME=" + filepath.Join(task.StateDir, "config"), "XDG_DATA_HOME=" + task.StateDir, "XDG_STATE_HOME=" + task.StateDir,
			"OPENCODE_CONFIG_CONTENT=" + string(settings), "OPENCODE_CONFIG=", "OPENCODE_CONFIG_DIR=", "OPENCODE_PERMISSION=", "OPENCODE_DB=:memory:",
			// A project's settings could start MCP servers and load code.
			"OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1", "OPENCODE_PURE=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
		},
		Input:          task.Prompt,
		ReadStatus:     func(stdout []byte) headless.Status { return parseStatus(stdout, task.Skill) },
		NeedsTurnLimit: true,
	}
	if task.InvokesSkill {
		process.Input = "Use the skill " + task.Skill + " for this: " + task.Prompt
	}
	if task.Model != "" {
		process.Args = append(process.Args, "--model="+task.Model)
	}
	return process.Run(ctx, task)
}

// linkCredentials links the user's credentials and most recent model into stateDir.
func linkCredentials(stateDir string) error {
	isolatedDir := filepath.Join(stateDir, "opencode")
	if err := os.MkdirAll(isolatedDir, 0o700); err != nil {
		return err
	}
	if err := headless.LinkFiles(resolveDataDir(), isolatedDir, "auth.json"); err != nil {
		return err
	}
	return headless.LinkFiles(filepath.Join(resolveXDGDir("XDG_STATE_HOME", ".local/state"), "opencode"), isolatedDir, "model.json")
}

type object = map[string]any

func buildHeadlessSettings(task headless.Task) object {
	// The last matching rule applies, and json.Marshal sorts "*" first.
	permission := object{"*": "deny"}
	if task.Access >= headless.AccessReadOnly {
		maps.Copy(permission, object{"read": "allow", "glob": "allow", "grep": "allow", "list": "allow", "skill": "allow"})
	}
	if task.Access == headless.AccessReadWrite {
		permission["edit"] = "allow"
	}
	settings := readProviderSettings()
	maps.Copy(settings, object{"permission": permission, "share": "disabled", "snapshot": false, "lsp": false, "formatter": false})
	if task.Access >= headless.AccessReadOnly {
		searchPaths := Agent{}.SearchPaths(task.Dir)
		settings["skills"] = object{"paths": append([]string{}, agents.FilterExistingPaths(searchPaths.Skills...)...)}
		settings["instructions"] = append([]string{}, searchPaths.Instructions...)
	}
	return settings
}

// readProviderSettings returns the user's settings that select a model and connect to its provider.
func readProviderSettings() object {
	home, _ := os.UserHomeDir()
	// The run has another home directory and another settings directory.
	relocator := strings.NewReplacer("{file:~/", "{file:"+filepath.ToSlash(home)+"/", "{file:./", "{file:"+filepath.ToSlash(resolveConfigDir())+"/")
	settings := object{}
	copySettings := func(getValue func(key string) string) {
		for _, key := range []string{"model", "provider", "enabled_providers", "disabled_providers"} {
			if value := gjson.Parse(relocator.Replace(getValue(key))); value.Exists() {
				settings[key] = mergeValues(settings[key], value.Value())
			}
		}
	}
	for _, path := range append(listConfigFiles(resolveConfigDir()), agents.FilterExistingPaths(os.Getenv("OPENCODE_CONFIG"))...) {
		if file, err := jsonc.Load(path); err == nil {
			copySettings(func(key string) string { return file.Get(key) })
		}
	}
	copySettings(func(key string) string { return gjson.Get(os.Getenv("OPENCODE_CONFIG_CONTENT"), key).Raw })
	return settings
}

// mergeValues returns override, merged recursively into base if both are objects.
func mergeValues(base, override any) any {
	baseObject, isBaseObject := base.(object)
	overrideObject, isOverrideObject := override.(object)
	if !isBaseObject || !isOverrideObject {
		return override
	}
	for key, value := range overrideObject {
		baseObject[key] = mergeValues(baseObject[key], value)
	}
	return baseObject
}

func parseStatus(stdout []byte, skillName string) (status headless.Status) {
	for record := range headless.ParseRecords(stdout) {
		switch part := record.Get("part"); record.Get("type").Str {
		case "text":
			status.Response = part.Get("text").Str
		case "tool_use":
			if part.Get("tool").Str == "skill" && part.Get("state.input.name").Str == skillName {
				status.RecordTrigger(status.TurnCount + 1)
			} else if isRejection(part.Get("state.error")) || part.Get("state.input.tool").Str == "bash" {
				// The call of a tool that is not offered is reported as the input of the tool "invalid".
				status.DeniedCount++
			}
		case "step_finish":
			getCount := func(name string) int64 { return part.Get("tokens." + name).Int() }
			status.Usage = status.Usage.Add(headless.Usage{
				Input: getCount("input") + getCount("cache.read") + getCount("cache.write"), Cached: getCount("cache.read"),
				Output: getCount("output") + getCount("reasoning"), Dollars: part.Get("cost").Float(),
			})
			status.TurnCount, status.IsComplete = status.TurnCount+1, part.Get("reason").Str != "tool-calls"
		case "error":
			status.Failure = errors.New(cmp.Or(record.Get("error.data.message").Str, record.Get("error.name").Str, "opencode reported an error"))
		}
	}
	return status
}
