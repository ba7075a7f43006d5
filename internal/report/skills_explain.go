package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"spotter/internal/display"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

// Explanation is the result of `skills explain`: a static analysis of a skill's steps.
type Explanation struct {
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	Path         string         `json:"path"`
	IsManualOnly bool           `json:"manual_only"`
	Steps        []outline.Step `json:"steps"`
	// Sections are the parts of the body outside the steps.
	Sections []outline.Step `json:"sections"`
	// Dangers lists the dangerous commands, including those outside the steps and in the skill's scripts.
	Dangers []string `json:"dangers"`
	Mermaid string   `json:"mermaid"`
}

// NewExplanation parses the body and scripts of s without executing them.
func NewExplanation(s skill.Skill) (Explanation, error) {
	parsed := outline.Parse(s.Body)
	dangers, err := outline.FindDangerousCommands(s)
	return Explanation{
		Name: s.Name, Description: s.Description, Path: s.Path, IsManualOnly: s.IsManual,
		Steps: parsed.Steps, Sections: parsed.Sections, Dangers: append([]string{}, dangers...), Mermaid: outline.RenderMermaid(parsed.Steps),
	}, err
}

// Print writes the table of steps, the diagram and the remaining dangerous commands to s.
func (e Explanation) Print(s Screen) {
	s.PrintLine("%s  %s", s.renderBold(display.EscapeText(e.Name)), s.renderFaint(display.FormatPath(e.Path)))
	s.PrintLine("%s", ansi.Wrap(display.FormatLine(e.Description, skill.MaxDescriptionLength), s.Width, ""))
	if e.IsManualOnly {
		s.PrintLine("Only you can start it.\n")
	} else {
		s.PrintLine("An agent may start it by itself.\n")
	}
	// Disable truncation, which could hide the dangerous part of a command.
	unbounded := s
	unbounded.Width = math.MaxInt
	var shown []string
	buildRows := func(steps []outline.Step, isNumbered bool) (rows [][]string) {
		for i, step := range steps {
			number := ""
			if isNumbered {
				number = fmt.Sprint(i + 1)
			}
			if step.Heading != "" {
				rows = append(rows, []string{"", s.renderBold(display.FormatLine(step.Heading, s.Width*2/5)), "", ""})
			}
			for _, action := range append([]outline.Action{step.Action}, step.Branches...) {
				rows, shown, number = append(rows, buildActionRows(s, number, action)...), append(shown, action.CommandLines()...), ""
			}
		}
		return rows
	}
	if len(e.Steps) == 0 {
		s.PrintLine("It has no steps.")
	} else {
		unbounded.printTable([]string{"#", "STEP", "MARKS", "COMMANDS"}, buildRows(e.Steps, true))
		fmt.Fprintf(s, "\n%s\n", strings.TrimSpace(display.EscapeText(outline.RenderDiagram(e.Steps))))
	}
	if len(e.Sections) > 0 {
		s.PrintLine("")
		unbounded.printTable([]string{"", "OUTSIDE THE STEPS", "MARKS", "COMMANDS"}, buildRows(e.Sections, false))
	}
	printedCommands := strings.Join(shown, "\n")
	otherDangers := slices.DeleteFunc(slices.Clone(e.Dangers), func(command string) bool { return strings.Contains(printedCommands, command) })
	if len(otherDangers) > 0 {
		s.PrintLine("\n%s, elsewhere in its text or in its scripts:", s.renderWarning("DANGEROUS"))
		for _, command := range otherDangers {
			s.PrintLine("  %s", display.EscapeText(command))
		}
	}
}

// buildActionRows returns one table row for each command line of a.
func buildActionRows(s Screen, number string, a outline.Action) [][]string {
	title, annotations := a.Title(), a.Annotations()
	if a.Condition != "" {
		title, annotations = strings.TrimSuffix(a.PlainCondition()+": "+title, ": "), slices.Insert(annotations, 0, "branch")
	}
	const minTitleWidth = 30
	rows := [][]string{{number, display.FormatLine(title, max(minTitleWidth, s.Width*2/5)), s.renderWarning(strings.Join(annotations, ", ")), ""}}
	for i, line := range a.CommandLines() {
		if i > 0 {
			rows = append(rows, make([]string, 4))
		}
		rows[i][3] = display.EscapeText(line)
	}
	return rows
}
