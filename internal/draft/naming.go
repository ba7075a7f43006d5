package draft

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spotter/internal/nlp"
)

const (
	// fallbackName names a parameter whose meaning cannot be inferred.
	fallbackName = "name"
	// filesName names a file list, which is never merged with another parameter.
	filesName = "files"
	// restName names the truncated end of a command.
	restName = "rest"
)

// inferParameterName returns the parameter name for value, which follows label in a command with template.
func inferParameterName(template, label, value string) string {
	value, _ = splitQuotes(value)
	return cmp.Or(inferNameFromLabel(template, label), inferNameFromCommand(template, value), inferNameFromFormat(value), inferGenericName(value))
}

func inferNameFromLabel(template, label string) string {
	program := getFirstWord(template)
	switch {
	case isMessageFlag(template, label):
		return "message"
	case label == "-F" && program == "git":
		return "message-file"
	case label == "-n" && isOneOf(program, "kubectl helm oc k"):
		return "namespace"
	case label == "-p" && program == "cargo", label == "--filter" && isOneOf(program, "pnpm turbo bun"):
		return "package"
	case isOneOf(label, "-k -run -t --filter --tests --grep --testPathPattern --testNamePattern") && strings.Contains(template, "test"):
		return "test"
	case isOneOf(label, "-t --tag") && isOneOf(program, "docker podman"):
		return "image"
	case isOneOf(label, "-t -b -c") && isOneOf(program, "gh glab"):
		return map[string]string{"-t": "title", "-b": "body", "-c": "comment"}[label]
	case isOneOf(label, "-d --data --data-raw --json") && program == "curl":
		return "data"
	case isOneOf(label, "-c -e") && isOneOf(program, "psql mysql"):
		return "query"
	case isOneOf(label, "-i: -ti:"):
		return "port"
	case label == "-h" && isOneOf(program, "psql pg_dump pg_restore mysql mysqldump redis-cli createdb dropdb"):
		return "host"
	case label == "-d" && isOneOf(program, "psql pg_dump pg_restore"):
		return "database"
	case label == "in_reply_to=":
		return "comment-id"
	case isOneOf(label, "--head --branch --onto --ref"), program == "git" && isOneOf(label, "-b -B"), template == "git switch" && label == "-c":
		return "branch"
	case isOneOf(label, "-C --dir --cwd --prefix"):
		return "directory"
	case isOneOf(label, "-o > >>"):
		return "output"
	case strings.HasSuffix(label, "="), strings.HasPrefix(label, "--"):
		return nlp.Slugify(label)
	}
	return ""
}

// isMessageFlag reports whether flag is -m, alone or as the last of combined flags such as -qam, in a command that takes a message.
func isMessageFlag(template, flag string) bool {
	return isFlag(flag) && flag[1] != '-' && strings.HasSuffix(flag, "m") && len(flag) <= len("-qsam") &&
		slices.ContainsFunc(strings.Fields(template), func(word string) bool { return isOneOf(word, "commit tag merge stash notes version describe new") })
}

func takesFileList(template string) bool {
	subcommand, isGit := strings.CutPrefix(template, "git ")
	return isGit && slices.Contains([]string{"add", "rm", "restore", "commit", "stash push"}, subcommand)
}

// takesValue reports whether flag may take the next token as its value. It is
// false for known boolean flags and control operators.
func takesValue(template, flag string) bool {
	if flag == "--" || flag[0] == '+' || strings.ContainsAny(flag, "|&!") || isCountFlag(flag) {
		return false
	}
	if strings.HasPrefix(template, "git ") {
		return !isFlag(flag) || isMessageFlag(template, flag) || isOneOf(flag, "-b -B -C -c -n -F --message --onto --author --since --grep --format")
	}
	return !strings.HasPrefix(flag, "--no-") && !isOneOf(flag, "--force --yes --all --quiet --verbose --silent --watch --write --fix "+
		"--check --release --rm --detach --draft --paginate --dev --save-dev --global "+
		"--upgrade --install --wait --recursive --dry-run --squash --comments")
}

