package codex

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"spotter/internal/agents/headless"
	"spotter/internal/fsutil"
)

const credentialsFileName = "auth.json"

// Traits implements headless.Agent.
func (Agent) Traits() headless.Traits {
	return headless.Traits{ShellPolicy: "Commands run in Codex's sandbox, without network."}
}

// Run implements headless.Agent. CODEX_HOME is set to task.StateDir. The session log there reports
// turn and token counts during the run, which standard output does not.
func (Agent) Run(ctx context.Context, task headless.Task) (headless.Result, error) {
	settings, secrets, err := loadModelSettings()
	if err != nil {
		return headless.Result{}, err
	}
	applySandboxSettings(settings, task)
	text, err := toml.Marshal(settings)
	if err != nil {
		return headless.Result{}, fmt.Errorf("encode Codex settings: %w", err)
	}
	if err := fsutil.WriteFile(filepath.Join(task.StateDir, "config.toml"), text, 0o600); err != nil {
		return headless.Result{}, err
	}
	if err := headless.LinkFiles(resolveConfigDir(), task.StateDir, credentialsFileName, ".env"); err != nil {
		return headless.Result{}, err
	}
	process := headless.Process{
		Program:        "codex",
		Args:           []string{"exec", "--json", "--skip-git-repo-check", "-"},
		Env:            append(secrets, "CODEX_HOME="+task.StateDir, "CODEX_SQLITE_HOME="+task.StateDir),
		Input:          task.Prompt,
		NeedsTurnLimit: true,
		ReadStatus: func(stdout []byte) headless.Status {
			return parseStatus(stdout, parseSessionLog(headless.ReadFirstMatch(task.StateDir, "sessions/*/*/*/*.jsonl"), task))
		},
	}
	if task.Access == headless.AccessNone {
		// No setting disables apply_patch, and in the read-only sandbox its errors still reveal whether any file contains a
		// given line. Without an execution environment, the tool is still listed, but each call fails before it opens a file.
		process.Env = append(process.Env, "CODEX_EXEC_SERVER_URL=none")
	}
	if task.InvokesSkill {
		process.Input = "$" + task.Skill + " " + task.Prompt
	}
	return process.Run(ctx, task)
}

type tomlTable = map[string]any

// loadModelSettings reads the model and provider settings from the user's config.toml. The provider's
// secrets are returned as environment variables, so that they are not written to disk.
func loadModelSettings() (settings tomlTable, secrets []string, err error) {
	var userConfig tomlTable
	text, err := fsutil.ReadText(resolveConfigPath())
	if err == nil {
		err = toml.Unmarshal([]byte(text), &userConfig)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s: %w", resolveConfigPath(), err)
	}
	if store := userConfig["cli_auth_credentials_store"]; (store == "keyring" || store == "auto") && userConfig["model_provider"] == nil &&
		!fsutil.Exists(filepath.Join(resolveConfigDir(), credentialsFileName)) && os.Getenv("CODEX_API_KEY") == "" {
		return nil, nil, errors.New("keyring credentials are tied to Codex's configuration directory and cannot be used in an isolated run; set CODEX_API_KEY")
	}
	settings = tomlTable{}
	for _, key := range []string{
		"model", "model_provider", "model_reasoning_effort", "model_verbosity", "model_context_window", "model_catalog_json", "service_tier",
		"openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id", "windows",
	} {
		if value, ok := userConfig[key]; ok {
			settings[key] = value
		}
	}
	name, _ := userConfig["model_provider"].(string)
	providers, _ := userConfig["model_providers"].(tomlTable)
	if provider, ok := providers[name].(tomlTable); ok {
		settings["model_providers"], secrets = tomlTable{name: provider}, moveSecretsToEnv(provider)
	}
	return settings, secrets, nil
}

func moveSecretsToEnv(provider tomlTable) (secrets []string) {
	addSecretVariable := func(value any) string {
		name := fmt.Sprint("SPOTTER_PROVIDER_SECRET_", len(secrets))
		secrets = append(secrets, fmt.Sprint(name, "=", value))
		return name
	}
	if token, ok := provider["experimental_bearer_token"]; ok {
		provider["env_key"] = addSecretVariable(token)
	}
	if headers, ok := provider["http_headers"].(tomlTable); ok {
		for header, value := range headers {
			headers[header] = addSecretVariable(value)
		}
		envHeaders, _ := provider["env_http_headers"].(tomlTable)
		maps.Copy(headers, envHeaders)
		provider["env_http_headers"] = headers
	}
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
	return secrets
}

