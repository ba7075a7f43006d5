package discover

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/display"
	"spotter/internal/nlp"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher"
	"spotter/redact"
)

const (
	// maxTextTokens and minTextTokens bound the length to which a prompt is truncated.
	maxTextTokens, minTextTokens = 80, 12
	maxStepCount                 = 3
	maxStepLength                = 40
	// maxPasteLength is the number of characters shown of a prompt that has no typed line.
	maxPasteLength = 60
)

// Entry is the part of a turn that a digest may contain.
type Entry struct {
	ID                      int64
	Agent, Session, Project string
	Time                    time.Time

	text  string
	steps []string // most significant first
	terms []string // sorted and distinct
	// duplicateKey is equal for near-duplicate prompts. It is 0 for a prompt without terms, such as "yes".
	duplicateKey int64
}

// NewEntry returns the Entry for t. ok is false if t says nothing about repeats: a shell
// routine, a session command, or a bare reply with no significant step.
func NewEntry(t turn.Turn) (entry Entry, ok bool) {
	text, hasPaste := matcher.ExtractTypedPrompt(t)
	if text == "" && !hasPaste {
		return entry, false
	}
	if text == "" {
		text = "[paste] " + display.FormatLine(t.Prompt, maxPasteLength)
	} else if hasPaste {
		text += " [paste]"
	}
	entry = Entry{ID: t.ID, Agent: t.Agent, Session: t.Session, Project: t.Project, Time: t.Time, steps: selectMainSteps(t.Calls)}
	entry.text = truncateMiddle(sanitizeText(text), maxTextTokens)
	entry.terms, entry.duplicateKey = extractTerms(entry.text)
	return entry, len(entry.terms) > 0 || len(entry.steps) > 0
}

// sanitizeText returns text as one redacted line. It removes each @, which would make an agent attach the file that follows.
func sanitizeText(text string) string {
	return display.EscapeText(strings.Join(strings.Fields(strings.ReplaceAll(redact.Text(text), "@", " ")), " "))
}

// extractTerms returns the content stems of text, and a key that ignores word order, inflection, numbers and politeness.
func extractTerms(text string) (terms []string, duplicateKey int64) {
	const negations = "no not nor never dont doesnt didnt isnt cant cannot wont shouldnt without instead pas ne nie nicht kein keine nunca jamais"
	var qualifiers []string
	for _, word := range nlp.Split(text) {
		switch {
		case word.Kind == nlp.Number:
		case word.Kind != nlp.Stop:
			terms = append(terms, word.Stem)
		case wordlist.Has(negations, word.Stem) || strings.ContainsFunc(word.Stem, func(r rune) bool { return r > 'z' }):
			// Outside ASCII every stop word is kept, because negation is often a particle or an ending.
			qualifiers = append(qualifiers, word.Stem)
		}
	}
	if len(terms) == 0 {
		return nil, 0
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	return terms, codec.Hash(append(qualifiers, terms...)...)
}

// selectMainSteps returns the templates of the steps that say most about the purpose of calls.
func selectMainSteps(calls []turn.Call) []string {
	var steps []step.Step
	for _, call := range calls {
		for _, s := range step.ParseCall(call) {
			isListed := slices.ContainsFunc(steps, func(other step.Step) bool { return other.Template == s.Template })
			if rankStep(s) > 0 && !isListed && (!s.Failed || call.Tool == turn.Shell) {
				steps = append(steps, s)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step.Step) int { return cmp.Compare(rankStep(b), rankStep(a)) })
	var templates []string
	for _, s := range steps[:min(len(steps), maxStepCount)] {
		templates = append(templates, display.FormatLine(sanitizeText(s.Template), maxStepLength))
	}
	return templates
}

// rankStep returns a higher value for a more significant step, and 0 for one that occurs in any kind of work.
func rankStep(s step.Step) int {
	program, arguments, _ := strings.Cut(s.Template, " ")
	switch {
	case s.Class == step.Checks, s.Template == "git add":
		return 0
	case s.Class == step.Effect && arguments != "":
		return 4
	case s.Class == step.Reads && (arguments == "" || program == "git"):
		return 0
	case s.Class == step.Reads:
		return 3
	case s.Class == step.Edits && arguments != "":
		return 2
	}
	return 1
}
