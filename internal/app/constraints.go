package app

import (
	"errors"
	"strings"

	"spotter/internal/catalog"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
	"spotter/recorder"
)

// Assertion states that some turns are the runs of one pattern.
type Assertion struct {
	Source pattern.Source
	Kind   pattern.Kind
	// Runs holds one turn ID for each run of a task or rule, and one for each step of each run of a workflow.
	Runs [][]int64
	// Name and Sentence are optional. Only a rule has a sentence.
	Name, Sentence string
}

// AssertionResult identifies the pattern that an Assertion created or extended.
type AssertionResult struct {
	ID    string
	IsNew bool
}

// AssertPatterns stores assertions, and returns the patterns rejectedIDs to the watching state unless the user asserted,
// corrected or restored them. An assertion extends the pattern that it mostly overlaps. After an error, nothing has changed.
func (a *App) AssertPatterns(assertions []Assertion, rejectedIDs []string) (results []AssertionResult, err error) {
	err = catalog.EditConstraints(a.Store, func(editor *catalog.Editor) error {
		for _, id := range rejectedIDs {
			p, err := a.Store.GetPattern(id)
			if err != nil {
				return err
			}
			if !p.IsRestored() {
				c := editor.Constrain(p)
				c.IsRejected = !c.HasUserDecision()
			}
		}
		for _, assertion := range assertions {
			result, err := storeAssertion(editor, assertion)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func storeAssertion(editor *catalog.Editor, assertion Assertion) (result AssertionResult, err error) {
	if len(assertion.Runs) == 0 {
		return result, errors.New("a pattern needs at least one run")
	}
	isUser := assertion.Source == pattern.UserSource
	c := pattern.Constraint{Kind: assertion.Kind, AssertedBy: assertion.Source, IsUncovered: isUser}
	if c.Name, c.Sentence, err = buildDescription(assertion.Kind, assertion.Name, assertion.Sentence, assertion.Source); err != nil {
		return result, err
	}
	if c.Examples, err = editor.BuildExamples(assertion.Kind, assertion.Runs, assertion.Source); err != nil {
		return result, err
	}
	if result.ID, result.IsNew, err = editor.ApplyAssertion(c); err != nil || !isUser {
		return result, err
	}
	return result, editor.Reopen(result.ID)
}

// buildDescription validates name, and redacts and validates sentence, which only a rule keeps. Either may be empty.
func buildDescription(kind pattern.Kind, name, sentence string, source pattern.Source) (sourcedName, sourcedSentence pattern.SourcedText, err error) {
	if name != "" {
		if recorder.SanitizePrompt(name) != name {
			return sourcedName, sourcedSentence, errors.New("the name contains a secret")
		}
		if err := skill.ValidateName(name); err != nil {
			return sourcedName, sourcedSentence, err
		}
		sourcedName = pattern.SourcedText{Text: name, Source: source}
	}
	if sentence != "" && kind == pattern.Rule {
		sourcedSentence = pattern.SourcedText{Text: strings.Join(strings.Fields(recorder.SanitizePrompt(sentence)), " "), Source: source}
		_, err = instructions.FormatRule(sourcedSentence.Text)
	}
	return sourcedName, sourcedSentence, err
}
