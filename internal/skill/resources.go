package skill

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/fsutil"
)

// The limits of one skill directory.
const (
	maxFiles = 5000
	maxBytes = 100 << 20
)

// SkippedFile is an entry of a skill directory that a copy of the skill omits.
type SkippedFile struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func (f SkippedFile) String() string { return f.Name + " is not copied: " + f.Reason }

// ReadFiles reads the files in dir that a copy of the skill includes. A symlink is
// dereferenced only if its final target is inside the skill.
func ReadFiles(dir string) (Files, error) {
	r := newDirectoryReader(dir)
	return r.files, r.readRoot()
}

// ReadReachableFiles is ReadFiles plus the targets of symlinks that leave the
// skill, which an agent can still run. The result must not be copied anywhere.
func ReadReachableFiles(dir string) (Files, error) {
	r := newDirectoryReader(dir)
	r.followExternal = true
	return r.files, r.readRoot()
}

// ListSkippedFiles returns the entries of the skill's directory that ReadFiles omits.
func (s Skill) ListSkippedFiles() ([]SkippedFile, error) {
	if s.Dir() == "" {
		return nil, nil
	}
	r := newDirectoryReader(s.Dir())
	r.files = nil
	err := r.readRoot()
	return slices.DeleteFunc(r.skipped, func(f SkippedFile) bool { return f.Name == filepath.Base(s.Path) }), err
}

// directoryReader walks a skill directory. It does not use os.Root, which
// rejects an absolute symlink even when the target is inside the root.
type directoryReader struct {
	dir string
	// roots are the resolved directories that count as inside the skill.
	roots          []string
	followExternal bool

	// files is nil when only skipped is needed.
	files      Files
	skipped    []SkippedFile
	byteCount  int64
	entryCount int
}

func newDirectoryReader(dir string) *directoryReader {
	r := &directoryReader{dir: dir, roots: []string{fsutil.ResolvePath(dir)}, files: Files{}}
	// Dotfile managers such as GNU Stow link each file of a skill to the same source directory.
	if target := fsutil.ResolvePath(filepath.Join(dir, FileName)); filepath.Base(target) == FileName {
		r.roots = append(r.roots, filepath.Dir(target))
	}
	return r
}

func (r *directoryReader) readRoot() error { return r.readDirectory("", []string{r.roots[0]}) }

// readDirectory reads the directory name. ancestors are the resolved paths from the root down to it.
func (r *directoryReader) readDirectory(name string, ancestors []string) error {
	dir := ancestors[len(ancestors)-1]
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if IsIgnoredName(entry.Name()) {
			continue
		}
		entryName, target, reason := path.Join(name, entry.Name()), filepath.Join(dir, entry.Name()), ""
		if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a Windows junction is irregular
			target, reason = r.resolveSymlink(target, ancestors)
		}
		if reason != "" {
			r.skipped = append(r.skipped, SkippedFile{entryName, reason})
		} else if err := r.readEntry(entryName, target, ancestors); err != nil {
			return err
		}
	}
	return nil
}

// resolveSymlink returns the final target of link, or the reason not to follow it.
func (r *directoryReader) resolveSymlink(link string, ancestors []string) (target, reason string) {
	target, err := filepath.EvalSymlinks(link)
	switch {
	case err != nil:
		return "", "it is a broken symlink"
	case !r.followExternal && !r.contains(target):
		return "", "it is a symlink to a path outside the skill"
	case slices.ContainsFunc(ancestors, func(ancestor string) bool { return fsutil.ContainsPath(target, ancestor) }):
		return "", "it is a symlink to a directory that contains it"
	}
	return target, ""
}

// contains reports whether target is below a root, and not in an ignored directory such as .git.
func (r *directoryReader) contains(target string) bool {
	return slices.ContainsFunc(r.roots, func(root string) bool {
		relative, err := filepath.Rel(root, target)
		return err == nil && filepath.IsLocal(relative) && !slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), IsIgnoredName)
	})
}

func (r *directoryReader) readEntry(name, target string, ancestors []string) error {
	info, err := os.Lstat(target)
	if err != nil {
		return err
	}
	r.byteCount, r.entryCount = r.byteCount+info.Size(), r.entryCount+1
	switch {
	case r.byteCount > maxBytes || r.entryCount > maxFiles:
		return fmt.Errorf("%s: a skill may hold %d files and %d MB at most", r.dir, maxFiles, maxBytes>>20)
	case info.IsDir():
		return r.readDirectory(name, append(ancestors, target))
	case !info.Mode().IsRegular():
		r.skipped = append(r.skipped, SkippedFile{name, "it is not a regular file"})
	case r.files != nil:
		data, err := os.ReadFile(target)
		if err != nil {
			return err
		}
		r.files[name] = File{data, info.Mode()&0o100 != 0}
	}
	return nil
}

// IsIgnoredName reports whether name is version control data, a cache or an incomplete temporary file.
func IsIgnoredName(name string) bool {
	return name == ".git" || name == ".DS_Store" || name == "__pycache__" || name == "node_modules" || name == ".venv" ||
		fsutil.IsTempFile(name)
}
