package skill

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"spotter/internal/fsutil"
)

// FileError is returned when the file at Path cannot be parsed as a skill or a command.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }

func (e *FileError) Unwrap() error { return e.Err }

// Read reads the skill in dir. Name defaults to the base name of dir.
func Read(dir string) (Skill, error) {
	path := filepath.Join(dir, FileName)
	text, err := fsutil.ReadRegular(path)
	isLowerCase := errors.Is(err, fs.ErrNotExist) && fsutil.Exists(filepath.Join(dir, "skill.md"))
	if isLowerCase {
		path = filepath.Join(dir, "skill.md")
		text, err = fsutil.ReadRegular(path)
	}
	if err != nil {
		return Skill{}, err
	}
	s, err := Parse(text)
	if err != nil {
		return Skill{}, &FileError{path, err}
	}
	s.Path, s.isBundled = path, isBundled(text)
	if isLowerCase {
		s.FormatViolations = append(s.FormatViolations, "some agents find the file only if its name is "+FileName)
	}
	if s.Name == "" {
		s.Name = filepath.Base(dir)
		s.FormatViolations = append(s.FormatViolations, "the frontmatter has no name")
	}
	s.IsManual = s.IsManual || IsManualByPolicy(dir)
	return s, nil
}

// OwnershipMarker is a comment line, valid in YAML and TOML, that identifies a file written by `spotter install`.
const OwnershipMarker = "# Written by `spotter install`. To keep your edits, delete this line.\n"

// isBundled reports whether text starts with OwnershipMarker, which the user deletes to take over the file.
func isBundled(text string) bool {
	return strings.HasPrefix(strings.TrimPrefix(text, "---\n"), OwnershipMarker)
}

// policyFile is the path of Codex's settings file in a skill directory.
const policyFile = "agents/openai.yaml"

// IsManualByPolicy reports whether the policy file in dir makes the skill manual-only for Codex.
func IsManualByPolicy(dir string) bool {
	text, err := fsutil.ReadRegular(filepath.Join(dir, policyFile))
	if err != nil {
		return false
	}
	var settings struct {
		Policy struct {
			Implicit *bool `yaml:"allow_implicit_invocation"`
		}
	}
	return yaml.Unmarshal([]byte(text), &settings) == nil && settings.Policy.Implicit != nil && !*settings.Policy.Implicit
}

// tomlCommand is a slash command of Gemini CLI.
type tomlCommand struct {
	Description string `toml:"description"`
	Prompt      string `toml:"prompt,multiline"`
}

// ReadCommand reads a slash command's Markdown or TOML file.
func ReadCommand(path, name string) (Skill, error) {
	text, err := fsutil.ReadRegular(path)
	if err != nil {
		return Skill{}, err
	}
	var s Skill
	if filepath.Ext(path) == ".toml" {
		var command tomlCommand
		err = toml.Unmarshal([]byte(text), &command)
		s = Skill{Description: command.Description, Body: fromGeminiPrompt(trimBody(command.Prompt)), IsManual: true}
	} else if s, err = Parse(text); errors.Is(err, ErrNoFrontmatter) {
		s, err = Skill{Body: trimBody(text), BodyLine: 1}, nil
	}
	if err != nil {
		return Skill{}, &FileError{path, err}
	}
	firstLine, _, _ := strings.Cut(s.Body, "\n")
	s.Description = cmp.Or(s.Description, strings.TrimLeft(firstLine, "# "))
	s.Name, s.Path, s.IsCommand, s.isBundled = name, path, true, isBundled(text)
	return s, nil
}
