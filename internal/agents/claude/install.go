package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
)

// spotter registers the plugin by writing the same entries as `claude plugin marketplace add` and
// `claude plugin install`, because an editor's bundled Claude Code is not on PATH.
const (
	pluginID          = plugin.Name + "@" + plugin.Name
	enabledPluginsKey = "enabledPlugins"
	marketplacesKey   = "extraKnownMarketplaces"
)

func resolveSettingsPath() string { return filepath.Join(resolveConfigDir(), "settings.json") }

func resolvePluginsPath(names ...string) string {
	return filepath.Join(append([]string{resolveConfigDir(), "plugins"}, names...)...)
}

// readMarketplaceDir returns the directory of the marketplace entry at keys. hasNameConflict is
// true if the entry belongs to another marketplace with the same name.
func readMarketplaceDir(file *jsonc.File, keys ...string) (dir string, hasNameConflict bool) {
	entry := gjson.Parse(file.Get(keys...))
	dir = entry.Get("source.path").Str
	return dir, entry.IsObject() && filepath.Base(dir) != plugin.DirName
}

// pluginRegistry holds the files that declare marketplaces and plugins.
type pluginRegistry struct {
	settings, knownMarketplaces, installedPlugins *jsonc.File
	declaredDir, knownDir                         string
	hasNameConflict                               bool
}

func loadRegistry() (r pluginRegistry, err error) {
	if r.settings, err = jsonc.Load(resolveSettingsPath()); err != nil {
		return r, err
	}
	if r.knownMarketplaces, err = jsonc.Load(resolvePluginsPath("known_marketplaces.json")); err != nil {
		return r, err
	}
	if r.installedPlugins, err = jsonc.Load(resolvePluginsPath("installed_plugins.json")); err != nil {
		return r, err
	}
	var hasDeclaredConflict, hasKnownConflict bool
	r.declaredDir, hasDeclaredConflict = readMarketplaceDir(r.settings, marketplacesKey, plugin.Name)
	r.knownDir, hasKnownConflict = readMarketplaceDir(r.knownMarketplaces, plugin.Name)
	r.hasNameConflict = hasDeclaredConflict || hasKnownConflict
	return r, nil
}

func (r pluginRegistry) save() error {
	for _, file := range []*jsonc.File{r.settings, r.knownMarketplaces, r.installedPlugins} {
		if err := file.Save(); err != nil {
			return err
		}
	}
	return nil
}

// registerPlugin adds the marketplace in dir and its plugin. Entries that are already correct are not rewritten.
func (r pluginRegistry) registerPlugin(dir, version string) error {
	now := time.Now().UTC().Format(time.RFC3339)
	source := map[string]string{"source": "directory", "path": dir}
	var errs []error
	if r.declaredDir != dir {
		errs = append(errs, r.settings.Set(map[string]any{"source": source}, marketplacesKey, plugin.Name))
	}
	if r.knownDir != dir {
		errs = append(errs, r.knownMarketplaces.Set(map[string]any{"source": source, "installLocation": dir, "lastUpdated": now}, plugin.Name))
	}
	// Without an entry in installed_plugins.json the plugin runs, but `claude plugin list` omits it.
	const formatVersion = 2
	if r.installedPlugins.Get("version") == "" {
		errs = append(errs, r.installedPlugins.Set(formatVersion, "version"))
	}
	isListed := gjson.Get(r.installedPlugins.Get("plugins", pluginID), "0.version").Str == version && r.knownDir == dir
	if !isListed && r.installedPlugins.Get("version") == strconv.Itoa(formatVersion) {
		errs = append(errs, r.installedPlugins.Set([]map[string]string{{
			"scope": "user", "installPath": filepath.Join(dir, plugin.Name), "version": version, "installedAt": now, "lastUpdated": now,
		}}, "plugins", pluginID))
	}
	return errors.Join(append(errs, r.settings.Set(true, enabledPluginsKey, pluginID))...)
}

// Install implements agents.Installer.
func (Agent) Install(binaries agents.Binaries) (manualSteps []string, err error) {
	r, err := loadRegistry()
	if err != nil {
		return nil, err
	}
	if r.hasNameConflict {
		return nil, fmt.Errorf("%s: another plugin marketplace is named %q; nothing was changed", resolveConfigDir(), plugin.Name)
	}
	if err := r.registerPlugin(plugin.ResolveDir(binaries), binaries.Version); err != nil {
		return nil, err
	}
	if err := plugin.WriteFiles(binaries); err != nil {
		return nil, err
	}
	if err := r.save(); err != nil {
		return nil, err
	}
	return checkHooks().ListManualSteps(), nil
}

// Uninstall implements agents.Installer. The plugin's files remain in the data directory, because
// open sessions and other Claude Code configuration directories may use them.
func (Agent) Uninstall(agents.Binaries) error {
	r, err := loadRegistry()
	if err != nil || r.hasNameConflict {
		return err
	}
	err = errors.Join(
		deleteMember(r.settings, enabledPluginsKey, pluginID), deleteMember(r.settings, marketplacesKey, plugin.Name),
		r.knownMarketplaces.Delete(plugin.Name), r.installedPlugins.Delete("plugins", pluginID))
	if err == nil {
		err = r.save()
	}
	if err != nil {
		return err
	}
	return errors.Join(
		os.RemoveAll(resolvePluginsPath("cache", plugin.Name, plugin.Name)),
		os.RemoveAll(resolvePluginsPath("data", plugin.Name+"-"+plugin.Name)))
}

// deleteMember deletes member from object, and then object if it is empty.
func deleteMember(file *jsonc.File, object, member string) error {
	if file.Get(object, member) == "" {
		return nil
	}
	if err := file.Delete(object, member); err != nil {
		return err
	}
	return file.DeleteIfEmpty(object)
}

// IsInstalled implements agents.Installer. It returns false for a plugin that the
// user disabled, so that an upgrade does not enable it again.
func (Agent) IsInstalled(binaries agents.Binaries) bool {
	r, err := loadRegistry()
	return err == nil && r.settings.Get(enabledPluginsKey, pluginID) == "true" && r.declaredDir == plugin.ResolveDir(binaries)
}

// Check implements agents.Installer.
func (a Agent) Check(binaries agents.Binaries) []agents.Finding {
	const reinstallFix = "run `spotter install claude`"
	newProblem := func(detail, fix string) []agents.Finding {
		return []agents.Finding{{Subject: "plugin", Detail: detail, Fix: fix}}
	}
	switch r, err := loadRegistry(); {
	case err != nil:
		return newProblem(err.Error(), "fix that file, then "+reinstallFix)
	case r.settings.Get(enabledPluginsKey, pluginID) == "false":
		return newProblem("disabled in "+resolveSettingsPath(), reinstallFix)
	case !a.IsInstalled(binaries):
		return newProblem("not registered in "+resolveSettingsPath(), reinstallFix)
	}
	for name, expected := range plugin.RenderFiles(binaries) {
		if text, _ := fsutil.ReadText(filepath.Join(plugin.ResolveDir(binaries), name)); text != expected {
			return newProblem("files in "+plugin.ResolveDir(binaries)+" are missing or out of date", reinstallFix)
		}
	}
	return append([]agents.Finding{{Subject: "plugin", Detail: "enabled in " + resolveSettingsPath()}, checkHooks()}, checkVersion()...)
}
