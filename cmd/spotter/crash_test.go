package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

// crashInjector kills processes after a random delay. It adapts maxKillDelay to
// the machine's speed, so that about half are killed.
type crashInjector struct {
	random       *rand.Rand
	maxKillDelay time.Duration
	killCount    int
}

// runProcess runs cmd with a random kill delay, and reports whether it exited normally.
func (injector *crashInjector) runProcess(env *testEnv, cmd *exec.Cmd) bool {
	if err := cmd.Start(); err != nil {
		env.Error(err)
		return false
	}
	timer := time.AfterFunc(time.Duration(injector.random.Int64N(int64(injector.maxKillDelay))), func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	if err := cmd.Wait(); err != nil {
		if timer.Stop() {
			env.Errorf("%v failed without being killed: %v", cmd.Args, err)
		}
		injector.killCount++
		injector.maxKillDelay += injector.maxKillDelay / 8
		return false
	}
	injector.maxKillDelay -= injector.maxKillDelay / 8
	return true
}

// replayTurn sends t through the hook, and returns the prompt and commands that must be stored.
func (injector *crashInjector) replayTurn(env *testEnv, t turn.Turn, isLogged bool) (acknowledged []string) {
	texts := []string{t.Prompt, t.Calls[0].Target, t.Calls[1].Target, ""}
	for i, payload := range agenttest.BuildClaudeHookPayloads(t, "") {
		if injector.runProcess(env, env.newCommand(payload, "spotter-hook", "claude")) || isLogged {
			acknowledged = append(acknowledged, texts[i])
		}
	}
	if isLogged {
		env.logTurn("p", t)
	}
	return acknowledged
}

// runRandomCommands runs randomly selected commands sequentially until done is closed.
func (injector *crashInjector) runRandomCommands(env *testEnv, commands [][]string, done <-chan struct{}) {
	for ; ; injector.maxKillDelay = min(injector.maxKillDelay, time.Second) {
		select {
		case <-done:
			return
		default:
			injector.runProcess(env, env.newCommand("", "spotter", commands[injector.random.IntN(len(commands))]...))
		}
	}
}

func TestRandomKillsCauseNoLostOrDuplicateTurns(t *testing.T) {
	env := newTestEnv(t)
	const sessionCount, turnsPerSession = 3, 50
	injectors := make([]*crashInjector, sessionCount+2)
	for i := range injectors {
		injectors[i] = &crashInjector{random: rand.New(rand.NewPCG(1, uint64(i))), maxKillDelay: 20 * time.Millisecond}
	}
	// Only the last session has a transcript; the others are recorded by hooks only.
	acknowledged := make([][]string, sessionCount)
	var foreground, background sync.WaitGroup
	for s := range sessionCount {
		foreground.Go(func() {
			for n := range turnsPerSession {
				t := env.newTurn(s*turnsPerSession+n, fmt.Sprint("session", s))
				acknowledged[s] = append(acknowledged[s], injectors[s].replayTurn(env, t, s == sessionCount-1)...)
			}
		})
	}
	done := make(chan struct{})
	for i, commands := range [][][]string{{{"import"}, {"train"}}, {{"daemon", "run"}}} {
		background.Go(func() { injectors[sessionCount+i].runRandomCommands(env, commands, done) })
	}
	foreground.Wait()
	close(done)
	background.Wait()

	env.runSpotter("import")
	stored := countStoredTexts(env)
	for _, text := range slices.Concat(acknowledged...) {
		if text != "" && stored[text] == 0 {
			t.Errorf("%q was lost", text)
		}
	}
	for text, count := range stored {
		if text != "" && count > 1 {
			t.Errorf("%q is stored %d times", text, count)
		}
	}
	killCount := 0
	for _, injector := range injectors {
		killCount += injector.killCount
	}
	if killCount < 200 {
		t.Errorf("only %d processes were killed", killCount)
	}
}

// countStoredTexts checks the store, and counts each prompt and command in it.
func countStoredTexts(env *testEnv) map[string]int {
	s := env.openStore()
	env.assertNoError(s.CheckIntegrity())
	records, err := s.ListRecordsChangedSince(0, -1)
	env.assertNoError(err)
	counts := map[string]int{}
	for _, r := range records {
		counts[r.Prompt]++
		for _, call := range r.Calls {
			if call.Tool == turn.Shell {
				counts[call.Target]++
			}
		}
	}
	return counts
}

func TestFileWritesAreAtomicUnderRandomKills(t *testing.T) {
	env := newTestEnv(t)
	for n, request := range []string{"add a date picker", "fix the login bug", "upgrade the router"} {
		task, rule := env.newTurn(2*n, fmt.Sprint(n)), env.newTurn(2*n+1, fmt.Sprint(n))
		task.Prompt, task.Calls = "publish the docs", []turn.Call{{Tool: turn.Shell, Target: "make publish-docs"}}
		rule.Prompt = request + ". Use pnpm, not npm."
		env.logTurn("p", task)
		env.logTurn("p", rule)
	}
	env.runSpotter("install", "claude")
	// A large file makes the write slow enough for a kill to interrupt it.
	padding := strings.Repeat("Some words of the user's own. ", 8000)
	injector := &crashInjector{random: rand.New(rand.NewPCG(2, 0)), maxKillDelay: 50 * time.Millisecond}
	for _, test := range []struct{ file, before, args string }{
		{"CLAUDE.md", padding + "\n", "rule r1 --save --project"},
		{".claude/settings.json", `{"note": "` + padding + `"}`, "install claude --no-import"},
		{".claude/skills/docs/SKILL.md", "---\nname: docs\ndescription: Old.\n---\n", "draft p1 --save --name docs --force"},
	} {
		path, args := filepath.Join(env.dir, test.file), strings.Fields(test.args)
		env.assertNoError(fsutil.WriteFile(path, []byte(test.before), 0o600))
		env.runSpotter(args...)
		after, err := fsutil.ReadText(path)
		if err != nil || after == test.before {
			t.Fatalf("%s did not change %s: %v", test.args, test.file, err)
		}
		for range 25 {
			env.assertNoError(fsutil.WriteFile(path, []byte(test.before), 0o600))
			injector.runProcess(env, env.newCommand("", "spotter", args...))
			if text, err := fsutil.ReadText(path); text != test.before && text != after {
				t.Fatalf("%s is partially written: %.200q, %v", test.file, text, err)
			}
		}
		env.assertNoError(fsutil.WriteFile(path, []byte(test.before), 0o600))
		if tempFiles, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"*")); len(tempFiles) > 0 {
			t.Errorf("the next write left %q", tempFiles)
		}
	}
}
