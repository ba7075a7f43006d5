package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"spotter/internal/agents/registry"
	"spotter/internal/config"
	"spotter/internal/setup"
)

// version is set by the linker in a release.
var version string

// getBuildVersion returns version, or else the module version that Go derives from the VCS tag or commit.
func getBuildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

// upgradeInstalled upgrades the installed executables if the running build is newer. A
// failure is only a warning, because the installed build still works.
func upgradeInstalled(cmd *cobra.Command, _ []string) {
	home, err := config.FindHome()
	if err != nil {
		return
	}
	build, err := setup.FindRunningBuild(getBuildVersion())
	if err != nil {
		return
	}
	if err := setup.Upgrade(home, build, registry.ListAgents()); err != nil {
		printWarning(cmd, fmt.Errorf("upgrade the installed executables: %w", err))
	}
}
