// Command label prints the suggestions in the data directory, asks whether each is correct, and
// prints their precision. It stores no label and modifies no pattern.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"spotter/bench/corpus"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/store"
)

func main() {
	if len(os.Args) != 1 {
		fmt.Fprintln(os.Stderr, "usage: label (reads the data directory; SPOTTER_HOME names another)")
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "label:", err)
		os.Exit(1)
	}
}

func run() error {
	home, err := config.FindHome()
	if err != nil {
		return err
	}
	return app.OpenAndRun(home, func(application *app.App) error {
		if err := application.Sync(); err != nil {
			return err
		}
		return labelSuggestions(application, os.Stdin, os.Stdout)
	})
}

// label is the user's judgement of one suggestion.
type label struct {
	kind      pattern.Kind
	isCorrect bool
}

func labelSuggestions(application *app.App, in io.Reader, out io.Writer) error {
	patterns, err := application.Store.ListPatterns(store.Filter{}, 0)
	if err != nil {
		return err
	}
	patterns = slices.DeleteFunc(patterns, func(p store.Pattern) bool { return !p.HasHistory() && (!p.IsReady || p.Command != "") })
	if len(patterns) == 0 {
		return errors.New("there are no suggestions yet; `spotter import` reads your past sessions")
	}
	slices.SortFunc(patterns, func(a, b store.Pattern) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), a.SequenceNumber()-b.SequenceNumber())
	})
	var labels []label
	answers := bufio.NewScanner(in)
	for i, p := range patterns {
		fmt.Fprintf(out, "%d of %d: ", i+1, len(patterns))
		if err := printPattern(application, p, out); err != nil {
			return err
		}
		answer := promptAnswer(answers, out)
		if answer == "q" {
			break
		}
		if answer != "s" {
			labels = append(labels, label{p.Kind, answer == "y"})
		}
	}
	printPrecision(labels, out)
	return answers.Err()
}

// printPattern prints a pattern with the requests of its newest runs.
func printPattern(application *app.App, p store.Pattern, out io.Writer) error {
	const width = 100
	fmt.Fprintf(out, "%s %s %s, %s in %s\n", p.Kind, p.ID, display.FormatLine(cmp.Or(p.Name, p.Sentence, p.DisplayText()), width),
		display.FormatCount(p.Count, "time"), display.FormatCount(p.SessionCount, "session"))
	runs, err := application.LoadRuns(p)
	for _, run := range runs[max(len(runs)-pattern.MinRunCount, 0):] {
		var requests []string
		for _, part := range run {
			requests = append(requests, display.FormatLine(cmp.Or(part[0].Prompt, p.DisplayText()), width/len(run)))
		}
		fmt.Fprintf(out, "    %s\n", strings.Join(requests, " → "))
	}
	return err
}

// promptAnswer returns y, n, s or q. The end of the input is q.
func promptAnswer(answers *bufio.Scanner, out io.Writer) string {
	defer fmt.Fprintln(out)
	for {
		fmt.Fprint(out, "Worth suggesting? [y]es, [n]o, [s]kip, [q]uit: ")
		if !answers.Scan() {
			return "q"
		}
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		if slices.Contains([]string{"y", "yes", "n", "no", "s", "skip", "q", "quit"}, answer) {
			return answer[:1]
		}
	}
}

func printPrecision(labels []label, out io.Writer) {
	if len(labels) == 0 {
		fmt.Fprintln(out, "No suggestion was labeled.")
	}
	for _, kind := range []pattern.Kind{pattern.Task, pattern.Workflow, pattern.Rule, "all"} {
		correctCount, labeledCount := 0, 0
		for _, l := range labels {
			if l.kind != kind && kind != "all" {
				continue
			}
			labeledCount++
			if l.isCorrect {
				correctCount++
			}
		}
		if labeledCount > 0 {
			fmt.Fprintf(out, "%-9s precision %s\n", kind, corpus.FormatRatio(correctCount, labeledCount))
		}
	}
}
