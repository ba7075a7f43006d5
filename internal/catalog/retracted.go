package catalog

import (
	"slices"
	"strings"

	"spotter/internal/pattern"
	"spotter/store"
)

// retractedText is the text of a decided pattern that has no typed prompt left.
const retractedText = "(not typed by you)"

// removeRetractedRuns retracts the patterns that lost their group because they counted text that the user did not type.
func removeRetractedRuns(s *store.Store) error {
	detached, err := s.ListDetachedPatterns()
	if err != nil {
		return err
	}
	for _, p := range detached {
		records, err := s.LoadRecords(p.Runs.TurnIDs()...)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(records, hadGeneratedText) {
			continue
		}
		if err := retractPattern(s, p, records); err != nil {
			return err
		}
	}
	return nil
}

func hadGeneratedText(record store.Record) bool {
	return record.Flags&(store.Generated|store.Unattended|store.ContextRemoved) != 0
}

// retractPattern deletes p, unless it has a decision; then it keeps its id and quotes only the counted turns of records.
func retractPattern(s *store.Store, p store.Pattern, records []store.Record) error {
	if p.Decision == "" && p.SnoozedUntil.IsZero() {
		return s.DeletePattern(p.ID, "")
	}
	var prompts []string
	p.Prompt = retractedText
	for _, record := range records {
		if record.Flags&store.Counted != 0 {
			p.Prompt, prompts = record.Prompt, append(prompts, record.Prompt)
		}
	}
	if p.Kind.IsSavedAsRule() {
		p.Sentence = p.Prompt
	}
	p.Name, p.IsReady, p.Signature = "", false, pattern.Signature{Terms: filterTermsByText(p.Signature.Terms, strings.Join(prompts, "\n"))}
	return s.PutPattern(&p)
}

// SanitizeDetached updates the detached patterns, which a rebuild does not rewrite. It retracts those whose
// prompt satisfies isGenerated, and applies sanitize to the text of the others.
func SanitizeDetached(s *store.Store, isGenerated func(string) bool, sanitize func(string) string) error {
	patterns, err := s.ListAllPatterns()
	if err != nil {
		return err
	}
	for _, p := range patterns {
		switch {
		case p.Key != 0:
		case isGenerated(p.Prompt):
			err = retractPattern(s, p, nil)
		default:
			if prompt, sentence := sanitize(p.Prompt), sanitize(p.Sentence); prompt != p.Prompt || sentence != p.Sentence {
				p.Name, p.Prompt, p.Sentence, p.Signature.Terms = "", prompt, sentence, filterTermsByText(p.Signature.Terms, prompt)
			}
			for i, step := range p.Signature.Steps {
				p.Signature.Steps[i] = sanitize(step)
			}
			err = s.PutPattern(&p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// filterTermsByText returns the terms that occur in text, and the task categories, which are not the user's text.
func filterTermsByText(terms []string, text string) []string {
	text = strings.ToLower(text)
	return slices.DeleteFunc(terms, func(term string) bool { return !strings.HasPrefix(term, "#") && !strings.Contains(text, term) })
}
