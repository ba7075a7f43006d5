package feature

import (
	"slices"
	"strings"
	"sync"

	"spotter/internal/pattern"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// These tokens of a signature are stored values.
const (
	categoryPrefix = "#"
	commandPrefix  = "/"
	stepSeparator  = "→" // between the steps of a workflow
)

// ComputeSignature returns the terms and steps that most of requests have, in order of first occurrence.
func ComputeSignature(requests []*Request) pattern.Signature {
	var termSets, stepSets [][]string
	for _, r := range requests {
		stepSets = append(stepSets, r.listTemplates())
		switch {
		case r.category() != noCategory:
			termSets = append(termSets, append([]string{categoryPrefix + r.category().String()}, r.Stems...))
		case r.IsSlashCommand:
			termSets = append(termSets, []string{commandPrefix + r.Command})
		case !r.IsRoutine:
			termSets = append(termSets, r.Stems)
		}
	}
	return pattern.Signature{Terms: selectMajority(termSets), Steps: selectMajority(stepSets)}
}

// selectMajority returns the items that more than half of sets contain.
func selectMajority(sets [][]string) []string {
	var majority []string
	for _, set := range sets[:(len(sets)+1)/2] {
		for _, item := range set {
			if !slices.Contains(majority, item) && 2*countFunc(sets, func(other []string) bool { return slices.Contains(other, item) }) > len(sets) {
				majority = append(majority, item)
			}
		}
	}
	return majority
}

// JoinSignatures returns the signature of a workflow whose steps have these signatures.
func JoinSignatures(signatures []pattern.Signature) pattern.Signature {
	var joined pattern.Signature
	for i, signature := range signatures {
		if i > 0 {
			joined.Terms, joined.Steps = append(joined.Terms, stepSeparator), append(joined.Steps, stepSeparator)
		}
		joined.Terms, joined.Steps = append(joined.Terms, signature.Terms...), append(joined.Steps, signature.Steps...)
	}
	return joined
}

// taskSignature is one task's signature, split into category, command, terms and step templates.
type taskSignature struct {
	category category
	command  string
	words    []string
	steps    []string
}

func parseTaskSignature(signature pattern.Signature) taskSignature {
	parsed := taskSignature{steps: signature.Steps}
	for _, word := range signature.Terms {
		// A rule's practice has the prefix of a category, and stays a term.
		if name, ok := strings.CutPrefix(word, categoryPrefix); ok && parseCategory(name) != noCategory {
			parsed.category = parseCategory(name)
		} else if name, ok := strings.CutPrefix(word, commandPrefix); ok {
			parsed.command = name
		} else {
			parsed.words = append(parsed.words, word)
		}
	}
	return parsed
}

// parseSignature reverses JoinSignatures.
func parseSignature(signature pattern.Signature) []taskSignature {
	var parts []taskSignature
	for {
		w, s := slices.Index(signature.Terms, stepSeparator), slices.Index(signature.Steps, stepSeparator)
		if w < 0 || s < 0 {
			return append(parts, parseTaskSignature(signature))
		}
		parts = append(parts, parseTaskSignature(pattern.Signature{Terms: signature.Terms[:w], Steps: signature.Steps[:s]}))
		signature = pattern.Signature{Terms: signature.Terms[w+1:], Steps: signature.Steps[s+1:]}
	}
}

// filterSteps returns the templates whose kind is greater than threshold.
func (s taskSignature) filterSteps(threshold stepKind) []string {
	return slices.DeleteFunc(slices.Clone(s.steps), func(template string) bool {
		return strings.HasSuffix(template, step.InlineSuffix) || classifyTemplate(template) <= threshold
	})
}

// templateKinds caches classifyTemplate, since many signatures have the same few templates.
var templateKinds sync.Map

// classifyTemplate returns the kind of a step of which only the template is known.
func classifyTemplate(template string) stepKind {
	if cached, ok := templateKinds.Load(template); ok {
		return cached.(stepKind)
	}
	s := step.Step{Template: template, Class: step.Edits}
	if !strings.HasPrefix(template, step.EditSource+" ") {
		s.Class = step.Effect
		if steps := step.ParseCall(turn.Call{Tool: turn.Shell, Target: template}); len(steps) == 1 && steps[0].Template == template {
			s.Class = steps[0].Class
		}
	}
	templateKinds.Store(template, classifyStep(s))
	return classifyStep(s)
}

// IsSamePattern reports whether two signatures identify the same pattern. It
// preserves ids and decisions, so it does not depend on trained weights.
func IsSamePattern(a, b pattern.Signature) bool {
	return slices.EqualFunc(parseSignature(a), parseSignature(b), taskSignature.isSameTask)
}

func (s taskSignature) isSameTask(other taskSignature) bool {
	if s.command != "" || other.command != "" {
		return s.command == other.command
	}
	words, steps := compareSets(s.words, other.words), compareSets(s.steps, other.steps)
	if s.category != noCategory && other.category != noCategory {
		return s.category == other.category && (s.category != runChecks || words >= duplicateThreshold || steps >= similarThreshold)
	}
	if words >= duplicateThreshold || steps >= duplicateThreshold && (len(s.words) == 0 || len(other.words) == 0) {
		return true
	}
	if words < similarThreshold && steps < duplicateThreshold {
		return false
	}
	return compareSets(s.filterSteps(auxiliaryStep), other.filterSteps(auxiliaryStep)) >= duplicateThreshold
}

// IsNearDuplicate reports whether two tasks are so similar that one suggestion serves both.
func IsNearDuplicate(a, b pattern.Signature) bool {
	x, y := parseTaskSignature(a), parseTaskSignature(b)
	if x.category != noCategory && y.category != noCategory {
		return x.category == y.category
	}
	if x.isSameTask(y) || compareSets(x.words, y.words) >= similarThreshold && compareSets(x.steps, y.steps) >= similarThreshold {
		return true
	}
	sharesTerm := slices.ContainsFunc(x.words, func(word string) bool { return !isGenericVerb(word) && slices.Contains(y.words, word) })
	return sharesTerm && wordlist.CountShared(x.steps, y.steps) > 0 && compareSets(x.filterSteps(checkStep), y.filterSteps(checkStep)) >= similarThreshold
}

// IsDeliveryVariant reports whether two tasks differ only in how far they take
// a change: commit; commit and push; commit, push and open a pull request.
func IsDeliveryVariant(a, b pattern.Signature) bool {
	x, y := parseTaskSignature(a), parseTaskSignature(b)
	return y.requestsCommit() && (x.requestsCommit() || x.category == push && y.category != commit)
}

func (s taskSignature) requestsCommit() bool {
	return s.category == commit || s.category == commitAndPush || s.category == openPR && slices.Contains(s.words, "commit")
}
