// Package script reads the project scripts that a command runs, such as package
// scripts, make targets and shell files, to find commands that are hard to undo.
// It executes nothing.
package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"spotter/internal/fsutil"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// A command whose scripts exceed one of these limits counts as dangerous, because part of them was not read.
const (
	// maxDepth limits scripts that run scripts. Prerequisites and pre/post hooks add no depth.
	maxDepth = 8
	// maxScriptSize limits one shell file or recipe, in bytes.
	maxScriptSize = 64 << 10
	// maxScriptCount limits the distinct shell files and recipe lines that one command reaches.
	maxScriptCount = 2000
)

// The search for a project's subdirectories stops at these limits.
const (
	maxDirectoryDepth = 3
	maxDirectoryCount = 1000
)

// Inspector caches the files that it reads, so use a new one for each user
// command. It is safe for concurrent use. A nil Inspector finds nothing.
type Inspector struct {
	locate func(project string) string
	// assumesDanger makes every script count as dangerous, without reading it.
	assumesDanger bool

	mutex          sync.Mutex
	checkouts      map[string]string
	results        map[query]bool
	files          map[string]fileContent
	subdirectories map[string][]string
}

type query struct{ project, dir, command string }

type fileContent struct {
	text   string
	exists bool
}

// NewInspector returns an Inspector that reads a project's scripts from the directory that locate returns for its root.
func NewInspector(locate func(project string) string) *Inspector {
	return &Inspector{
		locate: locate, checkouts: map[string]string{},
		results: map[query]bool{}, files: map[string]fileContent{}, subdirectories: map[string][]string{},
	}
}

// NewWorstCaseInspector returns an Inspector that reads no file, and reports each command that can run a script.
func NewWorstCaseInspector() *Inspector { return &Inspector{assumesDanger: true} }

// RunsDangerousScript reports whether command, started in dir relative to
// project, runs a script that has a dangerous command. It does not judge command itself.
func (in *Inspector) RunsDangerousScript(project, dir, command string) bool {
	if in == nil || project == "" || !mayRunScript(command) {
		return false
	}
	if in.assumesDanger {
		return slices.ContainsFunc(step.ListInvocations(command), canRunScript)
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if _, isLocated := in.checkouts[project]; !isLocated {
		in.checkouts[project] = in.locate(project)
	}
	project = in.checkouts[project]
	key := query{project, dir, command}
	result, isCached := in.results[key]
	if !isCached {
		t := traversal{Inspector: in, project: project, visited: map[visit]bool{}}
		result = t.followInvocations(step.ListInvocations(command), frame{dirs: t.resolvePath(dir, []string{project})})
		in.results[key] = result
	}
	return result
}

// mayRunScript returns false if every part of command starts with a common program that runs no
// script. This avoids parsing most recorded commands when patterns are listed.
func mayRunScript(command string) bool {
	const nonScriptPrograms = "git gh grep rg cat ls sed head tail wc sort echo cd jq curl diff mkdir cp mv go cargo pytest"
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|\n(`", r) }) {
		if program, _, _ := strings.Cut(strings.TrimSpace(part), " "); program != "" && !wordlist.Has(nonScriptPrograms, program) {
			return true
		}
	}
	return false
}

// readFile returns the text of the regular file at path.
func (in *Inspector) readFile(path string) (text string, exists bool) {
	content, isCached := in.files[path]
	if !isCached {
		text, err := fsutil.ReadRegular(path)
		content = fileContent{text, err == nil}
		in.files[path] = content
	}
	return content.text, content.exists
}

// listSubdirectories returns the directories below root, shallowest first, without hidden and generated ones.
func (in *Inspector) listSubdirectories(root string) []string {
	found, isCached := in.subdirectories[root]
	if isCached {
		return found
	}
	level := []string{root}
	for range maxDirectoryDepth {
		start := len(found)
		for _, dir := range level {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				name := entry.Name()
				if entry.IsDir() && name[0] != '.' && name != "vendor" && !wordlist.Has(generatedNames, name) && len(found) < maxDirectoryCount {
					found = append(found, filepath.Join(dir, name))
				}
			}
		}
		level = found[start:]
	}
	in.subdirectories[root] = found
	return found
}

// traversal is the state of one query. Its methods report whether they found a dangerous command.
type traversal struct {
	*Inspector
	project string
	visited map[visit]bool
}

type visit struct{ dir, source string }

// frame is the context in which a script runs.
type frame struct {
	// dirs are the candidates for the working directory, most likely first.
	dirs []string
	// scriptDir is the directory of the shell file that is running, if any.
	scriptDir string
	depth     int
}

// inspectSource judges the commands of the shell script source, and follows those that run other scripts.
func (t *traversal) inspectSource(source string, f frame) bool {
	key := visit{f.dirs[0], source}
	if t.visited[key] {
		return false
	}
	t.visited[key] = true
	if f.depth++; f.depth > maxDepth || len(source) > maxScriptSize || len(t.visited) > maxScriptCount {
		return true
	}
	source = substituteVariables(source)
	invocations := step.ListInvocations(source)
	steps := step.ParseCall(turn.Call{Tool: turn.Shell, Target: removeHarmlessCalls(source, invocations)})
	return slices.ContainsFunc(steps, func(s step.Step) bool { return s.Dangerous }) || t.followInvocations(invocations, f)
}

func (t *traversal) followInvocations(invocations []step.Invocation, parent frame) bool {
	return slices.ContainsFunc(invocations, func(call step.Invocation) bool {
		f := parent
		if call.Dir != "" {
			// A cd may be conditional or undone, so the previous directories remain candidates.
			f.dirs = append(t.resolveInFrame(call.Dir, parent), parent.dirs...)
		}
		return t.followInvocation(call, f)
	})
}

// canRunScript reports whether followInvocation can read a file for call.
func canRunScript(call step.Invocation) bool {
	const scriptRunners = "npm pnpm yarn bun npm-run-all run-s run-p turbo lerna nx concurrently make gmake just " +
		"task mise deno composer poe sh bash zsh dash ksh source ."
	return wordlist.Has(scriptRunners, call.Args[0]) || strings.Contains(call.Args[0], "/") || call.Words[0] == "pdm" || findProgramFile(call) != ""
}

func (t *traversal) followInvocation(call step.Invocation, f frame) bool {
	if !canRunScript(call) {
		return false
	}
	if file := findProgramFile(call); file != "" {
		return t.followFile(file, false, f)
	}
	if call.Words[0] == "pdm" && len(call.Args) < len(call.Words) {
		// `pdm run` wraps a program or starts a script of pyproject.toml.
		if t.followTaskRunner("pdm", call.Args, f) {
			return true
		}
	}
	switch program, args := filepath.Base(call.Args[0]), call.Args[1:]; program {
	case "npm", "pnpm", "yarn", "bun":
		if index := slices.Index(call.Words, "workspace"); program == "yarn" && index >= 0 && index+1 < len(call.Words) {
			args = append([]string{"--workspace", call.Words[index+1]}, args...)
		}
		return t.followPackageManager(program, args, f)
	case "npm-run-all", "run-s", "run-p":
		return t.followPackageScripts(parseArguments(args, "").operands, nil, f)
	case "turbo", "lerna", "nx":
		return t.followMonorepoTool(args, f)
	case "concurrently":
		return t.followConcurrently(args, f)
	case "make", "gmake":
		return t.followMake(args, f)
	case "just":
		return t.followJust(args, f)
	case "task", "mise", "deno", "composer", "poe":
		return t.followTaskRunner(program, args, f)
	case "sh", "bash", "zsh", "dash", "ksh", "source", ".":
		parsed := parseArguments(args, "-o -eo -euo -euxo")
		return len(parsed.operands) > 0 && args[0] != "-n" && t.followFile(parsed.operands[0], true, f)
	}
	return strings.Contains(call.Args[0], "/") && t.followFile(call.Args[0], false, f)
}

// resolveInFrame returns the candidates for path as a script names it.
func (t *traversal) resolveInFrame(path string, f frame) []string {
	bases := f.dirs
	if end := strings.LastIndexAny(path, "$`)}"); end >= 0 && !strings.HasPrefix(path, "$HOME/") {
		// The value of an expansion is unknown. It is usually the script's directory or the project's root.
		_, path, _ = strings.Cut(path[end:], "/")
		bases = slices.Concat([]string{f.scriptDir, t.project}, bases)
	}
	return t.resolvePath(path, bases)
}

