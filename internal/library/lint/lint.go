// Package lint finds problems that prevent a skill from loading, triggering or being shared safely.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"spotter/internal/skill"
	"spotter/redact"
)

// Severity determines whether a finding fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one problem in a skill.
type Finding struct {
	Path     string   `json:"path"`
	Line     int      `json:"line,omitempty"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
}

// CountErrors returns the number of findings with severity Error.
func CountErrors(findings []Finding) (count int) {
	for _, finding := range findings {
		if finding.Severity == Error {
			count++
		}
	}
	return count
}

// ConvertReadErrors returns a Finding for each error from reading a file or directory.
func ConvertReadErrors(errs []error) []Finding {
	findings := make([]Finding, len(errs))
	for i, err := range errs {
		findings[i] = Finding{Severity: Error, Rule: "format", Message: redact.Text(err.Error())}
		if fileErr, ok := errors.AsType[*skill.FileError](err); ok {
			findings[i].Path, findings[i].Message = fileErr.Path, redact.Text(fileErr.Err.Error())
		} else if fileErr, ok := errors.AsType[*fs.PathError](err); ok {
			findings[i].Path, findings[i].Message = fileErr.Path, fileErr.Err.Error()
		}
	}
	return findings
}

// Check lints skills, and compares their descriptions with each other and with those of others.
func Check(skills, others []skill.Skill) []Finding {
	index := indexDescriptions(skills, others)
	findingsBySkill := make([][]Finding, len(skills))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range skills {
		group.Go(func() error {
			findingsBySkill[i] = checkSkill(s, index)
			return nil
		})
	}
	_ = group.Wait() // the goroutines return no error
	return append([]Finding{}, slices.Concat(findingsBySkill...)...)
}

func checkSkill(s skill.Skill, index descriptionIndex) []Finding {
	c := checker{Skill: s, reported: map[string]bool{}, findingCounts: map[string]int{}}
	if !s.IsCommand {
		c.checkFormat()
		c.checkKeys()
		c.checkManualOnly()
		c.checkLinks()
		c.checkDangerousCommands()
		c.checkDescription(index)
	}
	c.checkReservedName()
	c.checkSecrets()
	c.checkDirectives()
	c.checkToolNames()
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return c.findings
}

type checker struct {
	skill.Skill
	findings      []Finding
	reported      map[string]bool
	findingCounts map[string]int
}

// noOffset is the offset of a finding that is not in the body.
const noOffset = -1

// report adds a finding at offset of the body, unless the same message was already reported.
func (c *checker) report(severity Severity, rule string, offset int, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if c.reported[message] || !c.admitFinding(severity, rule) {
		return
	}
	c.reported[message] = true
	finding := Finding{Path: c.Path, Severity: severity, Rule: rule, Message: redact.Text(message)}
	if offset >= 0 && c.BodyLine > 0 {
		finding.Line = c.BodyLine + strings.Count(c.Body[:offset], "\n")
	}
	c.findings = append(c.findings, finding)
}

// admitFinding counts a finding, and reports whether it is within the limit for its severity and rule.
func (c *checker) admitFinding(severity Severity, rule string) bool {
	const maxFindingsPerRule = 20
	c.findingCounts[string(severity)+rule]++
	return c.findingCounts[string(severity)+rule] <= maxFindingsPerRule
}

// splitLineAt returns the text of the body's line before and after offset, limited to contextBytes on each side.
func (c *checker) splitLineAt(offset int) (before, after string) {
	const contextBytes = 300
	before = c.Body[max(0, offset-contextBytes):offset]
	after, _, _ = strings.Cut(c.Body[offset:min(len(c.Body), offset+contextBytes)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}
