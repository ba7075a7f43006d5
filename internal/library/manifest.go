package library

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Outcome is the action that Manifest.Write takes for a copy.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	// Source is the skill's source file, which is never written.
	Source Outcome = "source"
	// Kept is a copy that is not written, because it has content that spotter did not write.
	Kept Outcome = "kept"
	// Replaced is a copy with such content that is overwritten after a backup.
	Replaced Outcome = "replaced"
	// Removed is a copy that spotter wrote, in a form that is now wrong for the agents that load it.
	Removed Outcome = "removed"
)

// Manifest records the digests of the files that draft, install and export wrote, keyed by each copy's main
// file, so that they can update unmodified copies without overwriting a user's edit.
type Manifest struct {
	home    config.Home
	entries map[string]manifestEntry
}

type manifestEntry struct {
	Origin  string            `json:"origin"`
	Digests map[string]string `json:"digests"`
}

const manifestFileName = "copies.json"

// OpenManifest reads the manifest of a data directory.
func OpenManifest(home config.Home) (*Manifest, error) {
	m := &Manifest{home, map[string]manifestEntry{}}
	data, err := os.ReadFile(home.Path(manifestFileName))
	if err == nil {
		err = json.Unmarshal(data, &m.entries)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; delete it to reset the manifest", home.Path(manifestFileName), err)
	}
	if m.entries == nil {
		m.entries = map[string]manifestEntry{}
	}
	return m, nil
}

// Save writes the manifest to the data directory.
func (m *Manifest) Save() error {
	data, err := json.Marshal(m.entries)
	if err == nil {
		err = m.home.Create()
	}
	if err != nil {
		return fmt.Errorf("save the manifest: %w", err)
	}
	return fsutil.WriteFile(m.home.Path(manifestFileName), data, 0o600)
}

// DeleteEntries deletes the entries for whose paths isMatch returns true, and reports whether there were any.
// Their copies are then treated as the user's own files. The caller saves the manifest.
func (m *Manifest) DeleteEntries(isMatch func(paths ...string) bool) bool {
	entryCount := len(m.entries)
	maps.DeleteFunc(m.entries, func(path string, entry manifestEntry) bool {
		return isMatch(path, entry.Origin) || isMatch(slices.Collect(maps.Keys(entry.Digests))...)
	})
	return len(m.entries) < entryCount
}

func digestFile(file skill.File) string { return skill.Files{"": file}.Digest() }

func (m *Manifest) matchesRecordedDigest(c skill.Copy, name string) bool {
	return m.entries[fsutil.ResolvePath(c.Path)].Digests[name] == digestFile(c.ExistingFiles[name])
}

// resolveOrigin returns the original source of c, following a copy of a copy.
func (m *Manifest) resolveOrigin(c skill.Copy) string {
	source := fsutil.ResolvePath(c.Origin)
	return cmp.Or(m.entries[source].Origin, source)
}

// hasSameOrigin distinguishes a newer version of the recorded skill from another skill with the same name.
func (m *Manifest) hasSameOrigin(c skill.Copy) bool {
	return m.entries[fsutil.ResolvePath(c.Path)].Origin == m.resolveOrigin(c)
}

// listStaleFiles returns the unmodified files that spotter wrote and that c no longer contains.
func (m *Manifest) listStaleFiles(c skill.Copy) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(c.ExistingFiles)), func(name string) bool {
		_, isCurrent := c.Files[name]
		return isCurrent || !m.matchesRecordedDigest(c, name)
	})
}

// FindUnmodifiedCopy returns the copy that spotter wrote at path from origin, for removal. ok is false if it was modified.
func (m *Manifest) FindUnmodifiedCopy(path, origin string) (c skill.Copy, ok bool) {
	c = skill.Copy{Path: path, Origin: origin, ExistingFiles: skill.Files{}}
	for name := range m.entries[fsutil.ResolvePath(path)].Digests {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
		c.ExistingFiles[name] = skill.File{Data: data}
		if err != nil || !m.matchesRecordedDigest(c, name) {
			return c, false
		}
	}
	return c, m.hasSameOrigin(c)
}

