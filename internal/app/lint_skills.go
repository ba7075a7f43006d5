package app

import (
	"spotter/internal/library"
	"spotter/internal/library/lint"
)

// LintSkills checks the skills that namesOrPaths select in the library of checkout, or all user
// and project skills if namesOrPaths is empty. An unreadable skill is counted and yields a finding.
func LintSkills(checkout string, namesOrPaths []string) (skillCount int, findings []lint.Finding, err error) {
	lib := library.Open(checkout)
	skills, readErrors := lib.ListUserSkills(), lib.ReadErrors
	if len(namesOrPaths) > 0 {
		if skills, readErrors, err = lib.Select(namesOrPaths...); err != nil {
			return 0, nil, err
		}
	}
	findings = append(lint.ConvertReadErrors(readErrors), lint.Check(skills, lib.ListUserSkills())...)
	return len(skills) + len(readErrors), findings, nil
}
