package step

import (
	"path"
	"strings"
)

const (
	documentExtensions = ".md .mdx .markdown .rst .adoc .txt .tex .org .po .pot .strings .xcstrings .arb"
	configExtensions   = ".json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .properties .lock .mod .plist .xml .gradle " +
		".gemspec .podspec .csproj .cabal .nix .tfvars .pbxproj .xcconfig"
	configNames = "makefile dockerfile justfile gemfile podfile procfile brewfile pipfile jenkinsfile caddyfile version " +
		"license readme changelog changes news codeowners setup.py build.gradle.kts mix.exs package.swift"
	// collectionDirs contain files of one kind whose names differ on each run, so a template uses the directory name.
	collectionDirs = "docs doc documentation wiki adr rfcs specs plans .planning .changeset changelog.d migrations " +
		"locales i18n translations workflows _posts posts blog"
	// wellKnownFiles lists the base names that a step template keeps in any directory.
	wellKnownFiles = "changelog.md changelog.mdx readme.md claude.md agents.md gemini.md package.json"
)

// newEditSteps returns the step for an edit of file, or no step if file is temporary.
func newEditSteps(file string) []Step {
	if isTempPath(file) {
		return nil
	}
	return []Step{{Template: buildEditTemplate(strings.ReplaceAll(file, `\`, "/")), Class: Edits, File: file}}
}

func buildEditTemplate(file string) string {
	dir, name := path.Split(file)
	lower := strings.ToLower(name)
	if containsWord(wellKnownFiles, lower) {
		return EditSource + " " + name
	}
	extension := path.Ext(lower)
	keepsName := containsWord(documentExtensions, extension) || containsWord(configExtensions, extension) || containsWord(configNames, lower) ||
		strings.HasPrefix(name, ".") || strings.Contains(lower, ".config.")
	for segment := range strings.SplitSeq(dir, "/") {
		switch {
		case containsWord("testdata fixtures __fixtures__ __snapshots__", segment):
			return EditSource
		case containsWord(collectionDirs, strings.ToLower(segment)) && (keepsName || segment == "migrations"):
			return EditSource + " " + segment + "/"
		}
	}
	if !keepsName || strings.ContainsAny(name, "$*`\n") {
		return EditSource
	}
	return EditSource + " " + name
}

// isTempPath reports whether file is a device, a temporary file or an agent's internal file.
func isTempPath(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	for _, prefix := range [...]string{"/dev/", "/tmp/", "/private/tmp/", "/var/folders/", "/var/tmp/", "$TMP", "${TMP", "$null"} {
		if strings.HasPrefix(file, prefix) {
			return true
		}
	}
	for _, segment := range [...]string{".claude/plans/", ".claude/projects/", ".gemini/tmp/", "/AppData/Local/Temp/"} {
		if strings.Contains(file, segment) {
			return true
		}
	}
	return strings.EqualFold(file, "nul")
}

// findEditedFiles returns the files that program modifies in place, and whether it is an in-place editor.
func findEditedFiles(program string, args words) (files words, isEditor bool) {
	switch program {
	case "tee", "sponge", "touch":
		return args.listOperands(""), true
	case "vi", "vim", "nvim", "nano", "emacs", "hx", "micro":
		return args.listOperands("-c -u"), true
	case "set-content", "add-content", "out-file":
		files = args.listOperands("-Value -Encoding")
		return files[:min(1, len(files))], true
	case "apply_patch", "patch":
		return words{{}}, true
	case "sd":
		return args.listOperands("-f -n").skipWords(2), true
	case "sed", "gsed", "perl", "yq":
		if !args.hasFlag("-i --in-place --inplace") {
			return nil, false
		}
		const scriptFlags = "-e -f --expression --file -pe -ne -pie"
		for _, operand := range args.listOperands(scriptFlags) {
			if operand.text != "" { // BSD sed takes an empty suffix after -i
				files = append(files, operand)
			}
		}
		if !args.hasAny(scriptFlags) {
			files = files.skipWords(1)
		}
		return files, true
	}
	return nil, false
}
