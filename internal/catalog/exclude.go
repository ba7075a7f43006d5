package catalog

import (
	"slices"

	"spotter/internal/codec"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/store"
)

// appliedExclusionsKey is the key of the hash of the last applied exclude setting, which is 0 for an empty setting.
const appliedExclusionsKey store.MetadataKey = "applied exclusions"

func hashExclusions(settings config.Settings) int64 {
	if len(settings.Exclude) == 0 {
		return 0
	}
	return codec.Hash(settings.Exclude...)
}

// AreExclusionsApplied reports whether settings.Exclude is unchanged since the last ApplyExclusions.
func AreExclusionsApplied(s *store.Store, settings config.Settings) (bool, error) {
	applied, err := s.GetMetadataInt(appliedExclusionsKey)
	return applied == hashExclusions(settings), err
}

// ResetExclusions makes the next ApplyExclusions examine every project.
func ResetExclusions(s *store.Store) error { return s.SetMetadata(appliedExclusionsKey, -1) }

// FindExcludedProjects lists, in ascending order, the stored projects that the settings exclude.
func FindExcludedProjects(s *store.Store, settings config.Settings) ([]string, error) {
	if len(settings.Exclude) == 0 {
		return nil, nil
	}
	roots, err := s.ListReferencedRoots()
	if err != nil {
		return nil, err
	}
	entries, err := s.ListRoots()
	if err != nil {
		return nil, err
	}
	isExcluded := map[string]bool{}
	for _, root := range roots {
		isExcluded[root] = settings.IsExcluded(project.Locate(root))
	}
	// The old name of an excluded repository, or a removed worktree of it, is excluded too.
	var excluded []project.Entry
	for _, dir := range settings.ExcludedDirectories() {
		excluded = append(append(excluded, project.Inspect(dir)), project.FindMovedRepositories(entries, dir)...)
	}
	for _, entry := range entries {
		if settings.IsExcluded(project.Locate(entry.Root)) {
			excluded = append(excluded, entry)
		}
	}
	for _, entry := range entries {
		isSameProject := func(other project.Entry) bool { return other.Root == entry.Project || other.IsSameRepository(entry) }
		if slices.ContainsFunc(excluded, isSameProject) && !fsutil.Exists(entry.Root) {
			isExcluded[entry.Root] = true
		}
	}
	slices.Sort(roots)
	return slices.DeleteFunc(roots, func(root string) bool { return !isExcluded[root] }), nil
}

// ApplyExclusions hides the stored data of excluded projects and unhides that of all others, in
// the caller's transaction. It reports whether it invalidated the index.
func ApplyExclusions(s *store.Store, settings config.Settings) (hasChanged bool, err error) {
	if isApplied, err := AreExclusionsApplied(s, settings); err != nil || isApplied {
		return false, err
	}
	if err := s.SetMetadata(appliedExclusionsKey, hashExclusions(settings)); err != nil {
		return false, err
	}
	projects, err := FindExcludedProjects(s, settings)
	if err != nil {
		return false, err
	}
	previous, err := s.SetExcludedProjects(projects)
	if err != nil || slices.Equal(previous, projects) {
		return false, err
	}
	ids, err := s.ListProjectTurnIDs(projects)
	if err != nil {
		return false, err
	}
	// Patterns of excluded projects are hidden and not cleared, so they keep their IDs and suggestion states.
	hasHiddenTurn := NewTurnFilter(ids)
	if err := ClearSummaries(s, func(p store.Pattern) bool { return !slices.Contains(projects, p.Project) && hasHiddenTurn(p) }); err != nil {
		return false, err
	}
	return true, detachAndInvalidate(s)
}

// NewTurnFilter returns a predicate that reports whether a pattern's runs include a turn in ids.
func NewTurnFilter(ids []int64) func(store.Pattern) bool {
	ids = slices.Sorted(slices.Values(ids))
	return func(p store.Pattern) bool {
		return slices.ContainsFunc(p.Runs.TurnIDs(), func(id int64) bool {
			_, found := slices.BinarySearch(ids, id)
			return found
		})
	}
}

// ClearSummaries removes all text from the patterns for which isSelected returns true. The next rebuild regenerates
// those that still have runs, keeping their IDs and suggestion states, and deletes the others.
func ClearSummaries(s *store.Store, isSelected func(store.Pattern) bool) error {
	patterns, err := s.ListAllPatterns()
	if err != nil {
		return err
	}
	for _, p := range patterns {
		if !isSelected(p) {
			continue
		}
		p.Group = pattern.Group{Kind: p.Kind, Runs: p.Runs, IsReady: p.IsReady}
		if err := s.PutPattern(&p); err != nil {
			return err
		}
	}
	return nil
}

// DiscardIndex deletes the matcher's records. The caller holds the rebuild lock.
func DiscardIndex(s *store.Store) error {
	if err := s.ClearIndex(); err != nil {
		return err
	}
	return detachAndInvalidate(s)
}

// detachAndInvalidate detaches all patterns from their groups and invalidates the
// index, so that none is suggested until the next rebuild.
func detachAndInvalidate(s *store.Store) error {
	if err := s.DetachPatterns(); err != nil {
		return err
	}
	return InvalidateIndex(s)
}
