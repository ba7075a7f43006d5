package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ResolvePath returns name as an absolute path with symlinks resolved. Its trailing elements need not exist.
func ResolvePath(name string) string {
	name, _ = filepath.Abs(name)
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name && errors.Is(err, fs.ErrNotExist) {
		return filepath.Join(ResolvePath(parent), filepath.Base(name))
	}
	return name
}

// ContainsPath reports whether path is dir or a descendant of dir, after resolving symlinks in both.
func ContainsPath(dir, path string) bool {
	relative, err := filepath.Rel(ResolvePath(dir), ResolvePath(path))
	return err == nil && filepath.IsLocal(relative)
}

// IsDirectory reports whether entry, which is in the directory parent, is a directory or a symlink to one.
func IsDirectory(parent string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && info.IsDir()
}
