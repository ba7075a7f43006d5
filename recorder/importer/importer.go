// Package importer incrementally reads agents' session logs into the store, resuming each from its stored cursor.
package importer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/store"
)

// Import configures one import of session logs.
type Import struct {
	Store    *store.Store
	Settings config.Settings
	// MinTime is the time before which events are skipped.
	MinTime time.Time
	// OnProgress, if not nil, receives the number of bytes read and the total number of new bytes.
	OnProgress func(readBytes, totalBytes int64)
	// OnError receives an error for each file that is partly or entirely unreadable.
	OnError func(error)
	// IsCorrection makes Run read every log from offset 0 and only correct stored turns. Cursors are not updated.
	IsCorrection bool
}

// chunk contains the decoded and sanitized events of a contiguous byte range of one log.
type chunk struct {
	events    []turn.Event
	cursor    store.Cursor
	byteCount int64
	err       error
}

// Run stores the new records of logs, and returns the number of logs that had changed.
func (im Import) Run(ctx context.Context, logs []Log) (int, error) {
	logs, totalBytes, err := im.selectChangedLogs(mergeDatabaseFiles(logs))
	if err != nil || len(logs) == 0 {
		return 0, err
	}
	eventsPerCommit := maxChunkEventCount
	if !im.Store.IsBackground {
		// Each commit rewrites much of the seen table, so use larger transactions. Blocked hooks lose no events.
		eventsPerCommit *= 16
		release, err := im.Store.BeginBulkMode()
		if err != nil {
			return 0, err
		}
		defer release()
	}
	var readBytes int64
	var pendingChunks []chunk
	events := 0
	commit := func() error {
		err := im.Store.WriteAndYield(func() error { return im.ingestChunks(pendingChunks) })
		pendingChunks, events = nil, 0
		return err
	}
	for c := range im.readInOrder(ctx, logs) {
		if c.err != nil {
			im.OnError(c.err)
		}
		pendingChunks = append(pendingChunks, c)
		readBytes += c.byteCount
		if im.OnProgress != nil {
			im.OnProgress(min(readBytes, totalBytes), totalBytes)
		}
		events += len(c.events) + 1
		if events >= eventsPerCommit {
			if err := commit(); err != nil {
				return 0, err
			}
		}
	}
	if err := commit(); err != nil {
		return 0, err
	}
	return len(logs), ctx.Err()
}

// maxChunkEventCount limits the size of a chunk and of a daemon transaction, which then takes tens of milliseconds.
const maxChunkEventCount = 1500

func (im Import) ingestChunks(chunks []chunk) error {
	for _, c := range chunks {
		if im.IsCorrection {
			if err := recorder.CorrectTurns(im.Store, c.events); err != nil {
				return err
			}
			continue
		}
		if err := recorder.IngestLogEvents(im.Store, c.events); err != nil {
			return err
		}
		if c.cursor.PathHash != 0 {
			if err := im.Store.PutCursor(c.cursor); err != nil {
				return err
			}
		}
	}
	return nil
}

// selectChangedLogs returns the logs that were modified since their cursors,
// in ingestion order, and their total unread size.
func (im Import) selectChangedLogs(logs []Log) (changed []Log, newBytes int64, err error) {
	keys := make([]int64, len(logs))
	for i, log := range logs {
		keys[i] = codec.Hash(log.Path)
	}
	cursors, err := im.Store.LoadCursors(keys)
	for i, log := range logs {
		if !im.IsCorrection {
			log.cursor = cursors[keys[i]]
		}
		log.cursor.PathHash = keys[i]
		isUnchanged := log.cursor.Size == log.Info.Size() && log.cursor.ModTime == log.Info.ModTime().UnixNano()
		if !isUnchanged && log.Info.ModTime().After(im.MinTime) {
			changed = append(changed, log)
			newBytes += max(log.Info.Size()-log.cursor.Offset, 1)
		}
	}
	// A subagent's log has a deeper path than its parent's, and must be ingested
	// later because its calls belong to the parent's turns.
	getDepth := func(log Log) int { return strings.Count(log.Path, string(filepath.Separator)) }
	slices.SortStableFunc(changed, func(a, b Log) int {
		return cmp.Or(cmp.Compare(getDepth(a), getDepth(b)), a.Info.ModTime().Compare(b.Info.ModTime()))
	})
	return changed, newBytes, err
}
