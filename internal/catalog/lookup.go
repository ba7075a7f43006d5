package catalog

import (
	"slices"

	"spotter/matcher"
	"spotter/store"
)

// FindPatternIDs returns, for each of turnIDs, the ID of a pattern that has it in a run, or "". A pattern
// that has the turn as an example is preferred, then a task, a workflow and a rule.
func FindPatternIDs(s *store.Store, turnIDs []int64) ([]string, error) {
	constraints, err := s.ListConstraints()
	if err != nil {
		return nil, err
	}
	storage := s.NewIndex()
	m, patternIDs := matcher.New(storage), make([]string, len(turnIDs))
	for i, turnID := range turnIDs {
		if j := slices.IndexFunc(constraints, func(c store.Constraint) bool { return slices.Contains(c.ListExampleTurnIDs(), turnID) }); j >= 0 {
			patternIDs[i] = constraints[j].PatternID
		} else if patternIDs[i], err = findPatternIDByClusters(s, turnID, m.ListClusterKeys(turnID)); err != nil {
			return nil, err
		}
	}
	return patternIDs, storage.Err()
}

func findPatternIDByClusters(s *store.Store, turnID int64, clusterKeys []int64) (string, error) {
	for _, key := range clusterKeys {
		ownerIDs, err := s.ListClusterOwners(key)
		if err != nil {
			return "", err
		}
		if len(ownerIDs) == 0 {
			if id, err := s.FindPatternIDByGroupKey(key); err != nil || id != "" {
				return id, err
			}
		}
		for _, id := range ownerIDs {
			if p, err := s.GetPatternOrEmpty(id); err != nil || slices.Contains(p.Runs.TurnIDs(), turnID) {
				return id, err
			}
		}
	}
	return "", nil
}

// ListRequestIDs returns, for each of turnIDs, the turn that starts its request, or 0 if it only controls the session.
func ListRequestIDs(s *store.Store, turnIDs []int64) ([]int64, error) {
	storage := s.NewIndex()
	m, requestIDs := matcher.New(storage), make([]int64, len(turnIDs))
	for i, id := range turnIDs {
		if request := m.FindRequest(id); len(request) > 0 {
			requestIDs[i] = request[0]
		}
	}
	return requestIDs, storage.Err()
}
