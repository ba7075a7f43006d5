package feature

import (
	"strings"

	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// isStatusCheck reports whether template only prints the state of the checkout or the shell.
func isStatusCheck(template string) bool {
	switch template {
	case "git status", "git branch", "git rev-parse", "git remote", "pwd", "ls", "date", "which", "echo":
		return true
	}
	return false
}

// isCommonStep reports whether template is a change that occurs in all kinds of tasks.
func isCommonStep(template string) bool {
	switch template {
	case step.EditSource, "git add", "git commit", "git push", "git fetch", "git checkout", "git switch", "git branch", "git stash",
		"git stash pop", "git stash push", "git restore", "git reset", "git rm", "git mv",
		"mkdir", "rm", "rmdir", "cp", "mv", "chmod", "kill", "pkill", "(variable)":
		return true
	}
	return false
}

// isAuxiliaryStep reports whether template supports all kinds of tasks: starting a subagent,
// running the program, installing packages, or editing documentation or a manifest.
func isAuxiliaryStep(template string) bool {
	program, rest, _ := strings.Cut(template, " ")
	switch program {
	case string(turn.Subagent):
		return true
	case "git":
		return rest == "pull"
	case step.EditSource:
		switch strings.ToLower(rest) {
		case "package.json", "go.mod", "cargo.toml", "pyproject.toml", "requirements.txt", "gemfile", "pom.xml", "build.gradle",
			"build.gradle.kts", "composer.json", "pubspec.yaml", "tsconfig.json", "makefile", ".gitignore":
			return true
		}
		return classifyEdit(strings.ToLower(rest)) == editsDocs
	case "npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "bundle", "composer", "go", "cargo", "dotnet", "swift":
		return rest == "install" || rest == "add" || rest == "sync" || rest == "run" || rest == "pip install"
	}
	return false
}

// isEditorTool reports whether the MCP tool replaces an agent's built-in tools for reading and editing source.
func isEditorTool(tool string) bool {
	return wordlist.ContainsAnySubstring(normalizeToolName(tool), "symbol", "editfile", "writefile", "readfile", "textfile", "editblock", "replacecontent", "replaceregex",
		"textinfile", "applydiff", "applypatch", "listdir", "findfile", "searchforpattern")
}
