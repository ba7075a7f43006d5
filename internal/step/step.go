// Package step normalises a tool call to steps that are identical across runs of a task: `cd x && uv
// run pytest -k foo | tail` has the template "pytest" and the class Checks.
//
// The hook links this package, so its tables are switch statements and string constants, which need no initialisation.
package step

import (
	"slices"
	"strings"

	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// Class is the category of a step's side effects. A greater value has more side effects.
type Class int

// The step classes.
const (
	Reads  Class = iota // is read-only
	Checks              // builds, tests, lints or formats
	Edits               // changes a file
	Effect              // has any other or an unknown side effect
)

func (c Class) String() string { return [...]string{"reads", "checks", "edits", "effect"}[c] }

// EditSource is the template of an edit to a file that is neither documentation nor configuration.
const EditSource = "edit"

// Step is one normalised command or tool call.
type Step struct {
	// Template is the step without its variable arguments: "git push", "gh api POST repos/*/*/issues",
	// "release.sh", "edit CHANGELOG.md", "mcp linear/create_issue", "skill commit".
	Template string
	Class    Class
	// Dangerous is true for an operation that is hard to undo: forcing, deploying, publishing or deleting data.
	Dangerous bool
	// Failed is true if the call failed. Which of its steps failed is unknown.
	Failed bool

	// Command is the pipeline, loop or condition that the step is part of, as
	// written. It is empty for a tool other than the shell.
	Command string
	// Dir is the directory that an earlier cd in the same call selected, as written.
	Dir string
	// Setup holds the earlier commands of the same call that set variables, as written.
	Setup []string
	// File is the file that is read or edited, where that is known.
	File string
}

// ParseCall returns the steps of call in order: several for a compound command, and none for agentInternalTools.
func ParseCall(call turn.Call) []Step {
	steps := parseCallSteps(call)
	for i := range steps {
		steps[i].Failed = call.Failed
		if program, _, _ := strings.Cut(steps[i].Template, " "); call.Tool == turn.Shell && slices.Contains(call.Args, program) {
			steps[i].Template = program // the program's first argument is a value, not a subcommand
		}
	}
	return steps
}

func parseCallSteps(call turn.Call) []Step {
	template := strings.TrimSpace(string(call.Tool) + " " + call.Target)
	switch call.Tool {
	case turn.Shell:
		return parseShellSteps(call.Target)
	case turn.Read:
		return []Step{{Template: string(turn.Read), File: call.Target}}
	case turn.Search, turn.Web:
		return []Step{{Template: template}}
	case turn.Edit:
		return newEditSteps(call.Target)
	case turn.MCP:
		name := call.Target[strings.LastIndexByte(call.Target, '/')+1:]
		if isAgentInternalTool(name) {
			return nil
		}
		class, isDangerous := classifyName(name)
		return []Step{{Template: template, Class: class, Dangerous: isDangerous}}
	case turn.Skill:
		_, isDangerous := classifyName(call.Target)
		return []Step{{Template: template, Class: Effect, Dangerous: isDangerous}}
	case turn.Subagent:
		// The calls of a built-in subagent are recorded separately, and are more specific than its type.
		if call.Target == "" || containsWord(builtinSubagents, strings.ToLower(call.Target)) {
			return []Step{{Template: string(turn.Subagent)}}
		}
		if slices.ContainsFunc(splitName(call.Target), func(part string) bool { return containsWord(readOnlySubagentWords, part) }) {
			return []Step{{Template: template}}
		}
		return []Step{{Template: template, Class: Effect}}
	}
	if !isName(call.Target) || isAgentInternalTool(call.Target) {
		return nil
	}
	class, isDangerous := classifyName(call.Target)
	return []Step{{Template: "tool " + call.Target, Class: class, Dangerous: isDangerous}}
}

const builtinSubagents = "explore plan general-purpose bash default explorer worker generalist codebase_investigator " +
	"claude-code-guide cli_help"

const readOnlySubagentWords = "explorer researcher research locator finder analyzer analyst"

func isAgentInternalTool(tool string) bool {
	return containsWord(agentInternalTools, strings.ToLower(strings.ReplaceAll(tool, "_", "")))
}

// agentInternalTools lists the tools that only manage an agent's own state, in lower case and without underscores.
const agentInternalTools = "todowrite todoread writetodos updateplan updatetopic taskcreate taskupdate tasklist taskget " +
	"taskoutput taskstop enterplanmode exitplanmode askuserquestion askuser requestuserinput toolsearch mcpsearch " +
	"bashoutput killshell killbash agentoutputtool writestdin wait waitagent closeagent resumeagent sendinput " +
	"sendmessage teamcreate teamdelete enterworktree exitworktree monitor sleep schedulewakeup structuredoutput " +
	"listmcpresourcestool listmcpresources completetask savememory"

func containsWord(list, word string) bool { return wordlist.Has(list, word) }
