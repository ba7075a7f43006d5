package export

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
	"spotter/internal/skill"
)

// Plugin is a directory under plugins, or the top-level directory itself.
type Plugin struct {
	Name   string   `json:"name"`
	Skills []string `json:"skills"`
	// SkillsWithoutCodexPolicy lists the manual-only skills that lack the policy file, so that Codex invokes them automatically.
	SkillsWithoutCodexPolicy []string `json:"automatic_in_codex,omitempty"`

	// source is the plugin's clean path from the top-level directory.
	source      string
	description string
	// manifest is the content of plugin.json, which is optional.
	manifest gjson.Result
}

// defaultDescriptionPrefix starts the generated description of a plugin that has none.
const defaultDescriptionPrefix = "Skills: "

// rootSource is the source of a plugin that is the top-level directory.
const rootSource = "."

// readPlugins reads the collection in dir, and returns every validation error. rootName
// is the name of a top-level plugin that has no plugin.json.
func readPlugins(dir, rootName string) (plugins []Plugin, errs []error) {
	directory := filepath.Join(dir, "plugins")
	entries, err := os.ReadDir(directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && fsutil.IsDirectory(directory, entry) {
			plugin, pluginErrs := readPlugin(dir, "plugins/"+entry.Name(), entry.Name())
			plugins, errs = append(plugins, plugin), append(errs, pluginErrs...)
		}
	}
	if fsutil.Exists(filepath.Join(dir, ".claude-plugin", "plugin.json")) || len(plugins) == 0 && fsutil.Exists(filepath.Join(dir, "skills")) {
		plugin, pluginErrs := readPlugin(dir, rootSource, rootName)
		plugins, errs = append(plugins, plugin), append(errs, pluginErrs...)
	}
	if len(plugins) == 0 {
		return nil, []error{
			fmt.Errorf("%s: found no plugin; a collection keeps each skill in skills/NAME/%s or plugins/PLUGIN/skills/NAME/%[2]s", dir, skill.FileName),
		}
	}
	return plugins, errs
}

func readPlugin(root, source, name string) (Plugin, []error) {
	dir := filepath.Join(root, source)
	plugin := Plugin{Name: name, Skills: []string{}, source: source}
	skills, errs := skill.Find(skill.SearchPaths{Skills: []string{filepath.Join(dir, "skills")}})
	path := filepath.Join(dir, ".claude-plugin", "plugin.json")
	if manifest, err := loadStrictJSON(path); err != nil {
		errs = append(errs, err)
	} else {
		plugin.manifest = gjson.Parse(manifest.Get())
		switch declared := plugin.manifest.Get("name").Str; {
		case !fsutil.Exists(path):
		case source == rootSource: // the directory name of a clone is arbitrary
			plugin.Name = declared
		case declared != plugin.Name:
			errs = append(errs, newNameMismatchError(path, declared, plugin.Name))
		}
	}
	if !isValidName(plugin.Name) {
		errs = append(errs, fmt.Errorf("%s: a plugin's name %s", dir, nameRule))
	}
	for _, s := range skills {
		plugin.Skills = append(plugin.Skills, s.Name)
		if s.IsManual && !skill.IsManualByPolicy(s.Dir()) {
			plugin.SkillsWithoutCodexPolicy = append(plugin.SkillsWithoutCodexPolicy, s.Name)
		}
		if directory := filepath.Base(s.Dir()); s.Name != directory {
			errs = append(errs, newNameMismatchError(s.Path, s.Name, directory))
		} else if err := s.Validate(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.Path, err))
		}
	}
	if len(skills)+len(errs) == 0 && !fsutil.Exists(path) {
		errs = append(errs, fmt.Errorf("%s: the plugin has no skills/NAME/%s and no .claude-plugin/plugin.json", dir, skill.FileName))
	}
	if len(skills) > 0 {
		plugin.description = defaultDescriptionPrefix + strings.Join(plugin.Skills, ", ")
	}
	plugin.description = cmp.Or(plugin.manifest.Get("description").Str, plugin.description)
	return plugin, errs
}

func newNameMismatchError(path, name, directory string) error {
	return fmt.Errorf("%s: the name %q differs from the directory name %q", path, name, directory)
}

const nameRule = "may hold only a-z, digits, and single hyphens between them"

func isValidName(name string) bool {
	return skill.ValidateName(name) == nil && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' })
}

// loadStrictJSON loads path, and rejects the JSONC syntax that agents cannot parse.
func loadStrictJSON(path string) (*jsonc.File, error) {
	file, err := jsonc.Load(path)
	if err == nil && !file.IsStrict() {
		return nil, fmt.Errorf("%s: agents accept no comment, trailing comma or byte order mark here", path)
	}
	return file, err
}
