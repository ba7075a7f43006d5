package rules

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"spotter/internal/codec"
	"spotter/internal/turn"
	"spotter/matcher/feature"
)

// These bound the work for one turn.
const (
	maxPromptBytes = 1500
	maxStatements  = 4
)

// TurnFeatures holds the possible standing instructions of one turn.
type TurnFeatures struct {
	project    string
	statements []statement // the most probable first
	mentions   []mention   // one for each statement
}

// Extract finds the statements in prompt, which is that of t, and sets the
// Request and IsOnlyInstruction of prompt. It is safe for concurrent use.
func Extract(t turn.Turn, prompt *feature.Prompt) TurnFeatures {
	text := prompt.Text
	if len(text) > maxPromptBytes {
		// An instruction usually comes first or last.
		text = strings.ToValidUTF8(text[:maxPromptBytes/2]+"\n"+text[len(text)-maxPromptBytes/2:], "")
	}
	clauses := splitClauses(text)
	isReport := prompt.HasPaste || slices.ContainsFunc(clauses, func(c clause) bool {
		return c.tokens.hasStem("bug", "error", "issu", "fail", "break", "still", "problem", "stuck", "wrong")
	})
	var statements []statement
	var request []string
	var work workSet
	hasInstruction := false
	for i, c := range clauses {
		s, ok := parseStatement(t.ID, clauses, i, isReport)
		if ok {
			statements = append(statements, s)
		}
		if ok && s.probability.Float() >= 0.5 {
			hasInstruction = true
		} else if len(s.terms) > 0 || !hasInstruction {
			if request = append(request, c.Text); work.size() < minWorkSize {
				work = work.add(s.terms)
			}
		}
	}
	if prompt.IsOnlyInstruction = hasInstruction && work == 0; hasInstruction && work != 0 {
		prompt.Request = strings.Join(request, ", ")
	}
	slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(b.probability, a.probability) })
	features := TurnFeatures{project: t.Project, statements: statements[:min(len(statements), maxStatements)]}
	for _, s := range features.statements {
		features.mentions = append(features.mentions, mention{
			turnID: t.ID, time: t.Time.Unix(), session: int32(codec.Hash(t.Agent, t.Session)),
			probability: s.probability, work: work &^ workSet(0).add(s.terms),
		})
	}
	return features
}

// minWorkSize is the number of terms after which further clauses no longer describe what a request is for.
const minWorkSize = 3

// workSet is a Bloom filter of the first terms of the request that an instruction accompanies.
type workSet uint64

func (w workSet) add(terms []term) workSet {
	const maxSize = 12 // with more bits set, any two requests would look similar
	for _, t := range terms {
		if w.size() < maxSize {
			w |= 1 << (codec.Hash(string(t)) % 64)
		}
	}
	return w
}

func (w workSet) size() int { return bits.OnesCount64(uint64(w)) }

// isSimilar reports whether two instructions accompanied the same request, which makes them steps of a task.
func (w workSet) isSimilar(other workSet) bool {
	sharedCount := (w & other).size()
	return sharedCount > 1 && 2*sharedCount >= (w|other).size()
}
