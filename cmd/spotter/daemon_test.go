//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/daemon/control"
)

func (env *testEnv) waitUntil(description string, condition func() bool) {
	env.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(env.home.Path("spotter.log"))
			env.Fatalf("timed out waiting until %s\n%s", description, log)
		}
	}
}

// waitForTurnCount polls the store until it has the expected turn count. It runs no
// command, because that would ingest the spool itself.
func (env *testEnv) waitForTurnCount(expected int) {
	env.Helper()
	s := env.openStore()
	env.waitUntil(fmt.Sprint(expected, " turns are stored"), func() bool {
		totals, err := s.LoadTotals()
		env.assertNoError(err)
		return totals.TurnCount == expected && totals.ToolCallCount == 2*expected
	})
}

func (env *testEnv) startDaemon(program string) *exec.Cmd {
	daemon := env.newCommand("", program, "daemon", "run")
	daemon.Stderr = new(strings.Builder)
	env.assertNoError(daemon.Start())
	env.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
	env.waitUntil("the daemon runs", func() bool { return control.IsRunning(env.home) })
	return daemon
}

func TestDaemonIngestsLogsAndSpool(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	env.startDaemon("spotter")
	env.logTurn("new/and/deep", env.newTurn(1, "a"))
	env.waitForTurnCount(1)

	hookedAndLogged := env.newTurn(2, "a")
	env.runHook(agenttest.BuildClaudeHookPayloads(hookedAndLogged, "")[:3]...)
	env.waitForTurnCount(2)
	env.logTurn("new/and/deep", hookedAndLogged)
	env.logTurn("other", env.newTurn(3, "b"))
	env.waitForTurnCount(3)

	env.assertNoError(os.RemoveAll(filepath.Join(env.dir, ".claude")))
	env.logTurn("other", env.newTurn(4, "c"))
	env.waitForTurnCount(4)

	env.runSpotter("forget", "--yes")
	env.logTurn("other", env.newTurn(5, "c"))
	env.waitForTurnCount(1)
}

func TestDaemonDetectsWritesInUnwatchedDirectories(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	const directoryCount = 5000
	old := time.Now().AddDate(0, 0, -20)
	for n := range directoryCount {
		path := env.logTurn(fmt.Sprint(n), env.newTurn(n, fmt.Sprint("s", n)))
		env.assertNoError(os.Chtimes(path, old, old))
		env.assertNoError(os.Chtimes(filepath.Dir(path), old, old))
	}
	env.startDaemon("spotter")
	env.waitForTurnCount(directoryCount)
	env.logTurn("7", env.newTurn(directoryCount, "s7"))
	env.logTurn("8", env.newTurn(directoryCount+1, "fresh"))
	env.appendFile(filepath.Join(env.dir, ".claude", "history.jsonl"), "{}\n")
	env.waitForTurnCount(directoryCount + 2)
	if log, err := os.ReadFile(env.home.Path("spotter.log")); err == nil {
		t.Errorf("the daemon or its child logged an error: %s", log)
	}
}

func TestDaemonRescansAfterEventQueueOverflow(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	path := env.logTurn("p", env.newTurn(1, "a"))
	daemon := env.startDaemon("spotter")
	env.waitForTurnCount(1)
	env.assertNoError(daemon.Process.Signal(syscall.SIGSTOP))
	// inotify queues 16,384 events by default, and coalesces only consecutive identical events.
	for n := range 17000 {
		env.appendFile(fmt.Sprint(path, ".noise", n%2), "x")
	}
	env.logTurn("p", env.newTurn(2, "b"))
	env.assertNoError(daemon.Process.Signal(syscall.SIGCONT))
	env.waitForTurnCount(2)
}

func TestDaemonIsSingleInstanceAndRestartsAfterKill(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	first := env.startDaemon("spotter")
	if output, err := env.newCommand("", "spotter", "daemon", "run").CombinedOutput(); err == nil || !strings.Contains(string(output), "already running") {
		t.Fatalf("a second daemon printed %q, %v", output, err)
	}
	env.assertNoError(first.Process.Kill())
	_ = first.Wait()
	if status := env.runSpotter("daemon", "status"); !strings.Contains(status, "stopped") {
		t.Fatal(status)
	}

	env.logTurn("p", env.newTurn(1, "a"))
	env.variables = slices.DeleteFunc(env.variables, func(variable string) bool { return variable == "SPOTTER_NO_DAEMON=1" })
	var sessions sync.WaitGroup
	for range 10 {
		sessions.Go(func() { env.runHook(`{"session_id":"s","hook_event_name":"SessionStart"}`) })
	}
	sessions.Wait()
	env.waitForTurnCount(1)
	// A daemon that started late may acquire the lock after the first one has stopped.
	env.waitUntil("the daemon stops", func() bool {
		env.runSpotter("daemon", "stop")
		time.Sleep(time.Second)
		return !control.IsRunning(env.home)
	})
}