// PlanWrite returns the Outcome that Write must apply to c. force allows overwriting a modified file.
func (m *Manifest) PlanWrite(c skill.Copy, force bool) Outcome {
	switch {
	case c.State == skill.CopyIsSource:
		return Source
	case c.State == skill.CopyNew:
		return Created
	case c.State == skill.CopyUnchanged && len(m.listStaleFiles(c)) == 0:
		return Unchanged
	}
	isConflict := !m.hasSameOrigin(c)
	for name, file := range c.Files {
		existing, exists := c.ExistingFiles[name]
		isConflict = isConflict || exists && digestFile(existing) != digestFile(file) && !m.matchesRecordedDigest(c, name)
	}
	switch {
	case !isConflict:
		return Updated
	case force:
		return Replaced
	}
	return Kept
}

// Write applies outcome to c, and returns the backup directory if it created one.
func (m *Manifest) Write(c skill.Copy, outcome Outcome) (backupDir string, err error) {
	if outcome == Source || outcome == Kept {
		return "", nil
	}
	if outcome == Replaced {
		if backupDir, err = BackUp(m.home, c); err != nil {
			return "", err
		}
	}
	if err := c.Write(); err != nil {
		return backupDir, err
	}
	for _, name := range m.listStaleFiles(c) {
		err = errors.Join(err, removeFile(fsutil.ResolvePath(filepath.Dir(c.Path)), name))
	}
	m.recordCopy(c, m.resolveOrigin(c))
	return backupDir, err
}

// RecordDraft records the copies of a skill that has no source file. They share one
// origin, so that installing any of them updates the others.
func (m *Manifest) RecordDraft(copies []skill.Copy) {
	for _, c := range copies {
		m.recordCopy(c, fsutil.ResolvePath(copies[0].Path))
	}
}

// IsDraft reports whether the file at path is a saved draft, or a copy of one, that was not edited since.
func (m *Manifest) IsDraft(path string) bool {
	entry := m.entries[fsutil.ResolvePath(path)]
	data, err := os.ReadFile(path)
	// Only RecordDraft records a file as its own origin.
	return err == nil && entry.Digests[filepath.Base(path)] == digestFile(skill.File{Data: data}) && m.entries[entry.Origin].Origin == entry.Origin
}

func (m *Manifest) recordCopy(c skill.Copy, origin string) {
	digests := map[string]string{}
	for name, file := range c.Files {
		digests[name] = digestFile(file)
	}
	m.entries[fsutil.ResolvePath(c.Path)] = manifestEntry{origin, digests}
}

// removeFile deletes the file name in dir, and each parent directory up to dir that becomes empty.
func removeFile(dir, name string) error {
	path := filepath.Join(dir, name)
	// A symlink's target belongs to the user, even if its digest matches.
	if fsutil.ResolvePath(path) != path {
		return nil
	}
	err := os.Remove(path)
	for path != dir {
		path = filepath.Dir(path)
		if os.Remove(path) != nil {
			break
		}
	}
	return err
}

// BackUp copies c.ExistingFiles to a new directory in the data directory, and returns its path.
func BackUp(home config.Home, c skill.Copy) (dir string, err error) {
	if err = home.Create(); err == nil {
		err = os.MkdirAll(home.Path("backups"), 0o700)
	}
	if err == nil {
		dir, err = os.MkdirTemp(home.Path("backups"), time.Now().Format(time.DateOnly)+"-")
	}
	for name, file := range c.ExistingFiles {
		if err == nil {
			err = fsutil.WriteFile(filepath.Join(dir, name), file.Data, 0o600)
		}
	}
	if err != nil {
		return "", fmt.Errorf("back up %s: %w", c.Path, err)
	}
	return dir, nil
}
