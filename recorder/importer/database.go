package importer

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/sqlitefile"
	"spotter/internal/turn"
)

// databaseInfo describes a database together with its write-ahead log, which receives each commit first.
type databaseInfo struct {
	fs.FileInfo
	wal fs.FileInfo
}

func (d databaseInfo) Size() int64 { return d.FileInfo.Size() + d.wal.Size() }

func (d databaseInfo) ModTime() time.Time {
	if d.wal.ModTime().After(d.FileInfo.ModTime()) {
		return d.wal.ModTime()
	}
	return d.FileInfo.ModTime()
}

// mergeDatabaseFiles returns logs with one entry for each database, in place of the entries for its files.
func mergeDatabaseFiles(logs []Log) []Log {
	merged, seenPaths := make([]Log, 0, len(logs)), map[string]bool{}
	for _, log := range logs {
		if _, isDatabase := log.Agent.(agents.DatabaseLogSource); isDatabase {
			log.Path = strings.TrimSuffix(log.Path, sqlitefile.WALSuffix)
			info, err := os.Stat(log.Path)
			if err != nil || seenPaths[log.Path] {
				continue
			}
			log.Info, seenPaths[log.Path] = info, true
			if wal, err := os.Stat(fsutil.ResolvePath(log.Path) + sqlitefile.WALSuffix); err == nil {
				log.Info = databaseInfo{info, wal}
			}
		}
		merged = append(merged, log)
	}
	return merged
}

// decodeDatabase yields the changed records of log. Only the last chunk has a cursor, so an interrupted read starts again.
func (r *reader) decodeDatabase(source agents.DatabaseLogSource, log Log, yield func(chunk) bool) error {
	var pending chunk
	var reportedBytes int64
	isActive := true
	state, err := source.ReadDatabase(agents.DatabaseRequest{
		Path: log.Path, State: log.cursor.State, MinTime: r.minTime,
		OnEvents: func(events []turn.Event, progress float64) bool {
			for i := 0; i < len(events) && isActive; i++ {
				if pending.events = r.appendSanitized(pending.events, events[i:i+1], log); len(pending.events) >= maxChunkEventCount {
					pending.byteCount = int64(progress*float64(log.Info.Size())) - reportedBytes
					reportedBytes += pending.byteCount
					isActive, pending = yield(pending), chunk{}
				}
			}
			return isActive
		},
		OnSkip: func(err error) {
			isActive = isActive && yield(chunk{err: fmt.Errorf("%s: %w; the rest was read", log.Path, err)})
		},
	})
	if !isActive {
		return nil
	}
	if err == nil {
		pending.cursor = log.cursor
		pending.cursor.Size, pending.cursor.ModTime, pending.cursor.State = log.Info.Size(), log.Info.ModTime().UnixNano(), state
	}
	pending.byteCount = log.Info.Size() - reportedBytes
	yield(pending)
	return err
}
