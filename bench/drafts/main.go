// Command drafts replays a history and prints the draft of every pattern that
// becomes ready, or of every labelled one, each after its id and before its evidence, for grading.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"spotter/bench/corpus"
	"spotter/internal/app"
	"spotter/internal/project"
	"spotter/store"
)

func main() {
	isFirst := flag.Bool("first", false, "draft each pattern when it first becomes ready, instead of after its last run")
	usesLabels := flag.Bool("labels", false, "draft each pattern that is labelled as worth a suggestion, instead of those that the matcher finds")
	flag.Parse()
	if flag.NArg() != 1 || *isFirst && *usesLabels {
		fmt.Fprintln(os.Stderr, "usage: drafts [-first | -labels] FILE.turns.jsonl")
		os.Exit(2)
	}
	var err error
	if *usesLabels {
		err = printLabelDrafts(flag.Arg(0))
	} else {
		err = printDrafts(flag.Arg(0), *isFirst)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "drafts:", err)
		os.Exit(1)
	}
}

func printLabelDrafts(path string) error {
	history, err := corpus.ReadHistory(path)
	if err != nil {
		return err
	}
	return corpus.AssertLabels(history, func(application *app.App, p store.Pattern, labelKey string) error {
		text, err := formatDraft(application, p, fmt.Sprintf("%s label=%q", p.ID, labelKey))
		if err != nil {
			// A refusal, such as that of a sentence with a secret, is this label's result.
			text = fmt.Sprintf("======== %s label=%q error=%q\n\n", p.ID, labelKey, err)
		}
		fmt.Print(text)
		return nil
	})
}

func printDrafts(path string, isFirst bool) error {
	entries, err := corpus.ReadEntries(path)
	if err != nil {
		return err
	}
	textByID, lastRunTimeByID := map[string]string{}, map[string]time.Time{}
	suggestions, err := corpus.ReplayAndVisit(entries, func(application *app.App, p store.Pattern) (err error) {
		// The newest run can still gain follow-up turns, so it is drafted again for an hour.
		if textByID[p.ID] == "" || !isFirst && (p.Runs.LastTime().After(lastRunTimeByID[p.ID]) || application.Now().Sub(p.Runs.LastTime()) < time.Hour) {
			lastRunTimeByID[p.ID] = p.Runs.LastTime()
			textByID[p.ID], err = formatDraft(application, p, p.ID)
		}
		return err
	})
	for _, s := range suggestions {
		fmt.Print(textByID[s.ID])
	}
	return err
}

// formatDraft returns a header line with title, and the standard output of `draft --preview --evidence`, or the sentence and evidence of a rule.
func formatDraft(application *app.App, p store.Pattern, title string) (string, error) {
	var text, evidence string
	var isThin bool
	if p.Kind.IsSavedAsRule() {
		r, err := application.DraftRule(project.Location{}, p, nil)
		if err != nil {
			return "", err
		}
		text, evidence, isThin = r.Sentence+"\n", r.FormatEvidence(), r.IsThin
	} else {
		s, err := application.DraftSkill(project.Location{}, p, app.SkillOptions{})
		if err != nil {
			return "", err
		}
		text, evidence, isThin = s.Markdown(), s.FormatEvidence(), s.IsThin
	}
	return fmt.Sprintf("======== %s kind=%s name=%q thin=%t\n%s\n%s\n", title, p.Kind, p.Name, isThin, text, evidence), nil
}
