//go:build unix

package headless

import (
	"os/exec"
	"syscall"
)

// configureProcessGroup starts cmd in a new session, with no controlling terminal to prompt on. Cancellation
// sends SIGINT first, so that the agent can stop commands that left its process group.
func configureProcessGroup(cmd *exec.Cmd) (killChildren func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
