package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// subagentResultTool is the tool with which a subagent returns its result. It is not recorded as a call.
const subagentResultTool = "complete_task"

// parseToolCall converts a built-in tool use, or an MCP tool use if server is set, to a turn.Call.
func parseToolCall(tool, server, serverTool string, args gjson.Result) turn.Call {
	readField := func(name string) string { return args.Get(name).Str }
	if server != "" {
		return agents.NewMCPCall(server, serverTool, args)
	}
	switch tool {
	case "run_shell_command":
		return turn.Call{Tool: turn.Shell, Target: readField("command")}
	case "read_file":
		return turn.Call{Tool: turn.Read, Target: cmp.Or(readField("file_path"), readField("absolute_path"))}
	case "replace", "write_file":
		return turn.Call{Tool: turn.Edit, Target: readField("file_path")}
	case "glob", "grep_search", "search_file_content", "list_directory", "read_many_files":
		return turn.Call{Tool: turn.Search}
	case "web_fetch":
		return agents.NewWebCall(cmp.Or(readField("url"), findFirstURL(readField("prompt"))))
	case "google_web_search":
		return turn.Call{Tool: turn.Web}
	case "activate_skill":
		return turn.Call{Tool: turn.Skill, Target: readField("name")}
	case "invoke_agent", "delegate_to_agent":
		return turn.Call{Tool: turn.Subagent, Target: readField("agent_name")}
	}
	if name, ok := strings.CutPrefix(tool, "mcp_"); ok {
		server, name, _ := strings.Cut(name, "_")
		return agents.NewMCPCall(server, name, args)
	}
	return turn.Call{Tool: turn.Other, Target: tool}
}

func findFirstURL(text string) string {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, `"'()<>.,;`)
		if agents.HasAnyPrefix(word, "https://", "http://") {
			return word
		}
	}
	return ""
}

// isFailureOutput checks the header and trailer of a shell command's output, which are the only indication of failure.
func isFailureOutput(output string) bool {
	if agents.HasAnyPrefix(strings.TrimPrefix(output, "<untrusted_context>\n"), "Command was cancelled", "Command was automatically cancelled") {
		return true
	}
	const trailerBytes = 160
	const label = "\nExit Code: "
	trailer := output[max(0, len(output)-trailerBytes):]
	_, exitCode, found := strings.CutLast(trailer, label)
	return found && !agents.HasAnyPrefix(exitCode, "0", "(none)")
}

// extractErrorText returns what a failed command printed, without the labels and the trailer that Gemini CLI adds to output.
// It returns "" for a cancelled command, which has no exit code.
func extractErrorText(output string) string {
	output, _, hasExitCode := strings.CutLast(output, "\nExit Code: ")
	if !hasExitCode {
		return ""
	}
	if _, after, found := strings.Cut(output, "Output: "); found {
		output = after
	}
	return strings.TrimPrefix(strings.TrimSuffix(output, "\nError: (none)"), "(empty)")
}
