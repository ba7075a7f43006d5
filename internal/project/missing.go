package project

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Weights of the evidence that a missing directory was a checkout of a repository. A matching name also
// scores its length, so that shop-api-fix is attributed to shop-api and not to shop.
const (
	evidenceWeight           = 1000
	registeredWorktreeWeight = 10 * evidenceWeight
)

// unionMissingRoots attributes each root that was removed before its first inspection to the repository with
// the highest score. A root stays separate if two repositories have that score.
func (g *grouping) unionMissingRoots(loadFiles func([]string) (map[string][]string, error)) error {
	representatives := g.selectRepresentatives()
	var missingRoots []string
	var repositories []*repository
	for i, entry := range g.entries {
		if !g.entries[representatives[g.find(i)]].IsVerified() {
			missingRoots = append(missingRoots, entry.Root)
		} else if entry.Identity != (Identity{}) {
			repositories = append(repositories, &repository{root: entry.Root, directory: g.entries[representatives[g.find(i)]].Root})
		}
	}
	if len(missingRoots) == 0 || len(repositories) == 0 {
		return nil
	}
	files, err := loadFiles(missingRoots)
	if err != nil {
		return err
	}
	for _, root := range missingRoots {
		if best := selectRepository(repositories, root, files[root]); best != nil {
			g.union(g.indexOf[root], g.indexOf[best.root])
		}
	}
	return nil
}

func selectRepository(repositories []*repository, missingRoot string, files []string) (best *repository) {
	bestScore, isTied := 0, false
	missing := newMissingDirectory(missingRoot)
	for _, r := range repositories {
		score := r.scorePath(missing)
		if score < registeredWorktreeWeight {
			score += r.scoreFiles(files)
		}
		if score > bestScore {
			best, bestScore, isTied = r, score, false
		} else if best != nil && score == bestScore && r.directory != best.directory {
			isTied = true
		}
	}
	if isTied {
		return nil
	}
	return best
}

// HasPathEvidence reports whether the path of one of missingRoots suggests that it was a checkout of the repository at root.
func HasPathEvidence(root string, missingRoots []string) bool {
	r := &repository{root: root, directory: root}
	return slices.ContainsFunc(missingRoots, func(missingRoot string) bool { return r.scorePath(newMissingDirectory(missingRoot)) > 0 })
}

// missingDirectory is the path of a directory that no longer exists.
type missingDirectory struct {
	path string
	// removedNames are the trailing elements of path that do not exist.
	removedNames []string
}

func newMissingDirectory(path string) missingDirectory {
	return missingDirectory{path, splitPath(strings.TrimPrefix(path, findExistingAncestor(path)))}
}

func splitPath(path string) []string { return strings.Split(strings.Trim(toSlashPath(path), "/"), "/") }

// repository is a candidate for the owner of a missing directory.
type repository struct {
	root      string // as recorded; it may have been renamed since
	directory string // the current location

	worktrees []string
	branches  map[string]bool // nil until loadMetadata
}

// loadMetadata reads the registered worktrees and the branch names.
func (r *repository) loadMetadata() {
	if r.branches != nil {
		return
	}
	r.branches = map[string]bool{}
	gitDirectory := findGitDirectory(r.directory)
	if gitDirectory == "" {
		return
	}
	worktrees, _ := os.ReadDir(filepath.Join(gitDirectory, "worktrees"))
	for _, worktree := range worktrees {
		if dotGit := readPathFile(filepath.Join(gitDirectory, "worktrees", worktree.Name(), "gitdir"), ""); dotGit != "" {
			r.worktrees = append(r.worktrees, filepath.Dir(dotGit))
		}
	}
	addBranch := func(name string) {
		r.branches[path.Base(name)], r.branches[strings.ReplaceAll(name, "/", "-")] = true, true
	}
	_ = fs.WalkDir(os.DirFS(filepath.Join(gitDirectory, "refs", "heads")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			addBranch(name)
		}
		return nil
	})
	for line := range strings.Lines(readGitFile(filepath.Join(gitDirectory, "packed-refs"))) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), " refs/heads/"); ok {
			addBranch(name)
		}
	}
}

func (r *repository) scorePath(missing missingDirectory) (score int) {
	r.loadMetadata()
	contains := func(directory string) bool { return containsPath(directory, missing.path) }
	// Git lists a deleted worktree until it is pruned.
	if contains(r.root) || slices.ContainsFunc(r.worktrees, contains) {
		return registeredWorktreeWeight + len(r.root)
	}
	// Single words such as "main" and "docs" name branches and directories everywhere.
	if slices.ContainsFunc(missing.removedNames, func(name string) bool { return r.branches[name] && strings.ContainsAny(name, "-_") }) {
		score += evidenceWeight
	}
	if name := strings.TrimSuffix(filepath.Base(r.root), ".git"); r.isNamedIn(missing, name) {
		score += evidenceWeight + len(name)
	}
	return score
}

// isNamedIn recognises the two conventions for worktree paths: a sibling of the repository, as in
// shop-fix or shop.worktrees/fix, and a shared parent, as in worktrees/shop/fix or worktrees/1a2b/shop.
func (r *repository) isNamedIn(missing missingDirectory, name string) bool {
	hasNamePrefix := func(element string) bool {
		suffix, ok := strings.CutPrefix(element, name)
		return ok && suffix != "" && strings.ContainsAny(suffix[:1], "-_.@+")
	}
	isWorktreeParent := func(element string) bool {
		return strings.Contains(element, "worktree") || element == "workspaces" || element == "wt"
	}
	if relative, isInside := cutDirPrefix(toSlashPath(missing.path), toSlashPath(filepath.Dir(r.root))); isInside {
		sibling, rest, _ := strings.Cut(relative, "/")
		isRemoved := len(splitPath(relative)) <= len(missing.removedNames)
		if hasNamePrefix(sibling) && (isRemoved || rest != "" && isWorktreeParent(sibling[len(name)+1:])) {
			return true
		}
	}
	elements := splitPath(missing.path)
	parent := slices.IndexFunc(elements, isWorktreeParent)
	if _, isShared := cutDirPrefix(toSlashPath(r.root), "/"+path.Join(elements[:parent+1]...)); parent < 0 || isShared {
		return false
	}
	return slices.ContainsFunc(elements[parent+1:min(parent+3, len(elements))], func(element string) bool {
		return element == name || hasNamePrefix(element)
	})
}

// scoreFiles is positive if at least three quarters of files exist in the repository, and outweighs
// a matching name if none does. Top-level files such as README.md exist everywhere and are ignored.
func (r *repository) scoreFiles(files []string) int {
	const minFiles, maxFiles = 3, 12
	checkedCount, foundCount := 0, 0
	for _, file := range files {
		if checkedCount < maxFiles && strings.Contains(file, "/") && !strings.HasPrefix(file, "~") && filepath.IsLocal(file) {
			checkedCount++
			if _, err := os.Lstat(filepath.Join(r.directory, file)); err == nil {
				foundCount++
			}
		}
	}
	switch {
	case checkedCount >= minFiles && 4*foundCount >= 3*checkedCount:
		return evidenceWeight
	case checkedCount >= minFiles && foundCount == 0:
		return -evidenceWeight * 3 / 2
	}
	return 0
}
