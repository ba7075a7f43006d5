// Package setup installs spotter into the agents, upgrades the installed
// executables, and checks the installation's health.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/matcher"
	"spotter/store"
)

// ErrNoHook reports that spotter-hook is missing from the directory of the spotter executable.
var ErrNoHook = errors.New("spotter-hook is not in the same directory as spotter")

// Build identifies one build of the spotter and spotter-hook executables.
type Build struct {
	Dir     string
	Version string
	// generation is the sum of the store's format version and the matcher's version. A hook of an earlier
	// generation can only spool events once a later generation has used the store.
	generation int
	// commitTime (0 if unknown) and then modTime order builds that have the same version.
	commitTime, modTime int64
}

// FindRunningBuild returns the Build in the directory of the running executable, with version as its version.
func FindRunningBuild(version string) (Build, error) {
	executable, err := os.Executable()
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable)
	}
	if err != nil {
		return Build{}, fmt.Errorf("locate the running executable: %w", err)
	}
	return readBuild(filepath.Dir(executable), version)
}

func readBuild(dir, version string) (Build, error) {
	build := Build{Dir: dir, Version: version, generation: store.FormatVersion + matcher.Version, commitTime: readCommitTime()}
	for _, executable := range build.listExecutables() {
		info, err := os.Stat(executable)
		if err != nil {
			return Build{}, fmt.Errorf("%w: %w", ErrNoHook, err)
		}
		build.modTime = max(build.modTime, info.ModTime().UnixNano())
	}
	return build, nil
}

// readCommitTime returns the vcs.time build setting in Unix seconds, or 0 if it is absent.
func readCommitTime() int64 {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if timestamp, err := time.Parse(time.RFC3339, setting.Value); err == nil && setting.Key == "vcs.time" {
				return timestamp.Unix()
			}
		}
	}
	return 0
}

// ReadInstalledBuild returns the build in home.BinDir. Its Version is empty before the first installation.
func ReadInstalledBuild(home config.Home) Build {
	build := Build{Dir: home.BinDir()}
	stamp, _ := os.ReadFile(home.BinStampFile())
	_, _ = fmt.Sscan(string(stamp), &build.Version, &build.modTime, &build.generation, &build.commitTime)
	return build
}

// Binaries returns the paths of the build's executables.
func (b Build) Binaries() agents.Binaries {
	return agents.Binaries{CLI: config.ExecutablePath(b.Dir, "spotter"), Hook: config.ExecutablePath(b.Dir, "spotter-hook"), Version: b.Version}
}

func (b Build) listExecutables() []string { return []string{b.Binaries().Hook, b.Binaries().CLI} }

// supersedes reports whether b should replace an installed build.
func (b Build) supersedes(installed Build) bool {
	if installed.Version == "" || b.Dir == installed.Dir {
		return false
	}
	commitOrder := 0
	if b.commitTime != 0 && installed.commitTime != 0 {
		commitOrder = cmp.Compare(b.commitTime, installed.commitTime)
	}
	return cmp.Or(semver.Compare(b.getComparableVersion(), installed.getComparableVersion()), cmp.Compare(b.generation, installed.generation),
		commitOrder, cmp.Compare(b.modTime, installed.modTime)) > 0
}

// getComparableVersion returns Version in semver form. All untagged builds compare equal,
// because their suffix, a commit hash or "dev", has no order.
func (b Build) getComparableVersion() string {
	if strings.HasPrefix(b.Version, "0.0.0-") {
		return "v0.0.0"
	}
	return "v" + b.Version
}

// CopyBuild copies the executables of build to home.BinDir, even if the installed build is newer.
func CopyBuild(home config.Home, build Build) (agents.Binaries, error) {
	if build.Dir == home.BinDir() {
		return ReadInstalledBuild(home).Binaries(), nil
	}
	err := withCopyLock(home, func() error { return copyExecutables(home, build) })
	return ReadInstalledBuild(home).Binaries(), err
}

// Upgrade replaces an older installed build with build, and reinstalls the adapters that use it. It never
// performs a first installation, and only reads the stamp file if no upgrade is needed.
func Upgrade(home config.Home, build Build, adapters []agents.Agent) error {
	if !build.supersedes(ReadInstalledBuild(home)) {
		return nil
	}
	return withCopyLock(home, func() error {
		if !build.supersedes(ReadInstalledBuild(home)) {
			return nil
		}
		if err := copyExecutables(home, build); err != nil {
			return err
		}
		var errs []error
		binaries := ReadInstalledBuild(home).Binaries()
		// The plugin may be registered under a CLAUDE_CONFIG_DIR that this process does not see.
		if fsutil.Exists(plugin.ResolveDir(binaries)) {
			errs = append(errs, plugin.WriteFiles(binaries))
		}
		for _, agent := range adapters {
			if agent.IsInstalled(binaries) {
				_, err := agent.Install(binaries)
				errs = append(errs, err)
			}
		}
		return errors.Join(errs...)
	})
}

// withCopyLock runs operation under a file lock, so that concurrent copies cannot mix the executables of two builds.
func withCopyLock(home config.Home, operation func() error) error {
	if err := home.Create(); err != nil {
		return err
	}
	if err := os.MkdirAll(home.BinDir(), 0o700); err != nil {
		return fmt.Errorf("create the directory for executables: %w", err)
	}
	return fsutil.RunWithLock(filepath.Join(home.BinDir(), "copy.lock"), operation)
}

func copyExecutables(home config.Home, build Build) error {
	for _, executable := range build.listExecutables() {
		if err := copyExecutable(executable, filepath.Join(home.BinDir(), filepath.Base(executable))); err != nil {
			return fmt.Errorf("install executable: %w", err)
		}
	}
	// Write the stamp last, so that an interrupted copy is retried.
	return fsutil.WriteFile(home.BinStampFile(), fmt.Appendln(nil, build.Version, build.modTime, build.generation, build.commitTime), 0o600)
}

func copyExecutable(sourcePath, targetPath string) error {
	const mode = 0o700
	data, err := os.ReadFile(sourcePath)
	if err != nil {
		return err
	}
	_ = os.Chmod(targetPath, mode) // fsutil.ReplaceFile preserves the mode of an existing targetPath
	err = fsutil.ReplaceFile(targetPath, data, mode)
	// Windows lets a running program be renamed, but not replaced.
	if err != nil && runtime.GOOS == "windows" && os.Rename(targetPath, targetPath+".old") == nil {
		if err = fsutil.ReplaceFile(targetPath, data, mode); err != nil {
			_ = os.Rename(targetPath+".old", targetPath)
		}
	}
	return err
}
