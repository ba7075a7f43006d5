package review

import "spotter/internal/app"

// preview is the evidence and the draft of the selected pattern.
type preview struct {
	detail app.Detail
	// At most one of skill and rule is set. If neither is, err is the cause.
	skill *app.SkillDraft
	rule  *app.RuleDraft
	err   error
}

func (m *model) getSelected() app.Pattern { return m.patterns[m.selectedIndex] }

// formatThinWarning returns the warning for a draft that should not be saved unedited, or "" for any other.
func (p preview) formatThinWarning() string {
	const advice = " Edit it with e, or have your agent write it with "
	switch {
	case p.skill != nil && p.skill.IsThin:
		return "This draft is thin: the runs do not show the whole procedure." + advice + p.skill.FormatAgentCommand() + "."
	case p.rule != nil && p.rule.IsThin:
		return "This sentence may be unclear outside the conversation." + advice + p.rule.FormatAgentCommand() + "."
	}
	return ""
}

// loadPreview loads the current state of the selected pattern, and drafts it.
func (m *model) loadPreview() {
	detail, err := m.app.LoadDetail(m.location, m.getSelected().ID)
	if m.preview = (preview{detail: detail, err: err}); err != nil {
		return
	}
	m.patterns[m.selectedIndex] = detail.Pattern
	var text *string
	if editedText, isEdited := m.editedTexts[detail.ID]; isEdited {
		text = &editedText
	}
	if !detail.Kind.IsSavedAsRule() {
		m.preview.skill, err = m.app.DraftSkill(m.location, detail.Entry.Pattern, app.SkillOptions{Text: text})
	} else {
		m.preview.rule, err = m.app.DraftRule(m.location, detail.Entry.Pattern, text)
	}
	if err != nil {
		m.preview = preview{detail: detail, err: err}
	}
}

// getDraftText returns the text that the editor starts with.
func (m *model) getDraftText() string {
	switch text, isEdited := m.editedTexts[m.getSelected().ID]; {
	case m.preview.skill != nil:
		return m.preview.skill.Markdown()
	case m.preview.rule != nil:
		return m.preview.rule.Sentence + "\n"
	case isEdited:
		return text
	}
	return m.getSelected().Sentence
}
