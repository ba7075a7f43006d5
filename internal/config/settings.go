package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"spotter/internal/fsutil"
	"spotter/internal/project"
)

// Settings is the content of config.toml.
type Settings struct {
	Suggestions   bool     `toml:"suggestions" json:"suggestions"`
	Recording     bool     `toml:"recording" json:"recording"`
	Headless      bool     `toml:"headless" json:"headless"`
	Daemon        bool     `toml:"daemon" json:"daemon"`
	DailyLimit    int      `toml:"daily_limit" json:"daily_limit"`
	RetentionDays int      `toml:"retention_days" json:"retention_days"`
	Exclude       []string `toml:"exclude" json:"exclude"`
}

// DefaultSettings returns the settings that apply when config.toml does not exist.
func DefaultSettings() Settings {
	return Settings{Suggestions: true, Recording: true, Daemon: true, DailyLimit: 3, RetentionDays: 90, Exclude: []string{}}
}

// SettingsFile returns the path of config.toml.
func (h Home) SettingsFile() string { return h.Path("config.toml") }

// LoadSettings reads config.toml. An unknown key is an error, because a misspelt
// "exclude" would otherwise cause excluded directories to be recorded.
func (h Home) LoadSettings() (Settings, error) {
	text, err := fsutil.ReadText(h.SettingsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultSettings(), nil
	}
	if err != nil {
		return Settings{}, err
	}
	settings, err := parseSettings(text)
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", h.SettingsFile(), err)
	}
	return settings, nil
}

func parseSettings(text string) (Settings, error) {
	settings := DefaultSettings()
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&settings)
	if unknownKeyErr, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknownKeyErr.Errors[0].Position()
		return settings, fmt.Errorf("line %d: unknown setting %q", line, strings.Join(unknownKeyErr.Errors[0].Key(), "."))
	}
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		if key := strings.ToLower(strings.Join(decodeErr.Key(), ".")); strings.Contains(decodeErr.Error(), "cannot decode") {
			return settings, fmt.Errorf("line %d: %s takes %s", line, key, describeValueSyntax(key))
		}
		return settings, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(decodeErr.Error(), "toml: "))
	}
	if err != nil {
		return settings, err
	}
	return settings, settings.validate()
}

// describeValueSyntax describes the TOML syntax of the value of key, for error messages.
func describeValueSyntax(key string) string {
	switch key {
	case "exclude":
		return `a list of directories, such as ["~/clients"]`
	case "daily_limit", "retention_days":
		return "an integer, without quotes"
	}
	return "true or false, without quotes"
}

func (s Settings) validate() error {
	const maxRetentionDays = 36500
	if s.RetentionDays < 1 || s.RetentionDays > maxRetentionDays {
		return fmt.Errorf("retention_days must be from 1 to %d", maxRetentionDays)
	}
	if s.DailyLimit < 0 {
		return errors.New("daily_limit must be 0 or more")
	}
	for _, dir := range s.Exclude {
		if !filepath.IsAbs(ExpandHome(dir)) {
			return fmt.Errorf("exclude: %q must be an absolute path, or start with ~", dir)
		}
	}
	return nil
}

// Retention returns RetentionDays as a duration.
func (s Settings) Retention() time.Duration { return time.Duration(s.RetentionDays) * 24 * time.Hour }

// IsExcluded reports whether location matches an entry of Exclude.
func (s Settings) IsExcluded(location project.Location) bool {
	return slices.ContainsFunc(s.Exclude, func(dir string) bool { return location.MatchesGlob(ExpandHome(dir)) })
}

// ExcludedDirectories returns the entries of Exclude as absolute paths, which may be globs.
func (s Settings) ExcludedDirectories() (dirs []string) {
	for _, entry := range s.Exclude {
		dirs = append(dirs, filepath.Clean(ExpandHome(entry)))
	}
	return dirs
}

// IsDaemonEnabled reports whether the daemon may be started automatically:
// Daemon is true, and SPOTTER_NO_DAEMON is empty or "0".
func (s Settings) IsDaemonEnabled() bool {
	optOut := os.Getenv("SPOTTER_NO_DAEMON")
	return s.Daemon && (optOut == "" || optOut == "0")
}

// ExpandHome replaces a leading ~ with the user's home directory.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return path
}
