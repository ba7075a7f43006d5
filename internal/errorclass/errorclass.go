// Package errorclass reduces the error text of a failed command to a class and a short hash, which may be stored.
//
// The hook links this package, so it uses no regular expression and builds its table on demand.
package errorclass

import (
	"strconv"
	"strings"
	"unicode"

	"spotter/internal/codec"
	"spotter/internal/wordlist"
)

// Class is a reason for which a command fails.
type Class string

// The Class values. They are part of the stored format.
const (
	None              Class = "" // no instruction prevents the failure: a failing test, a compile error, a rejection
	Unclassified      Class = "other"
	UnmatchedGlob     Class = "unmatched-glob"
	EqualsExpansion   Class = "equals-expansion"
	UnsplitVariable   Class = "unsplit-variable"
	ReservedVariable  Class = "reserved-variable"
	BashSyntax        Class = "bash-syntax"
	FishSyntax        Class = "fish-syntax"
	PowerShellSyntax  Class = "powershell-syntax"
	SedSyntax         Class = "sed-syntax"
	NoTerminal        Class = "no-terminal"
	EscapedBang       Class = "escaped-bang"
	BlockedSleep      Class = "blocked-sleep"
	ManagedPython     Class = "managed-python"
	CommandNotFound   Class = "command-not-found"
	MissingModule     Class = "missing-module"
	MissingDependency Class = "missing-dependency"
	MissingManifest   Class = "missing-manifest"
	MissingDirectory  Class = "missing-directory"
	MissingFile       Class = "missing-file"
	StoppedService    Class = "stopped-service"
	DisabledMerge     Class = "disabled-merge"
	UnmatchedPathspec Class = "unmatched-pathspec"
	NoUpstream        Class = "no-upstream"
	UnknownFlag       Class = "unknown-flag"
	UnknownField      Class = "unknown-field"
	UnknownSubcommand Class = "unknown-subcommand"
	BadCredentials    Class = "bad-credentials" //nolint:gosec // a class name, not a credential
	Sandboxed         Class = "sandboxed"
	PermissionDenied  Class = "permission-denied"
)

// Cause is all that is kept of an error text.
type Cause struct {
	Class Class
	// Hash is the HashText of the word that the error names, or for Unclassified and MissingFile of the normalised error line. It may be empty.
	Hash string
}

// String returns the stored form of c, which is empty for the class None.
func (c Cause) String() string { return strings.TrimSuffix(string(c.Class)+":"+c.Hash, ":") }

// Parse parses a result of Cause.String.
func Parse(text string) Cause {
	class, hash, _ := strings.Cut(text, ":")
	return Cause{Class(class), hash}
}

// HashText returns a 16-bit hash of text, ignoring case and leading dashes. That selects one
// word of a command, and is too short to recover a secret that the error quoted.
func HashText(text string) string {
	if text = strings.TrimLeft(strings.ToLower(text), "-"); text == "" {
		return ""
	}
	return strconv.FormatInt(codec.Hash(text)&0xffff, 16)
}

// Classify returns the cause that errorText shows. It reads only the first and last 4 KiB.
func Classify(errorText string) Cause {
	const maxEndBytes = 4 << 10
	if len(errorText) > 2*maxEndBytes {
		errorText = errorText[:maxEndBytes] + "\n" + errorText[len(errorText)-maxEndBytes:]
	}
	var lines []string
	for line := range strings.Lines(strings.ToLower(errorText)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "exit code") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return Cause{}
	}
	for _, line := range lines {
		if cause := classifyShellMessage(line); cause.Class != None {
			return cause
		}
	}
	text := strings.Join(lines, "\n")
	trigrams := collectTrigrams(text)
	for _, row := range listSignatures() {
		for marker := range strings.SplitSeq(row.markers, "|") {
			if !trigrams.mayContain(marker) {
				continue
			}
			if _, after, found := strings.Cut(text, marker); found {
				if row.hasSubject {
					return Cause{row.class, HashText(extractFirstWord(after))}
				}
				return Cause{Class: row.class}
			}
		}
	}
	class := Unclassified
	if wordlist.ContainsAnySubstring(text, "no such file or directory", "file or directory not found") {
		class = MissingFile
	}
	return Cause{class, HashText(normalizeErrorLine(lines))}
}

// extractFirstWord returns the first word of the first line of text, without quotes, punctuation or a flag's value.
func extractFirstWord(text string) string {
	const separators = " :=,'\"`‘’“”"
	text = strings.TrimLeft(strings.TrimPrefix(text, " -- "), separators)
	if end := strings.IndexAny(text, separators+"\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// normalizeErrorLine returns the first of lines that reports an error, or else the first, without paths, numbers and quoted values.
func normalizeErrorLine(lines []string) string {
	const maxWordCount = 6
	selected := lines[0]
	for _, line := range lines {
		if wordlist.ContainsAnySubstring(line, "error", "fatal", "cannot", "could not", "failed", "no such") {
			selected = line
			break
		}
	}
	var words []string
	for word := range strings.FieldsSeq(selected) {
		word = strings.TrimRight(word, ":,.")
		if len(words) < maxWordCount && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
