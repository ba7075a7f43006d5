// Command train fits the matcher's classifiers and writes their weights, or
// cross-validates them by developer. docs/matching.md describes the data.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"spotter/bench/corpus"
	"spotter/matcher/model"
)

func main() {
	isValidation := flag.Bool("validate", false, "print cross-validated scores, and write no weights")
	outputDirectory := flag.String("output", filepath.FromSlash("matcher/model/weights"), "the `directory` for the weights")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: train [-validate] [-output DIRECTORY] [CORPUS_DIRECTORY]\nWithout a corpus, only the coverage and routine decisions are fitted.")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *isValidation, *outputDirectory); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(corpusDirectory string, isValidation bool, outputDirectory string) error {
	if corpusDirectory == "" {
		return trainIndependent(isValidation, outputDirectory)
	}
	datasets, err := loadDatasets(corpusDirectory)
	if err != nil {
		return err
	}
	if isValidation {
		if err := trainIndependent(isValidation, outputDirectory); err != nil {
			return err
		}
		return crossValidate(datasets)
	}
	// The cases of the independent decisions are parsed with the other classifiers.
	if model.Active, err = train(datasets); err != nil {
		return err
	}
	if err := writeWeights(model.Active, outputDirectory); err != nil {
		return err
	}
	return trainIndependent(isValidation, outputDirectory)
}

func writeWeights(set *model.Set, directory string) error {
	for _, decision := range slices.Concat(stages...) {
		if err := os.WriteFile(filepath.Join(directory, decision.String()+".bin"), []byte(set.Weights[decision]), 0o644); err != nil {
			return fmt.Errorf("write weights: %w", err)
		}
	}
	return nil
}

// originalHistories lists the histories from which the step kinds, the topics and the categories were derived.
var originalHistories = []string{"agent-docs", "bun-tool", "go-cli-a", "go-cli-b", "go-server", "go-tool-ja", "mac-app", "ts-cli", "web-app"}

// crossValidate replays each history through the shipped pipeline with classifiers that were trained without its developer.
func crossValidate(datasets []*dataset) error {
	folds := assignFolds(datasets)
	all, later, written := corpus.Report{}, corpus.Report{}, corpus.Report{}
	for fold := range foldCount {
		isHeldOut := func(d *dataset) bool { return folds[d.developer] == fold }
		set, err := train(slices.DeleteFunc(slices.Clone(datasets), isHeldOut))
		if err != nil {
			return err
		}
		model.Active = set
		for _, d := range datasets {
			if !isHeldOut(d) || d.isUnordered {
				continue
			}
			suggestions, err := corpus.Replay(d.Entries)
			if err != nil {
				return fmt.Errorf("replay %s: %w", d.Name, err)
			}
			if !d.isReal {
				written.Add(d.History, suggestions)
				continue
			}
			fmt.Printf("%-20s %s\n", d.Name, d.Score(suggestions, corpus.Kinds...))
			if all.Add(d.History, suggestions); !slices.Contains(originalHistories, d.Name) {
				later.Add(d.History, suggestions)
			}
		}
	}
	fmt.Printf("\nAll real histories\n%s\nReal histories that shaped no word list\n%s\nModel-written histories\n%s", all, later, written)
	return nil
}
