// Package skill reads and writes SKILL.md files, finds them in agents'
// directories, and saves a skill so that each agent loads it once.
package skill

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// FileName is the name of a skill directory's main file.
const FileName = "SKILL.md"

// The open format's limits, in characters.
const (
	MaxNameLength        = 64
	MaxDescriptionLength = 1024
)

// Skill is a skill or a slash command.
type Skill struct {
	Name        string
	Description string
	// Body is Markdown in Claude Code's dialect, in which $ARGUMENTS expands to the user's arguments.
	// Literal text must be escaped with EscapeText, FormatCodeSpan or FormatCodeBlock.
	Body string
	// IsManual is true if only the user may invoke the skill.
	IsManual bool

	// Path is the file that the skill was read from, if any.
	Path string
	// IsCommand is true if Path is a slash command file, which has no directory of its own.
	IsCommand bool
	// FormatViolations lists the deviations from the open format that the parser tolerated.
	FormatViolations []string
	// BodyLine is the line of the file on which Body starts.
	BodyLine int

	// extraPairs holds the other frontmatter keys and their values as alternating nodes.
	extraPairs []*yaml.Node
	isBundled  bool
	// rewritten holds the resources as Relocate left them; they replace those on disk.
	rewritten Files
	// dependencies holds the outside paths that Relocate found.
	dependencies []Dependency
}

// ExtraKeys lists the frontmatter keys that have no field in Skill.
func (s Skill) ExtraKeys() []string {
	var keys []string
	for i := 0; i < len(s.extraPairs); i += 2 {
		keys = append(keys, s.extraPairs[i].Value)
	}
	return keys
}

// ExtraValue returns the scalar value of key, one of ExtraKeys. It returns "" for a list or a mapping.
func (s Skill) ExtraValue(key string) string {
	for i := 0; i < len(s.extraPairs); i += 2 {
		if s.extraPairs[i].Value == key {
			return s.extraPairs[i+1].Value
		}
	}
	return ""
}

// StripPrivileges returns s with automatic invocation enabled, and with no extra key but
// when_to_use. The other keys can grant tools and add hooks.
func (s Skill) StripPrivileges() Skill {
	var kept []*yaml.Node
	if i := slices.Index(s.ExtraKeys(), "when_to_use"); i >= 0 {
		kept = s.extraPairs[2*i : 2*i+2]
	}
	s.extraPairs, s.IsManual = kept, false
	return s
}

// ValidateName returns an error unless name is a valid skill name and directory name on every platform.
func ValidateName(name string) error {
	var violation string
	switch {
	case name == "":
		return errors.New("the skill has no name")
	case utf8.RuneCountInString(name) > MaxNameLength:
		violation = fmt.Sprintf("is longer than %d characters", MaxNameLength)
	case isWindowsDeviceName(strings.ToLower(name)):
		violation = "is reserved on Windows"
	case strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }):
		violation = "may hold only lowercase letters, digits and hyphens"
	case name[0] == '-' || name[len(name)-1] == '-' || strings.Contains(name, "--"):
		violation = "may have a hyphen only between two words"
	default:
		return nil
	}
	return fmt.Errorf("the skill name %.80q %s", name, violation)
}

// Slugify converts a name such as "PDF Tools" or "git:sync" to lower case with hyphens.
func Slugify(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" -_:.", r) })
	return strings.Join(words, "-")
}

// isNameRune reports whether the open format's validator allows r in a name.
func isNameRune(r rune) bool {
	if r == '-' || '0' <= r && r <= '9' || 0x3400 <= r && r <= 0x4dbf || 0x4e00 <= r && r <= 0x9fff {
		return true
	}
	latinOrCyrillic := r <= 'z' || 0xc0 <= r && r <= 0x24f || 0x400 <= r && r <= 0x4ff
	return latinOrCyrillic && unicode.IsLower(r)
}

func isWindowsDeviceName(name string) bool {
	switch strings.TrimRight(name, "0123456789") {
	case "con", "prn", "aux", "nul":
		return len(name) == 3
	case "com", "lpt":
		return len(name) == 4
	}
	return false
}

// Validate returns an error if the name or description violates the open format.
func (s Skill) Validate() error {
	return errors.Join(ValidateName(s.Name), ValidateDescription(s.Description))
}

// ValidateDescription returns an error if description is blank or longer than MaxDescriptionLength.
func ValidateDescription(description string) error {
	if strings.TrimSpace(description) == "" {
		return errors.New("the skill has no description")
	}
	length := 0
	for _, r := range description {
		// Agents written in JavaScript count UTF-16 code units.
		length++
		if r > 0xffff {
			length++
		}
	}
	if length > MaxDescriptionLength {
		return fmt.Errorf("the description has %d characters, and the limit is %d", length, MaxDescriptionLength)
	}
	return nil
}
