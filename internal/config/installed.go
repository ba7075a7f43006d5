package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"spotter/internal/fsutil"
)

// BinDir returns the directory of the installed executables that the agents run.
func (h Home) BinDir() string { return h.Path("bin") }

// BinStampFile returns the path of the file that identifies the build in BinDir.
func (h Home) BinStampFile() string { return h.Path("bin", "spotter.stamp") }

// DisconnectedFile returns the path of the marker file that exists after the user has uninstalled spotter from agent.
func (h Home) DisconnectedFile(agent string) string { return h.Path("agents", agent+".disconnected") }

// findInstalledHome returns the data directory that contains the running executable, if that is an installed copy. An
// agent's environment may lack the SPOTTER_HOME or XDG_DATA_HOME that was set for `spotter install`.
func findInstalledHome() (Home, bool) {
	executable, err := os.Executable()
	home := Home(filepath.Dir(filepath.Dir(executable)))
	return home, err == nil && filepath.Dir(executable) == home.BinDir() && fsutil.Exists(home.BinStampFile())
}

// ExecutablePath returns the path of the executable name in dir, with ".exe" on Windows.
func ExecutablePath(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

// FindCLI returns the path of the spotter executable in the directory of the running executable.
func FindCLI() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("locate the running executable: %w", err)
	}
	return ExecutablePath(filepath.Dir(executable), "spotter"), nil
}
