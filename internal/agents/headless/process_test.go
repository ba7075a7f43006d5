//go:build unix

package headless

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// newScriptProcess returns a fake agent that runs code. Each "reply" in its output
// is a turn of 100 tokens, and "end" marks completion.
func newScriptProcess(code string) Process {
	return Process{Program: "sh", Args: []string{"-c", code}, ReadStatus: func(stdout []byte) Status {
		turnCount := bytes.Count(stdout, []byte("reply"))
		return Status{
			Response: string(stdout), TurnCount: turnCount, Usage: Usage{Input: int64(100 * turnCount)},
			IsComplete: bytes.Contains(stdout, []byte("end")),
		}
	}}
}

func newTask(t *testing.T) Task {
	return Task{Dir: t.TempDir(), Env: os.Environ(), Budget: Budget{Tokens: 1000}}
}

func TestRunPassesInputAndDisablesRecording(t *testing.T) {
	process := newScriptProcess(`cat; echo " $SPOTTER_DISABLE end"`)
	process.Input = "--a $(prompt)"
	if result, err := process.Run(t.Context(), newTask(t)); err != nil || result.Response != "--a $(prompt) 1 end\n" {
		t.Errorf("got %q, %v", result.Response, err)
	}
}

func TestRunStopsAtLimits(t *testing.T) {
	// Like a real agent, the script reports completion when it is interrupted.
	const infiniteLoop = `trap 'echo end; exit' INT; echo reply reply; while :; do sleep 0.05; done`
	for name, test := range map[string]struct {
		turnCount int
		budget    Budget
		expected  error
	}{
		"tokens":  {0, Budget{Tokens: 150}, ErrOverBudget},
		"dollars": {0, Budget{Tokens: 1000, Dollars: 0.001, Price: Price{Input: 10}}, ErrOverBudget},
		"turns":   {2, Budget{Tokens: 1000}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			process, task := newScriptProcess(infiniteLoop), newTask(t)
			process.NeedsTurnLimit, task.MaxTurns, task.Budget = true, test.turnCount, test.budget
			if result, err := process.Run(t.Context(), task); !errors.Is(err, test.expected) || result.Usage.TotalTokens() != 200 {
				t.Errorf("got %v after %d tokens, expected %v", err, result.Usage.TotalTokens(), test.expected)
			}
		})
	}
}

func TestExitWithoutResultReturnsLastStderrLine(t *testing.T) {
	for code, expected := range map[string]string{
		"echo warning >&2; echo not logged in >&2; exit 1": "sh: not logged in",
		"true": "ended without a result (exit status 0)",
	} {
		if _, err := newScriptProcess(code).Run(t.Context(), newTask(t)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

func TestChildrenThatIgnoreSIGINTAreKilled(t *testing.T) {
	task := newTask(t)
	pipe := filepath.Join(task.Dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	childExited := make(chan struct{})
	go func() {
		defer close(childExited)
		// Open returns when the child has started, and the read reaches EOF when it has exited.
		pipeReader, _ := os.Open(pipe)
		defer pipeReader.Close()
		cancel()
		_, _ = io.Copy(io.Discard, pipeReader)
	}()
	if _, err := newScriptProcess(`(trap '' INT; exec sleep 1000 >pipe 2>&1) & wait`).Run(ctx, task); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-childExited
}

func TestEstimateCostUsesCachedTokenPrice(t *testing.T) {
	if actual := (Price{2, 0.5, 10}).estimateCost(Usage{Input: 3e6, Cached: 2e6, Output: 1e6}).Dollars; actual != 13 {
		t.Errorf("got $%v", actual)
	}
}

func TestErrorLineIsPreferredToTheAdviceAfterIt(t *testing.T) {
	for stderr, expected := range map[string]string{"": "", "warning\nout of memory\n": "out of memory", "Error: no login\n\n  Run login\n": "Error: no login"} {
		if actual := extractErrorLine([]byte(stderr)); actual != expected {
			t.Errorf("extractErrorLine(%q) = %q, expected %q", stderr, actual, expected)
		}
	}
}
