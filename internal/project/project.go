// Package project maps directories to the projects that contain them.
package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Location identifies the project and the checkout that contain a working directory.
type Location struct {
	// Root identifies the project. For any worktree or subdirectory of a git repository it
	// is the main checkout; otherwise it is the directory itself.
	Root string
	// Checkout is the top-level directory of the worktree that contains the working directory.
	Checkout string

	dir     string // as reported by the agent
	realDir string // with symlinks resolved
}

// maxPathLength is PATH_MAX on Linux. Longer paths are truncated, because resolving a path takes quadratic time.
const maxPathLength = 4096

// Locate returns the Location of dir, which need not exist. It reads the file system and does not run git.
func Locate(dir string) Location {
	dir = dir[:min(len(dir), maxPathLength)]
	if !filepath.IsAbs(dir) {
		return Location{dir, dir, dir, dir}
	}
	dir = filepath.Clean(dir)
	realDir := resolveSymlinks(dir)
	for checkout := realDir; ; checkout = filepath.Dir(checkout) {
		if root, ok := findRepositoryRoot(checkout); ok {
			return Location{root, checkout, dir, realDir}
		}
		if checkout == filepath.Dir(checkout) {
			return Location{realDir, realDir, dir, realDir}
		}
	}
}

// LocateWorkingDir returns the Location of the process's working directory.
func LocateWorkingDir() (Location, error) {
	dir, err := os.Getwd()
	return Locate(dir), err
}

// Subdirectory returns the path of the working directory relative to Checkout.
func (l Location) Subdirectory() string {
	relative, _ := cutDirPrefix(toSlashPath(l.realDir), toSlashPath(l.Checkout))
	return filepath.FromSlash(trimWorktreePrefix(relative))
}

// resolveSymlinks resolves the symlinks in the longest existing prefix of dir.
func resolveSymlinks(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(resolveSymlinks(parent), filepath.Base(dir))
	}
	return dir
}

func findRepositoryRoot(checkout string) (root string, ok bool) {
	dotGit := filepath.Join(checkout, ".git")
	info, err := os.Stat(dotGit)
	if err != nil || !info.Mode().IsRegular() {
		return checkout, err == nil
	}
	// A worktree's git directory contains a commondir file; a submodule's does not.
	commonDir := readPathFile(filepath.Join(readPathFile(dotGit, "gitdir:"), "commondir"), "")
	switch {
	case commonDir == "":
		return checkout, true
	case strings.HasPrefix(filepath.Base(commonDir), "."):
		return filepath.Dir(resolveSymlinks(commonDir)), true
	}
	return resolveSymlinks(commonDir), true
}

// readPathFile returns the path that follows prefix in the git metadata file, or "" on
// error. A relative path is resolved against the directory of file.
func readPathFile(file, prefix string) string {
	data, err := os.ReadFile(file)
	if err != nil || !filepath.IsAbs(file) {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if !filepath.IsAbs(target) {
		return filepath.Join(filepath.Dir(file), target)
	}
	return target
}

// RelativizePath returns file relative to the project, with forward slashes. A file outside the
// project keeps its path, with the home directory replaced by "~".
func (l Location) RelativizePath(file string) string {
	file, dir, realDir := toSlashPath(file), toSlashPath(l.dir), toSlashPath(l.realDir)
	if file == "" || strings.HasPrefix(file, "~") || !isAbs(dir) {
		return file
	}
	if !isAbs(file) {
		file = path.Join(realDir, file)
	} else if _, isInside := cutDirPrefix(file, toSlashPath(l.Checkout)); !isInside && dir != realDir && len(file) <= maxPathLength {
		file = toSlashPath(resolveSymlinks(filepath.FromSlash(file)))
	}
	for _, checkout := range []string{l.Checkout, l.Root} {
		if rest, isInside := cutDirPrefix(file, toSlashPath(checkout)); isInside {
			return trimWorktreePrefix(rest)
		}
	}
	home, _ := os.UserHomeDir()
	if rest, isInside := cutDirPrefix(file, toSlashPath(home)); isInside {
		return "~/" + rest
	}
	return file
}

// trimWorktreePrefix removes the directory of a nested worktree from file.
// This is needed for worktrees that have been deleted.
func trimWorktreePrefix(file string) string {
	for _, prefix := range [...]string{".claude/worktrees/", ".worktrees/"} {
		if rest, ok := strings.CutPrefix(file, prefix); ok {
			_, file, _ = strings.Cut(rest, "/")
		}
	}
	return file
}

// MatchesGlob reports whether glob matches the location's root or working directory, or an ancestor of either.
func (l Location) MatchesGlob(glob string) bool {
	resolved := resolveSymlinks(filepath.Clean(glob))
	for _, dir := range []string{l.Root, l.dir, l.realDir} {
		for child := ""; dir != child; child, dir = dir, filepath.Dir(dir) {
			if matched, _ := filepath.Match(resolved, dir); matched || dir == resolved || dir == glob {
				return true
			}
		}
	}
	return false
}

// IsWithin reports whether path is directory or a descendant of it. Neither needs to exist.
func IsWithin(path, directory string) bool {
	return containsPath(directory, path) || filepath.IsAbs(directory) && containsPath(resolveSymlinks(filepath.Clean(directory)), path)
}

func containsPath(directory, path string) bool {
	_, isInside := cutDirPrefix(toSlashPath(path)+"/", strings.TrimSuffix(toSlashPath(directory), "/"))
	return isInside || toSlashPath(directory) == "/" && strings.HasPrefix(toSlashPath(path), "/")
}

// hasDriveLetter reports whether file starts with a Windows drive. It applies on every
// operating system, because logs are copied between systems.
func hasDriveLetter(file string) bool { return len(file) > 2 && file[1] == ':' }

func isAbs(file string) bool { return path.IsAbs(file) || hasDriveLetter(file) }

func toSlashPath(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}

func cutDirPrefix(file, dir string) (rest string, isInside bool) {
	if dir == "" || len(file) <= len(dir) || file[len(dir)] != '/' {
		return "", false
	}
	prefix := file[:len(dir)]
	return file[len(dir)+1:], prefix == dir || hasDriveLetter(dir) && strings.EqualFold(prefix, dir)
}
