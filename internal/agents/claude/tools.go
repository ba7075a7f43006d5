package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// ParseToolCall converts a Claude Code tool name and its input to a turn.Call.
func ParseToolCall(tool string, input gjson.Result) turn.Call {
	readField := func(name string) string { return input.Get(name).Str }
	switch tool {
	case "Bash", "PowerShell":
		return turn.Call{Tool: turn.Shell, Target: readField("command")}
	case "Read":
		return turn.Call{Tool: turn.Read, Target: readField("file_path")}
	case "Edit", "MultiEdit", "Write":
		return turn.Call{Tool: turn.Edit, Target: readField("file_path")}
	case "NotebookEdit":
		return turn.Call{Tool: turn.Edit, Target: readField("notebook_path")}
	case "Grep", "Glob", "LS", "LSP":
		return turn.Call{Tool: turn.Search}
	case "WebFetch", "WebSearch":
		return agents.NewWebCall(readField("url"))
	case "Skill":
		return turn.Call{Tool: turn.Skill, Target: strings.TrimPrefix(readField("skill"), "/")}
	case "Agent", "Task":
		return turn.Call{Tool: turn.Subagent, Target: readField("subagent_type")}
	}
	if name, ok := strings.CutPrefix(tool, "mcp__"); ok {
		server, name, _ := strings.Cut(name, "__")
		return agents.NewMCPCall(server, name, input)
	}
	return turn.Call{Tool: turn.Other, Target: tool}
}
