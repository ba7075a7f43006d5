package daemon

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"spotter/internal/agents"
	"spotter/recorder/importer"
)

// maxWatchedAge is the maximum time since the last modification for which a log directory gets a watch.
const maxWatchedAge = 7 * 24 * time.Hour

// logDirectories tracks which session logs may have changed. Recently modified directories are watched, for low latency.
// All are also polled, because a watch on NFS, SMB or FUSE succeeds but misses remote writes.
type logDirectories struct {
	watcher  *fsnotify.Watcher // nil if fsnotify.NewWatcher failed
	adapters []agents.Agent

	watched         map[string]agents.Agent
	descriptorCount int
	polled          map[string]polledFile
	pollDuration    time.Duration
	dirtyPaths      map[string]agents.Agent // logs and directories to rescan
}

type polledFile struct {
	agent   agents.Agent
	modTime int64 // 0 for a file that does not exist
}

func newLogDirectories(watcher *fsnotify.Watcher, adapters []agents.Agent) *logDirectories {
	d := &logDirectories{watcher: watcher, adapters: adapters, dirtyPaths: map[string]agents.Agent{}}
	d.reset()
	return d
}

// reset removes all watches and marks every log root as dirty, which is required after events were lost.
func (d *logDirectories) reset() {
	for dir := range d.watched {
		_ = d.watcher.Remove(dir)
	}
	d.watched, d.descriptorCount, d.polled = map[string]agents.Agent{}, 0, map[string]polledFile{}
	for _, agent := range d.adapters {
		for _, root := range agent.LogRoots() {
			d.dirtyPaths[root] = agent
		}
	}
}

// handleEvent marks the path of event as dirty if it affects a watched log directory, and reports whether it did.
func (d *logDirectories) handleEvent(event fsnotify.Event) bool {
	if agent, ok := d.watched[event.Name]; ok && event.Has(fsnotify.Remove|fsnotify.Rename) {
		delete(d.watched, event.Name)
		d.dirtyPaths[event.Name] = agent
		return true
	}
	agent, ok := d.watched[filepath.Dir(event.Name)]
	ok = ok && (event.Has(fsnotify.Create) || event.Has(fsnotify.Write) && agent.IsLog(event.Name))
	if ok {
		d.dirtyPaths[event.Name] = agent
	}
	return ok
}

// pollChanges compares the modification time of every known log and directory, and reports whether any changed.
func (d *logDirectories) pollChanges() bool {
	start := time.Now()
	for path, file := range d.polled {
		if info, _ := os.Stat(path); getModTime(info) != file.modTime {
			d.dirtyPaths[path] = file.agent
		}
	}
	d.pollDuration = time.Since(start)
	return len(d.dirtyPaths) > 0
}

// getPollInterval returns 1000 times pollDuration, clamped to between 1.2 s and
// 1 min, so that polling uses about 0.1% of the time.
func (d *logDirectories) getPollInterval() time.Duration {
	return min(max(1000*d.pollDuration, 1200*time.Millisecond), time.Minute)
}

// collectChangedLogs returns the logs at or below dirtyPaths, tracks any new directories, and clears dirtyPaths.
func (d *logDirectories) collectChangedLogs() []importer.Log {
	var logs []importer.Log
	for path, agent := range d.dirtyPaths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			delete(d.polled, path)
			delete(d.watched, path)
			if isLogRoot(agent, path) {
				d.polled[path] = polledFile{agent, 0}
			}
		case info.IsDir():
			logs = append(logs, d.trackDirectory(agent, path)...)
		case d.watched[filepath.Dir(path)] == nil:
			logs = append(logs, d.trackDirectory(agent, filepath.Dir(path))...)
		case agent.IsLog(path) && info.Mode().IsRegular():
			d.polled[path] = polledFile{agent, getModTime(info)}
			logs = append(logs, importer.Log{Agent: agent, Path: path, Info: info})
		}
	}
	clear(d.dirtyPaths)
	return logs
}

// trackDirectory watches or polls dir and its untracked subdirectories, and returns their logs.
func (d *logDirectories) trackDirectory(agent agents.Agent, dir string) []importer.Log {
	listing := importer.ListDirectory(agent, dir)
	if d.watched[dir] == nil && (isLogRoot(agent, dir) || isRecentlyModified(listing)) && d.addWatch(dir, listing.EntryCount) {
		// List dir again: writes before the watch was added produced no event.
		d.watched[dir], listing = agent, importer.ListDirectory(agent, dir)
	}
	d.polled[dir] = polledFile{agent, getModTime(listing.Info)}
	for _, log := range listing.Logs {
		d.polled[log.Path] = polledFile{agent, getModTime(log.Info)}
	}
	for _, subdirectory := range listing.Subdirectories {
		if _, isPolled := d.polled[subdirectory]; !isPolled {
			listing.Logs = append(listing.Logs, d.trackDirectory(agent, subdirectory)...)
		}
	}
	return listing.Logs
}

func (d *logDirectories) addWatch(dir string, entryCount int) bool {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		// kqueue opens one file descriptor for each entry of a watched directory.
		const maxDescriptors = 2000
		if d.descriptorCount+entryCount >= maxDescriptors {
			return false
		}
		d.descriptorCount += 1 + entryCount
	}
	return d.watcher != nil && d.watcher.Add(dir) == nil
}

func isLogRoot(agent agents.Agent, path string) bool { return slices.Contains(agent.LogRoots(), path) }

func isRecentlyModified(listing importer.DirListing) bool {
	latest := getModTime(listing.Info)
	for _, log := range listing.Logs {
		latest = max(latest, getModTime(log.Info))
	}
	return time.Since(time.Unix(0, latest)) < maxWatchedAge
}

func getModTime(info fs.FileInfo) int64 {
	if info == nil {
		return 0
	}
	return info.ModTime().UnixNano()
}
