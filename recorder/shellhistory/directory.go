package shellhistory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"spotter/internal/fsutil"
	"spotter/internal/wordlist"
)

// unknownDirectory is the working directory after a change that cannot be resolved.
const unknownDirectory = ""

const (
	// changePrograms change to the directory that their argument names.
	changePrograms = "cd chdir pushd take mkcd"
	// jumpPrograms choose a directory from a database, a bookmark or a menu.
	jumpPrograms    = "z zi zz j jc autojump fasd_cd cdi cdr cdh prevd nextd wd goto jump workon ranger-cd lfcd y yy br"
	wrapperPrograms = "builtin command noglob time and or"
)

// directoryTracker infers a shell's working directory from the commands in its history.
type directoryTracker struct {
	home       string
	isExcluded func(dir string) bool
	// excludedNames are base names of excluded directories and their subdirectories. As commands they are aliases or autocd.
	excludedNames map[string]bool

	dir, previous string
	stack         []string
}

func newDirectoryTracker(home string, excludedGlobs []string, isExcluded func(string) bool) *directoryTracker {
	t := &directoryTracker{home: home, isExcluded: isExcluded, excludedNames: map[string]bool{}, dir: home, previous: unknownDirectory}
	for _, glob := range excludedGlobs {
		matches, _ := filepath.Glob(glob)
		for _, dir := range append(matches, glob) {
			t.excludedNames[filepath.Base(dir)] = true
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if entry.IsDir() {
					t.excludedNames[entry.Name()] = true
				}
			}
		}
	}
	return t
}

// mayBeExcluded reports whether the working directory is excluded or unknown.
func (t *directoryTracker) mayBeExcluded() bool {
	return t.dir == unknownDirectory || t.isExcluded(t.dir)
}

// applyCommand applies the directory changes of command, and reports whether any part of it may have run in an excluded directory.
func (t *directoryTracker) applyCommand(command string) (mayBeExcluded bool) {
	mayBeExcluded = t.mayBeExcluded()
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|(){}`\\", r) })
	changesDirectory := func(word string) bool {
		return wordlist.Has(changePrograms, word) || wordlist.Has(jumpPrograms, word) || word == "popd" || word == "exit"
	}
	if len(words) == 1 && !changesDirectory(words[0]) {
		t.applyAutoCD(words[0])
		return mayBeExcluded || t.mayBeExcluded()
	}
	if !slices.ContainsFunc(words, changesDirectory) {
		return mayBeExcluded
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		t.moveTo(unknownDirectory)
		return true
	}
	return t.walk(file) || mayBeExcluded
}

func (t *directoryTracker) walk(root syntax.Node) (mayBeExcluded bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			return false
		case *syntax.Subshell, *syntax.CmdSubst:
			if node == root {
				return true
			}
			subshell := *t
			subshell.stack = slices.Clone(t.stack)
			mayBeExcluded = subshell.walk(node) || mayBeExcluded
			return false
		case *syntax.CallExpr:
			t.applyCall(node.Args)
			mayBeExcluded = mayBeExcluded || t.mayBeExcluded()
		}
		return true
	})
	return mayBeExcluded
}

func (t *directoryTracker) applyCall(args []*syntax.Word) {
	for len(args) > 1 && wordlist.Has(wrapperPrograms, args[0].Lit()) {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	switch program := strings.TrimPrefix(args[0].Lit(), `\`); {
	case program == "exit":
		t.dir, t.previous, t.stack = t.home, unknownDirectory, nil
	case program == "popd" && len(args) == 1 && len(t.stack) > 0:
		t.moveTo(t.stack[len(t.stack)-1])
		t.stack = t.stack[:len(t.stack)-1]
	case program == "popd", program == "pushd" && len(args) == 1, wordlist.Has(jumpPrograms, program):
		t.moveTo(unknownDirectory)
	case wordlist.Has(changePrograms, program):
		if program == "pushd" {
			t.stack = append(t.stack, t.dir)
		}
		t.moveTo(t.resolveArguments(args[1:]))
	}
}

// applyAutoCD handles the single-word command word, which zsh and fish treat as a cd if it names a directory.
func (t *directoryTracker) applyAutoCD(word string) {
	path := word
	if rest, found := strings.CutPrefix(word, "~/"); found || word == "~" {
		path = filepath.Join(t.home, strings.TrimPrefix(rest, "~"))
	}
	switch {
	case word == "-":
		t.moveTo(t.previous)
	case strings.HasPrefix(path, "~"), t.excludedNames[strings.TrimSuffix(word, "/")]:
		t.moveTo(unknownDirectory)
	case strings.Trim(word, ".") == "" && len(word) > 1:
		t.moveTo(t.resolvePath(strings.Repeat("../", len(word)-1)))
	case strings.Contains(path, "/"):
		dir := t.resolvePath(path)
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			t.moveTo(dir)
		}
	}
}

func (t *directoryTracker) moveTo(dir string) { t.dir, t.previous = dir, t.dir }

func (t *directoryTracker) resolveArguments(args []*syntax.Word) string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg *syntax.Word) bool { return wordlist.Has("-- -L -P -q", arg.Lit()) })
	switch {
	case len(args) == 0:
		return t.home
	case len(args) > 1:
		return unknownDirectory
	case args[0].Lit() == "-":
		return t.previous
	}
	// Any other variable, and any command substitution, is an error. Globs and named directories stay unexpanded.
	fields, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("HOME="+t.home, "USERPROFILE="+t.home), NoUnset: true}, args[0])
	if err != nil || len(fields) != 1 || strings.ContainsAny(fields[0], "*?[~") {
		return unknownDirectory
	}
	return t.resolvePath(fields[0])
}

// resolvePath returns unknownDirectory for a path that does not exist, because
// CDPATH or an alias may have found it elsewhere, or the cd failed in an excluded directory.
func (t *directoryTracker) resolvePath(path string) string {
	if filepath.IsAbs(path) && !t.mayBeExcluded() {
		return filepath.Clean(path)
	}
	if !filepath.IsAbs(path) {
		// The command may be the first in a new terminal, whose working directory is the home directory.
		fromHome := filepath.Join(t.home, path)
		switch {
		case t.isExcluded(fromHome):
			return fromHome
		case t.dir == unknownDirectory:
			return unknownDirectory
		}
		if path = filepath.Join(t.dir, path); !fsutil.Exists(path) && !t.mayBeExcluded() {
			path = fromHome
		}
	}
	if path = filepath.Clean(path); t.isExcluded(path) || fsutil.Exists(path) {
		return path
	}
	return unknownDirectory
}
