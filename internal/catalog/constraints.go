package catalog

import (
	"slices"

	"spotter/internal/codec"
	"spotter/internal/pattern"
	"spotter/matcher"
	"spotter/store"
)

// constrainedKeyBase is the least group key of a constrained pattern. It exceeds the key of every cluster.
const constrainedKeyBase = 1 << 61

func computeConstrainedKey(patternID string) int64 { return constrainedKeyBase + codec.Hash(patternID) }

func isConstrainedKey(key int64) bool {
	return key>>codec.HashBits == constrainedKeyBase>>codec.HashBits
}

// applyConstraints updates the patterns of constraints from m, and returns groups without those that these patterns replace.
func applyConstraints(s *store.Store, m *matcher.Matcher, constraints []store.Constraint, groups []pattern.Group) ([]pattern.Group, error) {
	unwrapped := make([]pattern.Constraint, len(constraints))
	for i, c := range constraints {
		unwrapped[i] = c.Constraint
	}
	for i, resolution := range m.ResolveConstraints(unwrapped) {
		if err := storeResolution(s, constraints[i].PatternID, resolution); err != nil {
			return nil, err
		}
		groups = slices.DeleteFunc(groups, func(g pattern.Group) bool { return slices.Contains(resolution.ClusterKeys, g.Key) })
	}
	return groups, nil
}

func storeResolution(s *store.Store, id string, resolution matcher.Resolution) error {
	if err := s.SetConstraintClusters(id, resolution.ClusterKeys); err != nil || resolution.Group.Count == 0 {
		return err
	}
	for _, key := range resolution.ClusterKeys {
		replaced, err := s.FindPatternByGroupKey(key)
		switch {
		case err != nil || replaced == nil || replaced.ID == id:
		case replaced.HasHistory():
			err = detachOrDeletePattern(s, *replaced)
		default:
			err = s.DeletePattern(replaced.ID, id)
		}
		if err != nil {
			return err
		}
	}
	p, err := s.GetPatternOrEmpty(id)
	if err != nil {
		return err
	}
	resolution.Group.Key = computeConstrainedKey(id)
	return updatePattern(s, p, resolution.Group)
}

// reapplyConstraints is applyConstraints for all constraints, after a rebuild.
func reapplyConstraints(s *store.Store, m *matcher.Matcher, groups []pattern.Group) ([]pattern.Group, error) {
	constraints, err := s.ListConstraints()
	if err != nil {
		return nil, err
	}
	for i := range constraints {
		if err := updateTurnIDs(s, &constraints[i]); err != nil {
			return nil, err
		}
	}
	return applyConstraints(s, m, constraints, groups)
}

// updateTurnIDs makes c refer to the current IDs of the turns that were imported again after the loss of the database.
func updateTurnIDs(s *store.Store, c *store.Constraint) error {
	currentIDs, origins := map[int64]int64{}, map[int64]store.TurnOrigin{}
	isChanged := false
	for id, origin := range c.Origins {
		currentID, err := s.FindTurnIDByOrigin(id, origin)
		if err != nil {
			return err
		}
		// Until the turn is imported, its ID is negated, because a new turn could receive it.
		if currentID == 0 {
			currentID = min(id, -id)
		}
		currentIDs[id], origins[currentID], isChanged = currentID, origin, isChanged || currentID != id
	}
	if !isChanged {
		return nil
	}
	idLists := [][]int64{c.RemovedTurnIDs}
	for _, example := range c.Examples {
		idLists = append(idLists, example.Parts...)
	}
	for _, ids := range idLists {
		for i, id := range ids {
			ids[i] = currentIDs[id]
		}
	}
	c.Origins = origins
	return s.PutConstraint(*c)
}

// InvalidateIndexIfTurnIDsChanged marks the index as outdated if a turn that a constraint lost with the database has been imported again.
func InvalidateIndexIfTurnIDsChanged(s *store.Store) error {
	constraints, err := s.ListConstraints()
	if err != nil {
		return err
	}
	for _, c := range constraints {
		for id, origin := range c.Origins {
			if currentID, err := s.FindTurnIDByOrigin(id, origin); err != nil {
				return err
			} else if currentID != 0 && currentID != id {
				return InvalidateIndex(s)
			}
		}
	}
	return nil
}

// listConstrainedTurnIDs returns the turns of the constrained pattern p, including those older than its runs.
func listConstrainedTurnIDs(s *store.Store, m *matcher.Matcher, p store.Pattern) (ids []int64, err error) {
	constraints, err := s.ListConstraints()
	if err != nil {
		return nil, err
	}
	keys, err := s.ListExclusiveClusters(p.ID)
	for _, key := range keys {
		if p.Count > pattern.MaxRuns {
			ids = append(ids, m.ListTurns(key)...)
		}
	}
	for _, c := range constraints {
		if c.PatternID == p.ID {
			ids = append(slices.DeleteFunc(ids, func(id int64) bool { return slices.Contains(c.RemovedTurnIDs, id) }), c.ListExampleTurnIDs()...)
		}
	}
	return ids, err
}
