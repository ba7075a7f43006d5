package export

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/jsonc"
	"spotter/internal/skill"
)

// Marketplace is the updated, unsaved content of a collection's marketplace.json.
type Marketplace struct {
	Name    string   `json:"name"`
	Path    string   `json:"path"`
	Plugins []Plugin `json:"plugins"`
	// Changes describes each difference from the file on disk.
	Changes []string `json:"changes"`

	file *jsonc.File
	err  error
}

// ReadMarketplace builds the marketplace of the collection in dir. It preserves an
// existing file's name, owner, unknown keys and external plugins.
func ReadMarketplace(dir, name, owner string) (*Marketplace, error) {
	m := &Marketplace{Path: filepath.Join(dir, ".claude-plugin", "marketplace.json"), Changes: []string{}}
	var err error
	if m.file, err = loadStrictJSON(m.Path); err != nil {
		return nil, err
	}
	absoluteDir, _ := filepath.Abs(dir)
	m.Name = cmp.Or(name, m.getValue("name").Str, skill.Slugify(filepath.Base(absoluteDir)))
	if !isValidName(m.Name) {
		return nil, fmt.Errorf("the marketplace's name, %.80q, %s; choose one with --name", m.Name, nameRule)
	}
	plugins, errs := readPlugins(dir, m.Name)
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	m.setValue("the name", m.Name, "name")
	m.setValue("the owner", cmp.Or(owner, m.getValue("owner", "name").Str, plugins[0].manifest.Get("author.name").Str, m.Name), "owner", "name")
	if !m.getValue("description").Exists() && !m.getValue("metadata", "description").Exists() {
		m.setValue("the description", "Skills from "+m.Name, "metadata", "description")
	}
	m.removeMissingPlugins(plugins)
	for _, plugin := range plugins {
		m.Plugins = append(m.Plugins, m.upsertEntry(plugin)...)
	}
	return m, m.err
}

// Save writes the file if it was out of date.
func (m *Marketplace) Save() error { return m.file.Save() }

func (m *Marketplace) getValue(keys ...string) gjson.Result { return gjson.Parse(m.file.Get(keys...)) }

func (m *Marketplace) setValue(subject, value string, keys ...string) {
	if value != "" && m.getValue(keys...).Str != value {
		m.recordChange("set "+subject, m.file.Set(value, keys...))
	}
}

func (m *Marketplace) recordChange(change string, err error) {
	m.Changes, m.err = append(m.Changes, change), errors.Join(m.err, err)
}

// getSource returns the clean relative path that an entry points at, or "" for a remote source.
func (m *Marketplace) getSource(entry gjson.Result) string {
	source := entry.Get("source").Str
	if source == "" {
		return ""
	}
	if !strings.HasPrefix(source, ".") {
		source = path.Join(m.getValue("metadata", "pluginRoot").Str, source)
	}
	return path.Clean(source)
}

func (m *Marketplace) removeMissingPlugins(plugins []Plugin) {
	for i, entry := range slices.Backward(m.getValue("plugins").Array()) {
		source := m.getSource(entry)
		if path.Dir(source) == "plugins" && !slices.ContainsFunc(plugins, func(p Plugin) bool { return p.source == source }) {
			m.recordChange("remove "+path.Base(source), m.file.Delete("plugins", strconv.Itoa(i)))
		}
	}
}

// findSubsets returns the entries that each publish a part of the top-level skills directory.
func (m *Marketplace) findSubsets() (subsets []Plugin) {
	for _, entry := range m.getValue("plugins").Array() {
		subset := Plugin{Name: entry.Get("name").Str}
		switch source := m.getSource(entry); {
		case strings.HasPrefix(source, "skills/"):
			subset.Skills = []string{path.Base(source)}
		case source == rootSource || source == "skills":
			for _, dir := range entry.Get("skills").Array() {
				subset.Skills = append(subset.Skills, path.Base(dir.Str))
			}
		}
		if subset.Skills != nil {
			subsets = append(subsets, subset)
		}
	}
	return subsets
}

type marketplaceEntry struct {
	Name        string `json:"name"`
	Source      string `json:"source"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
}

// upsertEntry adds or updates the entry of plugin, and returns the plugins that users can install from it.
func (m *Marketplace) upsertEntry(plugin Plugin) []Plugin {
	if subsets := m.findSubsets(); plugin.source == rootSource && subsets != nil {
		return subsets
	}
	entries, version := m.getValue("plugins").Array(), plugin.manifest.Get("version").Str
	i := slices.IndexFunc(entries, func(entry gjson.Result) bool { return m.getSource(entry) == plugin.source })
	if i < 0 {
		err := m.file.Append(marketplaceEntry{plugin.Name, "./" + strings.TrimPrefix(plugin.source, rootSource), plugin.description, version}, "plugins")
		if slices.ContainsFunc(entries, func(entry gjson.Result) bool { return entry.Get("name").Str == plugin.Name }) {
			err = fmt.Errorf("%s: another plugin with another source is named %s", m.Path, plugin.Name)
		}
		m.recordChange("add "+plugin.Name, err)
		return []Plugin{plugin}
	}
	index := strconv.Itoa(i)
	if plugin.source == rootSource && !plugin.manifest.Get("name").Exists() {
		plugin.Name = cmp.Or(entries[i].Get("name").Str, plugin.Name)
	}
	m.setValue("the name of "+plugin.Name, plugin.Name, "plugins", index, "name")
	m.setValue("the version of "+plugin.Name, version, "plugins", index, "version")
	// Keep a user-written description unless plugin.json has one.
	current := entries[i].Get("description").Str
	if plugin.manifest.Get("description").Exists() || current == "" || strings.HasPrefix(current, defaultDescriptionPrefix) {
		m.setValue("the description of "+plugin.Name, plugin.description, "plugins", index, "description")
	}
	return []Plugin{plugin}
}
