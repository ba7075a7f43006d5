package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spotter/internal/fsutil"
)

// ListKeys returns the config.toml keys, in the field order of Settings.
func ListKeys() []string {
	var keys []string
	for field := range reflect.TypeFor[Settings]().Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}

// Get returns the value of the setting key, which is case-insensitive.
func (s Settings) Get(key string) (any, error) {
	fieldIndex := slices.Index(ListKeys(), strings.ToLower(key))
	if fieldIndex < 0 {
		return nil, fmt.Errorf("unknown setting %q; the settings are %s", key, strings.Join(ListKeys(), ", "))
	}
	return reflect.ValueOf(s).Field(fieldIndex).Interface(), nil
}

// Set parses args as the value of key and stores it, preserving the file's other lines. Directories
// are appended to the existing exclude list; only an empty list replaces it.
func (h Home) Set(key string, args ...string) error {
	key = strings.ToLower(key)
	value, err := parseValue(key, args)
	if err != nil {
		return err
	}
	addedDirs, _ := value.([]string)
	if len(addedDirs) == 0 {
		return h.updateSetting(key, func() (any, error) { return value, nil })
	}
	return h.updateSetting(key, func() (any, error) {
		settings, err := h.LoadSettings()
		for _, dir := range addedDirs {
			if !slices.Contains(settings.ExcludedDirectories(), dir) {
				settings.Exclude = append(settings.Exclude, dir)
			}
		}
		return settings.Exclude, err
	})
}

// Unset removes the directories in args from the list setting key. If args is empty, it resets key to its default.
func (h Home) Unset(key string, args ...string) error {
	key = strings.ToLower(key)
	defaultValue, err := DefaultSettings().Get(key)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return h.updateSetting(key, func() (any, error) { return defaultValue, nil })
	}
	if _, isList := defaultValue.([]string); !isList {
		return fmt.Errorf("%s is not a list, so unset takes no value for it", key)
	}
	removedDirs, err := parseDirectories(args)
	if err != nil {
		return err
	}
	return h.updateSetting(key, func() (any, error) {
		settings, err := h.LoadSettings()
		if err != nil {
			return nil, err
		}
		for _, dir := range removedDirs {
			i := slices.Index(settings.ExcludedDirectories(), dir)
			if i < 0 {
				return nil, fmt.Errorf("%s has no entry %q; its entries are %q", key, dir, settings.Exclude)
			}
			settings.Exclude = slices.Delete(settings.Exclude, i, i+1)
		}
		return settings.Exclude, nil
	})
}

// updateSetting stores the result of computeValue, under a lock so that concurrent changes are all kept.
func (h Home) updateSetting(key string, computeValue func() (any, error)) error {
	if err := h.Create(); err != nil {
		return err
	}
	return fsutil.RunWithLock(h.Path("config.lock"), func() error {
		value, err := computeValue()
		if err != nil {
			return err
		}
		return h.writeEntry(key, value)
	})
}

func (h Home) writeEntry(key string, value any) error {
	entry, err := toml.Marshal(map[string]any{key: value})
	if err != nil {
		return fmt.Errorf("encode %s: %w", key, err)
	}
	text, err := fsutil.ReadText(h.SettingsFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text = replaceEntry(text, key, string(entry))
	if _, err := parseSettings(text); err != nil {
		return fmt.Errorf("%s: %w; file left unchanged", h.SettingsFile(), err)
	}
	return fsutil.WriteFile(h.SettingsFile(), []byte(text), 0o600)
}

func parseValue(key string, args []string) (any, error) {
	defaultValue, err := DefaultSettings().Get(key)
	if err != nil {
		return nil, err
	}
	arg := strings.ToLower(strings.Join(args, " "))
	switch defaultValue.(type) {
	case bool:
		isTrue := slices.Contains([]string{"true", "on", "yes", "1"}, arg)
		if !isTrue && !slices.Contains([]string{"false", "off", "no", "0"}, arg) {
			return nil, fmt.Errorf("%s takes true or false, not %q", key, arg)
		}
		return isTrue, nil
	case int:
		number, err := strconv.Atoi(arg)
		if err != nil {
			return nil, fmt.Errorf("%s takes an integer, not %q", key, arg)
		}
		return number, nil
	}
	return parseDirectories(args)
}

// parseDirectories returns the absolute paths of the directories in args.
func parseDirectories(args []string) (dirs []string, err error) {
	dirs = []string{}
	for _, dir := range splitDirectoryList(args) {
		if dir == "" {
			continue
		}
		if dir, err = filepath.Abs(ExpandHome(dir)); err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}

// splitDirectoryList splits args into directories. It accepts the output format of `config get` and
// comma-separated lists, which would exclude nothing if they were parsed as one path.
func splitDirectoryList(args []string) (dirs []string) {
	if list := strings.Join(args, " "); strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		args = []string{list[1 : len(list)-1]}
	}
	for _, arg := range args {
		if fsutil.Exists(ExpandHome(arg)) {
			dirs = append(dirs, arg)
			continue
		}
		for dir := range strings.SplitSeq(arg, ",") {
			dirs = append(dirs, strings.Trim(dir, " \t\r\n\"'"))
		}
	}
	return dirs
}

// replaceEntry replaces the lines that set key, or appends the entry.
func replaceEntry(text, key, entry string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines := strings.SplitAfter(text, "\n")
	for start, line := range lines {
		if name, _, _ := strings.Cut(line, "="); !strings.EqualFold(strings.Trim(name, " \t\"'"), key) {
			continue
		}
		// An array may span several lines. An invalid value is assumed to occupy one line.
		end := start + 1
		for next := end; next <= len(lines); next++ {
			if toml.Unmarshal([]byte(strings.Join(lines[start:next], "")), new(map[string]any)) == nil {
				end = next
				break
			}
		}
		return strings.Join(slices.Replace(lines, start, end, entry), "")
	}
	return text + entry
}
