package draft

import (
	"cmp"
	"strconv"
	"strings"

	"spotter/internal/skill"
	"spotter/internal/step"
)

// confirmationText precedes each irreversible step.
const confirmationText = "**Ask the user to confirm before this step, and wait for a yes: it is hard to undo.**"

func renderBody(name string, stages []stage, params parameters, rules []string) string {
	blocks := []string{"# " + capitalize(formatSkillTitle(name))}
	var items []item
	for _, st := range stages {
		if st.instruction != "" && len(stages) == 1 {
			blocks = append(blocks, skill.EscapeText(st.instruction))
		} else if st.instruction != "" && !isCommandOnlyCategory(st.category) {
			items = append(items, item{purpose: st.instruction})
		}
		items = append(items, st.items...)
	}
	blocks = append(blocks, renderParameterSection(params)...)
	if len(rules) > 0 {
		blocks = append(blocks, "## Rules", "- "+skill.EscapeText(strings.Join(rules, "\n- ")))
	}
	blocks = append(blocks, "## Steps")
	for i, it := range items {
		blocks = append(blocks, it.renderMarkdown(strconv.Itoa(i+1)+". "))
	}
	return strings.Join(blocks, "\n\n")
}

func renderParameterSection(params parameters) []string {
	if len(params) == 0 {
		return nil
	}
	lines := make([]string, len(params))
	for i, p := range params {
		lines[i] = "- `<" + p.name + ">`: " + p.describeValue()
	}
	return []string{"## Parameters", "Work these out first, and ask if one is unclear.", strings.Join(lines, "\n")}
}

// renderMarkdown renders the item after the list marker, which may be empty.
func (it item) renderMarkdown(marker string) string {
	text := cmp.Or(it.text, skill.EscapeText(it.purpose), "run")
	if text == "run" && it.class == step.Reads {
		text = "look at the output of"
	}
	if it.dir != "" {
		text = "in " + skill.FormatCodeSpan(it.dir) + ", " + text
	}
	if it.condition != "" {
		text = it.condition + ", " + text
	}
	text = capitalize(text)
	if it.needsConfirmation {
		text = confirmationText + " " + text
	}
	if len(it.commands) == 0 {
		return strings.TrimSpace(marker + terminateSentence(text) + " " + it.note)
	}
	return marker + text + ":\n\n" + indentLines(strings.TrimSpace(skill.FormatCodeBlock(strings.Join(it.commands, "\n"))+"\n\n"+it.note), len(marker))
}

func formatSkillTitle(name string) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		if isOneOf(word, "pr ci api db e2e mr ui sdk cli readme") {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}
