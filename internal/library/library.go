// Package library indexes and installs the user's skills across the directories of all agents.
package library

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/display"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// ErrNotFound is returned when no skill has the requested name.
var ErrNotFound = errors.New("no such skill")

// Scope is the level at which a skill is defined.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
	Bundled Scope = "bundled"
)

// Entry is one skill, with its equivalent copies for all agents.
type Entry struct {
	skill.Skill
	Scope Scope
	// CopyPaths lists the other files with equivalent content.
	CopyPaths []string
	// Agents load the skill. ShadowedAgents load another skill with the same name instead.
	Agents, ShadowedAgents []string
	// ShadowedBy is the entry that this entry's name resolves to, or nil if it resolves to this one.
	ShadowedBy *Entry
}

// Origin returns the entry's location for display.
func (e *Entry) Origin() string {
	if e.Scope == Bundled {
		return "spotter's own " + e.Name
	}
	return display.FormatPath(e.Path)
}

// Aliases returns the names by which agents invoke the skill.
func (e *Entry) Aliases() []string {
	names := []string{e.Name}
	if e.Scope == Bundled {
		return append(names, strings.Replace(e.Name, "-", ":", 1))
	}
	if e.Dir() != "" {
		names = appendUnique(names, filepath.Base(e.Dir()))
	}
	return names
}

// Library holds the user-level, project and bundled skills.
type Library struct {
	// Entries is sorted by name, and then by precedence.
	Entries []*Entry
	// ReadErrors has an error for each file or directory that was skipped.
	ReadErrors []error

	byName map[string][]*Entry
}

