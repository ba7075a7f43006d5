package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"spotter/hook"
	"spotter/internal/agents/agenttest"
	"spotter/internal/codec"
	"spotter/internal/turn"
)

func TestMain(env *testing.M) {
	testscript.Main(env, map[string]func(){
		"spotter":      main,
		"spotter-hook": func() { hook.Run(os.Args[1:], os.Stdin, os.Stdout) },
	})
}

// Besides the usual commands, scripts have:
//
//	turn SESSION PROMPT [CALL...]        sends a turn through the hook, and prints Stop's reply
//	logged DAYS SESSION PROMPT [CALL...] adds a turn of DAYS ago to a Claude Code transcript
//	loggedseries COUNT                   adds COUNT turns of yesterday, each in its own session
//	[!] ondisk TEXT DIR                  searches the bytes of all files in a directory
//	envsubst FILE...                     expands the script's variables in each file
//	awaitgone TEXT DIR                   waits until no file in a directory contains TEXT
//
// A CALL is a shell command, or TOOL:TARGET such as edit:a.go; "failed:" may come first.
// The nth turn of a session has the same ids in the hook as in the transcript.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"turn": replayTurn, "logged": logTurn, "loggedseries": logTurnSeries, "ondisk": searchDisk, "awaitgone": waitUntilGone, "envsubst": expandFiles,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("USERPROFILE", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SPOTTER_HOME", filepath.Join(env.WorkDir, "data"))
			env.Setenv("SPOTTER_NO_DAEMON", "1")
			env.Setenv("ESC", "\x1b")
			env.Setenv("PROGRAMS", filepath.SplitList(env.Getenv("PATH"))[0])
			// The race detector otherwise waits a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

func parseScriptTurn(ts *testscript.TestScript, source string, args []string) turn.Turn {
	counter := "TURNS_" + source + "_" + args[0]
	number, _ := strconv.Atoi(ts.Getenv(counter))
	ts.Setenv(counter, strconv.Itoa(number+1))
	t := turn.Turn{ID: codec.Hash(args[0], strconv.Itoa(number)), Session: args[0], Project: ts.MkAbs("."), Prompt: args[1]}
	for _, arg := range args[2:] {
		call := turn.Call{Tool: turn.Shell}
		call.Target, call.Failed = strings.CutPrefix(arg, "failed:")
		call.Target, call.ErrorText, _ = strings.Cut(call.Target, " => ")
		switch tool, target, _ := strings.Cut(call.Target, ":"); turn.Tool(tool) {
		case turn.Read, turn.Search, turn.Edit, turn.Web, turn.MCP, turn.Skill, turn.Subagent:
			call.Tool, call.Target = turn.Tool(tool), target
		default:
		}
		t.Calls = append(t.Calls, call)
	}
	return t
}

func replayTurn(ts *testscript.TestScript, _ bool, args []string) {
	for _, payload := range agenttest.BuildClaudeHookPayloads(parseScriptTurn(ts, "hook", args), "tool output") {
		cmd := exec.Command("spotter-hook", strings.Fields("claude "+ts.Getenv("HOOK_CALLER"))...)
		for _, name := range []string{"PATH", "HOME", "SPOTTER_HOME", "SPOTTER_NO_DAEMON", "CLAUDE_CODE_ENTRYPOINT", "GORACE", "GOCOVERDIR"} {
			cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
		}
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(payload), ts.Stdout(), ts.Stderr()
		ts.Check(cmd.Run())
	}
}

func logTurn(ts *testscript.TestScript, _ bool, args []string) {
	ageInDays, err := strconv.Atoi(args[0])
	ts.Check(err)
	t := parseScriptTurn(ts, "log", args[1:])
	t.Time = time.Now().AddDate(0, 0, -ageInDays)
	dir := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "any")
	ts.Check(os.MkdirAll(dir, 0o700))
	file, err := os.OpenFile(filepath.Join(dir, t.Session+".jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	ts.Check(err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(agenttest.BuildClaudeTranscript(t, "tool output"), ""))
	ts.Check(err)
}

func logTurnSeries(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	for i := range count {
		logTurn(ts, false, []string{"1", "series" + strconv.Itoa(i), "explain module " + strconv.Itoa(i)})
	}
}

func findFilesContaining(text, dir string) (matchingPaths []string, _ error) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			matchingPaths = append(matchingPaths, path)
		}
		return err
	})
	return matchingPaths, err
}

func waitUntilGone(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if matchingPaths, err := findFilesContaining(args[0], ts.MkAbs(args[1])); err == nil && len(matchingPaths) == 0 {
			return
		}
	}
	searchDisk(ts, true, args)
}

func searchDisk(ts *testscript.TestScript, isNegated bool, args []string) {
	matchingPaths, err := findFilesContaining(args[0], ts.MkAbs(args[1]))
	ts.Check(err)
	if found := len(matchingPaths) > 0; found == isNegated {
		ts.Fatalf("%q is in these files: %v", args[0], matchingPaths)
	}
}

func expandFiles(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		ts.Check(os.WriteFile(ts.MkAbs(path), []byte(os.Expand(ts.ReadFile(path), ts.Getenv)), 0o600))
	}
}