func inferNameFromCommand(template, value string) string {
	words := strings.Fields(template)
	switch noun, verb := words[min(1, len(words)-1)], words[len(words)-1]; {
	case takesFileList(template):
		return filesName
	case words[0] == "git" && isHash(value):
		return "commit"
	case noun == "worktree":
		return "path"
	case words[0] == "git" && isVersion(strings.TrimPrefix(value, "v")):
	case words[0] == "git" && isOneOf(verb, "merge-base push pull fetch checkout switch merge rebase branch"):
		return "branch"
	case words[0] == "git" && isOneOf(verb, "cherry-pick revert show"):
		return "commit"
	case isOneOf(noun, "tag release") && isOneOf(words[0], "git gh"):
		return "tag"
	case isOneOf(words[0], "gh glab") && isOneOf(noun, "pr mr issue run workflow"):
		return noun
	case isOneOf(verb, "install add uninstall upgrade") && isOneOf(words[0], packageManagers+" cargo brew gem") && !strings.HasPrefix(value, "."):
		return "package"
	case isOneOf(words[0], "kubectl oc k") && isOneOf(verb, "logs describe exec"):
		return "pod"
	case strings.Contains(verb, "test") || isOneOf(verb, "jest rspec mocha"):
		return "tests"
	case isOneOf(words[0], "docker podman") && isOneOf(verb, "push pull tag"):
		return "image"
	case isOneOf(words[0], "docker podman docker-compose systemctl") && isOneOf(verb, "logs restart stop start up"):
		return "service"
	}
	return ""
}

func inferNameFromFormat(value string) string {
	switch {
	case isDate(value):
		return "date"
	case isTimestamp(value):
		return "timestamp"
	case isVersion(value):
		return "version"
	case isHash(value):
		return "id"
	}
	return ""
}

func inferGenericName(value string) string {
	switch {
	case strings.Contains(value, "://"):
		return "url"
	case isNumber(value):
		return "number"
	case strings.HasSuffix(value, "/..."):
		return "path"
	case strings.Contains(value, "..") && !strings.Contains(value, "../"):
		return "range"
	case strings.ContainsAny(value, " \n"):
		return "text"
	case len(path.Ext(value)) > 1 && !hasDigit(path.Ext(value)[:2]):
		return "file"
	case strings.Contains(value, "/"):
		return "path"
	case isEnvironment(value):
		return "environment"
	}
	return fallbackName
}

func isEnvironment(word string) bool {
	return isOneOf(word, "dev development qa uat stage staging prod production sandbox")
}

// inferNameFromContext infers a parameter name from the preceding segments in
// before, as in "pulls/7", "threadId: x" and "#7".
func inferNameFromContext(before []string) string {
	separator, word := before[len(before)-1], ""
	if len(before) > 1 {
		word = before[len(before)-2]
	}
	switch {
	case separator == "/" && isOneOf(word, "pulls pull"), word == "number" && len(before) > 3 && before[len(before)-4] == "pullRequest":
		return "pr"
	case strings.HasSuffix(separator, "#"):
		return "issue"
	case separator == "/" && isOneOf(word, "issues runs jobs comments reviews releases users orders"):
		return strings.TrimSuffix(word, "s") + "-id"
	case separator == "/" && word == "repos":
		return "repository"
	case separator == "/" && isOneOf(word, "deployment deploy service svc pod statefulset job"):
		return word
	case strings.HasPrefix(separator, "="), strings.HasPrefix(separator, ": ") && word != strings.ToLower(word):
		return nlp.Slugify(word)
	}
	return ""
}

// inferSubstringName returns the parameter name for substring: valueName,
// unless that name applies only to a complete value.
func inferSubstringName(valueName, substring string) string {
	if isAtomicValue(valueName) && valueName != "branch" || isOneOf(valueName, "url path text query data image output") || valueName == fallbackName {
		return inferGenericName(substring)
	}
	return valueName
}

// isRunSpecific reports whether word is an identifier such as a PR number, commit hash or
// feature branch, which is a parameter even if all runs share it.
func isRunSpecific(name, word, value string) bool {
	switch name {
	case "pr", "mr", "issue", "run", "issue-id", "run-id", "job-id", "comment-id":
		return isNumber(word)
	case "commit", "id":
		return isHash(word)
	case "base-commit", "sha":
		return !isOneOf(word, "HEAD main master") && !strings.Contains(value, "$")
	case "branch":
		kind, _, _ := strings.Cut(value, "/")
		return !isOneOf(kind, "origin upstream release refs") && kind != value && isPlainWord(kind)
	}
	return isTimestamp(word)
}

// isFreeText reports whether the parameter name denotes free text, such as a commit message.
func isFreeText(name string) bool {
	return isOneOf(name, "message title body comment notes description")
}

// isAtomicValue reports whether values of the parameter name must not be split,
// because their common substrings are coincidental.
func isAtomicValue(name string) bool {
	return isFreeText(name) || isOneOf(name, "files file branch tests test directory package paths message-file body-file workflow")
}
