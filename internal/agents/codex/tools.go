package codex

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// parseToolCalls converts a tool name and input, from a hook payload or a legacy log, to calls.
func parseToolCalls(tool string, input gjson.Result) []turn.Call {
	switch tool {
	case "Bash", "shell", "shell_command", "container.exec":
		return parseShellCalls(formatCommandLine(input.Get("command")))
	case "exec_command":
		return parseShellCalls(input.Get("cmd").Str)
	case "apply_patch":
		return parsePatchCalls(cmp.Or(input.Str, input.Get("command").Str, input.Get("input").Str))
	case "view_image":
		return []turn.Call{{Tool: turn.Read, Target: input.Get("path").Str}}
	case "exec", "wait", "write_stdin":
		return nil // these tools only wrap or wait for other calls
	}
	if name, ok := strings.CutPrefix(tool, "mcp__"); ok {
		server, name, _ := strings.Cut(name, "__")
		return []turn.Call{newMCPCall(server, name, input)}
	}
	// A hook payload prefixes the tool name with its namespace, without a separator.
	if strings.HasSuffix(tool, "spawn_agent") {
		return []turn.Call{{Tool: turn.Subagent, Target: input.Get("agent_type").Str}}
	}
	if strings.HasSuffix(tool, "wait_agent") {
		return nil
	}
	return []turn.Call{{Tool: turn.Other, Target: tool}}
}

// newMCPCall replaces hyphens with underscores, because hook payloads contain only that form of the names.
func newMCPCall(server, tool string, args gjson.Result) turn.Call {
	return agents.NewMCPCall(strings.ReplaceAll(server, "-", "_"), strings.ReplaceAll(tool, "-", "_"), args)
}

// formatCommandLine returns the script argument if command invokes a shell,
// and otherwise its quoted words joined by spaces.
func formatCommandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	words := command.Array()
	if last := len(words) - 1; last >= 2 && isShell(words[0].Str) && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, words[last-1].Str) {
		return words[last].Str
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = step.ShellQuote(word.Str)
	}
	return strings.Join(quoted, " ")
}

func isShell(program string) bool {
	name := strings.TrimSuffix(strings.ToLower(path.Base(toForwardSlashes(program))), ".exe")
	return strings.HasSuffix(name, "sh") && name != "ssh" || name == "powershell" || name == "cmd"
}

func toForwardSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// parseShellCalls returns the calls for command. It detects two operations that Codex performs through
// the shell: applying a patch, and invoking a skill by reading its SKILL.md.
func parseShellCalls(command string) []turn.Call {
	if before, patch, ok := strings.Cut(command, "*** Begin Patch\n"); ok && strings.Contains(before, "apply_patch") {
		return parsePatchCalls(patch)
	}
	shell := turn.Call{Tool: turn.Shell, Target: command}
	if !strings.Contains(command, "SKILL.md") || strings.Contains(command, ">") ||
		!agents.HasAnyPrefix(command, "cat ", "sed -n ", "head ", "nl ", "Get-Content ") {
		return []turn.Call{shell}
	}
	var calls []turn.Call
	for word := range strings.FieldsSeq(toForwardSlashes(command)) {
		skillDir, isSkill := strings.CutSuffix(strings.Trim(word, `'";`), "/SKILL.md")
		if isSkill && strings.Contains(skillDir, "/skills/") && !strings.ContainsAny(path.Base(skillDir), "*$") {
			calls = append(calls, turn.Call{Tool: turn.Skill, Target: path.Base(skillDir)})
		}
	}
	if len(calls) == 0 || strings.ContainsAny(command, ";&\n") {
		calls = append(calls, shell)
	}
	return calls
}

// parsePatchCalls returns an edit for each file in patch.
func parsePatchCalls(patch string) []turn.Call {
	names := agents.ListPatchedFiles(patch)
	for i, name := range names {
		names[i] = path.Clean(name)
	}
	return newEditCalls(names)
}

// parseChangeCalls returns an edit for each key of a log record's "changes" object.
func parseChangeCalls(changes gjson.Result) []turn.Call {
	var names []string
	for name := range changes.ForEach {
		names = append(names, name.Str)
	}
	return newEditCalls(names)
}

// newEditCalls returns one edit per name. It sorts names, because the file order in a log is not deterministic.
func newEditCalls(names []string) (calls []turn.Call) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		calls = append(calls, turn.Call{Tool: turn.Edit, Target: name})
	}
	return calls
}

// appendCalls appends calls, which come from one tool use. Their ids derive from
// id and the index, so that the hook and the log agree.
func appendCalls(events []turn.Event, event turn.Event, id string, calls ...turn.Call) []turn.Event {
	isFailed, errorText := event.Call.Failed, event.Call.ErrorText
	for i, call := range calls {
		event.Kind, event.ID, event.Call = turn.Called, formatCallID(id, i), call
		event.Call.Failed, event.Call.ErrorText = isFailed, errorText
		events = append(events, event)
	}
	return events
}

// appendRejections appends a rejection for each of the callCount calls of one tool use.
func appendRejections(events []turn.Event, event turn.Event, id string, callCount int) []turn.Event {
	for i := range callCount {
		event.Kind, event.ID = turn.CallRejected, formatCallID(id, i)
		events = append(events, event)
	}
	return events
}

func formatCallID(id string, index int) string {
	if index == 0 || id == "" {
		return id
	}
	return id + "/" + strconv.Itoa(index)
}

// isRejection reports whether message is what Codex tells the model in place of
// the output of a call that the user denied or interrupted. Real output has a header or more lines.
func isRejection(message string) bool {
	if strings.HasPrefix(message, "Wall time: ") {
		_, message, _ = strings.Cut(message, "\n")
	}
	message = strings.TrimSpace(message)
	return !strings.Contains(message, "\n") && (message == "aborted" || strings.Contains(message, "rejected by user") ||
		agents.HasAnyPrefix(message, "aborted by user", "user rejected MCP tool call", "user cancelled MCP tool call"))
}
