package draft

import (
	"slices"
	"strconv"
	"strings"

	"spotter/internal/step"
)

// Grouping actions by template alone can split one step or merge distinct steps. The
// functions in this file adjust the action keys by comparing the runs.

// mergeTargetKeys gives one key to templates that differ across runs only in their last word, such as
// `./deploy.sh staging` and `./deploy.sh prod`, because that word is a value.
func mergeTargetKeys(runs [][]action) {
	stems := countRunsByKey(runs, func(a action) []string { return []string{getTemplateStem(a)} })
	templates := countRunsByKey(runs, func(a action) []string { return []string{getTemplateStem(a) + "\n" + a.Template} })
	// If the run counts of a stem's templates sum to more than the stem's run count, some run uses two of the templates.
	sums := map[string]int{}
	for key, count := range templates {
		stem, _, _ := strings.Cut(key, "\n")
		sums[stem] += count
	}
	forEachAction(runs, func(a *action) {
		if stem := getTemplateStem(*a); stem != "" && sums[stem] == stems[stem] && templates[stem+"\n"+a.Template] < stems[stem] {
			a.Template, a.key = stem, stem
		}
	})
}

// getTemplateStem returns the template of a without its script operands or its
// trailing environment name, or "" if it has neither.
func getTemplateStem(a action) string {
	if a.Command == "" || !strings.HasPrefix(a.key, a.Template+"\x00") {
		return ""
	}
	if program, _, _ := strings.Cut(a.Template, " "); strings.Contains(program, ".") && program != "manage.py" {
		return program
	}
	if end := strings.LastIndexAny(a.Template, " :-_"); end > 0 && isEnvironment(a.Template[end+1:]) {
		return a.Template[:end]
	}
	return ""
}

// assignSharedFileKeys assigns a separate key to the edits of each file that a supermajority of runs edit.
func assignSharedFileKeys(runs [][]action) {
	edited := countRunsByKey(runs, func(a action) []string {
		if a.Class != step.Edits {
			return nil
		}
		return []string{a.File}
	})
	forEachAction(runs, func(a *action) {
		if a.Class == step.Edits && a.File != "" && isSupermajority(edited[a.File], len(runs)) {
			a.key = step.EditSource + " " + a.File
		}
	})
}

// splitVariants assigns separate keys to commands with one template that co-occur in a majority of runs, such as `git push
// origin main` and `git push origin v1.2`. A variant's key consists of its words that a majority of runs use.
func splitVariants(runs [][]action) {
	listWords := func(a action) (words []string) {
		if a.Failed || a.Class == step.Edits {
			return nil
		}
		for _, t := range append(slices.Clip(a.tokens), step.Token{Text: "cd " + a.Dir}) {
			if !isOmitted(t) && !isCountFlag(t.Text) {
				words = append(words, a.key+"\n"+t.Text)
			}
		}
		return words
	}
	runCountByWord := countRunsByKey(runs, listWords)
	getVariantKey := func(a action) string {
		words := slices.DeleteFunc(listWords(a), func(word string) bool { return !isMajority(runCountByWord[word], len(runs)) })
		return a.key + "\x00" + strings.Join(words, " ")
	}
	variants := countRunsByKey(runs, func(a action) []string { return []string{getVariantKey(a)} })
	cooccurrenceCounts := map[string]int{}
	for _, run := range runs {
		found := map[string][]string{}
		for _, a := range run {
			if variant := getVariantKey(a); !a.Failed && isMajority(variants[variant], len(runs)) && !slices.Contains(found[a.key], variant) {
				found[a.key] = append(found[a.key], variant)
				if len(found[a.key]) == 2 {
					cooccurrenceCounts[a.key]++
				}
			}
		}
	}
	forEachAction(runs, func(a *action) {
		if isMajority(cooccurrenceCounts[a.key], len(runs)) {
			a.key = getVariantKey(*a)
		}
	})
}

// numberRepeatedSteps assigns a numbered key to each side-effecting step that a
// supermajority of runs repeat after a different one.
func numberRepeatedSteps(runs [][]action) {
	repeatsByKey := map[string][]*action{}
	for _, run := range runs {
		occurrenceCounts, previous := map[string]int{}, ""
		for i, a := range run {
			if a.Class == step.Effect && !a.Failed && a.key != previous {
				occurrenceCounts[a.key]++
				if occurrenceCounts[a.key] > 1 {
					key := a.key + "\x00" + strconv.Itoa(occurrenceCounts[a.key])
					repeatsByKey[key] = append(repeatsByKey[key], &run[i])
				}
				previous = a.key
			}
		}
	}
	for key, actions := range repeatsByKey {
		if len(actions) > 1 && isSupermajority(len(actions), len(runs)) {
			for _, a := range actions {
				a.key = key
			}
		}
	}
}
