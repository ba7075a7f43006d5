//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// terminal is a program running in a tmux server of its own.
type terminal struct {
	*sandbox
	socket string
}

func (s *sandbox) openTerminal(program string, args ...string) *terminal {
	s.t.Helper()
	dir, err := os.MkdirTemp(s.root, "tmux") //nolint:usetesting // a socket's path must be short
	requireNoError(s.t, err)
	term := &terminal{s, filepath.Join(dir, "socket")}
	// The pane outlives the program, so that a failure message can include its final output.
	s.writeFile(filepath.Join(dir, "conf"), "set -g remain-on-exit on\n")
	term.runTmux(append([]string{"-f", filepath.Join(dir, "conf"), "new-session", "-d", "-x", "140", "-y", "60", "env", "-u", "TMUX", program}, args...)...)
	s.t.Cleanup(func() { _, _ = s.tryCommand("tmux", "-S", term.socket, "kill-server") })
	return term
}

func (term *terminal) runTmux(args ...string) string {
	term.t.Helper()
	return term.runCommand("tmux", append([]string{"-u", "-S", term.socket}, args...)...)
}

// captureScreen returns the visible text and the scrollback.
func (term *terminal) captureScreen() string {
	term.t.Helper()
	return strings.TrimSpace(term.runTmux("capture-pane", "-p", "-J", "-S", "-"))
}

// pressKeys sends keys by their tmux names, such as "Enter", "Escape" or "C-c".
func (term *terminal) pressKeys(keys ...string) {
	term.t.Helper()
	term.runTmux(append([]string{"send-keys"}, keys...)...)
}

// enterLine types line, which must fit the screen width. It presses Enter only after the text
// appears, because the program would otherwise treat both as one paste.
func (term *terminal) enterLine(line string) {
	term.t.Helper()
	before := term.captureScreen()
	term.runTmux("send-keys", "-l", "--", line)
	term.waitUntil("the typed line", func(screen string) bool { return screen != before && strings.Contains(screen, line) })
	term.pressKeys("Enter")
}

func (term *terminal) waitForText(text string) {
	term.t.Helper()
	term.waitUntil(fmt.Sprintf("%q", text), func(screen string) bool { return strings.Contains(screen, text) })
}

func (term *terminal) waitUntil(description string, condition func(screen string) bool) {
	term.t.Helper()
	if !waitUntil(func() bool { return condition(term.captureScreen()) }) {
		term.t.Fatalf("timed out waiting for %s:\n%s", description, term.captureScreen())
	}
}

func (term *terminal) waitForExit() {
	term.t.Helper()
	term.waitUntil("the program to end", func(string) bool { return term.hasExited() })
}

func (term *terminal) hasExited() bool {
	term.t.Helper()
	return strings.TrimSpace(term.runTmux("display-message", "-p", "#{pane_dead}")) == "1"
}
