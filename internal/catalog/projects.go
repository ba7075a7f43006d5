package catalog

import (
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/store"
)

// registerRoot returns the project of root. It inspects a root that is new to the store while the directory
// still exists, and accesses no other directory, because the Stop hook calls it.
func registerRoot(s *store.Store, root string) (string, error) {
	if root == "" {
		return "", nil
	}
	name, isKnown, err := s.LookUpProject(root)
	if err != nil || isKnown {
		return name, err
	}
	knownRoots, err := s.ListRoots()
	if err != nil {
		return "", err
	}
	entry := project.Inspect(root)
	if i := slices.IndexFunc(knownRoots, entry.IsSameRepository); i >= 0 {
		entry.Project = knownRoots[i].Project
	}
	return entry.Project, s.PutRoot(entry, true)
}

// loadProjectsByRoot maps each known root to its project.
func loadProjectsByRoot(s *store.Store) (map[string]string, error) {
	entries, err := s.ListRoots()
	projects := make(map[string]string, len(entries))
	for _, entry := range entries {
		projects[entry.Root] = entry.Project
	}
	return projects, err
}

// selectProject returns the project of g. The matcher leaves it empty when the runs span several projects,
// but only verified projects are known to differ: with fewer than two, g belongs to one project.
func selectProject(s *store.Store, g pattern.Group) (string, error) {
	if g.Project != "" || g.Kind == pattern.Failure {
		return g.Project, nil
	}
	projects, err := s.ListTurnProjects(g.Runs.TurnIDs())
	if err != nil || len(projects) < 2 {
		return "", err
	}
	verified := slices.DeleteFunc(slices.Clone(projects), func(turnProject store.TurnProject) bool { return !turnProject.IsVerified })
	switch len(verified) {
	case 0:
		return projects[0].Project, nil
	case 1:
		return verified[0].Project, nil
	}
	return "", nil
}
