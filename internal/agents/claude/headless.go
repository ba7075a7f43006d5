package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents/headless"
	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
	"spotter/internal/turn"
)

// Traits implements headless.Agent.
func (Agent) Traits() headless.Traits {
	return headless.Traits{
		ReportsCost: true, ShellPolicy: "Commands run in Claude Code's sandbox, without network; where it has none, only those that read.",
	}
}

// Run implements headless.Agent. It keeps the user's configuration directory, because the keychain entry for the
// credentials is tied to that path. Flags prevent everything else in it from loading.
func (Agent) Run(ctx context.Context, task headless.Task) (headless.Result, error) {
	userSettings, err := jsonc.Load(resolveSettingsPath())
	if err != nil {
		return headless.Result{}, err
	}
	settings, err := json.Marshal(buildHeadlessSettings(userSettings, task.Dir))
	if err != nil {
		return headless.Result{}, fmt.Errorf("encode Claude Code settings: %w", err)
	}
	settingsFile := filepath.Join(task.StateDir, "settings.json")
	if err := fsutil.WriteFile(settingsFile, settings, 0o600); err != nil {
		return headless.Result{}, err
	}
	process := headless.Process{
		Program:    "claude",
		Args:       append(buildHeadlessFlags(task), "--settings", settingsFile),
		Input:      task.Prompt,
		ReadStatus: func(stdout []byte) headless.Status { return parseStream(stdout, task) },
	}
	if task.InvokesSkill {
		process.Input = "/" + task.Skill + " " + task.Prompt
	}
	// The "env" values may contain API keys, so they are not written to settingsFile.
	for name, value := range gjson.Parse(userSettings.Get("env")).ForEach {
		process.Env = append(process.Env, name.Str+"="+value.String())
	}
	// If spotter was started by Claude Code, the new session must not be detected as its child.
	process.Env = append(process.Env, "CLAUDECODE=", "CLAUDE_CODE_SSE_PORT=", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "DISABLE_AUTOUPDATER=1")
	return process.Run(ctx, task)
}

func buildHeadlessFlags(task headless.Task) []string {
	flags := []string{
		"--print", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--setting-sources=project",
		"--strict-mcp-config", "--permission-mode=dontAsk",
	}
	switch task.Access {
	case headless.AccessNone:
		flags = append(flags, "--tools=")
	case headless.AccessReadOnly:
		flags = append(flags, "--tools=Skill,Read,Glob,Grep", "--allowedTools=Skill")
	case headless.AccessReadWrite:
		// Bash is not in --allowedTools, so a command runs only if it is sandboxed or read-only.
		flags = append(flags, "--tools=Skill,Read,Glob,Grep,Edit,Write,Bash", "--allowedTools=Skill,Edit(./**)")
	}
	if task.MaxTurns > 0 {
		flags = append(flags, "--max-turns="+strconv.Itoa(task.MaxTurns))
	}
	if task.Budget.Dollars > 0 {
		flags = append(flags, "--max-budget-usd="+strconv.FormatFloat(task.Budget.Dollars, 'f', -1, 64))
	}
	if task.Model != "" {
		flags = append(flags, "--model="+task.Model)
	}
	return flags
}

// buildHeadlessSettings copies the authentication, model and deny-list settings from userSettings.
func buildHeadlessSettings(userSettings *jsonc.File, dir string) map[string]any {
	// dir is under the home directory, whose instruction files would otherwise load as project instructions.
	var ancestorPatterns []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		parent := strings.TrimSuffix(filepath.ToSlash(filepath.Dir(dir)), "/")
		ancestorPatterns = append(ancestorPatterns, parent+"/*.md", parent+"/.claude/**")
	}
	settings := map[string]any{
		"disableAllHooks":   true,
		"autoMemoryEnabled": false,
		"claudeMdExcludes":  ancestorPatterns,
		"sandbox":           map[string]bool{"enabled": true, "autoAllowBashIfSandboxed": true, "allowUnsandboxedCommands": false},
		"permissions":       map[string]any{"deny": json.RawMessage(cmp.Or(userSettings.Get("permissions", "deny"), "[]"))},
	}
	for _, key := range []string{
		"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod", "forceLoginOrgUUID",
		"model", "modelOverrides", "effortLevel", "alwaysThinkingEnabled",
	} {
		if value := userSettings.Get(key); value != "" {
			settings[key] = json.RawMessage(value)
		}
	}
	return settings
}

