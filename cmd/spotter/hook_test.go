package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

func TestConcurrentHooksOnNewStoreRecordAllEvents(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	var hooks sync.WaitGroup
	for n := range 8 {
		for _, payload := range agenttest.BuildClaudeHookPayloads(env.newTurn(n, fmt.Sprint("session", n)), "") {
			hooks.Go(func() { env.runHook(payload) })
		}
	}
	hooks.Wait()
	env.assertTotals(8, 16)
}

func TestHookDoesNotBlockOnWriteLock(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	// The lock is held until the hooks have returned, so one that waited for it would hang.
	env.assertNoError(env.openStore().Write(func() error {
		env.runHook(agenttest.BuildClaudeHookPayloads(env.newTurn(1, "s"), "")...)
		return nil
	}))
	env.assertTotals(1, 2)
}

func TestOversizedInputIsTruncated(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	huge := env.newTurn(1, "s")
	huge.Prompt = strings.Repeat("한글 ", 1<<20)
	huge.Calls[0].Target = strings.Repeat("$(", 10000)
	huge.Calls[1].Target = "echo " + strings.Repeat("語", 1000)
	payloads := agenttest.BuildClaudeHookPayloads(huge, "")
	payloads[1] = agenttest.BuildClaudeHookPayloads(huge, strings.Repeat("0123456789", 5<<20))[1]
	env.runHook(payloads...)

	turns, err := env.openStore().LoadTurns(1)
	if err != nil || len(turns) != 1 || len(turns[0].Calls) != 2 {
		t.Fatalf("stored %.200v, %v", turns, err)
	}
	for text, limit := range map[string]int{turns[0].Prompt: 2000, turns[0].Calls[0].Target: 500, turns[0].Calls[1].Target: 500} {
		if length := utf8.RuneCountInString(text); length == 0 || length > limit || strings.ContainsRune(text, utf8.RuneError) {
			t.Errorf("%d characters are stored, and the limit is %d: %.40q", length, limit, text)
		}
	}
}

func TestPartialLineIsImportedOnceComplete(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	path := env.logTurn("p", env.newTurn(1, "s"))
	second := env.newTurn(2, "s")
	second.Calls = append(second.Calls, turn.Call{Tool: turn.Shell, Target: strings.Repeat("long ", 20<<20)})
	text := strings.ReplaceAll(strings.Join(agenttest.BuildClaudeTranscript(second, ""), ""), "\n", "\r\n")
	env.appendFile(path, text[:60])
	env.runSpotter("import")
	env.assertTotals(1, 2)
	env.appendFile(path, text[60:])
	if output := env.runSpotter("import"); strings.Contains(output, "spotter:") {
		t.Errorf("import printed a warning:\n%s", output)
	}
	env.assertTotals(2, 5)
}

func TestRewrittenLogIsReadAgain(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	path := env.logTurn("p", env.newTurn(1, "s"))
	env.runSpotter("import")
	env.assertNoError(os.Remove(path))
	for _, n := range []int{2, 1, 3} {
		env.logTurn("p", env.newTurn(n, "s"))
	}
	env.runSpotter("import")
	env.assertTotals(3, 6)
}

func TestNewerStoreFormatIsReportedAndUnmodified(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	env.runSpotter("stats")
	databaseBytes, err := os.ReadFile(env.home.DatabaseFile())
	env.assertNoError(err)
	const userVersionOffset = 60
	binary.BigEndian.PutUint32(databaseBytes[userVersionOffset:], 99)
	env.assertNoError(os.WriteFile(env.home.DatabaseFile(), databaseBytes, 0o600))

	env.runHook(agenttest.BuildClaudeHookPayloads(env.newTurn(1, "s"), "")...)
	for _, command := range []string{"status", "doctor"} {
		output, err := env.newCommand("", "spotter", command).CombinedOutput()
		if err == nil || !strings.Contains(string(output), "newer version") || !strings.Contains(string(output), "upgrade spotter") {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
	}
	if after, err := os.ReadFile(env.home.DatabaseFile()); err != nil || !bytes.Equal(after, databaseBytes) {
		t.Errorf("the store was changed: %v", err)
	}
}

func TestImportListsAllPatternsAndSessionGetsOneSuggestion(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	const patternCount = 40
	for n := range 3 * patternCount {
		name := fmt.Sprintf("q%cx%co", 'a'+n%patternCount%20, 'a'+n%patternCount/20)
		task := env.newTurn(n, fmt.Sprint("s", n))
		task.Prompt, task.Calls = "publish "+name, []turn.Call{{Tool: turn.Shell, Target: "./" + name + ".sh"}}
		env.logTurn("p", task)
	}
	if output := env.runSpotter("import"); !strings.Contains(output, "40 repeats worth saving") || strings.Count(output, "\n") > 24 {
		t.Errorf("import printed:\n%s", output)
	}
	suggestionCount := 0
	for n := range 5 {
		for _, payload := range agenttest.BuildClaudeHookPayloads(env.newTurn(1000+n, "next"), "") {
			output, err := env.newCommand(payload, "spotter-hook", "claude").Output()
			env.assertNoError(err)
			suggestionCount += bytes.Count(output, []byte("systemMessage"))
		}
	}
	if suggestionCount != 1 {
		t.Errorf("the next session had %d suggestions", suggestionCount)
	}
}

func TestLogStaysBounded(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	for range 2000 {
		env.home.LogError("test", fmt.Errorf("%1500s", "x"))
	}
	logs, _ := filepath.Glob(env.home.Path("spotter.log*"))
	var size int64
	for _, path := range logs {
		info, err := os.Stat(path)
		env.assertNoError(err)
		size += info.Size()
	}
	if size == 0 || size > 1100<<10 {
		t.Errorf("the log files total %d bytes", size)
	}
}
