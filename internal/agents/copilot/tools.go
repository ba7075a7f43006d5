package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// parseToolCalls converts one tool use to calls: one for each file of a patch, and none for a
// tool that only manages other calls or the turn. server is the name of an MCP tool's server.
func parseToolCalls(name, server string, args gjson.Result) (calls []turn.Call) {
	// Some releases send a hook the arguments as a string of JSON.
	if strings.HasPrefix(args.Str, "{") {
		args = gjson.Parse(args.Str)
	}
	if server != "" {
		return []turn.Call{agents.NewMCPCall(server, strings.TrimPrefix(name, server+"-"), args)}
	}
	switch name {
	case "apply_patch":
		for _, path := range agents.ListPatchedFiles(cmp.Or(args.Str, args.Get("input").Str, args.Get("patch").Str)) {
			calls = append(calls, turn.Call{Tool: turn.Edit, Target: path})
		}
		return calls
	case "read_bash", "write_bash", "stop_bash", "list_bash", "read_powershell", "write_powershell", "stop_powershell", "list_powershell",
		"read_agent", "list_agents", "report_intent", "task_complete":
		return nil
	}
	return []turn.Call{parseBuiltInCall(name, args)}
}

func parseBuiltInCall(name string, args gjson.Result) turn.Call {
	readField := func(key string) string { return args.Get(key).Str }
	if name == "str_replace_editor" {
		name = readField("command")
	}
	switch name {
	case "bash", "powershell":
		return turn.Call{Tool: turn.Shell, Target: readField("command")}
	case "view":
		return turn.Call{Tool: turn.Read, Target: readField("path")}
	case "create", "edit", "str_replace", "insert":
		return turn.Call{Tool: turn.Edit, Target: readField("path")}
	case "glob", "grep", "rg":
		return turn.Call{Tool: turn.Search}
	case "web_fetch":
		return agents.NewWebCall(readField("url"))
	case "web_search":
		return turn.Call{Tool: turn.Web}
	case "skill":
		return turn.Call{Tool: turn.Skill, Target: readField("skill")}
	case "task":
		return turn.Call{Tool: turn.Subagent, Target: readField("agent_type")}
	}
	return turn.Call{Tool: turn.Other, Target: name}
}

// parseShellFailure reports whether the result of a shell call ends with a nonzero exit code, such
// as "<shellId: 1 completed with exit code 2>", and if so returns what the command printed.
func parseShellFailure(result string) (output string, hasFailed bool) {
	output, trailer, _ := strings.CutLast(strings.TrimSpace(result), "<")
	_, exitCode, _ := strings.Cut(trailer, " with exit code ")
	if !strings.HasSuffix(exitCode, ">") || exitCode == "0>" {
		return "", false
	}
	return output, true
}

// isRejection reports whether a result type or an error code means that the call never ran.
func isRejection(code string) bool { return code == "denied" || code == "rejected" }
