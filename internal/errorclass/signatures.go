package errorclass

import (
	"strings"

	"spotter/internal/wordlist"
)

// signature maps lower-case substrings of an error text, separated by "|", to a class.
type signature struct {
	class      Class
	hasSubject bool // the word after the marker is a word of the command
	markers    string
}

// listSignatures returns the signatures in order of precedence.
func listSignatures() []signature {
	return []signature{
		{BlockedSleep, false, "blocked: sleep |blocked: standalone sleep"},
		// Rejections, interruptions and commit hooks.
		{None, false, "the user doesn't want|permission to use |permission for this |requires approval|require approval|was blocked|hook error|" +
			"rejected by user|denied by|interrupted by user|<tool_use_error>|command was cancelled|command was automatically cancelled|" +
			"husky - |- hook id:|hook failed|hook declined"},
		{Sandboxed, false, "x509: osstatus -26276|permission denied while trying to connect to the docker"},
		{ManagedPython, false, "externally-managed-environment"},
		{PowerShellSyntax, false, "is not a valid statement separator|missing file specification after redirection|" +
			"the term 'grep'|the term 'head'|the term 'tail'|the term 'sed'|the term 'wc'|the term 'which'|the term 'touch'|the term 'export'"},
		{NoTerminal, false, "the input device is not a tty|cannot attach stdin to a tty-enabled container"},
		{SedSyntax, false, `sed: 1: "`},
		{DisabledMerge, false, "are not allowed on this repository"},
		{NoUpstream, false, "has no upstream branch|you must first push the current branch"},
		{MissingManifest, false, "could not find a pyproject.toml|no `pyproject.toml` found|could not read package.json|open 'package.json'|/package.json'\n|" +
			"err_pnpm_no_importer_manifest|err_pnpm_no_pkg_manifest|couldn't find a package.json|could not find `cargo.toml`|go.mod file not found|" +
			"cannot find main module|does not contain main module|does not contain modules listed in go.work|" +
			"does not appear to be a python project|could not find package.swift|does not appear to contain cmakelists.txt|" +
			"no makefile found|no configuration file provided|could not locate gemfile|could not find a mix.project|" +
			"no pubspec.yaml|could not find a composer.json|there is no pom in this directory|does not contain a gradle build|msb1003|no justfile found"},
		{MissingModule, true, "no module named "},
		{None, false, "cannot find module '."},
		{MissingDependency, false, "cannot find module '|cannot find package '|node_modules missing|this is not the tsc command|" +
			"was not found and will be installed|run `bundle install`|run \"mix deps.get\"|run 'dotnet restore'"},
		{EscapedBang, false, `\!`},
		// The output of a test may contain these markers too, but the word after them is then not in the command.
		{UnmatchedPathspec, true, "fatal: pathspec"},
		{UnknownField, true, "unknown json field"},
		{UnknownFlag, true, "unknown flag|unknown shorthand flag|unknown option|unrecognized option|unrecognized arguments|unrecognized flag|invalid option|" +
			"illegal option|no such option|unexpected argument|flag provided but not defined|unknown switch|unknown argument|bad option"},
		{UnknownSubcommand, true, "missing script|unknown command|no such command|unrecognized subcommand|no rule to make target|script not found|" +
			"error command \"|first_fail  command \""},
		{CommandNotFound, true, "the term |command not found:"},
		{StoppedService, false, "is the docker daemon running|failed to connect to the docker|connection refused|econnrefused|" +
			"is the server running|can't reach database server|can't connect to local|could not translate host name"},
		// Failing tests, compile and lint errors.
		{None, false, "--- fail|\nfail\t|\nfail |assertionerror|assertion failed|= failures =|test result: failed|tests failed|test failed|failed tests|" +
			" failed, | passed| failing\n|failures:|error ts|error[e|error cs|0: error:|1: error:|2: error:|3: error:|4: error:|5: error:|6: error:|7: error:|8: error:|9: error:|" +
			"syntaxerror|could not compile|compilation fail|failed to compile|" +
			"undefined: |problems (|problem (|would reformat|code style issues|offenses:|diff in /|lint/|merge conflict|could not apply"},
		// Network errors and timeouts.
		{None, false, "timed out|i/o timeout|could not resolve host|connection reset|econnreset|enotfound|etimedout|" +
			"eai_again|network is unreachable|no such host|failed to connect|error connecting|name resolution|rate limit|http 50|certificate"},
		{Sandboxed, false, "operation not permitted|read-only file system"},
		{PermissionDenied, false, "permission denied|eacces|access denied|forbidden|http 403|protected branch"},
		{BadCredentials, false, "bad credentials|http 401"},
	}
}

// classifyShellMessage returns the cause in line if a shell printed it, as in "zsh:1: …", "(eval):cd:1: …" or "bash: line 1: …".
func classifyShellMessage(line string) Cause {
	shell, _, _ := strings.Cut(line, ":")
	shell = shell[strings.LastIndexByte(shell, '/')+1:]
	if shell == "zsh" || shell == "(eval)" {
		_, message, _ := strings.Cut(line, ": ")
		return classifyZshMessage(message, strings.Contains(line, ":cd:"))
	}
	if shell == "fish" {
		if program, isMissing := strings.CutPrefix(line, "fish: unknown command: "); isMissing {
			return Cause{CommandNotFound, HashText(program)}
		}
		if wordlist.ContainsAnySubstring(line, "expected a", "unsupported use", "missing end", "in fish") {
			return Cause{Class: FishSyntax}
		}
	}
	if !wordlist.Has("bash sh dash", shell) {
		return Cause{}
	}
	if strings.Contains(line, ": cd: ") && wordlist.ContainsAnySubstring(line, "no such file", "can't cd") {
		return Cause{Class: MissingDirectory}
	}
	if before, message, _ := strings.CutLast(line, ": "); message == "command not found" || message == "not found" {
		return Cause{CommandNotFound, HashText(before[strings.LastIndexByte(before, ' ')+1:])}
	}
	return Cause{}
}

func classifyZshMessage(message string, isFromCd bool) Cause {
	reason, subject, _ := strings.Cut(message, ": ")
	switch {
	case reason == "no matches found":
		return Cause{Class: UnmatchedGlob}
	case strings.HasPrefix(reason, "=") && strings.HasSuffix(reason, " not found"):
		return Cause{Class: EqualsExpansion}
	case reason == "read-only variable":
		return Cause{Class: ReservedVariable}
	case reason == "bad substitution":
		return Cause{Class: BashSyntax}
	case isFromCd && reason == "no such file or directory":
		return Cause{Class: MissingDirectory}
	case (reason == "command not found" || reason == "no such file or directory") && strings.Contains(subject, " "):
		return Cause{Class: UnsplitVariable}
	case reason == "command not found":
		return Cause{CommandNotFound, HashText(subject)}
	}
	return Cause{}
}

// FindShellError returns the first line of output in which a shell reports a missing program, a missing
// directory or an unmatched glob, or "". A pipe hides the exit status of such an error, as in "make 2>&1 | tail".
func FindShellError(output string) string {
	if !wordlist.ContainsAnySubstring(output, "(eval):", "zsh:", "bash: line ") {
		return ""
	}
	for line := range strings.Lines(output) {
		class := classifyShellMessage(strings.ToLower(strings.TrimSpace(line))).Class
		if class == CommandNotFound || class == MissingDirectory || class == UnmatchedGlob {
			return strings.Clone(line)
		}
	}
	return ""
}
