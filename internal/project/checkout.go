package project

import "slices"

// SelectRoots returns the roots of entries that are at or below directory, and those that are proven to be
// another name or a removed worktree of such a checkout. relatedRoots are the remaining roots of the same
// projects: other clones, and missing directories that Resolver attributed by a heuristic.
func SelectRoots(entries []Entry, directory string) (roots, relatedRoots []string) {
	named := FindMovedRepositories(entries, directory)
	for _, entry := range entries {
		if IsWithin(entry.Root, directory) {
			named = append(named, entry)
		}
	}
	var checkouts []*repository
	for _, entry := range entries {
		if slices.ContainsFunc(named, entry.isSameCheckout) {
			checkouts = append(checkouts, &repository{root: entry.Root, directory: findCurrentRoot(slices.Concat(entries, named), entry)})
		}
	}
	for _, entry := range entries {
		isCheckout := func(r *repository) bool {
			return r.root == entry.Root || !entry.IsVerified() && r.hasWorktree(newMissingDirectory(entry.Root))
		}
		if slices.ContainsFunc(checkouts, isCheckout) {
			roots = append(roots, entry.Root)
		} else if slices.ContainsFunc(named, func(other Entry) bool { return other.Project == entry.Project }) {
			relatedRoots = append(relatedRoots, entry.Root)
		}
	}
	return roots, relatedRoots
}

// FindMovedRepositories returns the repositories at or below directory, to a depth of three,
// that are the new location of one of entries.
func FindMovedRepositories(entries []Entry, directory string) (moved []Entry) {
	const maxDepth, maxDirectoriesPerLevel = 3, 2000
	missing := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Created == 0 || findGitDirectory(e.Root) != "" })
	if len(missing) == 0 {
		return nil
	}
	level := []string{directory}
	for depth := range maxDepth + 1 {
		var nextLevel []string
		for _, candidate := range level {
			if findGitDirectory(candidate) != "" {
				entry := Inspect(candidate)
				if slices.ContainsFunc(missing, func(old Entry) bool { return old.Created == entry.Created && old.Inode == entry.Inode }) {
					moved = append(moved, entry)
				}
			} else if depth < maxDepth && len(nextLevel) < maxDirectoriesPerLevel {
				nextLevel = append(nextLevel, listSearchableSubdirectories(candidate)...)
			}
		}
		level = nextLevel
	}
	return moved
}

// isSameCheckout reports whether e and other are one directory, possibly before and after a rename.
// Unlike IsSameRepository, it is false for clones and for copies that preserve modification times.
func (e Entry) isSameCheckout(other Entry) bool {
	return e.Root == other.Root || e.Created != 0 && e.Created == other.Created && e.Inode == other.Inode && (!e.Exists || !other.Exists)
}

// findCurrentRoot returns the root of checkout after any rename.
func findCurrentRoot(entries []Entry, checkout Entry) string {
	for _, entry := range entries {
		if entry.Exists && entry.isSameCheckout(checkout) {
			return entry.Root
		}
	}
	return checkout.Root
}

// hasWorktree reports whether missing was part of r: it is inside r or r's own worktree directory, git
// lists it, or it has both a conventional worktree path and the name of a branch of r.
func (r *repository) hasWorktree(missing missingDirectory) bool {
	return containsPath(r.root+".worktrees", missing.path) || containsPath(r.root+"-worktrees", missing.path) ||
		r.scorePath(missing) >= 2*evidenceWeight
}
