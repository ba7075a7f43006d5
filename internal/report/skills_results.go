package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"spotter/internal/display"
	"spotter/internal/library"
	"spotter/internal/library/eval"
	"spotter/internal/library/export"
	"spotter/internal/library/lint"
	"spotter/internal/skill"
	"spotter/internal/step"
)

// Lint is the result of `skills lint`.
type Lint struct {
	SkillCount   int            `json:"skills"`
	ErrorCount   int            `json:"errors"`
	WarningCount int            `json:"warnings"`
	Findings     []lint.Finding `json:"findings"`
}

// NewLint returns a Lint with the error and warning counts of findings.
func NewLint(skillCount int, findings []lint.Finding) Lint {
	return Lint{skillCount, lint.CountErrors(findings), len(findings) - lint.CountErrors(findings), findings}
}

// Print prints each finding as "path:line: severity: message", with the path relative to dir.
func (l Lint) Print(s Screen, dir string) {
	for _, finding := range l.Findings {
		location, severity := cmp.Or(formatRelativePath(dir, finding.Path), "spotter"), s.renderFaint(string(finding.Severity))
		if finding.Line > 0 {
			location += fmt.Sprint(":", finding.Line)
		}
		if finding.Severity == lint.Error {
			severity = s.renderWarning(string(finding.Severity))
		}
		s.PrintLine("%s: %s: %s %s", location, severity, display.EscapeText(finding.Message), s.renderFaint("["+finding.Rule+"]"))
	}
	s.PrintLine("%s checked: %s, %s", display.FormatCount(l.SkillCount, "skill"), display.FormatCount(l.ErrorCount, "error"), display.FormatCount(l.WarningCount, "warning"))
}

// Installation is the result of `skills install`, or its plan if IsDryRun is set.
type Installation struct {
	IsDryRun bool                    `json:"dry_run"`
	Skills   []library.InstallResult `json:"skills"`
}

// Print writes each installed copy to s, with its path relative to dir and the agents that read it.
func (in Installation) Print(s Screen, dir string) {
	for _, result := range in.Skills {
		s.PrintLine("%s", s.renderBold(result.Name))
		for _, c := range result.Copies {
			path, outcome := c.Path, fmt.Sprintf("%-9s", c.Outcome)
			if filepath.Base(path) == skill.FileName {
				path = filepath.Dir(path)
			}
			if c.Outcome == library.Kept {
				outcome = s.renderWarning(outcome)
			}
			text := formatRelativePath(dir, path)
			if len(c.Agents) > 0 {
				text += s.renderFaint(" (" + strings.Join(c.Agents, ", ") + ")")
			}
			if c.BackupDirectory != "" {
				text += "; the old one is in " + display.FormatPath(c.BackupDirectory)
			}
			s.PrintLine("  %s  %s", outcome, text)
		}
		for _, note := range result.Notes {
			s.PrintLine("  %-9s  %s", "note", display.EscapeText(note))
		}
	}
	if in.IsDryRun {
		s.PrintLine("Dry run: nothing was written.")
	}
}

// PrintExport prints the output directory of e, relative to dir, and its evaluation results.
func PrintExport(s Screen, dir string, e *export.Export) {
	s.PrintLine("Exported %s to %s", s.renderBold(e.Name), formatRelativePath(dir, e.Directory))
	if e.BackupDirectory != "" {
		s.PrintLine("What was there is in %s", display.FormatPath(e.BackupDirectory))
	}
	for _, note := range e.Notes {
		s.PrintLine("%s %s.", s.renderWarning("Note:"), display.EscapeText(note))
	}
	if e.Script != "" {
		s.PrintLine("%s carries out the steps without an agent.\n", e.Script)
	} else {
		s.PrintLine("There is no script, because %s.\n", display.EscapeText(e.NoScriptReason))
	}
	var rows [][]string
	for _, record := range e.Evidence {
		verdict := string(record.Verdict)
		if record.Verdict == eval.Fail {
			verdict = s.renderWarning(verdict)
		}
		rows = append(rows, []string{record.Title(), verdict, record.FormatTime(), display.EscapeText(record.Detail)})
	}
	s.printTable([]string{"GATE", "RESULT", "WHEN (UTC)", "DETAIL"}, rows)
	if e.IsUntested() {
		s.PrintLine("\n%s `spotter verify %s` measures whether it triggers.", export.NoEvidenceMessage, e.Name)
	}
}

// PrintMarketplace prints the pending changes of m if isCheckOnly is set, or else the commands that install its plugins.
func PrintMarketplace(s Screen, m *export.Marketplace, isCheckOnly bool) {
	path := display.FormatPath(m.Path)
	switch {
	case len(m.Changes) == 0:
		s.PrintLine("%s is up to date.", path)
	case isCheckOnly:
		s.PrintLine("To do in %s: %s.", path, display.EscapeText(strings.Join(m.Changes, "; ")))
	default:
		s.PrintLine("Wrote %s. To install from it:\n", path)
		dir, _ := filepath.Abs(filepath.Dir(filepath.Dir(m.Path)))
		fmt.Fprintf(s, "  claude plugin marketplace add %s\n", display.EscapeText(step.ShellQuote(dir)))
		for _, plugin := range m.Plugins {
			fmt.Fprintf(s, "  claude plugin install %s@%s  %s\n", plugin.Name, m.Name, s.renderFaint("# "+display.FormatCount(len(plugin.Skills), "skill")))
		}
	}
	for _, plugin := range m.Plugins {
		for _, name := range plugin.SkillsWithoutCodexPolicy {
			s.PrintLine("%s Codex will start %s:%s by itself, unless its agents/openai.yaml "+
				"says `policy: {allow_implicit_invocation: false}`.", s.renderWarning("Note:"), plugin.Name, name)
		}
	}
}
