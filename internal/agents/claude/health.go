package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/project"
)

// minVersion is the first release that passes "args" to a hook.
const minVersion = "2.1.139"

// checkVersion reports a Claude Code on PATH that is older than minVersion. An editor's own copy is not checked.
func checkVersion() []agents.Finding {
	const timeout = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, "claude", "--version")
	command.WaitDelay = time.Second
	output, _ := command.Output() // without a version there is nothing to report
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	if !semver.IsValid("v"+version) || semver.Compare("v"+version, "v"+minVersion) >= 0 {
		return nil
	}
	return []agents.Finding{{
		Subject: "version", Detail: fmt.Sprintf("Claude Code %s is older than %s, so its hooks record nothing", version, minVersion),
		Fix: "run `claude update`",
	}}
}

// checkHooks reports a setting that stops the enabled plugin's hooks, for the user or in the current project.
func checkHooks() agents.Finding {
	newProblem := func(detail, fix string) agents.Finding {
		return agents.Finding{Subject: "hooks", Detail: detail, Fix: fix}
	}
	if text, _ := fsutil.ReadText(resolveSettingsPath()); !json.Valid([]byte(text)) {
		return newProblem("Claude Code ignores settings that contain comments", "remove them from "+resolveSettingsPath())
	}
	managedPaths, enabledKey := listManagedSettings(), enabledPluginsKey+"."+gjson.Escape(pluginID)
	isManagedPlugin, _ := lookUpSetting(managedPaths, enabledKey)
	if value, path := lookUpSetting(managedPaths, "allowManagedHooksOnly"); value.Bool() && !isManagedPlugin.Bool() {
		return newProblem("only managed hooks are allowed", fmt.Sprintf("ask your administrator to enable %s in %s", pluginID, path))
	}
	// Claude Code reads the project settings of its launch directory, most
	// likely the working directory or the checkout root.
	location, _ := project.LocateWorkingDir()
	for _, directory := range slices.Compact([]string{filepath.Join(location.Checkout, location.Subdirectory()), location.Checkout}) {
		paths := slices.Concat([]string{
			resolveSettingsPath(), filepath.Join(directory, ".claude", "settings.json"), filepath.Join(directory, ".claude", "settings.local.json"),
		}, managedPaths)
		// Only managed settings can disable the hooks of a managed plugin.
		if value, path := lookUpSetting(paths, "disableAllHooks"); value.Bool() && (!isManagedPlugin.Bool() || slices.Contains(managedPaths, path)) {
			return newProblem("all hooks are turned off", `remove "disableAllHooks" from `+path)
		}
		if value, path := lookUpSetting(paths, enabledKey); value.Type == gjson.False {
			return newProblem("the plugin is disabled here", fmt.Sprintf("remove %q from %s", pluginID, path))
		}
	}
	return agents.Finding{Subject: "hooks", Detail: "allowed"}
}

// listManagedSettings returns the managed settings file and its drop-ins, in increasing precedence.
func listManagedSettings() []string {
	dropIns, _ := filepath.Glob(filepath.Join(resolveManagedDir(), "managed-settings.d", "[^.]*.json"))
	return append([]string{filepath.Join(resolveManagedDir(), "managed-settings.json")}, dropIns...)
}

// lookUpSetting returns the value of key in the last of paths that sets it. Like Claude Code, it skips invalid files.
func lookUpSetting(paths []string, key string) (value gjson.Result, path string) {
	for _, path := range slices.Backward(paths) {
		if text, _ := fsutil.ReadRegular(path); gjson.Valid(text) {
			if value := gjson.Get(text, key); value.Exists() {
				return value, path
			}
		}
	}
	return gjson.Result{}, ""
}
