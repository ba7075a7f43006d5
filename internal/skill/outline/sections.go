package outline

import (
	"slices"

	"github.com/yuin/goldmark/v2/ast"
)

// referenceHeading matches the heading of a section that is not part of the procedure, even if it has commands.
var referenceHeading = compileLazily(`(?i)^[^\pL]*(overview|about|background|parameters|arguments|rules|guidelines|tips|notes?|when (not )?to use|` +
	`(usage )?examples?|(quick )?references?|resources|see also|faq|troubleshooting|common \w+|error handling|roll ?back|undo)\b`)

// Outline is a body divided into steps and the sections around them.
type Outline struct {
	Steps []Step
	// Sections are the parts of the body outside Steps, such as notes and examples.
	Sections []Step
}

// Parse finds the steps and the other sections of a body.
func Parse(body string) Outline { return parseDocument(body).buildOutline() }

// ParseSteps returns the steps of body.
func ParseSteps(body string) []Step { return Parse(body).Steps }

// outlineBuilder visits the top-level blocks in order, and assigns those outside the groups to sections.
type outlineBuilder struct {
	document
	Outline
	// pending holds the blocks since the last heading or step.
	pending []ast.Node
	// referenceLevel is the level of the enclosing heading that matches referenceHeading, or 0.
	referenceLevel int
	hasGroupStep   bool
}

func (d document) buildOutline() Outline {
	groupsByStart, grouped := map[ast.Node][]blockGroup{}, map[ast.Node]bool{}
	for _, g := range d.findStepGroups() {
		for i, block := range g.blocks {
			for block.Parent() != d.root {
				block = block.Parent()
			}
			grouped[block] = true
			if i == 0 {
				groupsByStart[block] = append(groupsByStart[block], g)
			}
		}
	}
	b := outlineBuilder{document: d, Steps: []Step{}, Sections: []Step{}}
	for _, block := range listChildren(d.root) {
		if groups := groupsByStart[block]; groups != nil {
			b.addGroups(block, groups)
		}
		heading, isHeading := block.(*ast.Heading)
		if isHeading {
			b.flushSection()
			if b.referenceLevel == 0 || heading.Level <= b.referenceLevel {
				b.referenceLevel = 0
				if heading.Level > 1 && referenceHeading().MatchString(d.extractText(heading)) {
					b.referenceLevel = heading.Level
				}
			}
		}
		if !grouped[block] {
			b.pending = append(b.pending, block)
		}
	}
	b.flushSection()
	return b.Outline
}

// addGroups adds the steps that start in the top-level block first.
func (b *outlineBuilder) addGroups(first ast.Node, groups []blockGroup) {
	var title string
	if heading := b.getPendingHeading(); heading != nil && len(takeSection(heading, []ast.Node{first})) > 0 && !b.buildStep(b.pending).hasCommands() {
		if text := b.extractText(heading); heading.Level > 1 && !stepsHeading().MatchString(text) {
			title = text
		}
		b.pending = nil
	}
	b.flushSection()
	for _, g := range groups {
		s := b.buildStep(g.blocks)
		s.IsIndependent, s.Heading, title = g.isIndependent && b.hasGroupStep, title, ""
		b.Steps, b.hasGroupStep = append(b.Steps, s), true
	}
}

func (b *outlineBuilder) getPendingHeading() (heading *ast.Heading) {
	if len(b.pending) > 0 {
		heading, _ = b.pending[0].(*ast.Heading)
	}
	return heading
}

// flushSection turns the pending blocks into a step if they have commands to run, and otherwise into a section.
func (b *outlineBuilder) flushSection() {
	s, heading := b.buildStep(b.pending), b.getPendingHeading()
	b.pending = nil
	isIntroduction := len(b.Steps)+len(b.Sections) == 0 && (heading == nil || heading.Level == 1)
	switch {
	case s.hasCommands() && !isIntroduction && b.referenceLevel == 0:
		s.isUnnumbered = true
		b.Steps = append(b.Steps, s)
	case s.hasCommands() || !isIntroduction && s.Text+s.Condition != "":
		s.Branches = slices.DeleteFunc(s.Branches, func(branch Action) bool { return len(branch.Commands) == 0 })
		b.Sections = append(b.Sections, s)
	}
}

func (s Step) hasCommands() bool {
	return len(s.Commands) > 0 || slices.ContainsFunc(s.Branches, func(branch Action) bool { return len(branch.Commands) > 0 })
}
