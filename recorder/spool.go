package recorder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/store"
)

const (
	// MaxSpoolFileCount limits the spool while it is not drained. Above the limit the oldest files are
	// deleted, and an import recovers their events from the session logs.
	MaxSpoolFileCount = 20000

	// trimInterval is the mean number of spool writes between checks of the spool size.
	trimInterval = 256

	spoolFileSuffix = ".json"
	tempFileSuffix  = ".tmp"

	// ingestedFilesKey is the key of the list of spool files that are committed but may not be deleted yet.
	ingestedFilesKey store.MetadataKey = "folded"
)

// GetHookSeenKey returns the key under which the time of the latest hook event of agent is stored, in Unix milliseconds.
func GetHookSeenKey(agent string) store.MetadataKey { return store.MetadataKey("hook seen " + agent) }

// WriteSpoolFile writes the sanitized events to a new spool file. Its name starts with now, so names sort chronologically.
func WriteSpoolFile(home config.Home, events []turn.Event, now time.Time) error {
	data := encodeEvents(events)
	if rand.IntN(trimInterval) == 0 {
		defer trimSpool(home)
	}
	path := filepath.Join(home.SpoolDir(), fmt.Sprintf("%016x-%08x", now.UnixNano(), rand.Uint32()))
	err := os.WriteFile(path+tempFileSuffix, data, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = home.Create(); err == nil {
			err = os.WriteFile(path+tempFileSuffix, data, 0o600)
		}
	}
	if err != nil {
		_ = os.Remove(path + tempFileSuffix)
		return err
	}
	return os.Rename(path+tempFileSuffix, path+spoolFileSuffix)
}

// ListSpoolFiles returns the names of the spool files, oldest first. It also
// deletes the stale temporary files of killed hooks.
func ListSpoolFiles(home config.Home) ([]string, error) {
	entries, err := os.ReadDir(home.SpoolDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), spoolFileSuffix) {
			names = append(names, entry.Name())
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			removeSpoolFiles(home, entry.Name())
		}
	}
	return names, err
}

func trimSpool(home config.Home) {
	names, _ := ListSpoolFiles(home)
	removeSpoolFiles(home, names[:max(len(names)-MaxSpoolFileCount, 0)]...)
}

// removeSpoolFiles ignores errors, because ingestedFilesKey prevents a remaining file from being ingested twice.
func removeSpoolFiles(home config.Home, names ...string) {
	for _, name := range names {
		_ = os.Remove(filepath.Join(home.SpoolDir(), name))
	}
}

// DrainSpool ingests the oldest spool files, at most limit, calls afterIngest in the same
// transaction, and deletes the files. It reports whether more files remain.
func DrainSpool(s *store.Store, home config.Home, limit int, afterIngest func() error) (hasMore bool, err error) {
	var processedNames []string
	err = s.Write(func() error {
		// Listing under the write lock guarantees that no other ingestion is in progress.
		names, err := ListSpoolFiles(home)
		if err != nil {
			return err
		}
		ingestedList, err := s.GetMetadataString(ingestedFilesKey)
		if err != nil {
			return err
		}
		ingestedNames := strings.Fields(ingestedList)
		var events []turn.Event
		for _, name := range names {
			if _, isIngested := slices.BinarySearch(ingestedNames, name); !isIngested {
				hasMore = limit == 0
				if hasMore {
					continue
				}
				limit--
				events = append(events, readSpoolFile(home, name)...)
			}
			processedNames = append(processedNames, name)
		}
		if err := ingestHookEvents(s, events); err != nil {
			return err
		}
		if err := s.SetMetadata(ingestedFilesKey, strings.Join(processedNames, " ")); err != nil {
			return err
		}
		return afterIngest()
	})
	if err == nil {
		removeSpoolFiles(home, processedNames...)
	}
	return hasMore, err
}

func readSpoolFile(home config.Home, name string) []turn.Event {
	var events []turn.Event
	data, err := os.ReadFile(filepath.Join(home.SpoolDir(), name))
	if err == nil {
		err = json.Unmarshal(data, &events)
	}
	if err != nil {
		home.LogError("spool", fmt.Errorf("%s: skipped: %w", name, err))
		return nil
	}
	return events
}

func ingestHookEvents(s *store.Store, events []turn.Event) error {
	latestByAgent := map[string]time.Time{}
	for _, event := range events {
		latestByAgent[event.Agent] = event.Time
	}
	for agent, eventTime := range latestByAgent {
		if err := s.SetMetadata(GetHookSeenKey(agent), eventTime.UnixMilli()); err != nil {
			return err
		}
	}
	return newBatch(s, store.FromHook).ingestEvents(events)
}
