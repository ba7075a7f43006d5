package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spotter/internal/catalog"
	"spotter/internal/discover"
	"spotter/internal/pattern"
	"spotter/internal/suggest"
	"spotter/store"
)

// Digest is the digest of one project, or of all.
type Digest struct {
	discover.Digest
	// Project is empty for all projects.
	Project string
	// UnreadCount is the number of Entries that no model has read.
	UnreadCount int

	// lastTurnID is the highest ID among the turns that were considered.
	lastTurnID int64
}

// String returns the text of all requests.
func (d Digest) String() string { return strings.Join(d.Requests, "\n") }

// BuildDigest returns the digest of the unread prompts in the project at root, or in all projects if root is empty.
func (a *App) BuildDigest(inventory *suggest.Inventory, root string) (digest Digest, err error) {
	// A symlink or a rename may have moved a project into an excluded directory since the last maintenance.
	if err := catalog.ResetExclusions(a.Store); err != nil {
		return digest, err
	}
	if err := a.Sync(); err != nil {
		return digest, err
	}
	if digest.Project, _, err = a.Store.LookUpProject(root); err != nil {
		return digest, err
	}
	ids, err := a.Store.ListPromptIDs(digest.Project)
	if err != nil || len(ids) == 0 {
		return digest, err
	}
	history, err := a.loadHistory(ids)
	if err != nil {
		return digest, fmt.Errorf("load prompts: %w", err)
	}
	if history.Patterns, err = a.listKnownPatterns(inventory, digest.Project, ids); err != nil {
		return digest, fmt.Errorf("list known patterns: %w", err)
	}
	digest.Digest, digest.UnreadCount, digest.lastTurnID = discover.BuildDigest(history), len(history.Unread), slices.Max(ids)
	return digest, nil
}

// loadHistory loads the turns with these ids in batches, so that their calls are not all in memory at once.
func (a *App) loadHistory(ids []int64) (history discover.History, err error) {
	type rootState struct {
		project  string
		readMark int64
	}
	roots := map[string]rootState{}
	for batch := range slices.Chunk(ids, 10*batchSize) {
		turns, err := a.Store.LoadTurns(batch...)
		if err != nil {
			return history, err
		}
		for _, t := range turns {
			root, isLoaded := roots[t.Project]
			if !isLoaded {
				if root.project, root.readMark, err = a.loadReadMark(t.Project); err != nil {
					return history, err
				}
				roots[t.Project] = root
			}
			t.Project = root.project
			if entry, ok := discover.NewEntry(t); ok && t.ID > root.readMark {
				history.Unread = append(history.Unread, entry)
			} else if ok {
				history.Earlier = append(history.Earlier, entry)
			}
		}
	}
	return history, nil
}

// listKnownPatterns returns the patterns of projectName, with those of their runs that start in one of turnIDs.
func (a *App) listKnownPatterns(inventory *suggest.Inventory, projectName string, turnIDs []int64) (known []discover.KnownPattern, err error) {
	entries, err := suggest.ListEntries(a.Store, inventory, store.Filter{Project: projectName}, maxBelowThresholdCount, a.Now())
	if err != nil {
		return nil, err
	}
	turnIDs = slices.Sorted(slices.Values(turnIDs))
	var watched []discover.KnownPattern
	for _, e := range entries {
		p := discover.KnownPattern{ID: e.ID, Kind: e.Kind, State: string(e.State)}
		// The title of a pattern that spans projects may quote a prompt outside the digest's scope.
		if projectName == "" || e.Project == projectName {
			p.Title = cmp.Or(e.Sentence, e.Name)
		}
		for _, run := range e.Runs.All() {
			var requestIDs []int64
			for _, part := range run.Parts {
				requestIDs = append(requestIDs, part[0])
			}
			if _, isInScope := slices.BinarySearch(turnIDs, requestIDs[0]); isInScope {
				p.Runs = append(p.Runs, requestIDs)
			}
		}
		switch {
		case !e.Kind.IsEditable():
		case e.State == suggest.Watching && len(p.Runs) >= pattern.MinRunCount:
			watched = append(watched, p)
		case e.State != suggest.Watching && (len(p.Runs) > 0 || e.Project == projectName && e.Decision != ""):
			known = append(known, p)
		}
	}
	return append(known, watched...), nil
}
