package agents

// HookSetup describes what spotter installs in an agent that runs hooks from a HookFile.
type HookSetup interface {
	// HookFile returns the file that holds the hook entries.
	HookFile() HookFile
	// BuildCommands returns the slash commands, with cli as the path of the spotter executable.
	BuildCommands(cli string) Bundle
	// CheckEnabled reports whether the agent will run the installed entries for program.
	CheckEnabled(program string) Finding
}

// HookInstaller implements Installer for the zero value of S. An adapter embeds it.
type HookInstaller[S HookSetup] struct{ setup S }

// Install implements Installer.
func (h HookInstaller[S]) Install(binaries Binaries) (manualSteps []string, err error) {
	if err := h.setup.HookFile().Install(binaries.Hook); err != nil {
		return nil, err
	}
	return h.setup.CheckEnabled(binaries.Hook).ListManualSteps(), h.setup.BuildCommands(binaries.CLI).Install()
}

// Uninstall implements Installer.
func (h HookInstaller[S]) Uninstall(binaries Binaries) error {
	if err := h.setup.HookFile().Uninstall(binaries.Hook); err != nil {
		return err
	}
	return h.setup.BuildCommands(binaries.CLI).Uninstall()
}

// IsInstalled implements Installer.
func (h HookInstaller[S]) IsInstalled(binaries Binaries) bool {
	return h.setup.HookFile().IsInstalled(binaries.Hook)
}

// Check implements Installer.
func (h HookInstaller[S]) Check(binaries Binaries) []Finding {
	hooks := h.setup.HookFile().Check(binaries.Hook)
	if hooks.Fix != "" {
		return []Finding{hooks}
	}
	return []Finding{hooks, h.setup.CheckEnabled(binaries.Hook), h.setup.BuildCommands(binaries.CLI).Check()}
}
