package routine

import (
	"slices"
	"strings"
	"time"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

const (
	// maxIdleDuration is the idle time that ends a shell session. It allows for a slow build between two steps.
	maxIdleDuration = 30 * time.Minute
	// maxSessionDuration ends a session that has no idle period, as in a history that several machines share.
	maxSessionDuration = 12 * time.Hour
	// maxGapCommandCount is the maximum number of other commands between two steps of a routine.
	maxGapCommandCount = 12
)

// history is the sequence of steps that can be part of a routine.
type history struct {
	commands           []turn.ShellCommand
	commandTypeIDs     [][]int // indexed like commands
	stepTypes          []stepType
	recurringTypeCount int // number of step types that occur in steps
	steps              []occurrence
}

// occurrence is one execution of a step, or several consecutive ones.
type occurrence struct {
	typeID                    int
	firstCommand, lastCommand int // indexes into history.commands
	sessionStart              int
	isAfterBreak              bool // no run can include both this step and the previous one
	isClaimed                 bool
}

func newHistory(commands []turn.ShellCommand) *history {
	h := &history{commands: slices.Clone(commands), commandTypeIDs: make([][]int, len(commands))}
	sessionStarts := splitSessions(h.commands)
	h.assignStepTypes()
	h.mergeVariableArgTypes()
	isAfterBreak := true
	for i, command := range h.commands {
		isAfterBreak = isAfterBreak || sessionStarts[i] == i || command.Terminal != h.commands[i-1].Terminal
		for _, typeID := range h.commandTypeIDs[i] {
			if h.stepTypes[typeID].count >= pattern.MinRunCount && !h.isTypo(i) {
				h.addOccurrence(occurrence{typeID: typeID, firstCommand: i, lastCommand: i, sessionStart: sessionStarts[i], isAfterBreak: isAfterBreak})
				isAfterBreak = false
			}
		}
	}
	return h
}

func (h *history) addOccurrence(step occurrence) {
	if len(h.steps) > 0 {
		previous := &h.steps[len(h.steps)-1]
		step.isAfterBreak = step.isAfterBreak || step.firstCommand-previous.lastCommand > maxGapCommandCount+1
		if !step.isAfterBreak && step.typeID == previous.typeID {
			previous.lastCommand = step.lastCommand
			return
		}
	}
	t := &h.stepTypes[step.typeID]
	if len(t.positions) == 0 {
		h.recurringTypeCount++
	}
	t.positions, h.steps = append(t.positions, len(h.steps)), append(h.steps, step)
}

// splitSessions returns, for each of commands, the index of the first command of its
// shell session. It also sorts each session by terminal, in place.
func splitSessions(commands []turn.ShellCommand) []int {
	sessionStarts, start := make([]int, len(commands)), 0
	for i, command := range commands {
		sessionStarts[i] = start
		if i+1 == len(commands) || isSessionEnd(command, commands[i+1]) || command.Time.Sub(commands[start].Time) > maxSessionDuration {
			slices.SortStableFunc(commands[start:i+1], func(a, b turn.ShellCommand) int { return strings.Compare(a.Terminal, b.Terminal) })
			start = i + 1
		}
	}
	return sessionStarts
}

func isSessionEnd(command, next turn.ShellCommand) bool {
	return command.Text == "exit" || command.Text == "logout" || next.Time.Sub(command.Time).Abs() > maxIdleDuration
}
