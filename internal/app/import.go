package app

import (
	"context"
	"fmt"
	"slices"
	"time"

	"spotter/internal/agents/registry"
	"spotter/internal/catalog"
	"spotter/internal/codec"
	"spotter/internal/fsutil"
	"spotter/recorder"
	"spotter/recorder/importer"
	"spotter/store"
)

// importFilterKey is the key of the hash of the settings that filtered the last import.
const importFilterKey store.MetadataKey = "import filter"

// ImportCallbacks receives the progress and the non-fatal errors of an import. OnProgress may be nil.
type ImportCallbacks struct {
	OnProgress func(done, total int64)
	OnError    func(error)
}

// FindLogs returns the session logs of all agents, and passes each listing error to onError.
func FindLogs(onError func(error)) (logs []importer.Log) {
	for _, agent := range registry.ListAgents() {
		for _, root := range agent.LogRoots() {
			logs = append(logs, importer.FindLogs(agent, root, onError)...)
		}
	}
	return logs
}

// ImportResult counts the logs that had new records and the turns that an import added.
type ImportResult struct{ LogCount, TurnCount int }

// Import imports new records from the session logs of all agents, then runs maintenance if it is due.
func (a *App) Import(ctx context.Context, callbacks ImportCallbacks) (result ImportResult, err error) {
	if !a.Settings.Recording {
		return result, recorder.ErrRecordingOff
	}
	logs := FindLogs(callbacks.OnError)
	defer setMemoryBudget(0)()
	startRevision, err := a.Store.GetRevision()
	if err != nil {
		return result, err
	}
	if err := a.setHistorySkipped(0); err != nil {
		return result, err
	}
	if result.LogCount, err = a.importLogs(ctx, logs, callbacks); err != nil {
		return result, err
	}
	if result.TurnCount, err = a.Store.CountTurnsAddedSince(startRevision); err != nil {
		return result, err
	}
	if err := catalog.InvalidateIndexIfTurnIDsChanged(a.Store); err != nil {
		return result, err
	}
	return result, a.runMaintenanceOrSync(a.IsMaintenanceDue)
}

// SkipHistory prevents the daemon from importing events older than the current time. Import removes that limit.
func (a *App) SkipHistory() error { return a.setHistorySkipped(a.Now().UnixMilli()) }

func (a *App) setHistorySkipped(until int64) error {
	if current, err := a.Store.GetMetadataInt(store.HistorySkippedKey); err != nil || current == until {
		return err
	}
	return a.Store.WriteDecision(func() error { return a.Store.SetMetadata(store.HistorySkippedKey, until) })
}

// RunDaemonPass reloads the settings, ingests the spool and logs, except those of a
// disconnected agent, and runs maintenance if it is due.
func (a *App) RunDaemonPass(ctx context.Context, logs []importer.Log, onError func(error)) error {
	if err := a.loadSettings(); err != nil {
		return err
	}
	if err := a.FinishErasure(); err != nil {
		return err
	}
	if err := a.ImportConnectedLogs(ctx, logs, onError); err != nil {
		return err
	}
	return a.runMaintenanceOrSync(a.IsMaintenanceDue)
}

// ImportConnectedLogs imports new records from logs, except those of a
// disconnected agent. It does nothing while recording is off.
func (a *App) ImportConnectedLogs(ctx context.Context, logs []importer.Log, onError func(error)) error {
	if !a.Settings.Recording {
		return nil
	}
	for _, agent := range registry.ListNames() {
		if fsutil.Exists(a.Home.DisconnectedFile(agent)) {
			logs = slices.DeleteFunc(logs, func(log importer.Log) bool { return log.Agent.Name() == agent })
		}
	}
	_, err := a.importLogs(ctx, logs, ImportCallbacks{OnError: onError})
	return err
}

func (a *App) importLogs(ctx context.Context, logs []importer.Log, callbacks ImportCallbacks) (int, error) {
	skippedUntil, err := a.Store.GetMetadataInt(store.HistorySkippedKey)
	if err != nil {
		return 0, err
	}
	if skippedUntil > a.Now().UnixMilli() {
		// SkipHistory ran while the system clock was ahead.
		skippedUntil = a.Now().UnixMilli()
		if err := a.setHistorySkipped(skippedUntil); err != nil {
			return 0, err
		}
	}
	// A hook reports a prompt before the session log contains it, so the spool is ingested first.
	if err := a.drainSpool(); err != nil {
		return 0, err
	}
	if err := a.rereadIfFilterChanged(skippedUntil); err != nil {
		return 0, err
	}
	minTime := time.UnixMilli(max(skippedUntil, a.getRetentionCutoff().UnixMilli()))
	return importer.Import{
		Store: a.Store, Settings: a.Settings, MinTime: minTime, OnProgress: callbacks.OnProgress, OnError: callbacks.OnError,
	}.Run(ctx, logs)
}

// rereadIfFilterChanged clears the log cursors if the import filter has
// changed, so that previously filtered turns are imported.
func (a *App) rereadIfFilterChanged(skippedUntil int64) error {
	filterHash := codec.Hash(fmt.Sprint(a.Settings.Headless, a.Settings.RetentionDays, a.Settings.Exclude, skippedUntil))
	if storedHash, err := a.Store.GetMetadataInt(importFilterKey); err != nil || storedHash == filterHash {
		return err
	}
	return a.Store.Write(func() error {
		if err := a.Store.ClearCursors(); err != nil {
			return err
		}
		return a.Store.SetMetadata(importFilterKey, filterHash)
	})
}
