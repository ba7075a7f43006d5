package draft

import (
	"cmp"
	"maps"
	"slices"

	"spotter/internal/step"
	"spotter/internal/turn"
)

// sharedStep groups the actions of all runs that have the same key.
type sharedStep struct {
	// actions are the successful actions, oldest first.
	actions []action
	// variants are the step's actions, and those with its template that other runs took instead.
	variants []action
	// indexByRun maps each run that attempted the step to the step's index in that run.
	indexByRun map[int]int
	// isRequested is true if most requests name the step.
	isRequested bool
	// isUsual is true if a supermajority of runs request or attempt the step.
	isUsual bool
	// isPrerequisite is true if the step is included only because a later step depends on it.
	isPrerequisite bool
}

// procedure is the steps of one stage, with the actions of each run from which they were inferred.
type procedure struct {
	steps []sharedStep
	runs  [][]action
}

func (shared sharedStep) lastAction() action { return shared.actions[len(shared.actions)-1] }

// inferProcedure returns the steps that most runs share, in order, with their prerequisites.
// loadOlderRuns returns the runs that precede runs, which most procedures do not need.
func inferProcedure(runs [][]action, loadOlderRuns func() [][]action) []sharedStep {
	latestRunCount := len(runs)
	// Runs without actions are not counted.
	runs = slices.DeleteFunc(slices.Clone(runs), func(run []action) bool { return len(run) == 0 })
	mergeTargetKeys(runs)
	assignSharedFileKeys(runs)
	splitVariants(runs)
	numberRepeatedSteps(runs)
	sharedSteps := groupActionsByKey(runs)
	markRequestedSteps(sharedSteps, runs)
	selected := selectProcedureSteps(sharedSteps, runs)
	selected = append(selected, selectCategoryRepresentatives(sharedSteps, selected, len(runs))...)
	selected = dropIncidentalSteps(sortByPrecedence(dropPreparatoryReads(selected, len(runs))), runs)
	selected = dropHistoricallyRareSteps(selected, latestRunCount, loadOlderRuns)
	selected = balanceGitSteps(addPrerequisites(alignWithTypicalRun(selected, runs), runs), runs)
	collectVariants(selected, runs)
	return selected
}

// collectVariants sets the variants of each of selected from runs.
func collectVariants(selected []sharedStep, runs [][]action) {
	forEachAction(runs, func(a *action) {
		for i := range selected {
			// A run that has the step too has used the template for something else.
			_, hasStep := selected[i].indexByRun[a.runIndex]
			if last := selected[i].lastAction(); a.Template == last.Template && (a.key == last.key || !hasStep && a.Class == last.Class) {
				selected[i].variants = append(selected[i].variants, *a)
			}
		}
	})
}

// countRunsByKey returns, for each key that texts yields for an action, the number of runs that contain it.
func countRunsByKey(runs [][]action, texts func(action) []string) map[string]int {
	counts := map[string]int{}
	for _, run := range runs {
		seen := map[string]bool{}
		for _, a := range run {
			for _, text := range texts(a) {
				if !seen[text] {
					seen[text] = true
					counts[text]++
				}
			}
		}
	}
	return counts
}

func forEachAction(runs [][]action, visit func(*action)) {
	for _, run := range runs {
		for i := range run {
			visit(&run[i])
		}
	}
}

// groupActionsByKey groups the actions of runs by key. A failed action still sets the step's index, because a failing
// check often starts the task. A step that never succeeds is dropped.
func groupActionsByKey(runs [][]action) []sharedStep {
	byKey := map[string]*sharedStep{}
	var keys []string
	for _, run := range runs {
		for index, a := range run {
			shared := byKey[a.key]
			if shared == nil {
				shared = &sharedStep{indexByRun: map[int]int{}}
				byKey[a.key], keys = shared, append(keys, a.key)
			}
			_, isAttempted := shared.indexByRun[a.runIndex]
			hasSucceeded := len(shared.actions) > 0 && shared.lastAction().runIndex == a.runIndex
			// Use the index of the last successful check, or of the first success of any other step.
			if !isAttempted || !a.Failed && (!hasSucceeded || a.Class == step.Checks) {
				shared.indexByRun[a.runIndex] = index
			}
			if !a.Failed {
				shared.actions = append(shared.actions, a)
			}
		}
	}
	var sharedSteps []sharedStep
	for _, key := range keys {
		shared := *byKey[key]
		if len(shared.actions) > 0 {
			sharedSteps = append(sharedSteps, shared)
		}
	}
	return sharedSteps
}

