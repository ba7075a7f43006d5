package importer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"spotter/internal/agents"
	"spotter/store"
)

// Log is one session log on disk.
type Log struct {
	Agent agents.Agent
	Path  string
	Info  fs.FileInfo

	cursor store.Cursor
}

// DirListing contains the session logs and subdirectories of one directory.
type DirListing struct {
	Info           fs.FileInfo // nil if the directory does not exist
	EntryCount     int
	Logs           []Log
	Subdirectories []string
	Errors         []error
}

// ListDirectory returns the logs of agent in dir, and the subdirectories of dir. It is not recursive.
func ListDirectory(agent agents.Agent, dir string) (listing DirListing) {
	addError := func(err error) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			listing.Errors = append(listing.Errors, err)
		}
	}
	listing.Info, _ = os.Stat(dir)
	entries, err := os.ReadDir(dir)
	addError(err)
	listing.EntryCount = len(entries)
	_, hasDatabases := agent.(agents.DatabaseLogSource)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() && !hasDatabases {
			listing.Subdirectories = append(listing.Subdirectories, path)
		} else if agent.IsLog(path) {
			info, err := os.Stat(path)
			addError(err)
			if err == nil && info.Mode().IsRegular() {
				listing.Logs = append(listing.Logs, Log{Agent: agent, Path: path, Info: info})
			}
		}
	}
	return listing
}

// FindLogs returns the logs of agent in dir and its subdirectories, and passes each listing error to onError.
func FindLogs(agent agents.Agent, dir string, onError func(error)) []Log {
	listing := ListDirectory(agent, dir)
	for _, err := range listing.Errors {
		onError(err)
	}
	for _, subdirectory := range listing.Subdirectories {
		listing.Logs = append(listing.Logs, FindLogs(agent, subdirectory, onError)...)
	}
	return listing.Logs
}
