package catalog

import (
	"cmp"
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher"
	"spotter/matcher/index"
	"spotter/store"
)

// RebuildIndex matches all turns again and merges the groups that incremental matching split. It builds a staging index and
// swaps it in at the end, so hooks are not blocked and a crash loses no data. It also updates the search index.
// The caller holds the rebuild lock.
func RebuildIndex(s *store.Store) error {
	// Turns that change after this revision are matched incrementally after the rebuild.
	revision, err := s.GetRevision()
	if err != nil {
		return err
	}
	excluded, err := s.ListExcludedProjects()
	if err != nil {
		return err
	}
	records := index.Memory{}
	m := matcher.New(records)
	if err := observeAllTurns(s, m); err != nil {
		return err
	}
	// Merging uses one core and not the store, so the search index is updated meanwhile.
	searchErr := make(chan error, 1)
	go func() { searchErr <- s.UpdateSearchIndex() }()
	m.Merge()
	groups := slices.DeleteFunc(m.Flush(), func(g pattern.Group) bool { return g.IsDeleted })
	if err := <-searchErr; err != nil {
		return err
	}
	if err := s.StageIndex(records); err != nil {
		return err
	}
	return s.Write(func() error {
		// If a project was excluded during the rebuild, the groups may contain its text, so the index stays outdated.
		if current, err := s.ListExcludedProjects(); err != nil || !slices.Equal(current, excluded) {
			return err
		}
		if err := s.ActivateIndex(); err != nil {
			return err
		}
		if err := s.DetachPatterns(); err != nil {
			return err
		}
		groups, err := reapplyConstraints(s, m, groups)
		if err != nil {
			return err
		}
		if err := reassignPatterns(s, groups); err != nil {
			return err
		}
		return setMatchedRevision(s, revision)
	})
}

// observeAllTurns passes every turn to m in chronological order, while other
// goroutines load the next turns and extract their features.
func observeAllTurns(s *store.Store, m *matcher.Matcher) error {
	const chunkSize, prefetchChunkCount = 64, 8
	ids, err := s.ListTurnIDs()
	if err != nil {
		return err
	}
	projects, err := loadProjectsByRoot(s)
	if err != nil {
		return err
	}
	pendingChunks := make(chan chan []matcher.TurnFeatures, prefetchChunkCount)
	go func() {
		defer close(pendingChunks)
		for chunk := range slices.Chunk(ids, chunkSize) {
			var turns []turn.Turn
			if turns, err = s.LoadTurns(chunk...); err != nil {
				return
			}
			features := make(chan []matcher.TurnFeatures, 1)
			pendingChunks <- features
			go func() { features <- extractTurnFeatures(turns, projects) }()
		}
	}()
	for features := range pendingChunks {
		for _, turnFeatures := range <-features {
			m.Observe(turnFeatures)
		}
	}
	return err
}

func extractTurnFeatures(turns []turn.Turn, projectsByRoot map[string]string) []matcher.TurnFeatures {
	features := make([]matcher.TurnFeatures, len(turns))
	for i, t := range turns {
		t.Project = cmp.Or(projectsByRoot[t.Project], t.Project)
		features[i] = matcher.Extract(t)
	}
	return features
}

// reassignPatterns assigns each detached pattern to the element of groups that contains
// most of its turns, and creates patterns for the remaining groups.
func reassignPatterns(s *store.Store, groups []pattern.Group) error {
	oldPatterns, err := s.ListDetachedPatterns()
	if err != nil {
		return err
	}
	slices.SortFunc(oldPatterns, compareIDPriority)
	groupsByTurn := map[kindAndTurn][]int{}
	for i, g := range groups {
		for _, id := range g.Runs.TurnIDs() {
			groupsByTurn[kindAndTurn{g.Kind, id}] = append(groupsByTurn[kindAndTurn{g.Kind, id}], i)
		}
	}
	assignedPatterns := make([]store.Pattern, len(groups))
	for _, p := range oldPatterns {
		i, found := findBestGroup(p, groups, groupsByTurn)
		switch {
		case !found:
			err = detachOrDeletePattern(s, p)
		case assignedPatterns[i].ID == "":
			assignedPatterns[i] = p
		default:
			assignedPatterns[i].SuggestionState = mergeSuggestionStates(assignedPatterns[i].SuggestionState, p.SuggestionState)
			err = s.DeletePattern(p.ID, assignedPatterns[i].ID)
		}
		if err != nil {
			return err
		}
	}
	var newGroups []pattern.Group
	for i, g := range groups {
		if assignedPatterns[i].ID == "" {
			newGroups = append(newGroups, g)
			continue
		}
		if err := updatePattern(s, assignedPatterns[i], g); err != nil {
			return err
		}
	}
	// Sort so that the first import assigns the lowest IDs to the highest-ranked patterns.
	slices.SortStableFunc(newGroups, func(a, b pattern.Group) int {
		return cmp.Or(compareTrueFirst(a.IsReady, b.IsReady), cmp.Compare(b.Count, a.Count))
	})
	if err := storeGroups(s, newGroups); err != nil {
		return err
	}
	return removeRetractedRuns(s)
}

type kindAndTurn struct {
	kind   pattern.Kind
	turnID int64
}

// findBestGroup returns the index of the group that shares the most turns with p. One prompt can state
// several rules, so a similar signature scores higher than any number of shared turns.
func findBestGroup(p store.Pattern, groups []pattern.Group, groupsByTurn map[kindAndTurn][]int) (bestIndex int, found bool) {
	ids := p.Runs.TurnIDs()
	scores := map[int]int{}
	for _, id := range ids {
		for _, i := range groupsByTurn[kindAndTurn{p.Kind, id}] {
			if scores[i] == 0 && matcher.IsSamePattern(p.Signature, groups[i].Signature) {
				scores[i] = len(ids)
			}
			scores[i]++
			if scores[i] > scores[bestIndex] {
				bestIndex = i
			}
		}
	}
	return bestIndex, scores[bestIndex] >= 2
}
