package script

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/fsutil"
	"spotter/internal/step"
	"spotter/internal/wordlist"
)

const (
	// generatedNames and generatedExtensions identify artifacts that a build or a package manager regenerates.
	generatedNames = "dist build _build out target obj bin coverage htmlcov node_modules storybook-static __pycache__ " +
		".next .nuxt .output .svelte-kit .turbo .cache .parcel-cache .nyc_output .venv .tox .coverage .pytest_cache .mypy_cache .ruff_cache"
	generatedExtensions = ".o .a .so .class .pyc .pyo .tsbuildinfo .egg-info .out .test .tmp"
	// generatedScripts are tool-generated launchers, which are classified by their arguments instead of their content.
	generatedScripts = "gradlew mvnw configure activate"
)

var (
	shellShebang = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#![^\n]*\b(?:ba|z|da|k)?sh\b`) })
	assignment   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[;&\s])(\w+)=("?\$\(mktemp\b|"[^"\n]*"|'[^'\n]*'|[^\s;]*)`)
	})
	variableReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\w+|\{\w+(?::\?)?\})`) })
	functionHeader    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:function +([\w:-]+)|([\w:-]+) *\(\))`)
	})
)

// followFile inspects the shell script or program in the file name. isShell is true if name was the operand of a shell.
func (t *traversal) followFile(name string, isShell bool, f frame) bool {
	if wordlist.Has(generatedScripts, path.Base(name)) || strings.Contains(name, "node_modules/") ||
		wordlist.Has(programExtensions, path.Ext(name)) && isGenerated(path.Dir(name)) && !strings.Contains(name, "bin/") {
		return false
	}
	home, _ := os.UserHomeDir()
	return t.searchDirectories(f, func(dir string) (isDefined, isDangerous bool) {
		f := frame{dirs: []string{dir}, scriptDir: f.scriptDir, depth: f.depth}
		for _, file := range t.resolveInFrame(name, f) {
			// A script outside the project and the home directory is an installed program.
			if !isBelow(file, t.project) && !isBelow(file, home) {
				continue
			}
			text, err := readScript(file)
			if err != nil {
				continue
			}
			f.scriptDir = filepath.Dir(file)
			if !isShell && (wordlist.Has(programExtensions, path.Ext(name)) || interpreterShebang().MatchString(text)) {
				return true, t.inspectProgram(text, f)
			}
			hasShellSyntax := isShell || shellShebang().MatchString(text) || !strings.HasPrefix(text, "#!") && !strings.Contains(text, "\x00")
			return true, hasShellSyntax && t.inspectSource(text, f)
		}
		return false, false
	})
}

// readScript returns enough of the regular file at path to tell whether it exceeds maxScriptSize.
func readScript(path string) (string, error) {
	file, _, err := fsutil.OpenRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 4*maxScriptSize))
	return strings.ReplaceAll(fsutil.DecodeText(string(data)), "\r\n", "\n"), err
}

func isBelow(file, dir string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

// substituteVariables replaces each variable that source always sets to one
// short literal, or to the result of mktemp, with its value.
func substituteVariables(source string) string {
	const maxValueLength, unknown = 200, "$"
	values := map[string]string{}
	for _, match := range assignment().FindAllStringSubmatch(source, -1) {
		name, value := match[1], strings.Trim(match[2], `"'`)
		if value == "$(mktemp" {
			value = "/tmp/mktemp"
		}
		if previous, isAssigned := values[name]; isAssigned && previous != value || len(value) > maxValueLength {
			value = unknown
		}
		values[name] = value
	}
	substituted := variableReference().ReplaceAllStringFunc(source, func(reference string) string {
		if value := values[strings.Trim(reference, "${}:?")]; value != "" && !strings.ContainsAny(value, "$`\"'\\()") {
			return value
		}
		return reference
	})
	if len(substituted) > maxScriptSize {
		return source
	}
	return substituted
}

// removeHarmlessCalls replaces two kinds of invocation with the null command:
// deletions of generated files, and calls of functions that source defines, whose bodies are judged.
func removeHarmlessCalls(source string, invocations []step.Invocation) string {
	isFunction := map[string]bool{}
	for _, match := range functionHeader().FindAllStringSubmatch(source, -1) {
		isFunction[match[1]+match[2]] = true
	}
	text := []byte(source)
	for _, call := range invocations {
		switch {
		case call.Start >= call.End:
		case deletesOnlyGeneratedFiles(call):
			copy(text[call.Start:], ":"+strings.Repeat(" ", call.End-call.Start-1))
		case isFunction[call.Words[0]] && strings.HasPrefix(source[call.Start:], call.Words[0]):
			// A function such as `run` or `retry` may execute its arguments, so those remain.
			replacement := strings.Repeat(" ", len(call.Words[0]))
			if len(call.Words) <= 2 || strings.Contains(call.Words[1], " ") {
				replacement = ":" + replacement[1:]
			}
			copy(text[call.Start:], replacement)
		}
	}
	return string(text)
}

func deletesOnlyGeneratedFiles(call step.Invocation) bool {
	args := call.Args
	if args[0] == "shx" && len(args) > 1 {
		args = args[1:]
	}
	var targets []string
	switch isDeletion := wordlist.Has("rm rimraf del-cli", args[0]); {
	case call.Words[0] == "find" && (isDeletion || args[0] == "find") && !slices.Contains(call.Words, "!") && !slices.Contains(call.Words, "-not"):
		targets = parseArguments(call.Words, "-name").getValues("-name")
	case isDeletion && !slices.Contains(call.Words, "ssh"):
		parsed := parseArguments(args[1:], "")
		targets = slices.Concat(parsed.operands, parsed.trailing)
	}
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(target string) bool { return !isGenerated(target) })
}

func isGenerated(target string) bool {
	if target = path.Clean(target); strings.ContainsAny(target[:1], "/~") || strings.Contains(target, "..") || strings.Contains(target, "HOME") {
		return false
	}
	return wordlist.Has(generatedExtensions, path.Ext(target)) ||
		slices.ContainsFunc(strings.Split(target, "/"), func(name string) bool { return wordlist.Has(generatedNames, name) })
}
