package main

import (
	"math"
	"reflect"
	"testing"

	"spotter/bench/corpus"
	"spotter/matcher/model"
)

func TestFitRecoversClassFrequencies(t *testing.T) {
	var examples []example
	for _, developer := range []string{"a", "b", "c"} {
		for class, weight := range []float64{100, 300} {
			examples = append(examples, example{[]model.Feature{model.Bias()}, class, weight, &dataset{developer: developer}})
		}
	}
	weights, err := fit(examples, 2, 0.01)
	if err != nil {
		t.Fatal(err)
	}
	original := model.Active
	t.Cleanup(func() { model.Active = original })
	model.Active = new(model.Set)
	model.Active.Weights[model.Typed] = weights
	if got := new(model.Vector).Predict(model.Typed); math.Abs(got-0.75) > 0.01 {
		t.Errorf("probability = %v, expected 0.75", got)
	}
}

func TestFoldsKeepADevelopersHistoriesTogether(t *testing.T) {
	var datasets []*dataset
	for _, name := range []string{"web-app", "a", "b", "c", "web-app-late"} {
		datasets = append(datasets, newDataset(corpus.History{Name: name, Entries: make([]corpus.Entry, 1)}, nil, true))
	}
	if folds := assignFolds(datasets); !reflect.DeepEqual(folds, map[string]int{"web-app": 0, "a": 1, "b": 2, "c": 3}) {
		t.Errorf("folds = %v", folds)
	}
}

func TestAnnotationsReferToSpansOfThePrompt(t *testing.T) {
	entries := []corpus.Entry{{Name: "t1", RawPrompt: "fix it, use pnpm\nError: x", ID: 1}}
	got, err := parseAnnotations("t1 task:fix-ci pasted@2-2 rule:pnpm@8-16\n", entries)
	expected := []corpus.Annotation{{Class: corpus.Task, TaskKey: "fix-ci", PastedLines: []string{"Error: x"}, Instructions: []corpus.Instruction{{Key: "pnpm", Text: "use pnpm"}}}}
	if err != nil || !reflect.DeepEqual(got, expected) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, line := range []string{"t2 work", "t1 work pasted@2-3", "t1 work rule:x@8-99"} {
		if _, err := parseAnnotations(line, entries); err == nil {
			t.Errorf("%q gave no error", line)
		}
	}
}
