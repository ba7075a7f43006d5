package main

import (
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"spotter/matcher"
	"spotter/matcher/feature"
	"spotter/matcher/index"
	"spotter/matcher/model"
	"spotter/matcher/rules"
)

const foldCount = 4

// stages lists the decisions that can be trained together. Each stage's features use the earlier stages' classifiers.
// Typed occurs twice, because the text after a colon is only classified in a line that counts as typed.
var stages = [][]model.Decision{
	{model.Typed}, {model.Typed}, {model.Instruction}, {model.CommonRule, model.Practice, model.Continuation}, {model.Reusable, model.CommonTask, model.Category},
	{model.SameTask, model.SameRule}, {model.TaskConfidence, model.RuleConfidence},
}

// penalties holds the strength of each decision's L2 penalty.
var penalties = [model.DecisionCount]float64{
	model.Typed: 2, model.Instruction: 4, model.Practice: 0.5, model.Continuation: 8, model.Reusable: 4, model.Category: 1,
	model.SameTask: 8, model.SameRule: 4, model.TaskConfidence: 2, model.RuleConfidence: 2,
	model.CommonRule: 0.5, model.CommonTask: 0.5,
}

// exampleWeight is the weight of a model-written example, against 1 for a real one.
const exampleWeight = 0.5

func countClasses(decision model.Decision) int {
	switch decision {
	case model.Category:
		return len(feature.CategoryNames())
	case model.Practice:
		return len(rules.PracticeNames())
	default:
		return 2
	}
}

// assignFolds partitions datasets by developer into folds of similar size, real and model-written ones separately.
func assignFolds(datasets []*dataset) map[string]int {
	sizes := map[string]int{}
	for _, d := range datasets {
		sizes[d.developer] += len(d.Entries)
	}
	folds := map[string]int{}
	foldSizes := map[bool][]int{true: make([]int, foldCount), false: make([]int, foldCount)}
	for _, d := range slices.SortedStableFunc(slices.Values(datasets), func(a, b *dataset) int { return sizes[b.developer] - sizes[a.developer] }) {
		if _, isAssigned := folds[d.developer]; !isAssigned {
			fold := slices.Index(foldSizes[d.isReal], slices.Min(foldSizes[d.isReal]))
			folds[d.developer] = fold
			foldSizes[d.isReal][fold] += sizes[d.developer]
		}
	}
	return folds
}

// newUntrainedSet returns classifiers that always predict class 0, so that nothing is clustered or ready.
func newUntrainedSet() *model.Set {
	set := new(model.Set)
	for decision := range model.DecisionCount {
		logitCount := countClasses(decision) - 1
		set.Weights[decision] = model.NewWeights(map[uint32][]float64{model.Bias().ID: slices.Repeat([]float64{-16}, logitCount)})
	}
	return set
}

// train fits every classifier to datasets. A classifier's inputs for one developer come from earlier
// classifiers that were fitted without that developer, so they are as uncertain as for a new user.
func train(datasets []*dataset) (*model.Set, error) {
	folds := assignFolds(datasets)
	// The set with index i < foldCount is fitted without fold i, and the last one to all folds.
	var sets [foldCount + 1]*model.Set
	for i := range sets {
		sets[i] = newUntrainedSet()
	}
	practiceExamples, err := loadPracticeExamples()
	if err != nil {
		return nil, err
	}
	for _, stage := range stages {
		examples := map[model.Decision][]example{}
		for _, d := range datasets {
			if !d.isUnordered || slices.Contains(stage, model.Category) {
				collectExamples(d, *sets[folds[d.developer]], stage, examples)
			}
		}
		var group errgroup.Group
		group.SetLimit(2)
		for _, decision := range stage {
			for fold, set := range sets {
				group.Go(func() (err error) {
					included := slices.DeleteFunc(slices.Clone(examples[decision]), func(e example) bool { return folds[e.source.developer] == fold })
					if decision == model.Practice {
						included = append(included, practiceExamples...)
					}
					if set.Weights[decision], err = fit(included, countClasses(decision), penalties[decision]); err != nil {
						return fmt.Errorf("fit %s: %w", decision, err)
					}
					return nil
				})
			}
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
	return sets[foldCount], nil
}

// collectExamples runs the matcher with set on the turns of d, and appends the labelled input of each prediction of stage to examples.
func collectExamples(d *dataset, set model.Set, stage []model.Decision, examples map[model.Decision][]example) {
	positions := map[string]int{}
	set.Trace = func(decision model.Decision, features []model.Feature, subjects []model.Subject) {
		if !slices.Contains(stage, decision) {
			return
		}
		t := d.findTarget(decision, subjects)
		if t.weight == 0 {
			return
		}
		if !d.isReal {
			t.weight *= exampleWeight
		}
		// A later prediction about the same subjects has seen more of the request, and replaces the earlier one.
		e, key := example{features, t.class, t.weight, d}, fmt.Sprint(decision, subjects)
		if position, ok := positions[key]; ok {
			examples[decision][position] = e
		} else {
			positions[key], examples[decision] = len(examples[decision]), append(examples[decision], e)
		}
	}
	model.Active = &set
	m := matcher.New(index.Memory{})
	for _, t := range d.turns {
		if stage[0] == model.Typed {
			feature.NewPrompt(t)
		} else {
			m.Observe(matcher.Extract(t))
		}
	}
}
