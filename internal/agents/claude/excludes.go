package claude

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
)

// exclusion is one element of the claudeMdExcludes setting: a glob of absolute paths that Claude Code does not load.
type exclusion struct{ pattern, settingsPath string }

type exclusions []exclusion

// readExclusions merges claudeMdExcludes of all settings files. An empty project selects the user's and managed ones only.
func readExclusions(project string) (all exclusions) {
	paths := append(listManagedSettings(), resolveSettingsPath())
	if project != "" {
		paths = append(paths, filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
	}
	for _, path := range paths {
		if text, _ := fsutil.ReadRegular(path); gjson.Valid(text) {
			for _, pattern := range gjson.Get(text, "claudeMdExcludes").Array() {
				all = append(all, exclusion{filepath.ToSlash(pattern.Str), path})
			}
		}
	}
	return all
}

// findMatch returns the first exclusion that matches path, or nil.
func (e exclusions) findMatch(path string) *exclusion {
	path = filepath.ToSlash(path)
	for i, candidate := range e {
		if candidate.pattern == path || doublestar.MatchUnvalidated(candidate.pattern, path) {
			return &e[i]
		}
	}
	return nil
}

func (e exclusions) removeMatches(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return e.findMatch(path) != nil })
}
