package agents

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Bundle is a set of files that spotter installs in an agent's configuration directory. Each contains skill.OwnedMark.
type Bundle struct {
	Agent string
	Root  string            // the agent's configuration directory, which must exist
	Files map[string]string // content, keyed by slash-separated path under Root
	// Contents names the commands or files for the user. It is the detail of a passing Check.
	Contents []string
}

// Install writes b.Files, skipping any path that the user owns.
func (b Bundle) Install() error {
	for name, text := range b.Files {
		if path := filepath.Join(b.Root, name); isOwned(path) || !fsutil.Exists(path) && !b.isInUserSkill(name) {
			if err := fsutil.WriteFile(path, []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// isInUserSkill reports whether name is inside a skill that spotter does not own, whose behaviour the file would change.
func (b Bundle) isInUserSkill(name string) bool {
	path := filepath.Join(b.Root, name, "..", "..", skill.FileName)
	return fsutil.Exists(path) && !isOwned(path)
}

// Uninstall removes the files that still contain skill.OwnedMark, and the directories that become empty.
func (b Bundle) Uninstall() error {
	for name := range b.Files {
		path := filepath.Join(b.Root, name)
		if !isOwned(path) || b.isInUserSkill(name) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		for dir := filepath.Dir(path); dir != filepath.Clean(b.Root); dir = filepath.Dir(dir) {
			if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
				break
			}
		}
	}
	return nil
}

// Check reports whether b.Files exist and are up to date.
func (b Bundle) Check() Finding {
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		path := filepath.Join(b.Root, name)
		text, err := fsutil.ReadText(path)
		if text != b.Files[name] && (err != nil || isOwned(path)) && !b.isInUserSkill(name) {
			return Finding{"commands", path + " is missing or out of date", fmt.Sprintf("run `spotter install %s`", b.Agent)}
		}
	}
	return Finding{Subject: "commands", Detail: strings.Join(b.Contents, ", ")}
}

func isOwned(path string) bool {
	text, _ := fsutil.ReadText(path)
	return strings.Contains(text, skill.OwnershipMarker)
}
