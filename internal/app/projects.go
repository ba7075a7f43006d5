package app

import (
	"fmt"
	"slices"

	"spotter/internal/catalog"
	"spotter/internal/fsutil"
	"spotter/internal/project"
)

// expandRoots applies project.SelectRoots to the recorded roots. directory need not exist. Nothing is stored.
func (a *App) expandRoots(directory string) (roots, relatedRoots []string, err error) {
	recorded, _, err := a.loadRoots()
	if err != nil {
		return nil, nil, err
	}
	selectedRoot := project.Locate(directory).Root
	resolver := project.Resolver{CurrentRoot: selectedRoot, IsExcluded: func(string) bool { return false }, LoadFiles: a.Store.ListFilesByRoot}
	entries, err := resolver.Resolve(recorded)
	if err != nil {
		return nil, nil, fmt.Errorf("resolve project roots: %w", err)
	}
	roots, relatedRoots = project.SelectRoots(entries, directory)
	return roots, relatedRoots, nil
}

// FindLocalRoot returns the root in which to read and save the files of projectRoot:
// the clone that the user is in, or else the project's current directory.
func (a *App) FindLocalRoot(projectRoot string, current project.Location) (string, error) {
	if projectRoot == "" {
		return "", nil
	}
	if !fsutil.Exists(projectRoot) {
		if err := a.runWithRebuildLock(a.resolveProjects); err != nil {
			return "", err
		}
	}
	projectRoot, _, err := a.Store.LookUpProject(projectRoot)
	if err != nil {
		return "", err
	}
	currentProject, _, err := a.Store.LookUpProject(current.Root)
	if currentProject == projectRoot {
		return current.Root, err
	}
	return projectRoot, err
}

// resolveCurrentProject links the working directory to its project when it has no recorded turn,
// as in a new clone or directly after a rename.
func (a *App) resolveCurrentProject() error {
	location, _ := project.LocateWorkingDir() // on error Root is empty, which matches no entry
	entries, err := a.Store.ListRoots()
	if err != nil || a.Settings.IsExcluded(location) || slices.ContainsFunc(entries, func(e project.Entry) bool { return e.Root == location.Root && e.Exists }) {
		return err
	}
	current := project.Inspect(location.Root)
	if current.Identity == (project.Identity{}) {
		return nil
	}
	var missingRoots []string
	for _, entry := range entries {
		if !entry.IsVerified() && entry.Root == entry.Project {
			missingRoots = append(missingRoots, entry.Root)
		}
	}
	if slices.ContainsFunc(entries, current.IsSameRepository) || project.HasPathEvidence(current.Root, missingRoots) {
		return a.runWithRebuildLock(a.resolveProjects)
	}
	return nil
}

// resolvePendingProjects runs resolveProjects if a root was added since its last run.
func (a *App) resolvePendingProjects() error {
	if isPending, err := a.Store.HasPendingRoots(); err != nil || !isPending {
		return err
	}
	return a.runWithRebuildLock(a.resolveProjects)
}

// resolveProjects groups the recorded roots by repository, deletes the unused ones, and invalidates
// the index if the project of a recorded root has changed. The caller holds the rebuild lock.
func (a *App) resolveProjects() error {
	recorded, unusedRoots, err := a.loadRoots()
	if err != nil || len(recorded)+len(unusedRoots) == 0 {
		return err
	}
	location, _ := project.LocateWorkingDir() // on error Root is empty, and is not a candidate
	resolved, err := project.Resolver{
		CurrentRoot: location.Root,
		IsExcluded:  func(root string) bool { return a.Settings.IsExcluded(project.Location{Root: root}) },
		LoadFiles:   a.Store.ListFilesByRoot,
	}.Resolve(recorded)
	if err != nil {
		return fmt.Errorf("resolve project roots: %w", err)
	}
	return a.Store.Write(func() error {
		for _, root := range unusedRoots {
			if err := a.Store.DeleteRoot(root); err != nil {
				return err
			}
		}
		isChanged := false
		for i, entry := range resolved {
			if err := a.Store.PutRoot(entry, false); err != nil {
				return err
			}
			if i >= len(recorded) {
				continue
			}
			isChanged = isChanged || entry.Project != recorded[i].Project || entry.IsVerified() != recorded[i].IsVerified()
			if entry.Root == recorded[i].Project && entry.Root != entry.Project {
				if err := a.Store.MovePatterns(entry.Root, entry.Project); err != nil {
					return err
				}
			}
		}
		if isChanged {
			return catalog.InvalidateIndex(a.Store)
		}
		return nil
	})
}

// loadRoots returns an entry for each root that a turn or pattern refers to, and for its project.
// unusedRoots are the other stored entries.
func (a *App) loadRoots() (entries []project.Entry, unusedRoots []string, err error) {
	stored, err := a.Store.ListRoots()
	if err != nil {
		return nil, nil, err
	}
	rootsInUse, err := a.Store.ListReferencedRoots()
	if err != nil {
		return nil, nil, err
	}
	isUsed, isStored := map[string]bool{}, map[string]bool{}
	for _, root := range rootsInUse {
		isUsed[root] = true
	}
	for _, entry := range stored {
		isStored[entry.Root] = true
		isUsed[entry.Project] = isUsed[entry.Project] || isUsed[entry.Root]
	}
	for _, entry := range stored {
		if isUsed[entry.Root] {
			entries = append(entries, entry)
		} else {
			unusedRoots = append(unusedRoots, entry.Root)
		}
	}
	for _, root := range rootsInUse {
		if !isStored[root] {
			entries = append(entries, project.Inspect(root))
		}
	}
	return entries, unusedRoots, nil
}