func TestDaemonExitsWhenExecutableIsReplaced(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	original, err := exec.LookPath("spotter")
	env.assertNoError(err)
	program := filepath.Join(env.dir, "spotter")
	env.assertNoError(exec.Command("cp", original, program).Run())
	daemon := env.startDaemon(program)
	env.logTurn("p", env.newTurn(1, "a"))
	env.waitForTurnCount(1)
	env.assertNoError(os.Remove(program))
	env.assertNoError(exec.Command("cp", original, program).Run())
	if err := daemon.Wait(); err == nil || !strings.Contains(fmt.Sprint(daemon.Stderr), "executable was replaced") {
		t.Errorf("the daemon exited with %v: %s", err, daemon.Stderr)
	}
}

func TestDataStaysPrivateUnderAnyUmask(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	payloads := agenttest.BuildClaudeHookPayloads(env.newTurn(1, "s"), "")
	for _, payload := range []string{"broken", payloads[0], payloads[3]} {
		env.assertNoError(env.newCommand(payload, "/bin/sh", "-c", `umask 0; exec "$0" claude`, mustFindExecutable(env, "spotter-hook")).Run())
	}
	env.assertNoError(env.newCommand("", "/bin/sh", "-c", `umask 0; "$0" train; "$0" off; "$0" daemon status`, mustFindExecutable(env, "spotter")).Run())
	env.runHook(payloads[1])
	env.assertNoError(filepath.Walk(string(env.home), func(path string, info fs.FileInfo, err error) error {
		if expected := map[bool]fs.FileMode{true: 0o700, false: 0o600}[info.IsDir()]; info.Mode().Perm() != expected {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestFullDiskIsReportedAndPreservesStore(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	env.runHook(agenttest.BuildClaudeHookPayloads(env.newTurn(1, "s"), "")...)
	runWithFullDisk := func(stdin, program, arg string) ([]byte, error) {
		return env.newCommand(stdin, "/bin/sh", "-c", `ulimit -f 0; exec "$0" "$1"`, mustFindExecutable(env, program), arg).CombinedOutput()
	}
	for _, payload := range agenttest.BuildClaudeHookPayloads(env.newTurn(2, "s"), "") {
		if output, err := runWithFullDisk(payload, "spotter-hook", "claude"); err != nil || len(output) > 0 {
			t.Errorf("hook: %v\n%s", err, output)
		}
	}
	for command, expected := range map[string]string{"status": "free some space", "doctor": "FAULT  spool"} {
		if output, err := runWithFullDisk("", "spotter", command); err == nil || !strings.Contains(string(output), expected) {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
	}
	env.assertTotals(1, 2)
}

func mustFindExecutable(env *testEnv, program string) string {
	path, err := exec.LookPath(program)
	env.assertNoError(err)
	return path
}

func TestDaemonSkipsLogsAfterNoImportAndUninstall(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	past := env.newTurn(1, "a")
	past.Time = past.Time.Add(-time.Hour)
	env.logTurn("p", past)
	env.runSpotter("install", "claude", "--no-import")
	env.runSpotter("install", "gemini", "--no-import")
	env.startDaemon("spotter")
	env.logTurn("p", env.newTurn(2, "a"))
	env.waitForTurnCount(1)

	env.runSpotter("uninstall", "claude")
	env.logTurn("p", env.newTurn(3, "a"))
	// The pass that ingests these events also processes the earlier log write.
	env.runHook(agenttest.BuildClaudeHookPayloads(env.newTurn(4, "b"), "")[:3]...)
	env.waitForTurnCount(2)
	env.runSpotter("daemon", "stop")
	if stored := countStoredTexts(env); stored["request number 1"]+stored["request number 3"] > 0 {
		t.Errorf("the daemon stored %v", stored)
	}

	env.runSpotter("import")
	env.assertTotals(4, 8)
}