// resolvePath returns path joined to each of bases that is not empty.
func (t *traversal) resolvePath(path string, bases []string) (candidates []string) {
	if first, rest, _ := strings.Cut(path, "/"); first == "~" || first == "$HOME" {
		home, _ := os.UserHomeDir()
		return []string{filepath.Join(home, rest)}
	}
	if filepath.IsAbs(path) {
		return []string{path}
	}
	for _, base := range bases {
		if candidate := filepath.Join(base, path); base != "" && !slices.Contains(candidates, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates
}

// searchDirectories calls inspect with each candidate directory of f until one
// defines the script. A turn does not record the agent's working directory, so
// if none does, a recorded command is looked up in all subdirectories of the project.
func (t *traversal) searchDirectories(f frame, inspect func(dir string) (isDefined, isDangerous bool)) bool {
	for _, dir := range f.dirs {
		if isDefined, isDangerous := inspect(dir); isDefined || isDangerous {
			return isDangerous
		}
	}
	return f.depth == 0 && slices.ContainsFunc(slices.Concat([]string{t.project}, t.listSubdirectories(t.project)), func(dir string) bool {
		_, isDangerous := inspect(dir)
		return isDangerous
	})
}

// inspectCommands judges each of commands as its own shell script that starts in dir.
func (t *traversal) inspectCommands(commands []string, dir string, parent frame) bool {
	return len(commands) > maxScriptCount || slices.ContainsFunc(commands, func(command string) bool {
		return t.inspectSource(command, frame{dirs: []string{dir}, depth: parent.depth})
	})
}

// collectCommands returns the commands of the named tasks and of their transitive dependencies, each task once.
func collectCommands(names []string, lookUp func(name string) (commands, dependencies []string)) (all []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0 && len(all) <= maxScriptCount; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			commands, dependencies := lookUp(name)
			all, queue = append(all, commands...), append(queue, dependencies...)
		}
	}
	return all
}

// changeDirectory applies each of paths to the working directory of f.
func (t *traversal) changeDirectory(f frame, paths []string) frame {
	for _, path := range paths {
		f.dirs = t.resolveInFrame(path, f)
	}
	return f
}