// Open reads every agent's user-level directories, and its project directories in checkout.
func Open(checkout string) *Library {
	l := &Library{byName: map[string][]*Entry{}}
	for _, s := range listBundledSkills() {
		l.addSkill(s, Bundled)
	}
	var present, absent []Target
	for _, target := range ListTargets() {
		if target.IsPresent() {
			present = append(present, target)
		} else {
			absent = append(absent, target)
		}
	}
	entriesByDir := map[string][]*Entry{}
	for i, target := range slices.Concat(present, absent) {
		l.loadTarget(target, i < len(present), checkout, entriesByDir)
	}
	slices.SortStableFunc(l.Entries, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	return l
}

// loadTarget adds the skills that target loads. entriesByDir caches the directories that several targets share.
func (l *Library) loadTarget(target Target, present bool, checkout string, entriesByDir map[string][]*Entry) {
	userPaths := target.SearchPaths("")
	directories, loadsDuplicates := listSearchDirectories(target, checkout)
	activeByName := map[string]*Entry{}
	for _, paths := range directories {
		dir := slices.Concat(paths.Skills, paths.Commands)[0]
		resolved := fsutil.ResolvePath(dir)
		_, isCached := entriesByDir[resolved]
		if !present && (isCached || skill.IsSharedDirectory(dir)) && target.Name() != SharedTargetName { // an agent that is not installed loads no shared skill
			continue
		}
		if !isCached {
			scope := Project
			isMatch := func(userDir string) bool {
				return userDir == filepath.Dir(dir) || fsutil.ResolvePath(userDir) == resolved
			}
			if slices.ContainsFunc(slices.Concat(userPaths.Skills, userPaths.Commands), isMatch) {
				scope = User
			}
			entriesByDir[resolved] = l.readEntries(paths, scope)
		}
		for _, entry := range entriesByDir[resolved] {
			active, exists := activeByName[entry.Name]
			switch {
			case !exists || loadsDuplicates:
				activeByName[entry.Name], entry.Agents = entry, appendUnique(entry.Agents, target.Name())
			case active != entry:
				entry.ShadowedAgents = appendUnique(entry.ShadowedAgents, target.Name())
			}
		}
	}
}

func appendUnique(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (l *Library) readEntries(paths skill.SearchPaths, scope Scope) (entries []*Entry) {
	skills, errs := skill.Find(paths)
	l.ReadErrors = append(l.ReadErrors, errs...)
	for _, s := range skills {
		entries = append(entries, l.addSkill(s, scope))
	}
	return entries
}

func (l *Library) addSkill(s skill.Skill, scope Scope) *Entry {
	key := normalizeName(s.Name)
	sameName := l.byName[key]
	for _, entry := range sameName {
		if entry.Scope != Bundled && entry.Name == s.Name && skill.IsEquivalent(entry.Skill, s) {
			entry.CopyPaths, entry.IsManual = append(entry.CopyPaths, s.Path), entry.IsManual || s.IsManual && !s.IsCommand
			return entry
		}
	}
	entry := &Entry{Skill: s, Scope: scope}
	if len(sameName) > 0 {
		entry.ShadowedBy = sameName[0]
	}
	l.Entries, l.byName[key] = append(l.Entries, entry), append(sameName, entry)
	return entry
}

// normalizeName returns the lookup key for name. Every agent's spelling of a bundled skill has the same key.
func normalizeName(name string) string {
	if IsReserved(name) {
		return skill.Slugify(name)
	}
	return strings.ToLower(name)
}

// Lookup returns the entry that name resolves to. As in Claude Code, a skill's directory name also matches.
func (l *Library) Lookup(name string) (*Entry, error) {
	if sameName := l.ListByName(name); len(sameName) > 0 {
		return sameName[0], nil
	}
	for _, entry := range l.Entries {
		if slices.Contains(entry.Aliases(), name) {
			return entry, nil
		}
	}
	for _, err := range l.ReadErrors {
		if readErr, ok := errors.AsType[*skill.FileError](err); ok && isFileForName(name, readErr.Path) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrNotFound, name)
}

func isFileForName(name, path string) bool {
	dir, file := filepath.Split(path)
	if strings.EqualFold(file, skill.FileName) {
		return filepath.Base(dir) == name
	}
	return strings.TrimSuffix(file, filepath.Ext(file)) == name
}

// ListUserSkills returns every skill that is not bundled.
func (l *Library) ListUserSkills() (skills []skill.Skill) {
	for _, entry := range l.Entries {
		if entry.Scope != Bundled {
			skills = append(skills, entry.Skill)
		}
	}
	return skills
}

// FindNameConflicts returns each set of different skills that share a name, in order of precedence.
func (l *Library) FindNameConflicts() (conflicts [][]*Entry) {
	for _, entry := range l.Entries {
		if sameName := l.ListByName(entry.Name); len(sameName) > 1 && sameName[0] == entry {
			conflicts = append(conflicts, sameName)
		}
	}
	return conflicts
}

// ListByName returns the entries called name, in order of precedence.
func (l *Library) ListByName(name string) []*Entry { return l.byName[normalizeName(name)] }

// FindEntry returns the entry whose file or copy is s.Path, or nil.
func (l *Library) FindEntry(s skill.Skill) *Entry {
	isFile := func(path string) bool { return path != "" && fsutil.ResolvePath(path) == fsutil.ResolvePath(s.Path) }
	for _, entry := range l.ListByName(s.Name) {
		if isFile(entry.Path) || slices.ContainsFunc(entry.CopyPaths, isFile) {
			return entry
		}
	}
	return nil
}

// ValidateName returns an error if name cannot identify a library entry. It is less strict than
// skill.ValidateName, because agents also load "PDF_Tools" and "git:sync".
func ValidateName(name string) error {
	if skill.ValidateName(skill.Slugify(name)) != nil || strings.HasPrefix(name, ".") {
		return skill.ValidateName(name)
	}
	return nil
}

// Find returns the skill or slash command called name, at user level or in the project at checkout.
func Find(checkout, name string) (skill.Skill, error) {
	if err := ValidateName(name); err != nil {
		return skill.Skill{}, err
	}
	entry, err := Open(checkout).Lookup(name)
	if err != nil {
		return skill.Skill{}, err
	}
	return entry.Skill, nil
}
