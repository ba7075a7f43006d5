package headless

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// pollInterval is much shorter than the latency of a model reply.
	pollInterval = 50 * time.Millisecond
	// shutdownTimeout is the time that an interrupted agent has to stop its commands and report its usage.
	shutdownTimeout = 3 * time.Second
)

// Process is one execution of an agent's program.
type Process struct {
	Program string
	Args    []string
	Env     []string // appended to Task.Env
	Input   string
	// ReadStatus returns the current status, from the standard output so far or from the agent's files.
	ReadStatus func(stdout []byte) Status
	// NeedsTurnLimit makes Run enforce Task.MaxTurns, for a program that has no such option.
	NeedsTurnLimit bool
}

// Status is the partial or final result of a run.
type Status struct {
	Result
	// IsComplete is true if the agent finished normally. Failure is the error that it reported.
	IsComplete bool
	Failure    error
}

// Run starts the program, and stops it and its children when ctx is done or a limit of task is reached.
func (p Process) Run(ctx context.Context, task Task) (Result, error) {
	processCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	var stdout, stderr syncBuffer
	cmd := exec.CommandContext(processCtx, p.Program, p.Args...)
	cmd.Dir, cmd.Env = task.Dir, slices.Concat(task.Env, p.Env, []string{"PWD=" + task.Dir, "SPOTTER_DISABLE=1"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(p.Input), &stdout, &stderr, shutdownTimeout
	killChildren := configureProcessGroup(cmd)
	if err := cmd.Start(); err != nil {
		return Result{}, cmp.Or(context.Cause(ctx), fmt.Errorf("start %s: %w", p.Program, err))
	}
	defer killChildren()

	readStatus := func() Status {
		status := p.ReadStatus(stdout.bytes())
		status.Usage = task.Budget.Price.estimateCost(status.Usage)
		return status
	}
	isAtTurnLimit := func(s Status) bool { return p.NeedsTurnLimit && task.MaxTurns > 0 && s.TurnCount >= task.MaxTurns }
	exitDescription := pollUntilExit(cmd, func() {
		if status := readStatus(); !status.IsComplete && (isAtTurnLimit(status) || !task.Budget.AllowsUsage(status.Usage)) {
			cancel()
		}
	})
	switch status := readStatus(); {
	case ctx.Err() != nil:
		return status.Result, context.Cause(ctx)
	case isAtTurnLimit(status):
		return status.Result, nil
	case processCtx.Err() != nil:
		// An agent may report success for an interrupted run.
		return status.Result, ErrOverBudget
	case status.IsComplete || status.Failure != nil:
		return status.Result, status.Failure
	default:
		return status.Result, fmt.Errorf("%s: %s", p.Program, cmp.Or(extractErrorLine(stderr.bytes()), exitDescription))
	}
}

// pollUntilExit calls poll every pollInterval until cmd exits, and returns a description of the exit status.
func pollUntilExit(cmd *exec.Cmd, poll func()) string {
	done := make(chan struct{})
	go func() {
		// Agents exit with 1 at their turn limit and with 0 after some failures, so the exit status is ignored.
		_ = cmd.Wait()
		close(done)
	}()
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-tick:
			poll()
		case <-done:
			return "ended without a result (" + cmd.ProcessState.String() + ")"
		}
	}
}

// extractErrorLine returns the last line of stderr that starts with "Error:", which advice may follow, or else the last line.
func extractErrorLine(stderr []byte) string {
	lines := strings.Split(strings.TrimSpace(string(stderr)), "\n")
	for _, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, "Error:") {
			return line
		}
	}
	return lines[len(lines)-1]
}

// syncBuffer is an append-only buffer that is safe for concurrent reads and writes.
type syncBuffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *syncBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, data...)
	return len(data), nil
}

func (b *syncBuffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data
}
