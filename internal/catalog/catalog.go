// Package catalog synchronises the stored patterns with the stored turns. Matcher groups are
// transient; pattern IDs and user decisions persist across rebuilds.
package catalog

import (
	"fmt"
	"slices"

	"spotter/matcher"
	"spotter/store"
)

const (
	matcherVersionKey = store.MatcherVersionKey
	// matchedRevisionKey is the key of the latest turn revision that the index includes.
	matchedRevisionKey store.MetadataKey = "matched revision"
)

// Backlog describes the turn changes that the index does not include yet.
type Backlog struct {
	ChangeCount     int64 // since the last match; a turn may have changed several times
	MatchedRevision int64
	// IsOutdated reports whether a rebuild is required, because the matcher version changed or turns were removed.
	IsOutdated bool
}

// LoadBacklog returns the current Backlog of s.
func LoadBacklog(s *store.Store) (Backlog, error) {
	version, err := s.GetMetadataString(matcherVersionKey)
	if err != nil {
		return Backlog{}, err
	}
	matchedRevision, err := s.GetMetadataInt(matchedRevisionKey)
	if err != nil {
		return Backlog{}, err
	}
	revision, err := s.GetRevision()
	isOutdated := version != "" && version != fmt.Sprint(matcher.Version)
	return Backlog{revision - matchedRevision, matchedRevision, isOutdated}, err
}

// InvalidateIndex marks the index as outdated.
func InvalidateIndex(s *store.Store) error { return s.SetMetadata(matcherVersionKey, "outdated") }

// MatchChangedTurns passes at most limit changed turns to the matcher, in the caller's transaction.
// It does nothing if the index is outdated; RebuildIndex handles that case.
func MatchChangedTurns(s *store.Store, limit int) error {
	backlog, err := LoadBacklog(s)
	if err != nil || backlog.IsOutdated || backlog.ChangeCount == 0 {
		return err
	}
	records, err := s.ListRecordsChangedSince(backlog.MatchedRevision, limit)
	if err != nil {
		return err
	}
	matchedRevision := backlog.MatchedRevision + backlog.ChangeCount
	if len(records) == limit {
		matchedRevision = records[limit-1].Revision
	}
	slices.SortStableFunc(records, func(a, b store.Record) int { return a.Time.Compare(b.Time) })
	storage := s.NewIndex()
	m := matcher.New(storage)
	for _, r := range records {
		// The matcher cannot remove a turn, so the retraction of a matched turn requires a rebuild.
		if r.Flags&store.Counted == 0 && r.ID <= backlog.MatchedRevision {
			return InvalidateIndex(s)
		}
		if r.Flags&store.Counted != 0 {
			if r.Project, err = registerRoot(s, r.Project); err != nil {
				return err
			}
			m.Observe(matcher.Extract(r.ToTurn()))
		}
	}
	constraints, err := s.ListConstraintsByCluster(m.ListChangedKeys())
	if err != nil {
		return err
	}
	groups, err := applyConstraints(s, m, constraints, m.Flush())
	if err != nil {
		return err
	}
	if err := storage.Err(); err != nil {
		return err
	}
	if err := storeGroups(s, groups); err != nil {
		return err
	}
	return setMatchedRevision(s, matchedRevision)
}

func setMatchedRevision(s *store.Store, revision int64) error {
	if err := s.SetMetadata(matcherVersionKey, fmt.Sprint(matcher.Version)); err != nil {
		return err
	}
	return s.SetMetadata(matchedRevisionKey, revision)
}

// ListPatternTurnIDs returns the IDs of all turns of p, including those older than p.Runs.
func ListPatternTurnIDs(s *store.Store, p store.Pattern) ([]int64, error) {
	storage := s.NewIndex()
	ids := p.Runs.TurnIDs()
	if isConstrainedKey(p.Key) {
		olderIDs, err := listConstrainedTurnIDs(s, matcher.New(storage), p)
		if err != nil {
			return nil, err
		}
		ids = append(ids, olderIDs...)
	} else if p.Key != 0 {
		ids = append(ids, matcher.New(storage).ListTurns(p.Key)...)
	}
	return ids, storage.Err()
}
