// Package config locates spotter's data directory, and reads and writes the user's settings.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Home is the path of the data directory.
type Home string

// FindHome returns SPOTTER_HOME, else the data directory of an installed executable, else the platform's default.
func FindHome() (Home, error) {
	if dir := os.Getenv("SPOTTER_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home(dir), err
	}
	if home, ok := findInstalledHome(); ok {
		return home, nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the data directory: %w; set SPOTTER_HOME", err)
	}
	dataDir := filepath.Join(userHome, ".local", "share")
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case runtime.GOOS == "windows":
		dataDir = filepath.Join(userHome, "AppData", "Local")
	case runtime.GOOS == "darwin":
		dataDir = filepath.Join(userHome, "Library", "Application Support")
	case filepath.IsAbs(xdg):
		dataDir = xdg
	}
	return Home(filepath.Join(dataDir, "spotter")), nil
}

// Path joins names to the data directory.
func (h Home) Path(names ...string) string {
	return filepath.Join(append([]string{string(h)}, names...)...)
}

// DatabaseFile returns the path of the SQLite database.
func (h Home) DatabaseFile() string { return h.Path("spotter.db") }

// SpoolDir returns the directory of events that are not yet in the database.
func (h Home) SpoolDir() string { return h.Path("spool") }

// ErasureFile returns the path of the file that exists while an erasure is pending.
func (h Home) ErasureFile() string { return h.Path("erasure.json") }

// Create creates the data and spool directories with mode 0700, regardless of the umask.
func (h Home) Create() error {
	for _, dir := range []string{string(h), h.SpoolDir()} {
		if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o077 == 0 {
			continue
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fmt.Errorf("create the data directory: %w", err)
		}
		if err := os.Chmod(dir, 0o700); err != nil {
			return fmt.Errorf("restrict access to the data directory: %w", err)
		}
	}
	return nil
}
