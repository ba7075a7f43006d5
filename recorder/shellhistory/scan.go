package shellhistory

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spotter/internal/config"
	"spotter/internal/sqlitefile"
	"spotter/internal/turn"
	"spotter/matcher/routine"
	"spotter/recorder"
	"spotter/store"
)

const (
	agentName = "shell"
	// SessionPrefix is the prefix of the session ID of every turn from a shell history.
	SessionPrefix = agentName + "-"
)

// Source describes a scanned history file.
type Source struct {
	Path         string `json:"path"`
	CommandCount int    `json:"commands"`
	// ExcludedCount is the number of commands that were omitted because they may have run in an excluded directory.
	ExcludedCount int `json:"excluded,omitempty"`
}

// Scanner records the routines in shell histories as turns. The caller runs the matcher afterwards.
type Scanner struct {
	Store    *store.Store
	Settings config.Settings
	Now      time.Time
}

// Scan records the routines in the history files at paths, and stores a cursor for each, which Rescan
// uses. It passes read errors to onError and continues with the remaining files.
func (s Scanner) Scan(paths []string, onError func(error)) ([]Source, error) {
	cursors, err := loadScanCursors(s.Store)
	if err != nil {
		return nil, err
	}
	files := readHistoryFiles(paths, onError)
	sources := []Source{}
	for _, f := range files {
		commands := slices.Clone(f.Commands)
		sources = append(sources, Source{f.path, len(commands), blankExcluded(commands, s.Settings)})
		if err := s.recordRoutines(f, commands, cursors, files); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// Rescan scans the previously scanned files again if any has changed, and reports whether it did.
func (s Scanner) Rescan(onError func(error)) (isScanned bool, err error) {
	cursors, err := loadScanCursors(s.Store)
	if err != nil || !s.Settings.Recording {
		return false, err
	}
	var paths []string
	hasChanged := false
	for _, path := range slices.Sorted(maps.Keys(cursors)) {
		if modTime := getModTime(path); !modTime.IsZero() {
			paths, hasChanged = append(paths, path), hasChanged || !modTime.Equal(cursors[path].ModTime)
		}
	}
	if hasChanged {
		_, err = s.Scan(paths, onError)
	}
	return hasChanged, err
}

type historyFile struct {
	History
	path    string
	modTime time.Time // zero for a pipe
}

func readHistoryFiles(paths []string, onError func(error)) []historyFile {
	var files []historyFile
	for _, path := range paths {
		f := historyFile{path: path, modTime: getModTime(path)}
		var err error
		if f.History, err = ReadHistory(path); err != nil {
			onError(err)
			continue
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil && !f.modTime.IsZero() {
			f.path, _ = filepath.Abs(resolved)
		}
		files = append(files, f)
	}
	return files
}

// getModTime returns the later modification time of path and its write-ahead
// log, or the zero time if path is not a regular file.
func getModTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	if walInfo, err := os.Stat(path + sqlitefile.WALSuffix); err == nil && walInfo.ModTime().After(info.ModTime()) {
		return walInfo.ModTime()
	}
	return info.ModTime()
}

func (s Scanner) recordRoutines(f historyFile, commands []turn.ShellCommand, cursors scanCursors, allFiles []historyFile) error {
	excluded, err := s.Store.LoadExcludedIntervals()
	if err != nil {
		return err
	}
	storedCallCounts, err := s.Store.LoadCallCounts(SessionPrefix)
	if err != nil {
		return err
	}
	cursor := cursors[f.path]
	r := eventBuilder{
		now: s.Now, retention: s.Settings.Retention(), excluded: excluded, storedCallCounts: storedCallCounts,
		cursor: cursor, firstNewIndex: cursor.findFirstNewIndex(f.Commands), modTime: cmp.Or(f.modTime, s.Now),
	}
	for _, other := range allFiles {
		if other.IsDatabase && !f.IsDatabase {
			blankDuplicates(commands, other.Commands)
		}
	}
	routines := selectRecentRoutines(routine.FindRoutines(commands))
	if err := recorder.RecordEvents(s.Store, s.Settings, s.Now, r.buildEvents(routines, commands)); err != nil || f.modTime.IsZero() {
		return err
	}
	cursors[f.path] = cursor.advance(f, routines)
	return cursors.save(s.Store)
}

// selectRecentRoutines returns at most maxRoutines of routines, which are sorted by
// frequency, omitting those with no run in the last year of the history.
func selectRecentRoutines(routines []routine.Routine) []routine.Routine {
	const maxRoutines, year = 40, 365 * 24 * time.Hour
	getLastRunTime := func(r routine.Routine) time.Time { return r.Runs[len(r.Runs)-1].Commands[0].Time }
	var newest time.Time
	for _, r := range routines {
		if getLastRunTime(r).After(newest) {
			newest = getLastRunTime(r)
		}
	}
	routines = slices.DeleteFunc(routines, func(r routine.Routine) bool {
		return !getLastRunTime(r).IsZero() && newest.Sub(getLastRunTime(r)) > year
	})
	return routines[:min(len(routines), maxRoutines)]
}
