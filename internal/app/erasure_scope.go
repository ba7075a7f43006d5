package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/catalog"
	"spotter/internal/library"
	"spotter/internal/project"
	"spotter/store"
)

// ErasureScope specifies the data to erase: all of it, one pattern, a set of projects, or every record that contains Text.
type ErasureScope struct {
	All     bool   `json:"all,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	// Projects are recorded roots. Logs of any project at or below one of Trees are not imported either.
	Projects []string `json:"projects,omitempty"`
	Trees    []string `json:"trees,omitempty"`
	// Text is matched as a case-insensitive substring.
	Text string `json:"text,omitempty"`
	// KeptProjects are not erased, but share a repository with one of Projects or may do so. ResolveScope sets them.
	KeptProjects []string `json:"-"`
}

// Selection is the stored data that an ErasureScope currently matches.
type Selection struct {
	// TurnCount is the number of matched turns that have a user prompt.
	TurnCount int
	// Files are the files and directories in the data directory that contain ErasureScope.Text, or the backups that quote a matched prompt.
	Files []string

	turnIDs []int64
	// Both sets are keyed by pattern ID. deletedPatterns are deleted with their turns.
	// clearedPatterns lose only their summaries, which quote erased text.
	deletedPatterns, clearedPatterns map[string]bool
	skillNames                       []string
	// manifest is the manifest without the entries that contain ErasureScope.Text, or nil if there are none.
	manifest *library.Manifest
}

// IsEmpty reports whether nothing matched.
func (s Selection) IsEmpty() bool {
	return s.manifest == nil && s.TurnCount+len(s.Files)+len(s.turnIDs)+len(s.deletedPatterns)+len(s.clearedPatterns)+len(s.skillNames) == 0
}

// NewDirectoryScope selects every project at or below dir, which need not exist, under all its recorded names.
func NewDirectoryScope(dir string) (ErasureScope, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ErasureScope{}, err
	}
	scope := ErasureScope{Trees: []string{dir}}
	// A worktree also selects its repository, and a symlink also selects its target.
	if location := project.Locate(dir); location.Root != dir && project.IsWithin(location.Checkout, dir) {
		scope.Trees = append(scope.Trees, location.Root)
	}
	return scope, nil
}

// NewCurrentScope selects the project of the working directory, and every project below it.
func NewCurrentScope() (ErasureScope, error) {
	location, err := project.LocateWorkingDir()
	if err != nil {
		return ErasureScope{}, err
	}
	userHome, _ := os.UserHomeDir()
	if userHome, _ = filepath.EvalSymlinks(userHome); !project.IsWithin(userHome, location.Root) {
		return NewDirectoryScope(location.Checkout)
	}
	// If the home directory is itself a repository, its root would select all of the user's projects.
	scope, err := NewDirectoryScope(".")
	scope.Projects = []string{location.Root}
	return scope, err
}

// ResolveScope returns scope with Projects set to the recorded roots in
// scope.Trees, or with Pattern set to the pattern's current ID.
func (a *App) ResolveScope(scope ErasureScope) (ErasureScope, error) {
	if scope.Pattern != "" {
		p, err := a.Store.GetPattern(scope.Pattern)
		return ErasureScope{Pattern: p.ID}, err
	}
	if len(scope.Trees) == 0 {
		return scope, nil
	}
	recorded, err := a.Store.ListReferencedRoots()
	if err != nil {
		return scope, err
	}
	roots := slices.DeleteFunc(slices.Clone(scope.Projects), func(root string) bool { return !slices.Contains(recorded, root) })
	var keptRoots []string
	for _, dir := range scope.Trees {
		treeRoots, relatedRoots, err := a.expandRoots(dir)
		if err != nil {
			return scope, err
		}
		roots, keptRoots = append(roots, treeRoots...), append(keptRoots, relatedRoots...)
	}
	slices.Sort(roots)
	keptRoots = slices.DeleteFunc(keptRoots, func(root string) bool { return slices.Contains(roots, root) || !slices.Contains(recorded, root) })
	slices.Sort(keptRoots)
	return ErasureScope{Projects: slices.Compact(roots), Trees: scope.Trees, KeptProjects: slices.Compact(keptRoots)}, nil
}

// ImportBeforeSearch imports new records from the session logs, unless the store has never had a turn. Otherwise
// a later import would store turns that the search for ErasureScope.Text did not see.
func (a *App) ImportBeforeSearch(ctx context.Context, onError func(error)) error {
	if revision, err := a.Store.GetRevision(); err != nil || revision == 0 {
		return err
	}
	if err := a.ImportConnectedLogs(ctx, FindLogs(onError), onError); err != nil {
		return err
	}
	return a.Sync()
}

// FindExcludedScope selects the stored projects that the settings exclude.
func (a *App) FindExcludedScope() (ErasureScope, error) {
	if err := a.Sync(); err != nil {
		return ErasureScope{}, err
	}
	hiddenRoots, err := catalog.FindExcludedProjects(a.Store, a.Settings)
	if err != nil {
		return ErasureScope{}, err
	}
	// A heuristic suffices to hide a missing directory, but not to erase it.
	var provenRoots []string
	for _, dir := range a.Settings.ExcludedDirectories() {
		roots, _, err := a.expandRoots(dir)
		if err != nil {
			return ErasureScope{}, err
		}
		provenRoots = append(provenRoots, roots...)
	}
	return ErasureScope{Projects: slices.DeleteFunc(hiddenRoots, func(root string) bool {
		return !a.Settings.IsExcluded(project.Locate(root)) && !slices.Contains(provenRoots, root)
	})}, nil
}

// SelectScope returns the data that scope matches, without modifying it.
func (a *App) SelectScope(scope ErasureScope) (selection Selection, err error) {
	if scope.All {
		selection.TurnCount, err = a.Store.CountAllUserTurns()
		return selection, err
	}
	patterns, err := a.Store.ListAllPatterns()
	if err != nil {
		return selection, err
	}
	selection.deletedPatterns, selection.clearedPatterns = map[string]bool{}, map[string]bool{}
	if scope.Text != "" {
		err = a.selectText(&selection, patterns, newTextMatcher(scope.Text))
	} else {
		err = a.selectPatternOrProjects(&selection, patterns, scope)
	}
	if err != nil {
		return selection, err
	}
	hasSelectedTurn := catalog.NewTurnFilter(selection.turnIDs)
	for _, p := range patterns {
		if hasSelectedTurn(p) {
			selection.clearedPatterns[p.ID] = true
		}
	}
	selection.TurnCount, err = a.Store.CountUserTurns(selection.turnIDs)
	return selection, err
}

func (a *App) selectPatternOrProjects(selection *Selection, patterns []store.Pattern, scope ErasureScope) (err error) {
	if len(scope.Projects) > 0 {
		if selection.turnIDs, err = a.Store.ListProjectTurnIDs(scope.Projects); err != nil {
			return err
		}
	}
	for _, p := range patterns {
		switch {
		case p.ID == scope.Pattern:
			selection.deletedPatterns[p.ID] = true
			if selection.turnIDs, err = catalog.ListPatternTurnIDs(a.Store, p); err != nil {
				return err
			}
		case slices.Contains(scope.Projects, p.Project):
			selection.deletedPatterns[p.ID] = true
		}
	}
	selection.Files, err = a.findQuotingBackups(selection.turnIDs)
	return err
}

// textMatcher reports whether any of texts contains the text to erase.
type textMatcher func(texts ...string) bool

func newTextMatcher(text string) textMatcher {
	normalize := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "\r\n", "\n")) }
	text = normalize(text)
	return func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(candidate string) bool { return strings.Contains(normalize(candidate), text) })
	}
}

func (a *App) selectText(selection *Selection, patterns []store.Pattern, containsText textMatcher) (err error) {
	selection.turnIDs, err = a.Store.FindTurnIDs(func(r store.Record) bool {
		return containsText(r.Prompt, r.Project) ||
			slices.ContainsFunc(r.Calls, func(call store.CallRecord) bool { return containsText(call.Target) || containsText(call.Args...) })
	})
	if err != nil {
		return err
	}
	for _, p := range patterns {
		switch {
		case containsText(p.SavedAs, p.Project):
			selection.deletedPatterns[p.ID] = true
		case containsText(p.Name, p.Prompt, p.Sentence, p.Command) || containsText(p.Signature.Terms...) || containsText(p.Signature.Steps...):
			selection.clearedPatterns[p.ID] = true
		}
	}
	uses, err := a.Store.LoadSkillUsage()
	if err != nil {
		return err
	}
	for name := range uses {
		if containsText(name) {
			selection.skillNames = append(selection.skillNames, name)
		}
	}
	manifest, err := library.OpenManifest(a.Home)
	if err != nil {
		return err
	}
	if manifest.DeleteEntries(containsText) {
		selection.manifest = manifest
	}
	selection.Files, err = findFilesWithText(a.Home, containsText)
	return err
}
