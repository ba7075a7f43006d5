package outline

import (
	"fmt"
	"slices"
	"strings"

	"spotter/internal/skill"
)

// Annotations returns the labels for an action that needs confirmation or is dangerous.
func (a Action) Annotations() []string {
	var annotations []string
	if a.NeedsConfirmation {
		annotations = append(annotations, "asks first")
	}
	if a.IsDangerous {
		annotations = append(annotations, "DANGEROUS")
	}
	return annotations
}

// CommandLines returns the action's commands, unescaped and split into lines.
func (a Action) CommandLines() []string {
	if len(a.Commands) == 0 {
		return nil
	}
	return strings.Split(skill.Unescape(strings.Join(a.Commands, "\n")), "\n")
}

// Title returns a short, plain-text summary of the action.
func (a Action) Title() string {
	const maxTitleLength = 60
	text := a.Text
	if parts := splitSentences(text); len(parts) > 0 {
		// The confirmation is shown as an annotation, so the title uses the first other sentence.
		text = parts[max(0, slices.IndexFunc(parts, func(part string) bool { return !requiresConfirmation(part) }))]
	} else if len(a.Commands) > 0 {
		text = a.CommandLines()[0]
	}
	if intro, _, ok := strings.Cut(text, ": `"); ok {
		text = intro
	}
	text = strings.TrimRight(stripMarkup(text), ".:; ")
	if runes := []rune(text); len(runes) > maxTitleLength {
		return string(runes[:maxTitleLength-1]) + "…"
	}
	return text
}

// PlainCondition returns a.Condition without markup.
func (a Action) PlainCondition() string { return stripMarkup(a.Condition) }

func stripMarkup(text string) string {
	return strings.NewReplacer("`", "", innerBacktick, "`").Replace(skill.Unescape(text))
}

func (a Action) formatLabel() string {
	if annotations := a.Annotations(); len(annotations) > 0 {
		return strings.TrimSpace(a.Title() + " [" + strings.Join(annotations, ", ") + "]")
	}
	return a.Title()
}

// RenderDiagram renders steps as a text flowchart for a terminal.
func RenderDiagram(steps []Step) string {
	var out strings.Builder
	out.WriteString("○ start\n")
	for i, s := range steps {
		if s.IsIndependent {
			out.WriteString("┆\n")
		} else {
			out.WriteString("│\n")
		}
		if s.Condition != "" {
			fmt.Fprintf(&out, "◇ %d. %s\n├─▶ %s\n", i+1, s.PlainCondition(), s.formatBranchLabel())
		} else {
			fmt.Fprintf(&out, "%s %d. %s\n", s.selectSymbol(), i+1, s.formatLabel())
		}
		for _, branch := range s.Branches {
			fmt.Fprintf(&out, "├─◇ %s ─▶ %s\n", branch.PlainCondition(), branch.formatBranchLabel())
		}
	}
	return out.String() + "│\n○ done\n"
}

func (a Action) selectSymbol() string {
	switch {
	case a.IsDangerous:
		return "▲"
	case a.NeedsConfirmation:
		return "?"
	}
	return "●"
}

func (a Action) formatBranchLabel() string {
	if a.IsTerminal {
		return a.formatLabel() + " ■"
	}
	return a.formatLabel()
}

// RenderMermaid renders steps as a Mermaid flowchart.
func RenderMermaid(steps []Step) string {
	c := flowchart{pendingEdges: []string{"start -->"}}
	c.out.WriteString("flowchart TD\n  start([start])\n")
	for i, s := range steps {
		id := fmt.Sprint("s", i+1)
		if s.IsIndependent {
			c.addNode(id+"end", "([done])")
			c.pendingEdges = []string{"start -->"}
		}
		c.addAction(id, fmt.Sprint(i+1, ". "), s.Action)
		for j, branch := range s.Branches {
			c.addAction(fmt.Sprint(id, "b", j+1), "", branch)
		}
	}
	c.addNode("done", "([done])")
	c.out.WriteString("  classDef dangerous stroke:#d00,stroke-width:3px\n  classDef confirms stroke-dasharray:4\n")
	return c.out.String()
}

type flowchart struct {
	out strings.Builder
	// pendingEdges lead to the next node. elseEdges bypass the latest branch, and lead to an "Otherwise" action if one follows.
	pendingEdges, elseEdges []string
}

func (c *flowchart) addNode(id, shape string) {
	fmt.Fprintf(&c.out, "  %s%s\n", id, shape)
	for _, edge := range append(c.pendingEdges, c.elseEdges...) {
		fmt.Fprintf(&c.out, "  %s %s\n", edge, id)
	}
	c.pendingEdges, c.elseEdges = []string{id + " -->"}, nil
}

func (c *flowchart) addAction(id, number string, a Action) {
	var mergingEdges, elseEdges []string
	switch condition := strings.ToLower(a.Condition); {
	case (condition == "otherwise" || condition == "else") && c.elseEdges != nil:
		mergingEdges, c.pendingEdges = c.pendingEdges, nil
	case condition != "":
		c.addNode(id+"if", "{"+quoteMermaid(a.PlainCondition())+"}")
		c.pendingEdges, elseEdges = []string{id + "if -- yes -->"}, []string{id + "if -- no -->"}
	}
	shape := "[" + quoteMermaid(number+a.formatLabel()) + "]"
	if a.IsDangerous {
		shape += ":::dangerous"
	} else if a.NeedsConfirmation {
		shape += ":::confirms"
	}
	c.addNode(id, shape)
	if a.IsTerminal {
		c.pendingEdges = nil
	}
	c.pendingEdges, c.elseEdges = append(c.pendingEdges, mergingEdges...), elseEdges
}

func quoteMermaid(text string) string {
	return `"` + strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">",
		"#gt;", "&", "#amp;", "`", "#96;", "%", "#37;", "$", "#36;").Replace(text) + `"`
}
