// Package export writes a skill as a directory that works without spotter, with a report
// of its check results. It also writes the marketplace.json from which Claude Code and
// Codex install a plugin or a collection of plugins.
package export

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/library"
	"spotter/internal/library/eval"
	"spotter/internal/library/lint"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

// ErrModified is returned when the output directory contains anything other than an unmodified export.
var ErrModified = errors.New("the directory contains files that spotter did not write, or that were edited since")

// Export is a skill that is ready to be written.
type Export struct {
	Name      string `json:"name"`
	Directory string `json:"folder"`
	// Script is the script's path relative to Directory. If it is empty, NoScriptReason explains why.
	Script          string        `json:"script,omitempty"`
	NoScriptReason  string        `json:"no_script,omitempty"`
	Evidence        []eval.Result `json:"evidence"`
	BackupDirectory string        `json:"backup,omitempty"`
	// Notes lists the files and skills that the skill needs and the export omits.
	Notes []string `json:"notes,omitempty"`

	skill    skill.Skill
	files    skill.Files
	findings []lint.Finding
}

// New prepares the export of s to a subdirectory of parent that is named after s.
func New(home config.Home, s skill.Skill, parent string) (*Export, error) {
	if s.Path == "" {
		return nil, fmt.Errorf("%s is spotter's own skill, and does not work without it", s.Name)
	}
	s.Name = skill.Slugify(s.Name)
	if err := s.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	dir, err := filepath.Abs(filepath.Join(parent, s.Name))
	if err != nil {
		return nil, err
	}
	if fsutil.ContainsPath(dir, s.Path) || s.Dir() != "" && fsutil.ContainsPath(s.Dir(), dir) {
		return nil, fmt.Errorf("%s would overlap the skill's own directory; export it somewhere else", dir)
	}
	e := &Export{Name: s.Name, Directory: dir, skill: s, findings: lint.Check([]skill.Skill{s}, nil)}
	for _, finding := range e.findings {
		if finding.Rule == lint.SecretRule && finding.Severity == lint.Error {
			return nil, fmt.Errorf("%s:%d: this looks like a secret, so nothing was exported", finding.Path, finding.Line)
		}
	}
	manifest, err := library.OpenManifest(home)
	if err != nil {
		return nil, err
	}
	return e, e.buildFiles(manifest.IsDraft(s.Path))
}

// buildFiles sets e.files, including the script if one can be generated, and e.Notes.
func (e *Export) buildFiles(isDraft bool) error {
	s, dependencies, err := e.skill.Relocate(func(sibling skill.Skill) string { return skill.Slugify(sibling.Name) })
	if err != nil {
		return err
	}
	if e.files, err = s.Files(); err != nil {
		return err
	}
	skipped, err := s.ListSkippedFiles()
	if err != nil {
		return err
	}
	for _, file := range skipped {
		e.Notes = append(e.Notes, file.String())
	}
	// The script resolves these paths from the skill's directory, and all others from the project's.
	skillPaths := maps.Clone(e.files)
	for _, dependency := range dependencies {
		if dependency.Skill != "" {
			skillPaths[dependency.Path] = skill.File{}
		}
		if dependency.Skill == "" || !fsutil.Exists(filepath.Join(e.Directory, "..", dependency.Skill)) {
			e.Notes = append(e.Notes, dependency.DescribeMissing("export"))
		}
	}
	e.Notes = slices.Compact(e.Notes)
	if script, err := outline.GenerateScript(s, skillPaths, isDraft); err == nil {
		e.Script = e.addGeneratedFile("scripts/run", ".sh", outline.ScriptHeader, skill.File{Data: []byte(script), Executable: true})
	} else {
		e.NoScriptReason = err.Error()
	}
	return nil
}

// addGeneratedFile adds file as stem+extension and returns its name. It overwrites an existing file
// only if that starts with header, and otherwise appends a number to stem.
func (e *Export) addGeneratedFile(stem, extension, header string, file skill.File) string {
	name := stem + extension
	for number := 2; ; number++ {
		if existing, exists := e.files[name]; !exists || bytes.HasPrefix(existing.Data, []byte(header)) {
			e.files[name] = file
			return name
		}
		name = fmt.Sprint(stem, "-", number, extension)
	}
}

// Write collects the evidence and writes e.Directory. force allows overwriting modified files, after a backup.
func (e *Export) Write(home config.Home, force bool) error {
	if err := e.collectEvidence(home); err != nil {
		return err
	}
	e.addGeneratedFile("EVIDENCE", ".md", evidenceHeader, skill.File{Data: []byte(e.renderEvidence())})
	c := skill.Copy{Path: filepath.Join(e.Directory, skill.FileName), Origin: e.skill.Path, Files: e.files}
	manifest, err := library.OpenManifest(home)
	if err != nil {
		return err
	}
	if err := c.SetPolicy(e.skill.IsManual); err != nil {
		return fmt.Errorf("export %s: %w", e.Name, err)
	}
	if err := c.ReadExistingFiles(); err != nil {
		return err
	}
	outcome := manifest.PlanWrite(c, force)
	if outcome == library.Kept {
		return fmt.Errorf("%s: %w", e.Directory, ErrModified)
	}
	if e.BackupDirectory, err = manifest.Write(c, outcome); err != nil {
		return err
	}
	return manifest.Save()
}
