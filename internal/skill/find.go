package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"spotter/internal/fsutil"
)

// Find returns the skills and slash commands in searchPaths, in order, excluding bundled ones. It reads
// each directory once. An unreadable file is skipped and reported in readErrs.
func Find(searchPaths ...SearchPaths) (found []Skill, readErrs []error) {
	seen := map[string]bool{}
	visit := func(dirs []string, read func(string) ([]Skill, []error)) {
		for _, dir := range dirs {
			if resolved := fsutil.ResolvePath(dir); !seen[resolved] {
				seen[resolved] = true
				skills, errs := read(dir)
				found, readErrs = append(found, skills...), append(readErrs, errs...)
			}
		}
	}
	for _, paths := range searchPaths {
		visit(paths.Skills, findSkills)
		visit(paths.Commands, findCommands)
	}
	return slices.DeleteFunc(found, func(s Skill) bool { return s.isBundled }), readErrs
}

func findSkills(dir string) (found []Skill, readErrs []error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), ".") || !fsutil.IsDirectory(dir, entry)
	})
	skills, errs := make([]Skill, len(entries)), make([]error, len(entries))
	forEachParallel(len(entries), func(i int) { skills[i], errs[i] = Read(filepath.Join(dir, entries[i].Name())) })
	return slices.DeleteFunc(skills, func(s Skill) bool { return s.Path == "" }),
		slices.DeleteFunc(errs, func(err error) bool { return err == nil || errors.Is(err, fs.ErrNotExist) })
}

// forEachParallel calls action for each index below count, with one goroutine for each batch.
func forEachParallel(count int, action func(i int)) {
	const batchSize = 64
	var group sync.WaitGroup
	for start := 0; start < count; start += batchSize {
		group.Go(func() {
			for i := start; i < min(start+batchSize, count); i++ {
				action(i)
			}
		})
	}
	group.Wait()
}

// findCommands reads the commands below dir. As in the agents, git/commit.md is named "git:commit".
func findCommands(dir string) (found []Skill, readErrs []error) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		ext := filepath.Ext(name)
		if ext == resourcesSuffix && err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && (ext == ".md" || ext == ".toml") {
			var s Skill
			command := strings.ReplaceAll(strings.TrimSuffix(name, ext), "/", ":")
			if s, err = ReadCommand(filepath.Join(dir, name), command); err == nil {
				found = append(found, s)
			}
		} else if err != nil {
			err = fmt.Errorf("%s: %w", dir, err)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			readErrs = append(readErrs, err)
		}
		return nil
	})
	return found, readErrs
}
