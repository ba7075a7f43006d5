// Command replay feeds a history through the shipped recorder, matcher and store,
// and prints each pattern when it first becomes ready. Given a directory of
// labelled histories, it prints their precision and recall instead. With -digest or
// -proposals it runs either half of `spotter discover` on the history.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"spotter/bench/corpus"
	"spotter/internal/discover"
)

func main() {
	shouldPrintDigest := flag.Bool("digest", false, "print what `spotter discover --digest` would for the history")
	proposalsFile := flag.String("proposals", "", "print the suggestions after the proposals in this `file` are stored")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: replay [-digest | -proposals FILE] FILE.turns.jsonl\n       replay CORPUS_DIRECTORY")
	}
	if flag.Parse(); flag.NArg() != 1 || *shouldPrintDigest && *proposalsFile != "" {
		flag.Usage()
		os.Exit(2)
	}
	run := printSuggestions
	if *shouldPrintDigest {
		run = printDigest
	} else if *proposalsFile != "" {
		run = func(path string) error { return printSuggestionsWithProposals(path, *proposalsFile) }
	} else if info, err := os.Stat(flag.Arg(0)); err == nil && info.IsDir() {
		run = printScores
	}
	if err := run(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func printDigest(path string) error {
	entries, err := corpus.ReadEntries(path)
	if err != nil {
		return err
	}
	digest, err := corpus.BuildDigest(entries)
	if err != nil {
		return err
	}
	_, err = fmt.Print(digest)
	return err
}

func printSuggestions(path string) error {
	entries, err := corpus.ReadEntries(path)
	if err != nil {
		return err
	}
	suggestions, err := corpus.Replay(entries)
	if err != nil {
		return err
	}
	return encodeSuggestions(suggestions)
}

func printSuggestionsWithProposals(path, proposalsFile string) error {
	file, err := os.Open(proposalsFile)
	if err != nil {
		return fmt.Errorf("read proposals: %w", err)
	}
	defer file.Close()
	reply, err := discover.ReadReply(file)
	if err != nil {
		return err
	}
	entries, err := corpus.ReadEntries(path)
	if err != nil {
		return err
	}
	suggestions, skipped, err := corpus.ReplayWithProposals(entries, reply)
	if err != nil {
		return err
	}
	for _, proposal := range skipped {
		fmt.Fprintf(os.Stderr, "replay: skipped %q: %s\n", proposal.Title, proposal.Reason)
	}
	return encodeSuggestions(suggestions)
}

func encodeSuggestions(suggestions []corpus.Suggestion) error {
	for _, s := range suggestions {
		if err := json.NewEncoder(os.Stdout).Encode(s); err != nil {
			return fmt.Errorf("print suggestion: %w", err)
		}
	}
	return nil
}

func printScores(directory string) error {
	histories, err := corpus.ReadDirectory(directory)
	if err != nil {
		return err
	}
	report := corpus.Report{}
	for _, h := range histories {
		suggestions, err := corpus.Replay(h.Entries)
		if err != nil {
			return fmt.Errorf("replay %s: %w", h.Name, err)
		}
		report.Add(h, suggestions)
	}
	fmt.Print(report)
	return nil
}
