// Package agents defines the interfaces of a coding agent adapter, and the
// helpers that adapters share. Each adapter is a subpackage.
package agents

import (
	"time"

	"spotter/internal/skill"
	"spotter/internal/turn"
)

// Agent is one coding agent. The hook binary links every implementation, so
// none may do work, or import a package that does work, at start-up.
type Agent interface {
	// Name is the agent's identifier on the command line, such as "claude".
	Name() string
	// Title is the display name, such as "Claude Code".
	Title() string
	// IsPresent reports whether the agent is installed on this machine.
	IsPresent() bool
	// PathVariables returns the names of the environment variables that relocate the agent's files.
	PathVariables() []string

	// DecodeHook converts one hook payload to zero or more events. payload may be
	// truncated, and the caller sets missing timestamps.
	DecodeHook(payload []byte) ([]turn.Event, error)
	// FormatDraftCommand returns the command that the user types to save the pattern with this id.
	FormatDraftCommand(id string) string

	LogSource
	// SearchPaths returns the agent's skill and instruction paths for project, or the user-level paths if project is empty.
	SearchPaths(project string) skill.SearchPaths

	Installer
}

// HookCommander is implemented by an agent whose prompt hook can answer spotter's slash commands without the model.
type HookCommander interface {
	// HookCommandPrefix is the text before the command's name in such a prompt.
	HookCommandPrefix() string
}

// HookReplier is implemented by an agent that ignores the systemMessage field of a hook's reply.
type HookReplier interface {
	// BuildHookReply returns the JSON object that shows message to the user and not to the model.
	BuildHookReply(message string) map[string]string
}

// LogSource locates an agent's session logs. Each is also a LineLogSource or a DatabaseLogSource.
type LogSource interface {
	// LogRoots returns the directories that contain the logs.
	LogRoots() []string
	// IsLog reports whether path, which is under a log root, is a session log.
	IsLog(path string) bool
}

// LineLogSource reads logs that are append-only files with one record per line, at any depth under a log root.
type LineLogSource interface {
	// NewLogReader returns a reader for the log at path. state is empty, or the State of an earlier reader to resume from.
	NewLogReader(path, state string) LogReader
}

// DatabaseLogSource reads logs that are SQLite databases, directly in a log root. Its
// IsLog also accepts a database's write-ahead log, whose path ends in sqlitefile.WALSuffix.
type DatabaseLogSource interface {
	// ReadDatabase reads the records that changed since request.State, and returns the state to resume from.
	// The state is stored, so it must contain no prompt or tool output.
	ReadDatabase(request DatabaseRequest) (state string, err error)
}

// DatabaseRequest holds the parameters of ReadDatabase.
type DatabaseRequest struct {
	Path string
	// State is empty, or the result of an earlier call.
	State string
	// MinTime allows the reader to skip sessions that were last updated before it.
	MinTime time.Time
	// OnEvents receives events in order, and the fraction of the work that is done. Reading stops if it returns false.
	OnEvents func(events []turn.Event, progress float64) bool
	// OnSkip receives an error that names a table or a type of record that was skipped.
	OnSkip func(error)
}

// LogReader decodes one log, a complete line at a time.
type LogReader interface {
	// DecodeLine appends the events of line to events. line is valid only during the call,
	// and may be truncated. Records of unknown types yield no event.
	DecodeLine(events []turn.Event, line []byte) []turn.Event
	// State returns the serialized state from which a later reader can resume. It is
	// stored, so it must contain no prompt or tool output.
	State() string
}

// SkipReporter is implemented by a LogReader that can tell an unknown record from an irrelevant one.
type SkipReporter interface {
	// SkippedRecords returns the records that DecodeLine did not recognize.
	SkippedRecords() SkipCounts
}

// Binaries holds the stable paths and the version of spotter's executables.
type Binaries struct {
	CLI     string
	Hook    string
	Version string
}

// Installer manages spotter's entries in an agent's configuration.
type Installer interface {
	// Install adds or updates spotter's entries, and returns the manual steps that remain for the user. It is idempotent.
	Install(Binaries) (manualSteps []string, err error)
	// Uninstall removes spotter's entries and no others.
	Uninstall(Binaries) error
	// IsInstalled reports whether spotter's entries exist, without starting the agent.
	IsInstalled(Binaries) bool
	// Check verifies each condition that the agent requires to run the hook.
	Check(Binaries) []Finding
}

// Finding is one result of a health check.
type Finding struct {
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"` // empty if the check passed
}

// ListManualSteps returns the finding's detail and fix in the form that Install returns, or nil if it passed.
func (f Finding) ListManualSteps() []string {
	if f.Fix == "" {
		return nil
	}
	return []string{f.Detail + ": " + f.Fix}
}
