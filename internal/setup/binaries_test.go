package setup

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/claude"
	"spotter/internal/config"
	"spotter/internal/fsutil"
)

// newBuild writes two programs whose content is the given label.
func newBuild(t *testing.T, version, label string, age time.Duration) Build {
	t.Helper()
	dir, modTime := t.TempDir(), time.Unix(1_800_000_000, 0).Add(-age)
	for _, executable := range (Build{Dir: dir}).listExecutables() {
		if err := errors.Join(os.WriteFile(executable, []byte(label), 0o755), os.Chtimes(executable, modTime, modTime)); err != nil {
			t.Fatal(err)
		}
	}
	build, err := readBuild(dir, version)
	if err != nil {
		t.Fatal(err)
	}
	return build
}

func newHome(t *testing.T) config.Home {
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	return config.Home(filepath.Join(t.TempDir(), "data"))
}

func TestUpgradeRequiresNewerBuild(t *testing.T) {
	for _, c := range []struct {
		version  string
		age      time.Duration
		expected string
	}{
		{"1.10.0", time.Hour, "new"},
		{"1.9.1-0.20270101000000-abcdef123456", time.Hour, "new"},
		{"1.9.0", -time.Hour, "new"},
		{"1.9.0", 0, "old"},
		{"1.9.0-rc.1", -time.Hour, "old"},
		{"1.8.0", -time.Hour, "old"},
		{"unknown", -time.Hour, "old"},
	} {
		home, agent := newHome(t), claude.Agent{}
		binaries, err := CopyBuild(home, newBuild(t, "1.9.0", "old", 0))
		if err == nil {
			_, err = agent.Install(binaries)
		}
		if err := errors.Join(err, Upgrade(home, newBuild(t, c.version, "new", c.age), []agents.Agent{agent})); err != nil {
			t.Fatal(err)
		}
		for _, executable := range []string{binaries.CLI, binaries.Hook} {
			if actual, _ := fsutil.ReadText(executable); actual != c.expected {
				t.Errorf("%+v: %s is %q", c, executable, actual)
			}
		}
		manifest := readPluginManifest(home)
		if expected := map[string]string{"old": "1.9.0", "new": c.version}[c.expected]; !strings.Contains(manifest, `"`+expected+`"`) {
			t.Errorf("%+v: manifest %s", c, manifest)
		}
	}
}

func TestUntaggedBuildOrder(t *testing.T) {
	for name, c := range map[string]struct{ older, newer Build }{
		"modification time":                       {Build{modTime: 1}, Build{modTime: 2}},
		"commit time overrides modification time": {Build{commitTime: 1, modTime: 2}, Build{commitTime: 2, modTime: 1}},
		"unknown commit time is ignored":          {Build{commitTime: 9, modTime: 1}, Build{modTime: 2}},
		"generation overrides both times":         {Build{generation: 1, commitTime: 2, modTime: 2}, Build{generation: 2, commitTime: 1, modTime: 1}},
	} {
		c.older.Version, c.newer.Version, c.newer.Dir = "0.0.0-dev", "0.0.0-SNAPSHOT-1a2b3c4", "elsewhere"
		if !c.newer.supersedes(c.older) || c.older.supersedes(c.newer) {
			t.Errorf("%s: the older build supersedes the newer one", name)
		}
	}
}

func TestBuildStampRoundTrip(t *testing.T) {
	home, build := newHome(t), newBuild(t, "1.0.0", "program", 0)
	build.commitTime = 7
	_, err := CopyBuild(home, build)
	if build.Dir = home.BinDir(); err != nil || ReadInstalledBuild(home) != build {
		t.Errorf("got %+v, %v; expected %+v", ReadInstalledBuild(home), err, build)
	}
}

func TestUpgradeUpdatesPluginOfOtherConfigDirectory(t *testing.T) {
	home, agent := newHome(t), claude.Agent{}
	binaries, err := CopyBuild(home, newBuild(t, "1.0.0", "old", 0))
	if err == nil {
		_, err = agent.Install(binaries)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	if err := errors.Join(err, Upgrade(home, newBuild(t, "2.0.0", "new", 0), []agents.Agent{agent})); err != nil {
		t.Fatal(err)
	}
	if manifest := readPluginManifest(home); !strings.Contains(manifest, `"2.0.0"`) {
		t.Errorf("manifest %s", manifest)
	}
}

func readPluginManifest(home config.Home) string {
	text, _ := fsutil.ReadText(home.Path("claude-plugin", "spotter", ".claude-plugin", "plugin.json"))
	return text
}

func TestUpgradeDoesNotInstall(t *testing.T) {
	home, agents := newHome(t), []agents.Agent{claude.Agent{}}
	if err := Upgrade(home, newBuild(t, "1.0.0", "old", 0), agents); err != nil || fsutil.Exists(string(home)) {
		t.Errorf("before any install: error %v, or the data directory was created", err)
	}
	binaries, err := CopyBuild(home, newBuild(t, "1.0.0", "old", 0))
	if err := errors.Join(err, Upgrade(home, newBuild(t, "2.0.0", "new", 0), agents)); err != nil || agents[0].IsInstalled(binaries) {
		t.Errorf("error %v, or the plugin was installed", err)
	}
}

func TestCopyBuildSetsOwnerOnlyMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	home, build := newHome(t), newBuild(t, "1.0.0", "program", 0)
	for range 2 {
		binaries, err := CopyBuild(home, build)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{binaries.CLI, binaries.Hook, home.BinDir(), string(home)} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("%s: %v, error %v", path, info, err)
			}
		}
		if err := os.Chmod(binaries.Hook, 0o444); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReadBuildRequiresBothExecutables(t *testing.T) {
	build := newBuild(t, "1.0.0", "program", 0)
	if err := os.Remove(build.Binaries().Hook); err != nil {
		t.Fatal(err)
	}
	if _, err := readBuild(build.Dir, "1.0.0"); !errors.Is(err, ErrNoHook) {
		t.Errorf("error %v", err)
	}
}