// groupByRun splits actions, which must be sorted by run, into one slice for each run.
func groupByRun(actions []action) [][]action {
	var runs [][]action
	for i, a := range actions {
		if i == 0 || a.runIndex != actions[i-1].runIndex {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], a)
	}
	return runs
}

// selectCategoryRepresentatives returns the most frequent step of each category, such as rebase or
// merge, that a majority of runs perform but that is missing from shared.
func selectCategoryRepresentatives(sharedSteps, majoritySteps []sharedStep, runs int) []sharedStep {
	stepsByCategory := map[string][]sharedStep{}
	for _, shared := range sharedSteps {
		if category := getStepCategory(shared.lastAction()); category != "" {
			stepsByCategory[category] = append(stepsByCategory[category], shared)
		}
	}
	for _, shared := range majoritySteps {
		delete(stepsByCategory, getStepCategory(shared.lastAction()))
	}
	var selected []sharedStep
	for _, category := range slices.Sorted(maps.Keys(stepsByCategory)) {
		indexByRun := map[int]int{}
		for _, shared := range stepsByCategory[category] {
			maps.Copy(indexByRun, shared.indexByRun)
		}
		best := slices.MaxFunc(stepsByCategory[category], func(a, b sharedStep) int {
			return cmp.Or(cmp.Compare(len(a.indexByRun), len(b.indexByRun)), cmp.Compare(a.lastAction().runIndex, b.lastAction().runIndex))
		})
		if isMajority(len(indexByRun), runs) && (len(best.indexByRun) > 1 || category == step.EditSource) {
			if len(best.indexByRun) == 1 {
				best.actions = mergeEdits(stepsByCategory[category])
			}
			maps.Copy(indexByRun, best.indexByRun)
			selected = append(selected, sharedStep{actions: best.actions, indexByRun: indexByRun, isRequested: best.isRequested})
		}
	}
	return selected
}

// mergeEdits returns the edits of different files in sharedSteps as actions of one generic edit step, sorted by run.
func mergeEdits(sharedSteps []sharedStep) []action {
	var actions []action
	for _, shared := range sharedSteps {
		for _, a := range shared.actions {
			actions = append(actions, action{Template: step.EditSource, Class: step.Edits, File: a.File, runIndex: a.runIndex})
		}
	}
	slices.SortStableFunc(actions, func(a, b action) int { return a.runIndex - b.runIndex })
	return actions
}

// dropPreparatoryReads removes the reads of files that another step edits, or that are not in a supermajority of runs.
func dropPreparatoryReads(sharedSteps []sharedStep, runs int) []sharedStep {
	edited := map[string]bool{}
	for _, shared := range sharedSteps {
		for _, a := range shared.actions {
			edited[a.File] = edited[a.File] || a.Class == step.Edits
		}
	}
	return slices.DeleteFunc(sharedSteps, func(shared sharedStep) bool {
		return shared.lastAction().call.Tool == turn.Read && (edited[shared.lastAction().File] || !isSupermajority(len(shared.indexByRun), runs))
	})
}

// sortByPrecedence orders sharedSteps greedily: it repeatedly selects the step with the
// lowest total precedence margin of the remaining steps over it.
func sortByPrecedence(sharedSteps []sharedStep) []sharedStep {
	precedingWeights := make([]int, len(sharedSteps))
	for i, shared := range sharedSteps {
		for _, other := range sharedSteps {
			precedingWeights[i] += max(0, computePrecedenceMargin(other, shared))
		}
	}
	var ordered []sharedStep
	for len(sharedSteps) > 0 {
		next := slices.Index(precedingWeights, slices.Min(precedingWeights))
		selected := sharedSteps[next]
		ordered = append(ordered, selected)
		sharedSteps, precedingWeights = slices.Delete(sharedSteps, next, next+1), slices.Delete(precedingWeights, next, next+1)
		for i, shared := range sharedSteps {
			precedingWeights[i] -= max(0, computePrecedenceMargin(selected, shared))
		}
	}
	return ordered
}

// computePrecedenceMargin returns the number of runs in which a precedes b, minus the number in which b precedes a.
func computePrecedenceMargin(a, b sharedStep) int {
	margin := 0
	for run, index := range a.indexByRun {
		if other, ok := b.indexByRun[run]; ok {
			margin += cmp.Compare(other, index)
		}
	}
	return margin
}
