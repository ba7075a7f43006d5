package shellhistory

import (
	"fmt"
	"time"

	"spotter/internal/codec"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/matcher/routine"
	"spotter/redact"
	"spotter/store"
)

// maxRunsPerScan limits the runs that one scan records. It is divided equally
// among the routines, each of which keeps its newest runs.
const maxRunsPerScan = 2000

// eventBuilder converts the runs of one scan to events, so that each run is recorded once.
//
// A recent run with a timestamp is deduplicated by that timestamp, regardless of changes to the
// file. Any other run is recorded only if it follows the cursor or its routine is new. This also
// prevents erased and expired runs from being recorded again.
type eventBuilder struct {
	now           time.Time
	retention     time.Duration
	excluded      store.ExcludedIntervals
	cursor        scanCursor
	firstNewIndex int
	modTime       time.Time
	// storedCallCounts is keyed by the time of each stored run, in Unix milliseconds.
	storedCallCounts map[int64]int
}

func (builder eventBuilder) buildEvents(routines []routine.Routine, commands []turn.ShellCommand) []turn.Event {
	var events []turn.Event
	for _, detected := range routines {
		isRoutineRecorded := builder.cursor.hasRoutine(detected)
		for _, run := range detected.Runs[max(0, len(detected.Runs)-maxRunsPerScan/len(routines)):] {
			if runTime, shouldRecord := builder.selectRunTime(run, isRoutineRecorded); shouldRecord {
				events = append(events, builder.buildTurnEvents(run, detected.VariableArgPrograms, runTime, commands[run.SessionStartIndex].Time)...)
			}
		}
	}
	return events
}

// selectRunTime returns the timestamp to store for run, and whether to record it.
func (builder eventBuilder) selectRunTime(run routine.Run, isRoutineRecorded bool) (runTime time.Time, shouldRecord bool) {
	runTime, isNew := run.Commands[0].Time, run.EndIndex >= builder.firstNewIndex
	// Event IDs cannot detect every stored run, because they change when the redaction rules do.
	if !runTime.IsZero() && builder.storedCallCounts[runTime.UnixMilli()] >= len(run.Commands) {
		return runTime, false
	}
	isRecent := builder.now.Sub(runTime) < builder.retention
	switch {
	case !runTime.IsZero():
	case isNew:
		runTime = builder.modTime
	default:
		runTime = builder.cursor.ModTime
	}
	if !isRecent && isRoutineRecorded && !isNew || builder.excluded.Contains(run.Commands[0].Dir, runTime) {
		return runTime, false
	}
	// The user requested this scan, so a run older than the retention period is redated to the middle of that period.
	if builder.now.Sub(runTime) >= builder.retention {
		runTime = builder.now.Add(-builder.retention / 2)
	}
	if runTime.After(builder.now) {
		runTime = builder.now
	}
	return runTime, true
}

func (builder eventBuilder) buildTurnEvents(run routine.Run, variableArgPrograms []string, runTime, sessionStart time.Time) []turn.Event {
	firstCommand := run.Commands[0]
	prompt := turn.Event{Kind: turn.Prompted, Agent: agentName, Time: runTime, Dir: firstCommand.Dir, Session: fmt.Sprint(SessionPrefix, sessionStart.Unix())}
	if firstCommand.Time.IsZero() {
		// Without timestamps, sessions cannot be determined, so each run gets its own.
		prompt.Session = fmt.Sprintf("%s%x", SessionPrefix, builder.hashCommand(run, len(run.Commands)-1))
	}
	prompt.ID = fmt.Sprint(builder.hashCommand(run, 0))
	events := []turn.Event{prompt}
	for i, command := range run.Commands {
		call := prompt
		call.Kind, call.ID = turn.Called, fmt.Sprint(builder.hashCommand(run, i))
		call.Call = turn.Call{Tool: turn.Shell, Target: command.Text, Args: variableArgPrograms, Failed: command.Failed}
		events = append(events, call)
	}
	return events
}

// hashCommand returns the ID of run.Commands[i]. It hashes the redacted text,
// because a hash of a secret can be brute-forced.
func (builder eventBuilder) hashCommand(run routine.Run, i int) int64 {
	command := run.Commands[i]
	position := fmt.Sprint(command.Time.Unix())
	if command.Time.IsZero() {
		position = fmt.Sprint(builder.cursor.ScanCount, run.EndIndex, i)
	}
	return codec.Hash(position, step.TruncateCommand(command.Text, redact.Text))
}
