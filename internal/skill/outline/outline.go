// Package outline statically analyzes a skill's body: its steps, commands, branches, confirmations and dangerous operations.
package outline

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// Action is one instruction to the agent.
type Action struct {
	// Condition is a clause such as "If the tests fail", or empty for an unconditional action.
	Condition string `json:"condition,omitempty"`
	Text      string `json:"text"`
	// Commands are verbatim from the body, including escapes.
	Commands          []string `json:"commands,omitempty"`
	NeedsConfirmation bool     `json:"confirms,omitempty"`
	IsDangerous       bool     `json:"dangerous,omitempty"`
	IsTerminal        bool     `json:"stops,omitempty"`
}

// Step is the main action of a step and its conditional branches.
type Step struct {
	Action
	Branches []Action `json:"branches,omitempty"`
	// IsIndependent is true if the step starts another procedure or is a reference
	// section, so that it need not follow the previous step.
	IsIndependent bool `json:"apart,omitempty"`
	// Heading is the heading above the step and those after it, such as "For each package".
	Heading string `json:"heading,omitempty"`

	hasOtherCode bool
	// isUnnumbered is true for a section with commands that is outside the numbered steps.
	isUnnumbered bool
}

func (d document) buildStep(blocks []ast.Node) Step {
	var s Step
	current := &s.Action // the action that receives the next code block
	for _, block := range blocks {
		walkTree(block, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Heading:
				s.addSentence(strings.TrimRight(numberedHeading().ReplaceAllString(d.extractText(node), ""), ".:")+".", d.roles[node])
				current = &s.Action
			case *ast.Paragraph:
				for _, sentence := range splitSentences(d.extractText(node)) {
					// "If it fails, stop." is complete; only "If it fails, run:" leads into a block.
					current = s.addSentence(sentence, d.roles[node])
					if !strings.HasSuffix(current.Text, ":") && current.Text != "" {
						current = &s.Action
					}
				}
			case *ast.CodeBlock:
				if code := d.extractShellBlock(node); code != "" {
					current.addCommands(code)
				} else {
					s.hasOtherCode = true
				}
			default:
				return true
			}
			return false
		})
	}
	return s
}

// addSentence appends sentence to the step's action or to a new branch, and returns that action.
func (s *Step) addSentence(sentence string, role blockRole) *Action {
	unconditional, condition, sentence := splitCondition(sentence)
	if unconditional != "" {
		s.appendSentence(unconditional, role)
	}
	action := &s.Action
	if condition != "" {
		if s.Text != "" || len(s.Commands) > 0 || s.Condition != "" {
			s.Branches = append(s.Branches, Action{})
			action = &s.Branches[len(s.Branches)-1]
		}
		action.Condition, action.IsTerminal = condition, stopVerb().MatchString(sentence)
		action.NeedsConfirmation = approval().MatchString(condition)
	}
	action.appendSentence(sentence, role)
	return action
}

func (a *Action) appendSentence(sentence string, role blockRole) {
	// Unbounded concatenation would make parsing quadratic.
	const maxTextBytes = 4000
	if len(a.Text) < maxTextBytes {
		a.Text = strings.TrimSpace(a.Text + " " + sentence)
	}
	a.NeedsConfirmation = a.NeedsConfirmation || requiresConfirmation(sentence)
	a.addCommands(extractCommands(sentence, role)...)
}

func (a *Action) addCommands(commands ...string) {
	for _, command := range commands {
		a.Commands = append(a.Commands, command)
		a.IsDangerous = a.IsDangerous || len(findDangerousParts(command)) > 0
	}
}
