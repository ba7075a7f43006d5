package main

import (
	"math"
	"slices"
	"strings"

	"spotter/bench/corpus"
	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/model"
	"spotter/matcher/rules"
)

// target is the label of an example. An example of weight 0 is left out.
type target struct {
	class  int
	weight float64
}

func newBinaryTarget(isTrue bool) target {
	if isTrue {
		return target{1, 1}
	}
	return target{0, 1}
}

// findTarget returns the label of a prediction about subjects.
func (d *dataset) findTarget(decision model.Decision, subjects []model.Subject) target {
	switch decision {
	case model.CommonRule, model.CommonTask:
		if d.isReal {
			return target{}
		}
		if decision == model.CommonRule {
			return d.findTarget(model.Instruction, subjects)
		}
		return d.findTarget(model.Reusable, subjects)
	case model.TaskConfidence:
		return d.findClusterTarget(pattern.Task, subjects)
	case model.RuleConfidence:
		return d.findClusterTarget(pattern.Rule, subjects)
	}
	if slices.ContainsFunc(subjects, func(s model.Subject) bool { return !isLabelled(d.getAnnotation(s), decision) }) {
		return target{}
	}
	first, a := subjects[0], d.getAnnotation(subjects[0])
	isTask := a.Class == corpus.Task || d.findSharedLabel(pattern.Task, first) == certainLabel
	switch decision {
	case model.Typed:
		return d.findTypedTarget(first)
	case model.Instruction:
		if len(a.Instructions) == 0 && d.findSharedLabel(pattern.Rule, first) == certainLabel {
			return target{} // one of its clauses is an instruction, but not which
		}
		key := d.findRuleKey(first)
		t := newBinaryTarget(key != "")
		if key != "" {
			// One developer's most frequent rule must not define what an instruction is.
			t.weight = min(1, math.Sqrt(4/float64(d.mentionCounts[key])))
		}
		return t
	case model.Practice:
		return target{findClass(rules.PracticeNames(), d.findRuleKey(first)), 1}
	case model.Continuation:
		return newBinaryTarget(a.Class == corpus.Reply && !isTask)
	case model.Reusable:
		return newBinaryTarget(isTask)
	case model.Category:
		return target{findClass(feature.CategoryNames(), a.TaskKey), 1}
	case model.SameTask:
		if a.Class == corpus.Other {
			return newBinaryTarget(false)
		}
		return d.findPairTarget(pattern.Task, subjects, a.TaskKey, d.getAnnotation(subjects[1]).TaskKey)
	default:
		return d.findPairTarget(pattern.Rule, subjects, d.findRuleKey(first), d.findRuleKey(subjects[1]))
	}
}

// findTypedTarget labels s, which is a line or the text after a colon in one, as typed or not.
func (d *dataset) findTypedTarget(s model.Subject) target {
	a, prompt, prefix := d.getAnnotation(s), d.Entries[s.Turn-1].Prompt, normalizePrefix(s.Text)
	isSuffix := strings.Contains(nlp.Normalize(prompt), ": "+prefix)
	isPasted := slices.ContainsFunc(a.PastedLines, func(line string) bool {
		return normalizePrefix(line) == prefix || isSuffix && strings.Contains(line, prefix)
	})
	t := newBinaryTarget(a.Class != corpus.Generated && !isPasted)
	// A long log is one piece of evidence, not one for each of its lines.
	t.weight = min(1, 4/float64(1+strings.Count(prompt, "\n")))
	if isSuffix && d.isReal {
		t.weight /= 10 // real annotations mark whole lines, so a pasted suffix is often labelled as typed
	}
	return t
}

// unspecifiedKey is the key of a task or rule whose category or practice is not labelled.
const unspecifiedKey = "repeated"

// isLabelled reports whether a determines the label of decision.
func isLabelled(a corpus.Annotation, decision model.Decision) bool {
	switch decision {
	case model.Typed:
		return a.Class != "" && (a.Class != corpus.Other || len(a.Instructions)+len(a.PastedLines) > 0)
	case model.Practice:
		return a.Class != "" && !slices.ContainsFunc(a.Instructions, func(i corpus.Instruction) bool { return i.Key == unspecifiedKey })
	case model.Continuation, model.Reusable:
		return a.Class != "" && a.Class != corpus.Other
	case model.Category:
		return a.Class != "" && a.Class != corpus.Other && a.TaskKey != unspecifiedKey
	default:
		return a.Class != ""
	}
}

func (d *dataset) getAnnotation(s model.Subject) corpus.Annotation { return d.annotations[s.Turn-1] }

// normalizePrefix returns the start of a line, which redaction and truncation rarely change.
func normalizePrefix(line string) string {
	line = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(nlp.Normalize(line)), `\`))
	return line[:min(len(line), 20)]
}

// findRuleKey returns the key of the instruction that covers half of the clause s, or half of which it covers.
func (d *dataset) findRuleKey(s model.Subject) string {
	prompt := nlp.Normalize(d.Entries[s.Turn-1].RawPrompt)
	clauseStart := strings.Index(prompt, s.Text)
	for _, instruction := range d.getAnnotation(s).Instructions {
		text := nlp.Normalize(instruction.Text)
		start := strings.Index(prompt, text)
		overlap := min(start+len(text), clauseStart+len(s.Text)) - max(start, clauseStart)
		if strings.Contains(s.Text, text) || clauseStart >= 0 && 2*overlap >= min(len(text), len(s.Text)) {
			return instruction.Key
		}
	}
	return ""
}

type labelCertainty int

const (
	noLabel labelCertainty = iota
	maybeLabel
	certainLabel
)

// findSharedLabel returns the certainty of the best label of this kind that contains all subjects.
func (d *dataset) findSharedLabel(kind pattern.Kind, subjects ...model.Subject) labelCertainty {
	best := noLabel
	for _, name := range d.labelNames[subjects[0].Turn-1] {
		if d.Labels[name].Kind == kind && !slices.ContainsFunc(subjects, func(s model.Subject) bool { return !slices.Contains(d.labelNames[s.Turn-1], name) }) {
			if !d.Labels[name].IsMaybe {
				return certainLabel
			}
			best = maybeLabel
		}
	}
	return best
}

// findPairTarget labels two subjects, whose annotations have these keys, as the same pattern or not. It leaves out
// two that are both no pattern, so that the classifier learns similarity and leaves worth to the cluster's confidence.
func (d *dataset) findPairTarget(kind pattern.Kind, subjects []model.Subject, firstKey, secondKey string) target {
	shared := d.findSharedLabel(kind, subjects...)
	switch {
	case firstKey != "" && firstKey == secondKey, shared == certainLabel && kind == pattern.Task:
		return target{1, 1}
	case shared != noLabel, firstKey == "" && secondKey == "":
		return target{}
	}
	return target{0, 1}
}

// maybeWeight is the weight of a cluster whose label is a "maybe", which counts as right.
const maybeWeight = 0.1

// findClusterTarget labels a suggestion with this evidence as right or wrong.
func (d *dataset) findClusterTarget(kind pattern.Kind, subjects []model.Subject) target {
	var evidence []string
	for _, s := range subjects {
		evidence = append(evidence, d.Entries[s.Turn-1].Name)
	}
	// The decision matters most while a cluster is small, and a large one is evaluated many times.
	weight := 1 / float64(max(len(evidence)-pattern.MinRunCount+1, 1))
	result := target{0, weight}
	for _, label := range d.Labels {
		if label.Kind == kind && label.Contains(evidence) {
			if !label.IsMaybe {
				return target{1, weight}
			}
			result = target{1, weight * maybeWeight}
		}
	}
	return result
}
