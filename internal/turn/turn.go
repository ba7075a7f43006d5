// Package turn defines the agent-independent types for events, turns and tool calls.
package turn

import (
	"strings"
	"time"
)

// Turn is a typed prompt and the tool calls that follow it. All its text is redacted. A
// turn without a prompt is a routine that the user ran in a shell.
type Turn struct {
	ID      int64
	Agent   string
	Session string
	Project string // the repository's root; empty when unknown
	Time    time.Time
	Prompt  string
	Calls   []Call
}

// Runs holds a pattern's turns by run and by part of a workflow, oldest run first.
type Runs = [][][]Turn

// Tool is the agent-independent category of a tool call.
type Tool string

// The Tool values. Each comment gives the content of Call.Target.
const (
	Shell    Tool = "shell"    // the command line
	Read     Tool = "read"     // the file, relative to the project
	Search   Tool = "search"   // empty
	Edit     Tool = "edit"     // the file, relative to the project
	Web      Tool = "web"      // the domain; empty for a web search
	MCP      Tool = "mcp"      // "server/tool"
	Skill    Tool = "skill"    // the skill's name
	Subagent Tool = "subagent" // the subagent's type
	Other    Tool = "other"    // the agent's own name for the tool
)

// Call is one tool invocation.
type Call struct {
	Tool   Tool   `json:"tool"`
	Target string `json:"target,omitempty"`
	// Args are an MCP tool's argument names, never their values. In a shell routine, they are the programs whose first word varies.
	Args   []string `json:"args,omitempty"`
	Failed bool     `json:"failed,omitempty"`
	// ErrorText is the output of a failed call. An adapter sets it on a Called, CallFailed or ShellErrored event, and the
	// recorder replaces it with Cause before any write.
	ErrorText string `json:"-"`
	// Cause is the errorclass.Cause of a failed shell call, or empty if no instruction could prevent the failure.
	// Where a pipe hid the exit status, Cause is set and Failed is false.
	Cause string `json:"cause,omitempty"`
}

// ParseSlashCommand splits a prompt of the form "/name args". name is empty for any
// other prompt, including one that starts with an absolute path.
func ParseSlashCommand(prompt string) (name, args string) {
	rest, ok := strings.CutPrefix(prompt, "/")
	if !ok {
		return "", ""
	}
	name = rest
	if end := strings.IndexAny(rest, " \t\r\n"); end >= 0 {
		name, args = rest[:end], strings.TrimSpace(rest[end:])
	}
	if name == "" || strings.ContainsAny(name, `/\*`) {
		return "", ""
	}
	return name, args
}
