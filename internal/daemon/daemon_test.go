package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"spotter/internal/agents/registry"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
)

func setTempHome(t *testing.T) string {
	dir := t.TempDir()
	for _, variable := range append(registry.ListPathVariables(), "HOME", "USERPROFILE") {
		t.Setenv(variable, dir)
	}
	return dir
}

func TestRunExitsAfterIdleTimeout(t *testing.T) {
	home := config.Home(filepath.Join(setTempHome(t), "data"))
	if err := Run(t.Context(), home, 50*time.Millisecond); err != nil || control.IsRunning(home) {
		t.Errorf("got %v, and the lock is held: %v", err, control.IsRunning(home))
	}
}

func TestLogsArePolledWithoutEvents(t *testing.T) {
	t.Run("no watcher", func(t *testing.T) { assertPollingFindsLogs(t, nil) })
	// The test never reads the watcher's events, which simulates a network file system.
	t.Run("silent watcher", func(t *testing.T) {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			t.Fatal(err)
		}
		defer watcher.Close()
		assertPollingFindsLogs(t, watcher)
	})
}

func assertPollingFindsLogs(t *testing.T, watcher *fsnotify.Watcher) {
	dir := setTempHome(t)
	logDirs := newLogDirectories(watcher, registry.ListAgents()[:1])
	pollLogNames := func() (names string) {
		logDirs.pollChanges()
		for _, log := range logDirs.collectChangedLogs() {
			names += filepath.Base(log.Path)
		}
		return names
	}
	if actual := pollLogNames(); actual != "" {
		t.Errorf("found %s in an empty home", actual)
	}
	for i, name := range []string{"one/a.jsonl", "one/a.jsonl", "two/deep/b.jsonl"} {
		path := filepath.Join(dir, "projects", name)
		err := fsutil.WriteFile(path, fmt.Append(nil, i), 0o600)
		// File system timestamps are coarse, so set distinct modification times explicitly.
		for modTime := time.Now().Add(time.Duration(i) * time.Second); path != dir && err == nil; path = filepath.Dir(path) {
			err = os.Chtimes(path, modTime, modTime)
		}
		if actual := pollLogNames(); err != nil || !strings.Contains(actual, filepath.Base(name)) || pollLogNames() != "" {
			t.Errorf("after writing %s, found %q, %v", name, actual, err)
		}
	}
}
