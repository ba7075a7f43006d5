package skill

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/fsutil"
)

// File is one file of a skill.
type File struct {
	Data       []byte
	Executable bool
}

// Files is the content of a skill directory, keyed by slash-separated relative path.
type Files map[string]File

// Dir returns the directory that the skill was read from, or "" for a command or a draft.
func (s Skill) Dir() string {
	if s.Path == "" || s.IsCommand {
		return ""
	}
	return filepath.Dir(s.Path)
}

// Files returns the skill's SKILL.md and the resources beside it.
func (s Skill) Files() (Files, error) {
	files := Files{}
	if s.Dir() != "" {
		var err error
		if files, err = ReadFiles(s.Dir()); err != nil {
			return nil, err
		}
		delete(files, filepath.Base(s.Path))
		maps.Copy(files, s.rewritten)
	}
	files[FileName] = File{Data: []byte(s.Markdown())}
	return files, nil
}

// Write writes the files to dir. SKILL.md is last, so that no agent loads a skill whose resources are missing.
func (f Files) Write(dir string) error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return name == FileName })
	if _, ok := f[FileName]; ok {
		names = append(names, FileName)
	}
	for _, name := range names {
		mode := fs.FileMode(0o644)
		if f[name].Executable {
			mode = 0o755
		}
		if err := fsutil.WriteFile(filepath.Join(dir, name), f[name].Data, mode); err != nil {
			return err
		}
	}
	return nil
}

// Digest returns a hash of the file names and contents, with line endings normalized.
func (f Files) Digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		text := strings.ReplaceAll(string(f[name].Data), "\r\n", "\n")
		fmt.Fprintf(hash, "%q %d %s", name, len(text), text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// Digest returns a hash of the skill's content and resources. It is equal for the copies that Save writes for different agents.
func (s Skill) Digest() (string, error) {
	s.IsManual, s.Body = false, toPortableBody(s.Body)
	files, err := s.Files()
	delete(files, policyFile)
	return files.Digest(), err
}
