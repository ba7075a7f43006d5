package app

import (
	"context"
	"fmt"
	"slices"

	"spotter/internal/fsutil"
)

// PlanErasure resolves scope, and returns it with the data that Forget would erase. It first ingests the spool
// and, for a text scope, the unread session logs. onError receives the import's non-fatal errors.
func (a *App) PlanErasure(ctx context.Context, scope ErasureScope, onError func(error)) (ErasureScope, Selection, error) {
	if err := a.Refresh(); err != nil {
		return scope, Selection{}, err
	}
	if scope.Text != "" {
		if err := a.ImportBeforeSearch(ctx, onError); err != nil {
			return scope, Selection{}, err
		}
	}
	scope, err := a.ResolveScope(scope)
	if err != nil {
		return scope, Selection{}, err
	}
	selection, err := a.SelectScope(scope)
	return scope, selection, err
}

// ListErasableProjects returns the roots of all recorded projects. Roots that no
// longer exist come first, because one may be the current project's path before a rename.
func (a *App) ListErasableProjects() ([]string, error) {
	roots, err := a.Store.ListReferencedRoots()
	if err != nil {
		return nil, fmt.Errorf("list recorded projects: %w", err)
	}
	slices.Sort(roots)
	var missing, existing []string
	for _, root := range roots {
		if fsutil.Exists(root) {
			existing = append(existing, root)
		} else {
			missing = append(missing, root)
		}
	}
	return append(missing, existing...), nil
}
