package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/store"
)

// listTextFiles returns the paths in home, other than the database, that can contain recorded
// text: logs, spool files, skill backups and copies of the database.
func listTextFiles(home config.Home) ([]string, error) {
	current, previous := home.LogFiles()
	paths := []string{current, previous}
	database := filepath.Base(home.DatabaseFile())
	isDatabaseCopy := func(name string) bool {
		suffix, found := strings.CutPrefix(name, database)
		return found && !slices.Contains([]string{"", "-wal", "-shm"}, suffix)
	}
	for _, dir := range []string{string(home), home.SpoolDir(), home.Path("backups")} {
		children, err := listChildren(dir)
		if err != nil {
			return nil, err
		}
		for _, path := range children {
			if dir != string(home) || isDatabaseCopy(filepath.Base(path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// findFilesWithText returns the paths from listTextFiles, and the check results, that contain the text.
func findFilesWithText(home config.Home, containsText textMatcher) ([]string, error) {
	paths, err := listTextFiles(home)
	if err != nil {
		return nil, err
	}
	resultFiles, err := listChildren(home.Path("evidence"))
	if err != nil {
		return nil, err
	}
	var found []string
	for _, path := range resultFiles {
		if containsText(strings.TrimSuffix(filepath.Base(path), ".json")) { // the skill's name
			found = append(found, path)
		} else {
			paths = append(paths, path)
		}
	}
	paths, err = filterPaths(paths, containsText)
	return append(found, paths...), err
}

// findQuotingBackups returns the skill backups that contain the whole prompt of one of turnIDs.
// Other backups are the only copy of a user's file, and contain nothing that was erased.
func (a *App) findQuotingBackups(turnIDs []int64) ([]string, error) {
	const minPromptBytes = 24 // a shorter prompt can occur in an unrelated skill
	backups, err := listChildren(a.Home.Path("backups"))
	if err != nil || len(backups) == 0 {
		return nil, err
	}
	var prompts []string
	for ids := range slices.Chunk(turnIDs, batchSize) {
		records, err := a.Store.LoadRecords(ids...)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if len(record.Prompt) >= minPromptBytes {
				prompts = append(prompts, strings.ToLower(record.Prompt))
			}
		}
	}
	return filterPaths(backups, func(texts ...string) bool {
		text := strings.ToLower(strings.Join(texts, "\n"))
		return slices.ContainsFunc(prompts, func(prompt string) bool { return strings.Contains(text, prompt) })
	})
}

// listChildren returns the paths of the entries of dir, which need not exist.
func listChildren(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths, nil
}

// filterPaths returns the paths under which a file's content or relative path satisfies containsText.
func filterPaths(paths []string, containsText textMatcher) (found []string, err error) {
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			var content []byte
			if err == nil && entry.Type().IsRegular() {
				content, err = os.ReadFile(path)
			}
			if err == nil && containsText(path[len(root):], string(content)) {
				found = append(found, root)
				return fs.SkipAll
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return found, nil
}

// removeLogsAndTempFiles deletes the log files, which contain project paths, and the
// temporary files of killed processes. Every erasure calls it.
func removeLogsAndTempFiles(home config.Home) error {
	current, previous := home.LogFiles()
	paths := []string{current, previous}
	for _, dir := range []string{string(home), home.SpoolDir()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			isErasureTempFile := strings.HasPrefix(name, "."+filepath.Base(home.ErasureFile())) && fsutil.IsTempFile(name)
			if isErasureTempFile || dir == home.SpoolDir() && filepath.Ext(name) != ".json" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	if err := removeAll(paths); err != nil {
		return err
	}
	return store.RemoveReplacement(home.DatabaseFile())
}

func removeAll(paths []string) error {
	for _, path := range paths {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
