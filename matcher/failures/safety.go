package failures

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"spotter/internal/errorclass"
	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// isPlainText reports whether text is short, can be quoted in a code span and means the same in another session.
// It rejects redacted values, temporary paths, and expansions other than those of removeKnownExpansions.
func isPlainText(text string) bool {
	const maxLength = 120
	return len(text) <= maxLength && !wordlist.ContainsAnySubstring(strings.ToLower(text), "redacted", "/tmp/", step.OmissionMarker) &&
		!strings.ContainsFunc(removeKnownExpansions(text), func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("`<>[](){};|\\$", r) })
}

// removeKnownExpansions returns text without the standard variables, and without the delimiters of substitutions that locate a toolchain.
func removeKnownExpansions(text string) string {
	const programs = "rbenv pyenv nodenv goenv fnm mise direnv opam conda brew java_home go pwd"
	text = strings.NewReplacer("$HOME", "", "$PATH", "", "$PWD", "", "$NVM_DIR", "").Replace(text)
	before, rest, _ := strings.Cut(text, "$(")
	inner, after, isClosed := strings.Cut(rest, ")")
	words := append(strings.Fields(inner), "", "")
	if isClosed && wordlist.Has(programs, path.Base(words[0])) && !strings.Contains(inner, "&") &&
		(words[1] == "" || wordlist.Has("init env activate export shellenv shell.bash shell.zsh --prefix -v", words[1])) {
		return before + inner + after
	}
	return text
}

// isSafeEdit reports whether fixed is not dangerous, and adds nothing to failed that disables a check or gains a privilege.
func isSafeEdit(class errorclass.Class, failed, fixed command) bool {
	if isDangerous(fixed) ||
		fixed.getProgram() == "git" && class != errorclass.BadCredentials && wordlist.CountShared(fixed.args, []string{"commit", "push", "merge", "rebase"}) > 0 {
		return false
	}
	added := subtractWords(slices.Concat(fixed.launcher, fixed.args), slices.Concat(failed.launcher, failed.args))
	if class == errorclass.PermissionDenied {
		return len(added) == 1 && wordlist.Has("bash sh", added[0]) // a script that is not executable
	}
	// For these programs, -f is not --force where it selects a file or a request field.
	if i := slices.Index(added, "-f"); i >= 0 && i+1 < len(added) && wordlist.Has("docker docker-compose podman make mvn gh", fixed.getProgram()) &&
		!isFlag(added[i+1]) && strings.ContainsAny(added[i+1], ".=") {
		added = slices.Delete(added, i, i+1)
	}
	return !slices.ContainsFunc(slices.Concat(added, fixed.launcher, strings.Fields(strings.Join(fixed.setup, " "))), isBypassWord)
}

func isDangerous(c command) bool {
	return wordlist.Has("rm chmod chown kill pkill", c.getProgram()) || slices.ContainsFunc(c.listSteps(), func(s step.Step) bool { return s.Dangerous })
}

// isBypassWord reports whether word may disable a check, gain a privilege or select a production system.
func isBypassWord(word string) bool {
	if len(word) > 1 && len(word) <= 4 && word[0] == '-' && word[1] != '-' {
		return strings.ContainsAny(word, "fDky")
	}
	word = strings.ToLower(word)
	if strings.HasPrefix(word, "--no-") {
		return !wordlist.Has("--no-pager --no-color --no-daemon --no-edit --no-tty --no-input --no-interaction --no-watch", word)
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return wordlist.Has("--yes --hard --as", word) ||
		slices.ContainsFunc(parts, func(part string) bool {
			return wordlist.Has("sudo doas su pkexec runas unshare nsenter root approve prod production live unconfined off false", part)
		}) ||
		wordlist.ContainsAnySubstring(word, "force", "verify", "insecure", "unsafe", "danger", "sandbox", "hook", "husky", "skip", "bypass", "disable",
			"ignore", "allow", "trust", "admin", "privileged", "permission", "break-system", "break_system", "nocheck", "gpg", "ssl", "tls", "yolo",
			"pre_commit", "overwrite", "data-loss", "hostkey", "cap-add", "proxy", "sumdb", "safe.directory", "executionpolicy", "claudecode", "warn")
}

// isIncidentalWord reports whether word changes what a command prints, selects, rewrites or waits for, rather than whether it can run.
func isIncidentalWord(word string) bool {
	name, _, _ := strings.Cut(strings.ToLower(word), "=")
	return wordlist.Has("-v -vv -vvv -q -x -s -h -t -u -a -run -count -short --tests --lib --info --all --omit --lf", name) ||
		wordlist.ContainsAnySubstring(name, "help", "version", "verbose", "quiet", "silent", "debug", "trace", "_log", "log-level", "loglevel", "dry-run",
			"fix", "write", "update", "correct", "watch", "wait", "retr", "offline", "exclude", "deselect", "grep", "abort", "continue", "passwith", "exit-zero")
}

// isRestriction reports whether removing word could turn a check into a change, or weaken a check or an isolation.
func isRestriction(word string) bool {
	return isBypassWord(word) || wordlist.Has("-n -i firejail bwrap", word) || wordlist.ContainsAnySubstring(strings.ToLower(word),
		"check", "dry-run", "frozen", "locked", "immutable", "strict", "only", "exit", "fail", "require", "sign", "auto", "network")
}
