package script

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"spotter/internal/wordlist"
)

// taskRunner describes a program that reads its tasks from a JSON, TOML or YAML file.
type taskRunner struct {
	files       string // space-separated names of the file
	table       string // dotted path of the table of tasks
	subcommands string // the words that may precede a task's name
	scriptDirs  string // the directories in which a shell file is a task
}

func getTaskRunner(program string) taskRunner {
	return map[string]taskRunner{
		"task":     {files: "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml", table: "tasks"},
		"deno":     {files: "deno.json deno.jsonc", table: "tasks", subcommands: "task"},
		"composer": {files: "composer.json", table: "scripts", subcommands: "run run-script"},
		"poe":      {files: "pyproject.toml", table: "tool.poe.tasks"},
		"pdm":      {files: "pyproject.toml", table: "tool.pdm.scripts"},
		"mise": {
			files: "mise.toml .mise.toml .config/mise.toml", table: "tasks", subcommands: "run r",
			scriptDirs: "mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks",
		},
	}[program]
}

// followTaskRunner inspects the tasks in args and their dependencies.
func (t *traversal) followTaskRunner(program string, args []string, f frame) bool {
	const directoryOptions = "-C -d --dir --cd --cwd --working-dir"
	runner, parsed := getTaskRunner(program), parseArguments(args, directoryOptions)
	names, files := parsed.operands, strings.Fields(runner.files)
	switch {
	case parsed.hasOption("--dry --dry-run --list --list-all --summary --help --version"):
		return false
	case len(names) == 0:
		names = []string{"default"}
	case wordlist.Has(runner.subcommands, names[0]):
		names = names[1:]
	case program == "deno":
		return false
	}
	f = t.changeDirectory(f, parsed.getValues(directoryOptions))
	return t.searchDirectories(f, func(dir string) (isDefined, isDangerous bool) {
		dir = t.findAncestorWith(dir, files...)
		text, _ := t.readFirst(dir, files)
		tasks := decodeTable(text, filepath.Ext(files[0]), runner.table)
		commands := collectCommands(names, func(name string) (commands, dependencies []string) {
			var task recipe
			for _, key := range []string{name, "pre_" + name, "post_" + name, "pre-" + name + "-cmd", "post-" + name + "-cmd"} {
				task.addDefinition(tasks[key], false)
			}
			for scriptDir := range strings.FieldsSeq(runner.scriptDirs) {
				if text, err := readScript(filepath.Join(dir, scriptDir, strings.ReplaceAll(name, ":", "/"))); err == nil {
					task.commands = append(task.commands, text)
				}
			}
			// In a list of commands, these runners accept the name of another task.
			for _, command := range task.commands {
				if tasks[command] != nil {
					task.dependencies = append(task.dependencies, command)
				}
			}
			return task.commands, task.dependencies
		})
		return len(commands) > 0, t.inspectCommands(commands, dir, f)
	})
}

// decodeTable returns the table at the dotted keyPath of a document, or nil. A runner runs nothing from an invalid file.
func decodeTable(document, extension, keyPath string) (table map[string]any) {
	switch data := []byte(document); extension {
	case ".toml":
		_ = toml.Unmarshal(data, &table)
	case ".yml":
		_ = yaml.Unmarshal(data, &table)
	default:
		data, _ = hujson.Standardize(data)
		_ = json.Unmarshal(data, &table)
	}
	for key := range strings.SplitSeq(keyPath, ".") {
		table, _ = table[key].(map[string]any)
	}
	return table
}

// addDefinition adds the commands and dependencies of a decoded task. If isDependency is true, its strings are task names.
func (r *recipe) addDefinition(definition any, isDependency bool) {
	switch definition := definition.(type) {
	case string:
		if isDependency {
			r.dependencies = append(r.dependencies, definition)
		} else {
			// Composer writes "@php" and "@composer" for its own executables.
			r.commands = append(r.commands, strings.TrimPrefix(definition, "@"))
		}
	case []any:
		for _, element := range definition {
			r.addDefinition(element, isDependency)
		}
	case map[string]any:
		for _, key := range [...]string{"cmd", "cmds", "command", "run", "shell", "defer", "sequence", "composite"} {
			r.addDefinition(definition[key], false)
		}
		for _, key := range [...]string{"task", "tasks", "ref", "deps", "depends", "depends_post", "dependencies"} {
			r.addDefinition(definition[key], true)
		}
	}
}