// streamParser accumulates a Status from the records of --output-format=stream-json.
type streamParser struct {
	headless.Status
	task      headless.Task
	messageID string
}

func parseStream(stdout []byte, task headless.Task) headless.Status {
	s := streamParser{task: task}
	for record := range headless.ParseRecords(stdout) {
		switch record.Get("type").Str {
		case "system":
			if record.Get("subtype").Str == "init" && task.Skill != "" {
				s.handleInit(record.Get("skills").Array())
			}
		case "assistant":
			s.handleMessage(record.Get("message"))
		case "result":
			s.handleResult(record)
		}
	}
	return s.Status
}

func (s *streamParser) handleInit(skills []gjson.Result) {
	if !slices.ContainsFunc(skills, func(name gjson.Result) bool { return name.Str == s.task.Skill }) {
		s.Failure = fmt.Errorf("claude did not find the skill %s in the temporary checkout", s.task.Skill)
	} else if s.task.InvokesSkill {
		s.RecordTrigger(1)
	}
}

// handleMessage processes one content block of a reply. Blocks are separate records with the same message id.
func (s *streamParser) handleMessage(message gjson.Result) {
	if id, usage := message.Get("id").Str, message.Get("usage"); id != s.messageID {
		cachedTokens := usage.Get("cache_read_input_tokens").Int()
		inputTokens := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + cachedTokens
		s.Usage = s.Usage.Add(headless.Usage{Input: inputTokens, Cached: cachedTokens, Output: usage.Get("output_tokens").Int()})
		// Only the result record reports the cost in dollars.
		s.messageID, s.TurnCount, s.HasUnreportedCost = id, s.TurnCount+1, true
	}
	for _, block := range message.Get(`content.#(type=="tool_use")#`).Array() {
		switch call := ParseToolCall(block.Get("name").Str, block.Get("input")); {
		case call.Tool == turn.Skill && call.Target == s.task.Skill:
			s.RecordTrigger(s.TurnCount)
		case call.Tool == turn.Shell:
			s.Commands = append(s.Commands, call.Target)
		}
	}
}

func (s *streamParser) handleResult(result gjson.Result) {
	s.IsComplete, s.HasUnreportedCost, s.Response = true, false, result.Get("result").Str
	for _, denial := range result.Get("permission_denials").Array() {
		s.DeniedCount++
		s.Commands = slices.DeleteFunc(s.Commands, func(command string) bool { return command == denial.Get("tool_input.command").Str })
	}
	s.Usage = headless.Usage{Dollars: result.Get("total_cost_usd").Num}
	// Unlike "usage", "modelUsage" includes auxiliary requests.
	for _, model := range result.Get("modelUsage").ForEach {
		cachedTokens := model.Get("cacheReadInputTokens").Int()
		inputTokens := model.Get("inputTokens").Int() + model.Get("cacheCreationInputTokens").Int() + cachedTokens
		s.Usage = s.Usage.Add(headless.Usage{Input: inputTokens, Cached: cachedTokens, Output: model.Get("outputTokens").Int()})
	}
	switch subtype := result.Get("subtype").Str; {
	case subtype == "error_max_budget_usd":
		s.Failure = headless.ErrOverBudget
	case result.Get("is_error").Bool() && subtype != "error_max_turns":
		s.Failure = errors.New(cmp.Or(s.Response, result.Get("errors.0").Str, subtype))
	}
}
