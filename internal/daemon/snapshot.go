package daemon

import (
	"os"
	"slices"

	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
)

// startupFileSnapshot holds the file identities at daemon startup. The daemon exits when one of these files is replaced.
type startupFileSnapshot struct {
	executable, stopFile       string
	executableFiles, dataFiles []fileSnapshot
}

type fileSnapshot struct {
	path string
	info os.FileInfo
}

func newStartupFileSnapshot(home config.Home, executable string) startupFileSnapshot {
	snapshotFile := func(path string) fileSnapshot {
		info, _ := os.Stat(path)
		return fileSnapshot{path, info}
	}
	return startupFileSnapshot{
		executable:      executable,
		stopFile:        control.StopFile(home),
		executableFiles: []fileSnapshot{snapshotFile(executable), snapshotFile(home.BinStampFile())},
		dataFiles:       []fileSnapshot{snapshotFile(control.NewLock(home).Path()), snapshotFile(home.DatabaseFile())},
	}
}

// shouldExit reports whether the stop file exists, a data file was replaced or deleted, or the
// executable was modified. In the last case the error is ErrUpgraded.
func (s startupFileSnapshot) shouldExit() (bool, error) {
	if fsutil.Exists(s.stopFile) || slices.ContainsFunc(s.dataFiles, fileSnapshot.isReplaced) {
		return true, nil
	}
	if slices.ContainsFunc(s.executableFiles, fileSnapshot.isModified) {
		return true, ErrUpgraded
	}
	return false, nil
}

func (f fileSnapshot) isReplaced() bool {
	current, _ := os.Stat(f.path)
	return !os.SameFile(f.info, current)
}

func (f fileSnapshot) isModified() bool {
	current, _ := os.Stat(f.path)
	return getModTime(f.info) != getModTime(current)
}
