// Package control starts, detects and stops the daemon, using a lock file and a stop file instead of a
// socket. It is separate from package daemon to keep the hook executable small.
package control

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"spotter/internal/agents/registry"
	"spotter/internal/config"
	"spotter/internal/fsutil"
)

// NewLock returns the file lock that the running daemon holds. The OS releases it when the process exits for any reason.
func NewLock(home config.Home) *flock.Flock { return flock.New(home.Path("daemon.lock")) }

// StopFile returns the path of the file whose creation makes the daemon exit.
func StopFile(home config.Home) string { return home.Path("daemon.stop") }

// IsRunning reports whether a daemon holds the lock.
func IsRunning(home config.Home) bool {
	lock := NewLock(home)
	defer lock.Close()
	isAcquired, err := lock.TryRLock()
	return err == nil && !isAcquired
}

// Start launches a detached daemon unless one is running, and does not wait for it.
func Start(home config.Home) error {
	if IsRunning(home) {
		return nil
	}
	daemon, err := NewDetachedCommand(home, "daemon", "run", "--until-idle")
	if err != nil {
		return err
	}
	if err := daemon.Start(); err != nil {
		return fmt.Errorf("start the daemon: %w", err)
	}
	return daemon.Process.Release()
}

// NewDetachedCommand returns a spotter command with args that outlives its parent
// process and inherits none of its secret environment variables.
func NewDetachedCommand(home config.Home, args ...string) (*exec.Cmd, error) {
	cliPath, err := config.FindCLI()
	if err != nil {
		return nil, err
	}
	// Prefer the installed executable, because an upgrade replaces that one.
	if installedPath := config.ExecutablePath(home.BinDir(), "spotter"); fsutil.Exists(installedPath) {
		cliPath = installedPath
	}
	command := exec.Command(cliPath, args...)
	command.Dir, command.Env, command.SysProcAttr = string(home), buildMinimalEnvironment(home), newDetachedProcAttr()
	return command, nil
}

// buildMinimalEnvironment returns only the variables for paths and the time zone,
// because a hook's environment contains the agent's API keys.
func buildMinimalEnvironment(home config.Home) []string {
	env := []string{"SPOTTER_HOME=" + string(home)}
	for _, name := range append(registry.ListPathVariables(), "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "TZ") {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Stop creates StopFile and waits for the daemon to exit.
func Stop(home config.Home) error {
	if !IsRunning(home) {
		return nil
	}
	if err := os.WriteFile(StopFile(home), nil, 0o600); err != nil {
		return fmt.Errorf("stop the daemon: %w", err)
	}
	defer os.Remove(StopFile(home))
	return WaitForState(home, false)
}

// WaitForState polls until IsRunning(home) equals expectRunning, or returns an error after a timeout.
func WaitForState(home config.Home, expectRunning bool) error {
	// Startup is fast, but shutdown waits for any index rebuild to finish.
	timeout := time.Minute
	if expectRunning {
		timeout = 10 * time.Second
	}
	for deadline := time.Now().Add(timeout); IsRunning(home) != expectRunning; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("timed out after %v waiting for the daemon (expected running: %t)", timeout, expectRunning)
		}
	}
	return nil
}
