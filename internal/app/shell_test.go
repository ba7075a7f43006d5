package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/turn"
)

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// buildHistory returns the commands of sessions, one day apart. Commands within a session are separated by "; ".
func buildHistory(sessions ...string) []turn.ShellCommand {
	var commands []turn.ShellCommand
	for day, session := range sessions {
		for i, text := range strings.Split(session, "; ") {
			commands = append(commands, turn.ShellCommand{Text: text, Time: epoch.AddDate(0, 0, day).Add(time.Duration(i) * time.Second)})
		}
	}
	return commands
}

func stripTimestamps(commands []turn.ShellCommand) []turn.ShellCommand {
	untimed := make([]turn.ShellCommand, len(commands))
	for i, command := range commands {
		untimed[i].Text = command.Text
	}
	return untimed
}

func repeatSession(n int, session string) []string { return slices.Repeat([]string{session}, n) }

const deploySession = "ls; make build; git status; ./deploy.sh; cd .."

// shellTestEnv is an App with a history file and a clock that the test controls.
type shellTestEnv struct {
	*testing.T
	app  *app.App
	path string
	now  time.Time
}

func newShellTestEnv(t *testing.T, now time.Time) *shellTestEnv {
	application, err := app.Open(config.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { application.Close() })
	env := &shellTestEnv{t, application, filepath.Join(t.TempDir(), "history"), now}
	application.Now = func() time.Time { return env.now }
	return env
}

func (env *shellTestEnv) requireNoError(err error) {
	env.Helper()
	if err != nil {
		env.Fatal(err)
	}
}

func (env *shellTestEnv) writeHistory(commands []turn.ShellCommand) {
	var text strings.Builder
	for _, c := range commands {
		if !c.Time.IsZero() {
			fmt.Fprintf(&text, ": %d:0;", c.Time.Unix())
		}
		text.WriteString(c.Text + "\n")
	}
	env.now = env.now.Add(time.Minute)
	env.requireNoError(os.WriteFile(env.path, []byte(text.String()), 0o600))
	env.requireNoError(os.Chtimes(env.path, env.now, env.now))
}

// scanAndAssertTurnCount writes and scans commands, and asserts that the store has expectedCount turns.
func (env *shellTestEnv) scanAndAssertTurnCount(label string, commands []turn.ShellCommand, expectedCount int) {
	env.Helper()
	env.writeHistory(commands)
	_, err := env.app.ScanShell([]string{env.path}, env.requireNoError)
	env.requireNoError(err)
	env.assertTurnCount(label, expectedCount)
}

func (env *shellTestEnv) assertTurnCount(label string, expected int) {
	env.Helper()
	totals, err := env.app.Store.LoadTotals()
	if env.requireNoError(err); totals.TurnCount != expected {
		env.Errorf("%s: %d turns, expected %d", label, totals.TurnCount, expected)
	}
}

// runForEachHistoryAge calls test with ten runs of five commands, in three variants:
// recent, older than the retention period, and without timestamps.
func runForEachHistoryAge(t *testing.T, test func(env *shellTestEnv, commands []turn.ShellCommand)) {
	var sessions []string
	for day := range 10 {
		sessions = append(sessions, strings.Replace(deploySession, "ls", "ls "+strings.Repeat("x", day), 1))
	}
	commands := buildHistory(sessions...)
	t.Run("recent", func(t *testing.T) { test(newShellTestEnv(t, epoch.AddDate(0, 0, 10)), commands) })
	t.Run("old", func(t *testing.T) { test(newShellTestEnv(t, epoch.AddDate(3, 0, 0)), commands) })
	t.Run("without times", func(t *testing.T) { test(newShellTestEnv(t, epoch), stripTimestamps(commands)) })
}

