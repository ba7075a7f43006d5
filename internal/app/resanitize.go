package app

import (
	"context"
	"fmt"
	"slices"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/catalog"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/recorder/importer"
	"spotter/store"
)

// sanitizePendingKey is the key of a flag that the migration sets when the store has turns from an earlier release.
const sanitizePendingKey store.MetadataKey = "sanitize pending"

// resanitizeIfPending removes generated prompts and secrets from the turns of an upgraded store. Every step is
// idempotent and sanitizePendingKey is cleared last, so an interrupted run is repeated.
func (a *App) resanitizeIfPending() error {
	if isPending, err := a.Store.GetMetadataInt(sanitizePendingKey); err != nil || isPending == 0 {
		return err
	}
	return a.runWithRebuildLock(func() error {
		// Another process may have finished while this one waited for the lock.
		if isPending, err := a.Store.GetMetadataInt(sanitizePendingKey); err != nil || isPending == 0 {
			return err
		}
		// The logs are read first, because they contain the typed text of prompts
		// that were truncated inside generated context.
		for _, step := range []func() error{a.correctFromLogs, a.resanitizeTurns, a.rebuildIndex, a.resanitizePatterns, a.Store.Vacuum} {
			if err := step(); err != nil {
				return fmt.Errorf("sanitize the turns of an earlier release: %w", err)
			}
		}
		return a.Store.SetMetadata(sanitizePendingKey, 0)
	})
}

func (a *App) correctFromLogs() error {
	logError := func(err error) { a.Home.LogError("upgrade", err) }
	correction := importer.Import{Store: a.Store, Settings: a.Settings, MinTime: a.getRetentionCutoff(), OnError: logError, IsCorrection: true}
	_, err := correction.Run(context.Background(), FindLogs(logError))
	return err
}

// collectPromptParsers returns the parsers by agent name.
func collectPromptParsers() map[string]agents.PromptParser {
	parsers := map[string]agents.PromptParser{}
	for _, agent := range registry.ListAgents() {
		if parser, ok := agent.(agents.PromptParser); ok {
			parsers[agent.Name()] = parser
		}
	}
	return parsers
}

func (a *App) resanitizeTurns() error {
	parsers := collectPromptParsers()
	ids, err := a.Store.ListAllTurnIDs()
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, batchSize) {
		if err := a.Store.WriteAndYield(func() error { return recorder.ResanitizeTurns(a.Store, chunk, parsers) }); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) resanitizePatterns() error {
	parsers := collectPromptParsers()
	// A pattern does not record its agent, so any agent's generated text counts.
	isGenerated := func(prompt string) bool {
		for _, parser := range parsers {
			if _, kind := parser.ParseStoredPrompt(prompt); kind != turn.Prompted {
				return prompt != "" // a shell routine has no prompt
			}
		}
		return false
	}
	return a.Store.WriteDecision(func() error { return catalog.SanitizeDetached(a.Store, isGenerated, recorder.SanitizePrompt) })
}
