package store

// ListExcludedProjects lists the hidden projects in ascending order.
func (s *Store) ListExcludedProjects() ([]string, error) {
	return queryColumn[string](s, "SELECT project FROM excluded_projects ORDER BY project")
}

// SetExcludedProjects hides the turns and patterns of projects from queries, and unhides those
// of all other projects. It returns the previously hidden projects.
func (s *Store) SetExcludedProjects(projects []string) (previous []string, err error) {
	previous, err = s.ListExcludedProjects()
	if err != nil || len(previous)+len(projects) == 0 {
		return previous, err
	}
	if err := s.exec("DELETE FROM excluded_projects"); err != nil {
		return nil, err
	}
	if err := s.exec("INSERT INTO excluded_projects SELECT value FROM json_each(?)", encodeStringList(projects)); err != nil {
		return nil, err
	}
	return previous, s.exec("UPDATE turns SET flags = flags & ~(?1 | ?2) | iif("+visibleCondition+", ?1, ?2) WHERE flags & iif("+visibleCondition+", ?2, ?1)",
		int64(Counted), int64(Excluded))
}
