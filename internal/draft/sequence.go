package draft

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/step"
)

// alignWithTypicalRun makes the ordered steps follow the run that succeeded in most of their side effects, because
// a majority for each step can combine steps that no run combined. Side effects take the order of that run, and
// those that it lacks are dropped unless they are requested or dangerous.
func alignWithTypicalRun(steps []sharedStep, runs [][]action) []sharedStep {
	typicalRun, bestScore := -1, []int{0, 0}
	for _, run := range runs {
		// The second score prefers the run that agrees with the order of steps. The newest wins a tie.
		if score := scoreRun(steps, run[0].runIndex); slices.Compare(score, bestScore) >= 0 {
			typicalRun, bestScore = run[0].runIndex, score
		}
	}
	var aligned, effects []sharedStep
	var positions []int
	for _, shared := range steps {
		if _, isAttempted := shared.indexByRun[typicalRun]; shared.isEffect() && isAttempted {
			effects, positions = append(effects, shared), append(positions, len(aligned))
		} else if shared.isEffect() && !shared.isRequested && !shared.hasDangerousAction() {
			continue
		}
		aligned = append(aligned, shared)
	}
	slices.SortStableFunc(effects, func(a, b sharedStep) int { return cmp.Compare(a.indexByRun[typicalRun], b.indexByRun[typicalRun]) })
	for i, position := range positions {
		aligned[position] = effects[i]
	}
	return aligned
}

// scoreRun returns the number of side effects in steps that succeeded in the run
// runIndex, and the negated number of those that it performed out of order.
func scoreRun(steps []sharedStep, runIndex int) []int {
	successCount, inversionCount, previousIndex := 0, 0, -1
	for _, shared := range steps {
		if shared.isEffect() && slices.ContainsFunc(shared.actions, func(a action) bool { return a.runIndex == runIndex }) {
			if shared.indexByRun[runIndex] < previousIndex {
				inversionCount++
			}
			successCount, previousIndex = successCount+1, shared.indexByRun[runIndex]
		}
	}
	return []int{successCount, -inversionCount}
}

func (shared sharedStep) isEffect() bool { return shared.lastAction().Class == step.Effect }

// addPrerequisites inserts the steps on which the ordered steps depend, however few of runs have them: a fetch
// before a merge of a remote branch, and a commit of pending changes. It adds only commands that succeeded in runs.
func addPrerequisites(steps []sharedStep, runs [][]action) []sharedStep {
	var completed []sharedStep
	// uncommitted is the latest step whose changes no later step has committed.
	var uncommitted *sharedStep
	isFetched, isResolvingConflicts, isRewritten := false, false, false
	for _, shared := range steps {
		switch a := shared.lastAction(); {
		case a.Template == "git fetch", a.Template == "git pull":
			isFetched = true
		case a.isMergeOrRebase():
			representative, _ := selectRepresentative(shared.actions)
			if !isFetched && representative.hasArgumentPrefix("origin/", "upstream/") {
				completed, isFetched = append(completed, collectSteps(runs, nil, "git fetch")...), true
			}
			isResolvingConflicts, isRewritten = true, isRewritten || a.Template == "git rebase"
			if representative.hasArgumentPrefix("--no-commit", "--squash") {
				uncommitted = &shared
			}
		case a.Template == "git commit":
			uncommitted, isResolvingConflicts, isRewritten = nil, false, isRewritten || a.hasArgumentPrefix("--amend")
		case a.Template == "git push":
			completed, uncommitted = append(completed, collectCommitSteps(runs, uncommitted)...), nil
			if isRewritten {
				// A remote accepts rewritten history only by force.
				shared.actions, isRewritten = preferActions(shared.actions, func(a action) bool { return a.hasArgumentPrefix("--force", "-f") }), false
			}
		case a.Class == step.Edits, a.Template == "git add":
			if !isResolvingConflicts {
				uncommitted = &shared
			}
		case a.Class == step.Effect && !strings.HasPrefix(a.Template, "git ") && uncommitted != nil && uncommitted.isEffect():
			uncommitted = nil // a script or skill may commit what is staged
		}
		completed = append(completed, shared)
	}
	if uncommitted != nil && uncommitted.lastAction().isMergeOrRebase() {
		completed = append(completed, collectCommitSteps(runs, uncommitted)...)
	}
	return completed
}

