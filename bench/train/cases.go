package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/bench/corpus"
	"spotter/matcher/model"
)

// labelledCase is one input of a decision that is fitted independently of the histories.
type labelledCase struct {
	theme         int // cases of one theme are held out together
	subject, text string
	expected      bool
	predict       func() bool // runs the shipped code; the first prediction is about its best candidate
}

// caseGroup is a subject, such as a rule, with its positive and negative examples.
type caseGroup struct {
	theme   int
	subject string
	cases   []labelledCase // without predict
}

// independentDecisions lists the decisions with their own example files.
var independentDecisions = []struct {
	decision model.Decision
	penalty  float64
	// bind returns the cases of a group with their predict functions.
	bind func(caseGroup) ([]labelledCase, error)
}{
	{model.RuleCoverage, 1, bindRuleCases},
	{model.SkillCoverage, 1, bindSkillCases},
	{model.RoutineWorth, 3, bindRoutineCases},
}

// parseCaseGroups reads lines of these forms, in which \n is a line break:
//
//	## THEME
//	= SUBJECT
//	+ POSITIVE ¦ POSITIVE
//	- NEGATIVE ¦ NEGATIVE
func parseCaseGroups(text string) ([]caseGroup, error) {
	var groups []caseGroup
	theme := 0
	for line := range strings.Lines(text) {
		switch marker, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case marker == "" || marker == "#":
		case marker == "##":
			theme++
		case marker == "=":
			groups = append(groups, caseGroup{theme: theme, subject: rest})
		case (marker == "+" || marker == "-") && len(groups) > 0:
			g := &groups[len(groups)-1]
			for item := range strings.SplitSeq(rest, " ¦ ") {
				g.cases = append(g.cases, labelledCase{theme: theme, subject: g.subject, text: strings.ReplaceAll(item, `\n`, "\n"), expected: marker == "+"})
			}
		default:
			return nil, fmt.Errorf("line %q is no theme, subject or example of a subject", line)
		}
	}
	return groups, nil
}

func loadCases(decision model.Decision, bind func(caseGroup) ([]labelledCase, error)) ([]labelledCase, error) {
	text, err := trainingFiles.ReadFile("examples/" + decision.String() + ".cases")
	if err != nil {
		return nil, fmt.Errorf("read examples: %w", err)
	}
	groups, err := parseCaseGroups(string(text))
	if err != nil {
		return nil, fmt.Errorf("parse examples: %w", err)
	}
	var cases []labelledCase
	for _, g := range groups {
		bound, err := bind(g)
		if err != nil {
			return nil, fmt.Errorf("prepare %q: %w", g.subject, err)
		}
		cases = append(cases, bound...)
	}
	return cases, nil
}

// traceCases returns the classifier inputs of cases: each candidate of a negative case, and the best one of a positive case.
func traceCases(decision model.Decision, cases []labelledCase) []example {
	var examples []example
	model.Active.Weights[decision] = newUntrainedSet().Weights[decision]
	for _, c := range cases {
		source, start := &dataset{developer: fmt.Sprint(c.theme)}, len(examples)
		model.Active.Trace = func(traced model.Decision, features []model.Feature, _ []model.Subject) {
			if traced == decision && !c.expected {
				examples = append(examples, example{features, 0, 1, source})
			} else if traced == decision && len(examples) == start {
				examples = append(examples, example{features, 1, 1, source})
			}
		}
		c.predict()
	}
	model.Active.Trace = nil
	return examples
}

// crossValidateCases prints the scores of decision on cases, each predicted without the examples of its theme.
func crossValidateCases(decision model.Decision, penalty float64, cases []labelledCase) (err error) {
	counts := map[[2]bool]int{} // by expected and predicted value
	for fold := range foldCount {
		isHeldOut := func(c labelledCase) bool { return c.theme%foldCount == fold }
		if model.Active.Weights[decision], err = fit(traceCases(decision, slices.DeleteFunc(slices.Clone(cases), isHeldOut)), 2, penalty); err != nil {
			return err
		}
		for _, c := range cases {
			if !isHeldOut(c) {
				continue
			}
			predicted := c.predict()
			if counts[[2]bool{c.expected, predicted}]++; predicted != c.expected {
				fmt.Printf("%s: %t for %q and %q\n", decision, predicted, c.subject, c.text)
			}
		}
	}
	hits, falsePositives, misses := counts[[2]bool{true, true}], counts[[2]bool{false, true}], counts[[2]bool{true, false}]
	fmt.Printf("%-15s precision %s  recall %s  accuracy %s\n", decision, corpus.FormatRatio(hits, hits+falsePositives),
		corpus.FormatRatio(hits, hits+misses), corpus.FormatRatio(len(cases)-falsePositives-misses, len(cases)))
	return nil
}

// trainIndependent fits each of independentDecisions and writes its weights to directory, or cross-validates it if isValidation is true.
func trainIndependent(isValidation bool, directory string) error {
	for _, d := range independentDecisions {
		cases, err := loadCases(d.decision, d.bind)
		if err == nil && isValidation {
			err = crossValidateCases(d.decision, d.penalty, cases)
		} else if err == nil {
			var weights model.Weights
			if weights, err = fit(traceCases(d.decision, cases), 2, d.penalty); err == nil {
				err = os.WriteFile(filepath.Join(directory, d.decision.String()+".bin"), []byte(weights), 0o644)
			}
		}
		if err != nil {
			return fmt.Errorf("train %s: %w", d.decision, err)
		}
	}
	return nil
}
