package agents

import (
	"os"
	"os/exec"
	"slices"

	"spotter/internal/fsutil"
)

// IsAgentPresent reports whether configDir exists or program is on PATH.
func IsAgentPresent(configDir, program string) bool {
	if info, err := os.Stat(configDir); err == nil && info.IsDir() {
		return true
	}
	_, err := exec.LookPath(program)
	return err == nil
}

// FilterExistingPaths returns the paths that exist, in order.
func FilterExistingPaths(paths ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !fsutil.Exists(path) })
}
