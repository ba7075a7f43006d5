package script

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/wordlist"
)

// followPackageManager inspects the package.json scripts that npm, pnpm, yarn or bun runs for args.
func (t *traversal) followPackageManager(program string, args []string, f frame) bool {
	const directoryOptions = "-C --dir --prefix --cwd"
	filterOptions := "--filter -F --workspace"
	if program == "npm" {
		filterOptions += " -w" // for pnpm, -w selects the root package
	}
	parsed := parseArguments(args, directoryOptions+" "+filterOptions+" --registry --loglevel")
	f = t.changeDirectory(f, parsed.getValues(directoryOptions))
	operands, isRecursive := parsed.operands, parsed.hasOption("-r --recursive -ws --workspaces")
	for len(operands) > 1 && wordlist.Has("workspaces foreach", operands[0]) {
		operands, isRecursive = operands[1:], true
	}
	if len(operands) == 0 {
		operands = []string{"install"}
		if program != "yarn" {
			return false
		}
	}
	names, isLifecycle := operands[:1], false
	switch command := operands[0]; {
	case wordlist.Has("run run-script", command):
		names = operands[1:min(2, len(operands))]
	case wordlist.Has("install i ci", command):
		names, isLifecycle = []string{"install", "prepare"}, true
	case command == "pack":
		names, isLifecycle = []string{"pack", "prepare"}, true
	case command == "t":
		names = []string{"test"}
	case program == "npm" && !wordlist.Has("test start stop restart version", command):
		return false
	}
	if len(names) == 0 || isLifecycle && parsed.hasOption("--ignore-scripts") {
		return false
	}
	scriptArgs := parsed.trailing
	if index := slices.Index(args, names[0]); index >= 0 && !isLifecycle {
		scriptArgs = slices.DeleteFunc(slices.Clone(args[index+1:]), func(arg string) bool { return arg == "--" })
	}
	switch filters := parsed.getValues(filterOptions); {
	case isRecursive || len(filters) > 0:
		return t.followWorkspaces(names, scriptArgs, filters, f)
	case isLifecycle:
		_, isDangerous := t.inspectPackage(f.dirs[0], names, nil, f)
		return isDangerous
	}
	return t.followPackageScripts(names, scriptArgs, f) || program == "bun" && path.Ext(names[0]) == ".sh" && t.followFile(names[0], true, f)
}

// followPackageScripts inspects the scripts that match patterns in the package.json nearest to the working directory.
func (t *traversal) followPackageScripts(patterns, scriptArgs []string, f frame) bool {
	return t.searchDirectories(f, func(dir string) (isDefined, isDangerous bool) {
		return t.inspectPackage(t.findAncestorWith(dir, "package.json"), patterns, scriptArgs, f)
	})
}

// findAncestorWith returns the nearest directory, from dir up to the project's root, that has one of names.
func (t *traversal) findAncestorWith(dir string, names ...string) string {
	for ; dir != t.project && isBelow(dir, t.project); dir = filepath.Dir(dir) {
		if _, found := t.readFirst(dir, names); found {
			break
		}
	}
	return dir
}

// readFirst returns the text of the first of names that exists in dir.
func (t *traversal) readFirst(dir string, names []string) (text string, found bool) {
	for _, name := range names {
		if text, found = t.readFile(t.resolvePath(name, []string{dir})[0]); found {
			break
		}
	}
	return text, found
}

// inspectPackage judges the scripts of dir's package.json that match patterns, with their pre and post hooks.
func (t *traversal) inspectPackage(dir string, patterns, scriptArgs []string, f frame) (isDefined, isDangerous bool) {
	text, _ := t.readFile(filepath.Join(dir, "package.json"))
	var commands []string
	for key, value := range gjson.Get(text, "scripts").ForEach {
		for _, pattern := range patterns {
			pattern, _, _ = strings.Cut(pattern, " ") // npm-run-all takes arguments after the name
			switch {
			case matchesGlob(pattern, key.Str):
				commands = append(commands, strings.Join(append([]string{value.Str}, scriptArgs...), " "))
			case matchesGlob("pre"+pattern, key.Str), matchesGlob("post"+pattern, key.Str):
				commands = append(commands, value.Str)
			}
		}
	}
	return len(commands) > 0, t.inspectCommands(commands, dir, f)
}

func matchesGlob(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}

// followWorkspaces inspects the named scripts of the packages that filters
// select by name or directory. If they select none, it inspects every package.
func (t *traversal) followWorkspaces(names, scriptArgs, filters []string, f frame) bool {
	packages := t.listSubdirectories(t.project)
	selected := slices.DeleteFunc(slices.Clone(packages), func(dir string) bool {
		text, found := t.readFile(filepath.Join(dir, "package.json"))
		name := gjson.Get(text, "name").Str
		return !found || !slices.ContainsFunc(filters, func(filter string) bool {
			return matchesGlob(filter, name) || filter == path.Base(name) || filepath.Join(t.project, filter) == dir
		})
	})
	if len(selected) > 0 {
		packages = selected
	}
	return slices.ContainsFunc(packages, func(dir string) bool {
		_, isDangerous := t.inspectPackage(dir, names, scriptArgs, f)
		return isDangerous
	})
}

// followMonorepoTool inspects the workspace scripts that turbo, lerna or nx runs for args.
func (t *traversal) followMonorepoTool(args []string, f frame) bool {
	const filterOptions, targetOptions = "--filter -F --scope", "-t --target --targets"
	parsed := parseArguments(args, filterOptions+" "+targetOptions)
	names := slices.Concat(parsed.operands, parsed.getValues(targetOptions))
	// turbo.json names the tasks that run first, as "task", "^task" or "package#task".
	config, _ := t.readFile(filepath.Join(t.project, "turbo.json"))
	names = collectCommands(names, func(name string) (scripts, dependencies []string) {
		for _, dependency := range gjson.Get(config, "tasks."+gjson.Escape(name)+".dependsOn").Array() {
			dependencies = append(dependencies, dependency.Str)
		}
		return []string{name[strings.LastIndexAny(name, "^#")+1:]}, dependencies
	})
	return t.followWorkspaces(names, parsed.trailing, parsed.getValues(filterOptions), f)
}

// followConcurrently inspects the commands that concurrently starts. "npm:name" is short for a package script.
func (t *traversal) followConcurrently(args []string, f frame) bool {
	return slices.ContainsFunc(parseArguments(args, "-n --names -c --prefix-colors -p --prefix").operands, func(command string) bool {
		if manager, name, _ := strings.Cut(command, ":"); wordlist.Has("npm pnpm yarn bun", manager) {
			return t.followPackageScripts([]string{name}, nil, f)
		}
		return t.inspectSource(command, f)
	})
}
