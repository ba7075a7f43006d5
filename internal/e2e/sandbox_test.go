//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// waitTimeout limits every wait. It can be long, because only a failing test reaches it.
const waitTimeout = 90 * time.Second

// sandbox is an isolated user environment: a home directory, a git repository, and no agent or spotter on PATH.
type sandbox struct {
	t       *testing.T
	root    string
	home    string
	project string   // the working directory of every program
	env     []string // the complete environment of every program; a later entry overrides an earlier one
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	// A test's name would make the paths too long for sockets and for a screen line.
	root, err := os.MkdirTemp("", "e2e") //nolint:usetesting
	requireNoError(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })
	s := &sandbox{t: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "shop")}
	for _, name := range []string{"home", "shop", "bin", "tmp"} {
		requireNoError(t, os.Mkdir(filepath.Join(root, name), 0o755))
	}
	node, err := exec.LookPath("node")
	requireNoError(t, err)
	s.addToPath(node)
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + filepath.Join(root, "tmp"), "PATH=" + filepath.Join(root, "bin") + ":/usr/bin:/bin",
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/bash", "SPOTTER_NO_DAEMON=1",
	}
	s.writeFile(filepath.Join(s.home, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	s.runCommand("git", "init", "--quiet")
	return s
}

func (s *sandbox) setenv(name, value string) { s.env = append(s.env, name+"="+value) }

func (s *sandbox) addToPath(program string) {
	s.t.Helper()
	requireNoError(s.t, os.Symlink(program, filepath.Join(s.root, "bin", filepath.Base(program))))
}

func (s *sandbox) newCommand(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.t.Context()), waitTimeout)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, s.env, time.Second
	return cmd
}

// tryCommand returns a program's standard output, and its standard error as part of any error.
func (s *sandbox) tryCommand(program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := s.newCommand(program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s%s", filepath.Base(program), args, err, stdout, &stderr)
	}
	return string(stdout), err
}

// runCommand returns the standard output of a program that must succeed.
func (s *sandbox) runCommand(program string, args ...string) string {
	s.t.Helper()
	stdout, err := s.tryCommand(program, args...)
	requireNoError(s.t, err)
	return stdout
}

func (s *sandbox) runSpotter(args ...string) string {
	s.t.Helper()
	return s.runCommand(filepath.Join(binDir, "spotter"), args...)
}

// runSpotterJSON adds --json, and decodes the output into result.
func (s *sandbox) runSpotterJSON(result any, args ...string) {
	s.t.Helper()
	requireNoError(s.t, json.Unmarshal([]byte(s.runSpotter(append(args, "--json")...)), result))
}

// resolvePath resolves name relative to s.project.
func (s *sandbox) resolvePath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.project, name)
}

func (s *sandbox) writeFile(name, text string) {
	s.t.Helper()
	requireNoError(s.t, os.MkdirAll(filepath.Dir(s.resolvePath(name)), 0o755))
	requireNoError(s.t, os.WriteFile(s.resolvePath(name), []byte(text), 0o644))
}

func (s *sandbox) readFile(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.resolvePath(name))
	requireNoError(s.t, err)
	return string(data)
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// waitUntil polls condition, and reports whether it became true within waitTimeout.
func waitUntil(condition func() bool) bool {
	for deadline := time.Now().Add(waitTimeout); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
