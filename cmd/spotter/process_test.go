package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/store"
)

// testEnv runs spotter and spotter-hook as subprocesses with a temporary home directory.
type testEnv struct {
	*testing.T
	dir       string
	home      config.Home
	variables []string
}

func newTestEnv(t *testing.T) *testEnv {
	dir := t.TempDir()
	home := config.Home(filepath.Join(dir, "data"))
	return &testEnv{t, dir, home, []string{
		"HOME=" + dir, "USERPROFILE=" + dir, "SPOTTER_HOME=" + string(home), "SPOTTER_NO_DAEMON=1", "GORACE=atexit_sleep_ms=0",
	}}
}

func (env *testEnv) newCommand(stdin, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = env.dir, env.variables, strings.NewReader(stdin)
	return cmd
}

func (env *testEnv) runSpotter(args ...string) string {
	env.Helper()
	output, err := env.newCommand("", "spotter", args...).CombinedOutput()
	if err != nil {
		env.Fatalf("spotter %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (env *testEnv) runHook(payloads ...string) {
	env.Helper()
	for _, payload := range payloads {
		if output, err := env.newCommand(payload, "spotter-hook", "claude").CombinedOutput(); err != nil {
			env.Errorf("hook: %v\n%s", err, output)
		}
	}
}

// newTurn returns synthetic turn number n of session, with two shell calls.
func (env *testEnv) newTurn(n int, session string) turn.Turn {
	return turn.Turn{
		ID: int64(n), Session: session, Project: env.dir, Time: time.Now(), Prompt: fmt.Sprint("request number ", n),
		Calls: []turn.Call{{Tool: turn.Shell, Target: fmt.Sprint("make first-", n)}, {Tool: turn.Shell, Target: fmt.Sprint("make second-", n)}},
	}
}

// logTurn appends t to its session's transcript in projectDir, and returns the transcript's path.
func (env *testEnv) logTurn(projectDir string, t turn.Turn) string {
	path := filepath.Join(env.dir, ".claude", "projects", projectDir, t.Session+".jsonl")
	env.appendFile(path, strings.Join(agenttest.BuildClaudeTranscript(t, "output"), ""))
	return path
}

func (env *testEnv) appendFile(path, text string) {
	env.Helper()
	env.assertNoError(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	env.assertNoError(err)
	defer file.Close()
	_, err = file.WriteString(text)
	env.assertNoError(err)
}

func (env *testEnv) assertNoError(err error) {
	env.Helper()
	if err != nil {
		env.Fatal(err)
	}
}

func (env *testEnv) assertTotals(turns, calls int) {
	env.Helper()
	var actual store.Totals
	env.assertNoError(json.Unmarshal([]byte(env.runSpotter("stats", "--json")), &actual))
	if actual.TurnCount != turns || actual.ToolCallCount != calls {
		env.Fatalf("%d turns and %d calls are stored, expected %d and %d", actual.TurnCount, actual.ToolCallCount, turns, calls)
	}
}

func (env *testEnv) openStore() *store.Store {
	env.Helper()
	env.assertNoError(env.home.Create())
	s, err := store.Open(env.home.DatabaseFile(), time.Minute)
	env.assertNoError(err)
	env.Cleanup(func() { _ = s.Close() })
	return s
}