func applySandboxSettings(settings tomlTable, task headless.Task) {
	// CODEX_HOME does not relocate ~/.agents, so each skill there is disabled individually.
	home, _ := os.UserHomeDir()
	sharedSkillsDir := filepath.Join(home, ".agents", "skills")
	names, _ := fs.Glob(os.DirFS(sharedSkillsDir), "*/SKILL.md")
	nested, _ := fs.Glob(os.DirFS(sharedSkillsDir), "*/*/SKILL.md")
	disabledSkills := []tomlTable{}
	for _, name := range append(names, nested...) {
		disabledSkills = append(disabledSkills, tomlTable{"path": filepath.Join(sharedSkillsDir, name), "enabled": false})
	}
	maps.Copy(settings, tomlTable{
		"approval_policy":          "never",
		"sandbox_mode":             "read-only",
		"sandbox_workspace_write":  tomlTable{"network_access": false, "exclude_slash_tmp": true, "exclude_tmpdir_env_var": true},
		"shell_environment_policy": tomlTable{"inherit": "core"},
		"web_search":               "disabled",
		"analytics":                tomlTable{"enabled": false}, // sending analytics can delay each exit by five seconds
		"agents":                   tomlTable{"enabled": false},
		"skills":                   tomlTable{"config": disabledSkills},
		"features": tomlTable{
			"hooks": false, "plugins": false, "apps": false, "memories": false, "goals": false, "image_generation": false,
			"browser_use": false, "computer_use": false, "daemon_auto_start": false, "shell_snapshot": false,
			"unbounded_connection_retries": false, "shell_tool": task.Access != headless.AccessNone,
			"view_image": task.Access != headless.AccessNone, "sleep_tool": task.Access != headless.AccessNone,
		},
	})
	if task.Access == headless.AccessReadWrite {
		settings["sandbox_mode"] = "workspace-write"
	}
	if task.Model != "" {
		settings["model"] = task.Model
	}
}

// parseSessionLog builds a Result from log, in which a reply's calls precede its usage record.
func parseSessionLog(log []byte, task headless.Task) (result headless.Result) {
	for record := range headless.ParseRecords(log) {
		payload := record.Get("payload")
		switch record.Get("type").Str + " " + payload.Get("type").Str {
		case "token_usage_record ":
			result.TurnCount++
			result.Usage = result.Usage.Add(parseUsage(payload.Get("usage")))
		case "response_item custom_tool_call", "response_item function_call":
			// Codex invokes a skill by reading its SKILL.md, with any command that the model chooses.
			call := payload.Get("input").Str + payload.Get("arguments").Str
			if task.Skill != "" && strings.Contains(call, "SKILL.md") && strings.Contains(toForwardSlashes(call), "/"+task.Skill) {
				result.RecordTrigger(result.TurnCount + 1)
			}
		case "response_item message":
			text := payload.Get("content.0.text").Str
			if role := payload.Get("role").Str; role == "assistant" {
				result.Response = text
			} else if task.InvokesSkill && strings.HasPrefix(text, "<skill>") {
				result.RecordTrigger(1)
			}
		case "event_msg item_completed":
			if item := payload.Get("item"); item.Get("type").Str == "CommandExecution" {
				result.Commands = append(result.Commands, formatCommandLine(item.Get("command")))
			}
		}
	}
	return result
}

func parseUsage(usage gjson.Result) headless.Usage {
	return headless.Usage{
		Input: usage.Get("input_tokens").Int(), Cached: usage.Get("cached_input_tokens").Int(), Output: usage.Get("output_tokens").Int(),
	}
}

func parseStatus(stdout []byte, result headless.Result) headless.Status {
	status := headless.Status{Result: result}
	for record := range headless.ParseRecords(stdout) {
		switch record.Get("type").Str {
		case "turn.completed":
			status.IsComplete, status.Usage = true, parseUsage(record.Get("usage"))
			if result.TurnCount == 0 {
				status.Failure = errors.New("the session log contains no turns; this release of Codex may be too old")
			}
		case "turn.failed":
			status.Failure = errors.New(record.Get("error.message").Str)
		}
	}
	return status
}