func TestScanRecordsEachRunOnce(t *testing.T) {
	runForEachHistoryAge(t, func(env *shellTestEnv, commands []turn.ShellCommand) {
		env.scanAndAssertTurnCount("two runs", commands[:10], 0)
		env.scanAndAssertTurnCount("the third", commands[:15], 3)
		env.scanAndAssertTurnCount("again", commands[:15], 3)
		env.scanAndAssertTurnCount("half a run", commands[:17], 3)
		env.scanAndAssertTurnCount("appended", commands[:30], 6)
		env.scanAndAssertTurnCount("trimmed", commands[7:30], 6)
		env.scanAndAssertTurnCount("trimmed and appended", commands[17:40], 8)
		env.scanAndAssertTurnCount("rewritten", slices.DeleteFunc(slices.Clone(commands[:40]), func(c turn.ShellCommand) bool { return c.Text == "git status" }), 8)
	})
}

// A change of the redaction rules changes the text from which event IDs are computed.
func TestRunWithChangedTextIsNotRecordedTwice(t *testing.T) {
	env := newShellTestEnv(t, epoch.AddDate(0, 0, 10))
	env.scanAndAssertTurnCount("first scan", buildHistory(repeatSession(4, "make build A=1; ./deploy.sh a; exit")...), 4)
	env.scanAndAssertTurnCount("changed text", buildHistory(repeatSession(4, "make build A=2; ./deploy.sh b; exit")...), 4)
}

func TestRoutineWithAddedStepIsNotRecordedTwice(t *testing.T) {
	commands := buildHistory(repeatSession(6, "git pull; make build; ./deploy.sh; exit")...)
	commands[0].Text = "ls"
	for _, history := range [][]turn.ShellCommand{commands, stripTimestamps(commands)} {
		env := newShellTestEnv(t, epoch.AddDate(0, 0, 10))
		env.scanAndAssertTurnCount("without the pull", history[:12], 3)
		env.scanAndAssertTurnCount("with it", history, 6)
	}
}

func TestSubsetOfRecordedRoutineIsNotRecordedTwice(t *testing.T) {
	const subset = "npm ci; make build; ./deploy.sh; exit"
	commands := stripTimestamps(buildHistory(append(repeatSession(6, "git pull; make migrate; "+subset), subset, subset)...))
	env := newShellTestEnv(t, epoch)
	env.scanAndAssertTurnCount("whole", commands, 6)
	env.scanAndAssertTurnCount("trimmed until two steps are rare", commands[24:], 6)
}

func TestRescanDoesNotRestoreErasedRuns(t *testing.T) {
	for name, forget := range map[string]func(application *app.App) error{
		"all":     func(application *app.App) error { return application.Forget(app.ErasureScope{All: true}) },
		"pattern": func(application *app.App) error { return application.Forget(app.ErasureScope{Pattern: "p1"}) },
	} {
		t.Run(name, func(t *testing.T) {
			runForEachHistoryAge(t, func(env *shellTestEnv, commands []turn.ShellCommand) {
				env.scanAndAssertTurnCount("first", commands, 10)
				env.requireNoError(forget(env.app))
				env.scanAndAssertTurnCount("immediately", commands, 0)
				env.now = env.now.AddDate(1, 0, 0)
				env.requireNoError(env.app.RunMaintenance())
				env.scanAndAssertTurnCount("a year later", commands[3:], 0)
			})
		})
	}
}

func TestRescanReadsOnlyPreviouslyScannedFiles(t *testing.T) {
	env := newShellTestEnv(t, epoch.AddDate(0, 0, 10))
	commands := buildHistory(repeatSession(4, deploySession)...)
	env.writeHistory(commands)
	env.requireNoError(env.app.RescanShell(env.requireNoError))
	env.assertTurnCount("before a scan", 0)

	env.scanAndAssertTurnCount("scanned", commands[:15], 3)
	env.writeHistory(commands)
	env.requireNoError(env.app.RescanShell(env.requireNoError))
	env.assertTurnCount("rescanned", 4)
}
