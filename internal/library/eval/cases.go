// Package eval evaluates a skill with a real agent: whether it triggers on the right prompts, and
// whether it improves the results. docs/measuring.md describes the method.
package eval

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

// The limits of a case file.
const (
	maxCases      = 200
	maxCaseLength = 20_000
)

// Case is a prompt, and whether the skill should trigger on it.
type Case struct {
	Prompt        string `json:"prompt"`
	ShouldTrigger bool   `json:"should_trigger"`
	// ExpectedResult describes a good result to the judge of a score.
	ExpectedResult string `json:"expect,omitempty"`
}

// FilterPositiveCases returns the cases on which the skill should trigger.
func FilterPositiveCases(cases []Case) []Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !c.ShouldTrigger })
}

// ReadCases reads a case file.
func ReadCases(path string) ([]Case, error) {
	text, err := fsutil.ReadText(path)
	if err != nil {
		return nil, err
	}
	cases, err := parseCases(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cases, nil
}

// caseEntry is a "key: text" line of a case file, with its continuation lines.
type caseEntry struct {
	line int
	key  string
	text []string
}

var keyLinePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)(yes|no|expect)\s*[:：](.*)`) })

func parseCases(text string) ([]Case, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("not UTF-8 text")
	}
	entries, err := splitEntries(strings.ReplaceAll(text, "\r", "\n"))
	var cases []Case
	for _, e := range entries {
		if cases, err = e.appendCase(cases); err != nil {
			return nil, fmt.Errorf("line %d: %w", e.line, err)
		}
	}
	if err == nil && len(FilterPositiveCases(cases)) == 0 {
		err = errors.New(`no line starts with "yes:"`)
	}
	return cases, err
}

func splitEntries(text string) (entries []caseEntry, err error) {
	for i, line := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(line)
		rest, isContinuation := strings.CutPrefix(trimmed, "|")
		switch match := keyLinePattern().FindStringSubmatch(trimmed); {
		case trimmed == "" || trimmed[0] == '#':
		case match != nil:
			entries = append(entries, caseEntry{i + 1, strings.ToLower(match[1]), []string{match[2]}})
		case isContinuation && len(entries) > 0:
			last := &entries[len(entries)-1]
			last.text = append(last.text, strings.TrimPrefix(rest, " "))
		default:
			return nil, fmt.Errorf(`line %d: expected "yes:", "no:" or "expect:", or "|" to continue one of them`, i+1)
		}
	}
	return entries, nil
}

func (e caseEntry) appendCase(cases []Case) ([]Case, error) {
	text := strings.TrimSpace(strings.Join(e.text, "\n"))
	switch {
	case text == "":
		return nil, fmt.Errorf("nothing follows %q", e.key+":")
	case utf8.RuneCountInString(text) > maxCaseLength:
		return nil, fmt.Errorf("longer than %d characters", maxCaseLength)
	}
	text = sanitizePrompt(text)
	if e.key == "expect" {
		if len(cases) == 0 || !cases[len(cases)-1].ShouldTrigger || cases[len(cases)-1].ExpectedResult != "" {
			return nil, errors.New(`"expect:" must follow a "yes:"`)
		}
		cases[len(cases)-1].ExpectedResult = text
		return cases, nil
	}
	switch {
	case isSlashCommand(text):
		return nil, errors.New("a slash command cannot be a case; write the request as a prompt instead")
	case slices.ContainsFunc(cases, func(c Case) bool { return c.Prompt == text }):
		return nil, errors.New("this prompt is already a case")
	case len(cases) == maxCases:
		return nil, fmt.Errorf("more than %d cases", maxCases)
	}
	return append(cases, Case{Prompt: text, ShouldTrigger: e.key == "yes"}), nil
}

// FormatCases serializes cases in the case file format.
func FormatCases(cases []Case) string {
	var out strings.Builder
	writeEntry := func(key, text string) { out.WriteString(key + " " + strings.ReplaceAll(text, "\n", "\n   | ") + "\n") }
	for _, c := range cases {
		if c.ShouldTrigger {
			writeEntry("yes:", c.Prompt)
		} else {
			writeEntry("no: ", c.Prompt)
		}
		if c.ExpectedResult != "" {
			writeEntry("expect:", c.ExpectedResult)
		}
	}
	return out.String()
}

func isSlashCommand(prompt string) bool {
	name, _ := turn.ParseSlashCommand(prompt)
	return name != ""
}
