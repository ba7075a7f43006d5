// Package plugin embeds the Claude Code plugin's files, and renders them with the absolute
// paths of spotter's executables, so that they do not depend on PATH.
package plugin

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/sjson"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Name is the name of the plugin and of the marketplace that contains only it.
const Name = "spotter"

// DirName is the base name of the marketplace directory.
const DirName = "claude-plugin"

//go:embed spotter/.claude-plugin/plugin.json spotter/hooks spotter/skills
var embeddedFiles embed.FS

// Command is one of the bundled slash commands.
type Command struct {
	Name string // without the "spotter:" prefix that Claude Code adds
	Text string // the content of its SKILL.md
}

// RenderCommands returns the slash commands, with cli as the path of the spotter executable.
func RenderCommands(cli string) []Command {
	program := agents.QuoteProgram(filepath.ToSlash(cli))
	entries, _ := embeddedFiles.ReadDir("spotter/skills")
	placeholders := []string{"{{spotter}}", skill.EscapeCommand(program)}
	// These subcommands are pre-approved, because none writes a skill or a rule, or deletes or sends data.
	for _, subcommand := range []string{"status", "on", "off", "create --last", "draft --preview", "rule --preview", "discover --dry-run"} {
		placeholders = append(placeholders, "{{allow "+subcommand+"}}", quoteJSON("Bash("+program+" "+subcommand+":*)"))
	}
	replacer := strings.NewReplacer(placeholders...)
	var commands []Command
	for _, skillDir := range entries {
		commands = append(commands, Command{skillDir.Name(), replacer.Replace(readCommand(skillDir.Name()))})
	}
	return commands
}

// readCommand returns the SKILL.md of the command name. {{draft steps}} stands for the steps of the draft command from the second on.
func readCommand(name string) string {
	_, draftSteps, _ := strings.Cut(readEmbeddedFile("spotter/skills/draft/SKILL.md"), "\n2. ")
	return strings.Replace(readEmbeddedFile("spotter/skills/"+name+"/SKILL.md"), "{{draft steps}}\n", "2. "+draftSteps, 1)
}

// ResolveDir returns the marketplace directory: a sibling of the binaries' directory, inside the data directory.
func ResolveDir(binaries agents.Binaries) string {
	return filepath.Join(filepath.Dir(filepath.Dir(binaries.CLI)), DirName)
}

// WriteFiles writes the marketplace to ResolveDir. Claude Code loads the plugin from there, so this also upgrades it.
func WriteFiles(binaries agents.Binaries) error {
	for name, text := range RenderFiles(binaries) {
		if err := fsutil.WriteFile(filepath.Join(ResolveDir(binaries), name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// RenderFiles returns the files of a local marketplace that contains the plugin, keyed by slash-separated path.
func RenderFiles(binaries agents.Binaries) map[string]string {
	files := map[string]string{
		".claude-plugin/marketplace.json": formatJSON(map[string]any{
			"name":     Name,
			"owner":    map[string]string{"name": Name},
			"metadata": map[string]string{"description": "Written by `spotter install`"},
			"plugins":  []any{map[string]string{"name": Name, "source": "./" + Name}},
		}),
	}
	modules, _ := fs.Glob(embeddedFiles, "spotter/hooks/*")
	for _, name := range modules {
		files[name] = readEmbeddedFile(name)
	}
	const manifest = "spotter/.claude-plugin/plugin.json"
	files[manifest], _ = sjson.Set(readEmbeddedFile(manifest), "version", binaries.Version)
	files["spotter/hooks/hooks.json"] = renderHooks(binaries.Hook)
	files["spotter/hooks/binaries.ts"] = fmt.Sprintf("export const cli = %s;\nexport const hook = %s;\n",
		quoteJSON(binaries.CLI), quoteJSON(binaries.Hook))
	for _, command := range RenderCommands(binaries.CLI) {
		files["spotter/skills/"+command.Name+"/SKILL.md"] = command.Text
	}
	return files
}

// renderHooks returns hooks.json. The hooks are synchronous, because an
// asynchronous hook's message is sent to the model.
func renderHooks(program string) string {
	const timeoutSeconds = 5
	// "args" selects exec form: no shell starts, and the path needs no quoting.
	entry := map[string]any{"type": "command", "command": filepath.ToSlash(program), "args": []string{"claude"}, "timeout": timeoutSeconds}
	events := map[string]any{}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"} {
		events[event] = []any{map[string]any{"hooks": []any{entry}}}
	}
	return formatJSON(map[string]any{"hooks": events, "modules": []string{"./register.ts"}})
}

// readEmbeddedFile returns the embedded file name with LF line endings, even if the checkout converted them to CRLF.
func readEmbeddedFile(name string) string {
	data, _ := embeddedFiles.ReadFile(name)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// quoteJSON returns text as a JSON string literal, which is also valid in YAML and TypeScript.
func quoteJSON(text string) string { return strings.TrimSpace(formatJSON(text)) }

func formatJSON(value any) string {
	data, _ := json.MarshalIndent(value, "", "  ")
	return string(data) + "\n"
}
