package failures

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/codec"
	"spotter/internal/errorclass"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

const (
	// maxLookahead is the number of shell calls after a failure that may contain its correction.
	maxLookahead = 8
	// maxFailuresPerTurn, and the numbers of commands that are compared for each failure, limit the cost of one turn.
	maxFailuresPerTurn   = 32
	maxCandidateCount    = 8
	maxLaterCommandCount = 64
)

// observation is one failed call with its cause.
type observation struct {
	causes []cause // by error, then by remedy; failures that share any of them have one cause
	head   string  // the command that failed, where the occurrence's subject is a description
	occurrence
}

// TurnFeatures holds the failures of one turn.
type TurnFeatures struct {
	turnID       int64
	observations []observation
	hasCause     bool // an earlier version of the turn may have had observations
}

// Extract returns the failures of t. It parses no command of a turn that has none.
func Extract(t turn.Turn) TurnFeatures {
	features, failureCount := TurnFeatures{turnID: t.ID}, 0
	commandsByScript := map[string][]command{}
	parseScript := func(script string) []command {
		if _, isParsed := commandsByScript[script]; !isParsed {
			commandsByScript[script] = parseCommands(script, t.Project)
		}
		return commandsByScript[script]
	}
	for i, call := range t.Calls {
		if call.Tool != turn.Shell || call.Cause == "" || failureCount == maxFailuresPerTurn {
			continue
		}
		features.hasCause, failureCount = true, failureCount+1
		f := failedCall{Cause: errorclass.Parse(call.Cause), script: call.Target, project: t.Project, commands: parseScript(call.Target)}
		if !call.Failed && !f.explainsHiddenError() {
			continue
		}
		f.collectLaterCommands(t.Calls[i+1:], parseScript)
		for _, o := range f.listObservations() {
			o.turnID, o.session, o.unixMillis, o.callCount = t.ID, codec.Hash(t.Session), t.Time.UnixMilli(), 1
			features.observations = append(features.observations, o)
		}
	}
	return features
}

// failedCall is a failed shell call and the commands that ran after it.
type failedCall struct {
	errorclass.Cause
	script, project    string
	commands, later    []command
	candidates         []command // the commands that may have caused the failure
	subject            string    // the word of a command that the error named
	isFollowedBySearch bool      // the agent used its search tool before its next shell call
}

func (f *failedCall) collectLaterCommands(calls []turn.Call, parseScript func(string) []command) {
	shellCallCount, isAfterEdit, directoryChange := 0, false, ""
	for _, call := range calls {
		f.isFollowedBySearch = f.isFollowedBySearch || call.Tool == turn.Search && shellCallCount == 0
		if isAfterEdit = isAfterEdit || call.Tool == turn.Edit; call.Tool != turn.Shell {
			continue
		}
		if shellCallCount++; shellCallCount > maxLookahead {
			return
		}
		if call.Cause != "" {
			continue
		}
		commands := parseScript(call.Target)
		if !strings.HasPrefix(call.Target, "cd ") {
			commands = parseScript(directoryChange + call.Target)
		} else if directoryChange = ""; len(commands) == 0 && !call.Failed {
			directoryChange = call.Target + "\n" // a cd by itself is for the following calls
		}
		for _, c := range commands {
			// A check that reports failures has at least started.
			if c.isAfterEdit, c.hasFailed = isAfterEdit, call.Failed; !c.hasFailed || f.Class != errorclass.Unclassified && c.isCheck() {
				f.later = append(f.later, c)
			}
			if len(f.later) == maxLaterCommandCount {
				return
			}
		}
	}
}

// explainsHiddenError reports whether the script of a successful call could have caused its error, which it may otherwise have read from a file.
// selectCandidates and refineClass check the classes other than errorclass.UnmatchedGlob.
func (f *failedCall) explainsHiddenError() bool {
	return f.Class != errorclass.UnmatchedGlob || slices.ContainsFunc(f.commands, func(c command) bool {
		return slices.ContainsFunc(c.args, func(arg string) bool { return strings.ContainsAny(arg, "*?[") && c.isUnquoted(arg) })
	})
}

func (f *failedCall) hasProgram(programs string) bool {
	return slices.ContainsFunc(f.commands, func(c command) bool { return wordlist.Has(programs, c.getProgram()) })
}

// selectCandidates sets f.candidates and f.subject, and corrects f.Class if the error names no command of f.
func (f *failedCall) selectCandidates() {
	if f.Class == errorclass.Unclassified || f.Class == errorclass.MissingFile || f.Class == errorclass.MissingModule || f.Hash == "" {
		f.candidates = slices.DeleteFunc(slices.Clone(f.commands), command.isUtility)
		return
	}
	for _, c := range f.commands {
		if word := c.findWord(f.Hash); word != "" && (f.Class != errorclass.CommandNotFound || slices.Contains(c.launcher, word)) {
			f.candidates, f.subject = []command{c}, word
			return
		}
	}
	if f.Class == errorclass.CommandNotFound {
		// A package script started the missing program.
		f.Class, f.candidates = errorclass.MissingDependency, slices.DeleteFunc(slices.Clone(f.commands), func(c command) bool { return !isPackageManager(c.getProgram()) })
	}
}

// ListFailedCommands returns the commands of t, up to their subcommands, that failed for a cause that an instruction could prevent.
func ListFailedCommands(t turn.Turn) (heads []string) {
	for _, o := range Extract(t).observations {
		if !o.isTentative {
			heads = append(heads, cmp.Or(o.head, o.subject))
		}
	}
	slices.Sort(heads)
	return slices.Compact(heads)
}