// collectCommitSteps returns the steps with which runs committed the changes of uncommitted, which may be nil.
func collectCommitSteps(runs [][]action, uncommitted *sharedStep) []sharedStep {
	if uncommitted == nil {
		return nil
	}
	commits := collectSteps(runs, uncommitted.indexByRun, "git commit")
	if len(commits) == 0 || uncommitted.lastAction().Template == "git add" {
		return commits
	}
	return append(collectSteps(runs, uncommitted.indexByRun, "git add"), commits...)
}

// balanceGitSteps pairs the git steps that only work together. It adds the staging that a commit needs, the commit that
// several runs made before they pushed a pull request, and the restoration of a stash. It drops what has no counterpart.
func balanceGitSteps(steps []sharedStep, runs [][]action) []sharedStep {
	findStep := func(templates ...string) int {
		return slices.IndexFunc(steps, func(shared sharedStep) bool { return slices.Contains(templates, shared.lastAction().Template) })
	}
	if index := findStep("git push"); index >= 0 && findStep("gh pr create", "glab mr create") > index && findStep("git commit", "git add", "git rebase", "git merge") < 0 {
		if commits := collectSteps(runs, nil, "git commit"); len(commits) > 0 && len(commits[0].indexByRun) > 1 {
			steps = slices.Insert(steps, index, commits...)
		}
	}
	if index := findStep("git commit"); index >= 0 && findStep("git add", "git merge") < 0 {
		if commit, _ := selectRepresentative(steps[index].actions); !commit.hasArgumentPrefix("-a", "-qa", "-sa", "--all") {
			steps = slices.Insert(steps, index, collectSteps(runs, nil, "git add")...)
		}
	}
	if index := findStep("git add"); index >= 0 && findStep("git commit") < 0 && findStep("git rebase") >= 0 {
		steps = slices.Delete(steps, index, index+1) // it is part of resolving conflicts
	}
	switch stashIndex, popIndex := findStep("git stash", "git stash push"), findStep("git stash pop"); {
	case stashIndex >= 0 && popIndex < 0:
		steps = append(steps, collectSteps(runs, nil, "git stash pop")...)
	case stashIndex < 0 && popIndex >= 0 && !steps[popIndex].isUsual:
		steps = slices.Delete(steps, popIndex, popIndex+1)
	}
	return steps
}

// collectSteps returns at most one step, which has the first successful action with template of each of runs. Unless
// startByRun is nil, only the runs in it are searched, from their index. An amending commit is not a prerequisite.
func collectSteps(runs [][]action, startByRun map[int]int, template string) []sharedStep {
	shared := sharedStep{indexByRun: map[int]int{}, isPrerequisite: true}
	for _, run := range runs {
		if len(run) == 0 {
			continue
		}
		start, hasStart := startByRun[run[0].runIndex]
		index := slices.IndexFunc(run[start:], func(a action) bool { return a.Template == template && !a.Failed && !a.hasArgumentPrefix("--amend") })
		if index >= 0 && (hasStart || startByRun == nil) {
			shared.actions, shared.indexByRun[run[0].runIndex] = append(shared.actions, run[start+index]), start+index
		}
	}
	if len(shared.actions) == 0 {
		return nil
	}
	return []sharedStep{shared}
}

// preferActions returns those of actions that match isPreferred, or actions if there is none.
func preferActions(actions []action, isPreferred func(action) bool) []action {
	if preferred := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return !isPreferred(a) }); len(preferred) > 0 {
		return preferred
	}
	return actions
}

func (a action) hasArgumentPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(a.tokens, func(t step.Token) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(t.Text, prefix) })
	})
}
