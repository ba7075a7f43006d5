package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/skill"
	"spotter/internal/suggest"
	"spotter/internal/turn"
)

func (m *model) save() (string, error) {
	if m.preview.err != nil {
		return "", m.preview.err
	}
	if warning := m.preview.formatThinWarning(); warning != "" {
		m.openDialog("Save the thin draft?", warning, option{"Do not save it", cancelDialog}, option{"Save it as it is", m.saveDraft})
		return "", nil
	}
	return m.saveDraft()
}

func cancelDialog() (string, error) { return "", nil }

func (m *model) saveDraft() (string, error) {
	if m.preview.rule != nil {
		return "", m.startRuleSave(m.preview.rule)
	}
	return m.saveSkill(m.preview.skill, "")
}

// saveSkill saves draft. If that changes an existing file in another way than confirmedDiff, it asks first.
func (m *model) saveSkill(draft *app.SkillDraft, confirmedDiff string) (string, error) {
	copies, err := m.app.SaveSkill(draft, func(diff string) bool {
		if diff != confirmedDiff {
			m.openDialog("Change /"+draft.Name+" like this?", diff,
				option{"Keep the existing file", cancelDialog},
				option{"Change it", func() (string, error) { return m.saveSkill(draft, diff) }})
		}
		return diff == confirmedDiff
	})
	switch {
	case errors.Is(err, skill.ErrExists) && m.dialog != nil:
		return "", nil
	case err != nil:
		return "", err
	}
	delete(m.editedTexts, draft.Pattern.ID)
	var paths []string
	for _, c := range copies {
		paths = append(paths, c.Path)
	}
	return fmt.Sprintf("Saved %s as %s in %s.", draft.Pattern.ID, strings.Join(draft.ListInvocations(), " or "), formatPaths(paths)), nil
}

func (m *model) startRuleSave(draft *app.RuleDraft) (err error) {
	scopes := []app.SaveScope{app.ProjectScope, app.UserScope}
	if draft.ProposedScope == app.UserScope {
		slices.Reverse(scopes)
	}
	var options []option
	for _, scope := range scopes {
		var paths []string
		if paths, err = draft.ListFiles(scope); err != nil {
			continue // The scope has no directory.
		}
		options = append(options, option{fmt.Sprintf("%-8s %s", scope, formatPaths(paths)), func() (string, error) {
			if _, err := m.app.SaveRule(draft, scope); err != nil {
				return "", err
			}
			delete(m.editedTexts, draft.Pattern.ID)
			return fmt.Sprintf("Saved %s in %s.", draft.Pattern.ID, formatPaths(paths)), nil
		}})
	}
	if len(options) == 0 {
		return err
	}
	m.openDialog("Save the rule where?", draft.Sentence, options...)
	return nil
}

func formatPaths(paths []string) string {
	formatted := make([]string, len(paths))
	for i, path := range paths {
		formatted[i] = display.FormatPath(path)
	}
	return strings.Join(formatted, " and ")
}

func (m *model) startRename() (string, error) {
	if m.getSelected().Kind.IsSavedAsRule() {
		return "", errors.New("a rule is saved without a name; e edits its sentence")
	}
	m.nameInput = new(lineInput)
	if m.preview.skill != nil {
		m.nameInput.insertText(m.preview.skill.Name)
	}
	return "", nil
}

func (m *model) rename() (string, error) {
	id, name := m.getSelected().ID, strings.TrimSpace(string(m.nameInput.runes))
	if err := skill.ValidateName(name); err != nil {
		return "", err
	}
	if err := m.app.EditPattern(id, app.PatternEdit{Name: name}); err != nil {
		return "", err
	}
	// An edited draft has its name in its text.
	if _, isEdited := m.editedTexts[id]; isEdited && m.preview.skill != nil {
		m.preview.skill.Name = name
		m.editedTexts[id] = m.preview.skill.Markdown()
	}
	m.nameInput = nil
	return fmt.Sprintf("Renamed %s to %s.", id, name), nil
}

func (m *model) startRunRemoval() (string, error) {
	id := m.getSelected().ID
	if kind := m.getSelected().Kind; !kind.IsEditable() {
		return "", fmt.Errorf("the runs of a %s cannot be removed", kind)
	}
	var options []option
	for _, run := range m.preview.detail.Runs {
		options = append(options, option{formatRun(run), func() (string, error) {
			turnID, err := turn.ParseID(run.TurnIDs[0])
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("Removed %s from %s.", run.TurnIDs[0], id), m.app.EditPattern(id, app.PatternEdit{RemovedTurnIDs: []int64{turnID}})
		}})
	}
	if len(options) == 0 {
		return "", fmt.Errorf("%s has no stored run", id)
	}
	m.openDialog("Remove which run from "+id+"?", "", options...)
	return "", nil
}

func (m *model) startMerge() (string, error) {
	target := m.getSelected()
	if !target.Kind.IsEditable() {
		return "", fmt.Errorf("a %s cannot be merged", target.Kind)
	}
	var options []option
	for _, other := range m.mergeCandidates {
		if other.Kind != target.Kind || other.ID == target.ID {
			continue
		}
		description := other.Entry.DisplayText()
		if other.Name != "" && !other.Kind.IsSavedAsRule() {
			description = other.Name + ": " + description
		}
		options = append(options, option{fmt.Sprintf("%-4s %s", other.ID, display.FormatLine(description, m.width)), func() (string, error) {
			if err := m.app.MergePatterns(target.ID, other.ID); err != nil {
				return "", err
			}
			isMerged := func(p app.Pattern) bool { return p.ID == other.ID }
			m.patterns, m.mergeCandidates = slices.DeleteFunc(m.patterns, isMerged), slices.DeleteFunc(m.mergeCandidates, isMerged)
			m.selectedIndex = slices.IndexFunc(m.patterns, func(p app.Pattern) bool { return p.ID == target.ID })
			delete(m.editedTexts, other.ID)
			return fmt.Sprintf("Merged %s into %s.", other.ID, target.ID), nil
		}})
	}
	if len(options) == 0 {
		return "", fmt.Errorf("there is no other %s to merge with %s", target.Kind, target.ID)
	}
	m.openDialog("Merge which pattern into "+target.ID+"?", "", options...)
	return "", nil
}

func (m *model) snooze() (string, error) {
	_, err := suggest.Snooze(m.app.Store, m.getSelected().ID, m.app.Now())
	return m.describeState(err)
}

func (m *model) dismiss() (string, error) {
	_, err := suggest.Dismiss(m.app.Store, m.getSelected().ID, m.app.Now())
	return m.describeState(err)
}

func (m *model) restore() (string, error) {
	_, err := m.app.RestorePattern(m.location, m.getSelected().ID)
	return m.describeState(err)
}

// describeState returns the result of a decision on the selected pattern, which failed if err is not nil.
func (m *model) describeState(err error) (string, error) {
	m.loadPreview()
	return fmt.Sprintf("%s is %s.", m.getSelected().ID, m.getSelected().Entry.FormatState()), err
}
