package app

import (
	"strconv"

	"spotter/internal/codec"
	"spotter/internal/discover"
	"spotter/store"
)

const (
	// printedScopeKey and printedMarkKey hold the read mark that the last printed digest sets once it is answered.
	printedScopeKey store.MetadataKey = "printed digest scope"
	printedMarkKey  store.MetadataKey = "printed digest mark"

	// minUnreadCount is the number of unread prompts at which status mentions discover.
	minUnreadCount = 100
	// unreadScanLimit bounds the turns that status examines.
	unreadScanLimit = 4000
)

// formatReadMarkKey returns the key of the highest turn ID of projectName, or of all projects if that is
// empty, that a model has read. The key is a hash, so that it does not outlive an erased project's name.
func formatReadMarkKey(projectName string) store.MetadataKey {
	return store.MetadataKey("read mark " + strconv.FormatInt(codec.Hash(projectName), 36))
}

// loadReadMark returns the project at root, and the highest ID among its turns that a model has read.
func (a *App) loadReadMark(root string) (projectName string, readMark int64, err error) {
	if projectName, _, err = a.Store.LookUpProject(root); err != nil {
		return "", 0, err
	}
	globalMark, err := a.Store.GetMetadataInt(formatReadMarkKey(""))
	if err != nil {
		return "", 0, err
	}
	projectMark, err := a.Store.GetMetadataInt(formatReadMarkKey(projectName))
	return projectName, max(globalMark, projectMark), err
}

// RecordPrintedDigest makes the next ImportProposals mark the prompts of digest as read.
func (a *App) RecordPrintedDigest(digest Digest) error {
	return a.Store.Write(func() error {
		if err := a.Store.SetMetadata(printedScopeKey, string(formatReadMarkKey(digest.Project))); err != nil {
			return err
		}
		return a.Store.SetMetadata(printedMarkKey, digest.lastTurnID)
	})
}

func (a *App) markPrintedDigestRead() error {
	key, err := a.Store.GetMetadataString(printedScopeKey)
	if err != nil || key == "" {
		return err
	}
	mark, err := a.Store.GetMetadataInt(printedMarkKey)
	if err != nil {
		return err
	}
	return a.advanceReadMark(store.MetadataKey(key), mark)
}

func (a *App) advanceReadMark(key store.MetadataKey, mark int64) error {
	return a.Store.Write(func() error {
		previous, err := a.Store.GetMetadataInt(key)
		if err != nil {
			return err
		}
		return a.Store.SetMetadata(key, max(previous, mark))
	})
}

// UnreadHistory is the size of the history that discover would send. It is zero if that is too small to mention.
type UnreadHistory struct {
	PromptCount, TokenCount int
	// IsPartial reports whether older unread turns may exist that were not counted.
	IsPartial bool
}

func (a *App) measureUnreadHistory(root string) (unread UnreadHistory, err error) {
	idsByRoot, lastSkippedID, err := a.Store.ListLatestPromptIDs(root, unreadScanLimit)
	if err != nil {
		return unread, err
	}
	for turnRoot, ids := range idsByRoot {
		_, readMark, err := a.loadReadMark(turnRoot)
		if err != nil {
			return unread, err
		}
		unread.IsPartial = unread.IsPartial || lastSkippedID > readMark
		for _, id := range ids {
			if id > readMark {
				unread.PromptCount++
			}
		}
	}
	if unread.PromptCount < minUnreadCount {
		return UnreadHistory{}, nil
	}
	unread.TokenCount = discover.ComputeBudget(unread.PromptCount)
	return unread, nil
}
