package project

import (
	"os"
	"path/filepath"
	"slices"
)

// Resolver groups recorded roots by repository.
type Resolver struct {
	// CurrentRoot is the root of the working directory, which may have no recorded turn yet.
	CurrentRoot string
	// IsExcluded reports whether a root that was not recorded must be ignored.
	IsExcluded func(root string) bool
	// LoadFiles returns, for each of roots, relative paths of files that were read or edited there.
	LoadFiles func(roots []string) (map[string][]string, error)
}

// Resolve inspects every entry again and sets its Project. The result has the recorded entries in their
// order, followed by CurrentRoot and the new location of a moved repository, if they share a project with one.
func (r Resolver) Resolve(recorded []Entry) ([]Entry, error) {
	g := &grouping{indexOf: map[string]int{}}
	for _, entry := range recorded {
		g.add(entry.refresh())
	}
	for i, entry := range g.entries {
		// Nothing on disk can confirm the project of a missing directory again.
		if previous, ok := g.indexOf[entry.Project]; ok && !entry.Exists {
			g.union(i, previous)
		}
	}
	r.addCandidates(g)
	g.unionByIdentity()
	if err := g.unionMissingRoots(r.LoadFiles); err != nil {
		return nil, err
	}

	representatives := g.selectRepresentatives()
	var resolved []Entry
	for i, entry := range g.entries {
		set := g.find(i)
		entry.Project = g.entries[representatives[set]].Root
		if i < len(recorded) || set < len(recorded) && (entry.Root == entry.Project || entry.Root == r.CurrentRoot) {
			resolved = append(resolved, entry)
		}
	}
	return resolved, nil
}

// addCandidates adds the repositories that a recorded root may belong to, but that have no recorded turn.
func (r Resolver) addCandidates(g *grouping) {
	recorded := slices.Clone(g.entries)
	addRepository := func(root string) {
		if _, isKnown := g.indexOf[root]; !isKnown && filepath.IsAbs(root) && !r.IsExcluded(root) && findGitDirectory(root) != "" {
			g.add(Inspect(root))
		}
	}
	addRepository(r.CurrentRoot)
	isSearched := map[string]bool{}
	for i, entry := range recorded {
		if project, ok := g.indexOf[entry.Project]; entry.Exists || ok && g.entries[project].Exists {
			continue
		}
		// The directory may have become a symlink, a worktree or a subdirectory of a repository.
		root := Locate(entry.Root).Root
		addRepository(root)
		if enclosing, ok := g.indexOf[root]; ok && !entry.IsVerified() {
			g.union(i, enclosing)
		}
		parent := findExistingAncestor(entry.Root)
		for _, directory := range [...]string{parent, filepath.Dir(parent)} {
			if !isSearched[directory] {
				isSearched[directory] = true
				for _, sibling := range listSearchableSubdirectories(directory) {
					addRepository(sibling)
				}
			}
		}
	}
}

func findExistingAncestor(path string) string {
	parent := filepath.Dir(path)
	if parent == path || isDirectory(parent) {
		return parent
	}
	return findExistingAncestor(parent)
}

// listSearchableSubdirectories omits what could trigger an automount or a macOS permission prompt:
// the file system root, other users' home directories, and the protected directories in the user's own.
func listSearchableSubdirectories(directory string) (subdirectories []string) {
	const maxEntries = 1000
	home, _ := os.UserHomeDir()
	if directory == filepath.Dir(directory) || directory == filepath.Dir(home) {
		return nil
	}
	file, err := os.Open(directory)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(maxEntries)
	for _, entry := range entries {
		isProtected := directory == home && slices.Contains([]string{"Desktop", "Documents", "Downloads"}, entry.Name())
		if entry.IsDir() && !isProtected {
			subdirectories = append(subdirectories, filepath.Join(directory, entry.Name()))
		}
	}
	slices.Sort(subdirectories)
	return subdirectories
}

// grouping is a union-find structure over entries. A set is identified by its lowest index.
type grouping struct {
	entries []Entry
	parents []int
	indexOf map[string]int // by Root
}

func (g *grouping) add(entry Entry) {
	g.indexOf[entry.Root] = len(g.entries)
	g.entries, g.parents = append(g.entries, entry), append(g.parents, len(g.entries))
}

func (g *grouping) find(i int) int {
	for g.parents[i] != i {
		g.parents[i] = g.parents[g.parents[i]]
		i = g.parents[i]
	}
	return i
}

func (g *grouping) union(i, j int) {
	i, j = g.find(i), g.find(j)
	g.parents[max(i, j)] = min(i, j)
}

func (g *grouping) unionByIdentity() {
	var identified []int
	for i, entry := range g.entries {
		if entry.Identity == (Identity{}) {
			continue
		}
		for _, j := range identified {
			if entry.IsSameRepository(g.entries[j]) {
				g.union(i, j)
			}
		}
		identified = append(identified, i)
	}
}

// selectRepresentatives maps each set to the index of the entry that names its project.
// It prefers an existing directory, then a verified one, then the previous representative.
func (g *grouping) selectRepresentatives() map[int]int {
	getRank := func(entry Entry) (rank int) {
		for _, criterion := range [...]bool{entry.Exists, entry.IsVerified(), entry.Root == entry.Project} {
			if rank *= 2; criterion {
				rank++
			}
		}
		return rank
	}
	representatives := map[int]int{}
	for i, entry := range g.entries {
		set := g.find(i)
		if best, ok := representatives[set]; !ok || getRank(entry) > getRank(g.entries[best]) {
			representatives[set] = i
		}
	}
	return representatives
}
