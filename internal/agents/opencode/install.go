package opencode

import (
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/plugin"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// commandPrefix starts the names of the bundled commands. A name is also a file name, which cannot contain a colon on Windows.
const commandPrefix = "spotter-"

const (
	pluginDir      = "plugins/spotter/"
	binariesModule = pluginDir + "binaries.ts"
)

//go:embed plugin/*.ts
var pluginFiles embed.FS

// buildPluginBundle returns the plugin's modules. OpenCode loads them without a settings entry or a dependency.
func buildPluginBundle(hookPath string) agents.Bundle {
	const header = "// " + skill.OwnershipMarker
	bundle := agents.Bundle{Agent: Agent{}.Name(), Root: resolveConfigDir(), Files: map[string]string{
		// Version 1 loads only the files that are directly in the plugins directory. Version 2 loads them
		// too, and reports a plugin that has no setup function or the id of another.
		"plugins/spotter.ts": header + `import { server } from "./spotter/version1.ts";` + "\n\n" +
			`export default { id: "spotter.version1", server, setup() {} };` + "\n",
	}}
	entries, _ := pluginFiles.ReadDir("plugin")
	for _, entry := range entries {
		data, _ := pluginFiles.ReadFile("plugin/" + entry.Name())
		bundle.Files[pluginDir+entry.Name()] = header + strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	bundle.Contents = []string{filepath.Join(bundle.Root, pluginDir)}
	quotedPath, _ := json.Marshal(hookPath)
	bundle.Files[binariesModule] = fmt.Sprintf("%sexport const hookPath = %s;\n", header, quotedPath)
	return bundle
}

// buildCommandBundle returns the slash commands, which the model cannot invoke.
func buildCommandBundle(cli string) agents.Bundle {
	// OpenCode expands $1, $ARGUMENTS and !`command`. Those characters can only occur in the quoted
	// path, where an empty pair of quotes separates them from the next character.
	program := agents.QuoteProgram(filepath.ToSlash(cli))
	escapedProgram := strings.NewReplacer("$", "$''", "!", "!''").Replace(program)
	bundle := agents.Bundle{Agent: Agent{}.Name(), Root: resolveConfigDir(), Files: map[string]string{}}
	for _, command := range plugin.RenderPortableCommands(cli) {
		description, _ := json.Marshal(command.Description)
		bundle.Files["commands/"+commandPrefix+command.Name+".md"] = fmt.Sprintf("---\n%sdescription: %s\n---\n%s\nArguments: %s\n",
			skill.OwnershipMarker, description, strings.ReplaceAll(command.Body, program, escapedProgram), skill.ArgumentsVariable)
		bundle.Contents = append(bundle.Contents, "/"+commandPrefix+command.Name)
	}
	return bundle
}

// Install implements agents.Installer.
func (Agent) Install(binaries agents.Binaries) (manualSteps []string, err error) {
	if err := buildPluginBundle(binaries.Hook).Install(); err != nil {
		return nil, err
	}
	return nil, buildCommandBundle(binaries.CLI).Install()
}

// Uninstall implements agents.Installer.
func (Agent) Uninstall(binaries agents.Binaries) error {
	if err := buildPluginBundle(binaries.Hook).Uninstall(); err != nil {
		return err
	}
	return buildCommandBundle(binaries.CLI).Uninstall()
}

// IsInstalled implements agents.Installer.
func (Agent) IsInstalled(binaries agents.Binaries) bool {
	text, err := fsutil.ReadText(filepath.Join(resolveConfigDir(), binariesModule))
	return err == nil && text == buildPluginBundle(binaries.Hook).Files[binariesModule]
}

// Check implements agents.Installer.
func (Agent) Check(binaries agents.Binaries) []agents.Finding {
	pluginFinding := buildPluginBundle(binaries.Hook).Check()
	pluginFinding.Subject = "plugin"
	return []agents.Finding{pluginFinding, buildCommandBundle(binaries.CLI).Check(), checkDatabase()}
}

// checkDatabase reports whether the session tables can be read. It reads no message.
func checkDatabase() agents.Finding {
	path := resolveDatabasePath()
	if !fsutil.Exists(path) {
		return agents.Finding{Subject: "sessions", Detail: "no database yet at " + path}
	}
	finding := agents.Finding{Subject: "sessions", Detail: path}
	reportError := func(err error) {
		finding.Detail, finding.Fix = fmt.Sprintf("%s: %v", path, err), "check that you can read the file, and upgrade spotter"
	}
	if _, err := (Agent{}).ReadDatabase(agents.DatabaseRequest{Path: path, MinTime: time.UnixMilli(math.MaxInt64), OnSkip: reportError}); err != nil {
		reportError(err)
	}
	return finding
}
