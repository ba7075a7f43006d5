package main

import (
	"fmt"
	"slices"

	"spotter/matcher/model"
	"spotter/matcher/rules"
)

// loadPracticeExamples returns the model-written clauses as examples of model.Practice.
func loadPracticeExamples() ([]example, error) {
	cases, err := loadCases(model.Practice, func(g caseGroup) ([]labelledCase, error) {
		if !slices.Contains(rules.PracticeNames(), g.subject) {
			return nil, fmt.Errorf("no practice is named %q", g.subject)
		}
		return g.cases, nil
	})
	if err != nil {
		return nil, err
	}
	examples := make([]example, len(cases))
	model.Active = newUntrainedSet()
	for i, c := range cases {
		// The clauses are independent of each other, so each counts as one developer.
		examples[i] = example{weight: 1, source: &dataset{developer: fmt.Sprint("clause ", i)}}
		if c.expected {
			examples[i].class = slices.Index(rules.PracticeNames(), c.subject)
		}
		model.Active.Trace = func(_ model.Decision, features []model.Feature, _ []model.Subject) { examples[i].features = features }
		rules.ClassifyPractice(c.text)
	}
	return examples, nil
}
