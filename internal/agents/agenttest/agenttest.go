// Package agenttest has assertions for an agent's adapter, and Claude Code's payloads and logs for tests and benchmarks.
package agenttest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"spotter/internal/agents"
	"spotter/internal/turn"
)

// SetTempHome points the home directory, and so every agent's configuration, at an empty temporary directory.
func SetTempHome(t testing.TB) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, entry := range os.Environ() {
		// The adapters' tests import this package, so it cannot get their PathVariables from the registry.
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasSuffix(name, "_HOME") && name != "SPOTTER_HOME" || strings.HasSuffix(name, "_CONFIG_DIR") || strings.HasSuffix(name, "_DB") {
			t.Setenv(name, "")
		}
	}
	return home
}

// RequireNoError fails the test immediately if err is not nil.
func RequireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteLines writes lines to path, creating its parent directories, and returns path.
func WriteLines(t testing.TB, path string, lines ...string) string {
	t.Helper()
	RequireNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	RequireNoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// ReadFile returns the content of the file at path.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	RequireNoError(t, err)
	return string(data)
}

// ReadTree returns the content of each file under dir, keyed by slash-separated relative path.
func ReadTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	RequireNoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[name] = ReadFile(t, filepath.Join(dir, name))
		}
		return err
	}))
	return tree
}

// DecodeLog decodes every line of log with a single LogReader.
func DecodeLog(agent agents.LineLogSource, path, log string) (events []turn.Event) {
	reader := agent.NewLogReader(path, "")
	for line := range strings.Lines(log) {
		events = reader.DecodeLine(events, []byte(strings.TrimSpace(line)))
	}
	return events
}

// ReadLog decodes the log at path. It asserts that resuming from the reader's State after each line
// yields the same events as a single pass, and that the state contains no prompt.
func ReadLog(t testing.TB, agent agents.LineLogSource, path string) []turn.Event {
	t.Helper()
	log := ReadFile(t, path)
	var events []turn.Event
	state := ""
	for line := range strings.Lines(log) {
		reader := agent.NewLogReader(path, state)
		events, state = reader.DecodeLine(events, []byte(strings.TrimSpace(line))), reader.State()
		for _, event := range events {
			if strings.Contains(event.Prompt, " ") && strings.Contains(state, event.Prompt) {
				t.Errorf("reader state contains a prompt: %s", state)
			}
		}
	}
	if singlePassEvents := DecodeLog(agent, path, log); !reflect.DeepEqual(events, singlePassEvents) {
		t.Errorf("resumed after each line:\n%v\nsingle pass:\n%v", events, singlePassEvents)
	}
	return events
}

// AssertEvents compares events with expected, which has entries such as "prompt
// fix it", "headless shell make" and "failed edit a.go".
func AssertEvents(t testing.TB, events []turn.Event, expected ...string) {
	t.Helper()
	var actual []string
	for _, event := range events {
		actual = append(actual, formatEvent(event))
	}
	if actual, expected := strings.Join(actual, "\n"), strings.Join(expected, "\n"); actual != expected {
		t.Errorf("actual:\n%s\nexpected:\n%s", actual, expected)
	}
}

func formatEvent(event turn.Event) string {
	text := fmt.Sprint(event.Kind, " ", event.Prompt)
	if event.Kind == turn.Called {
		text = fmt.Sprint(event.Call.Tool, " ", event.Call.Target, " ", strings.Join(event.Call.Args, ","))
	}
	if event.Call.Failed {
		text = "failed " + text
	}
	if event.IsMidTurn {
		text = "mid-turn " + text
	}
	if event.IsFromSDK {
		text = "sdk " + text
	}
	if event.IsHeadless {
		text = "headless " + text
	}
	return strings.TrimSpace(text)
}

// FormatProblems returns the detail and fix of each failed finding, one per line.
func FormatProblems(findings []agents.Finding) string {
	var problems []string
	for _, finding := range findings {
		problems = append(problems, finding.ListManualSteps()...)
	}
	return strings.Join(problems, "\n")
}
