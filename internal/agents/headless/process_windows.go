package headless

import (
	"os/exec"
	"strconv"
)

// configureProcessGroup makes cancellation kill the whole process tree, because
// Windows finds children only while their parent is running.
func configureProcessGroup(cmd *exec.Cmd) (killChildren func()) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func() {}
}
