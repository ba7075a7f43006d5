package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/step"
)

// maxFocusedActionCount is the length of the longest run in which every action is taken to belong to the task.
const maxFocusedActionCount = 12

// markRequestedSteps sets isUsual, and isRequested on each of sharedSteps whose last subcommand, such as "publish", most requests contain.
// A step that most runs attempt may match with any subcommand, such as "worktree" in `git worktree remove`.
func markRequestedSteps(sharedSteps []sharedStep, runs [][]action) {
	runCountByStem := map[string]int{}
	for _, run := range runs {
		for _, stem := range extractDistinctStems(run[0].request) {
			runCountByStem[stem]++
		}
	}
	for i, shared := range sharedSteps {
		stems := extractTemplateStems(shared.lastAction())
		if !isMajority(len(shared.indexByRun), len(runs)) {
			stems = stems[max(0, len(stems)-1):]
		}
		requestCount := 0
		for _, stem := range stems {
			if !isOneOf(stem, "run edit read add git") {
				requestCount = max(requestCount, runCountByStem[stem])
			}
		}
		sharedSteps[i].isRequested = isMajority(requestCount, len(runs))
		sharedSteps[i].isUsual = isSupermajority(max(requestCount, len(shared.indexByRun)), len(runs))
	}
}

func extractTemplateStems(a action) []string {
	return nlp.ExtractStems(strings.Join(nlp.SplitIdentifier(a.Template), " "))
}

// servesRequest reports whether the steps of p do what request asks for: its run attempted each requested dangerous
// step and more than half of the side effects that most runs have, and request names no other side effect.
func (p procedure) servesRequest(request sentence) bool {
	run := p.runs[request.runIndex]
	servedStems := strings.Fields("run edit read add git")
	effectCount, attemptedCount, hasOnlyGitEffects := 0, 0, true
	for _, shared := range p.steps {
		a := shared.lastAction()
		servedStems = append(servedStems, extractTemplateStems(a)...)
		if a.isMergeOrRebase() {
			servedStems = append(servedStems, nlp.ExtractStems("merge rebase")...)
		}
		if !shared.isEffect() {
			continue
		}
		hasOnlyGitEffects = hasOnlyGitEffects && strings.HasPrefix(a.Template, "git ")
		isAttempted := slices.ContainsFunc(run, func(other action) bool { return other.Template == a.Template })
		if len(run) > 0 && !isAttempted && shared.isRequested && shared.hasDangerousAction() {
			return false
		}
		if isMajority(len(shared.indexByRun), len(p.runs)) {
			effectCount++
			if isAttempted {
				attemptedCount++
			}
		}
	}
	isUnserved := func(stem string) bool {
		return slices.Contains(request.stems, stem) && !slices.Contains(servedStems, stem)
	}
	// With other side effects, a word such as "push" may refer to one of them.
	if hasOnlyGitEffects && slices.ContainsFunc(gitOperationRegexp().FindAllStringSubmatch(request.text, -1), func(match []string) bool {
		return slices.ContainsFunc(nlp.ExtractStems(match[1]+match[2]), isUnserved)
	}) {
		return false
	}
	return (len(run) == 0 || effectCount == 0 || 2*attemptedCount > effectCount) &&
		!slices.ContainsFunc(run, func(a action) bool {
			return a.Class == step.Effect && slices.ContainsFunc(extractTemplateStems(a), isUnserved)
		})
}

// gitOperationRegexp matches an English order to commit, push, merge, rebase or open a pull request.
var gitOperationRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|, |and |then )(?:(commit|push|merge|rebase)|(?:(?:open|create|raise|make) (?:an? |the )?(?:draft |new )?)?(pr))\b`)
})

// selectOccasionalSteps returns the harmless commands, other than git's, that are no steps
// of p but succeeded in several and a quarter of its runs, the most frequent first.
func (p procedure) selectOccasionalSteps() []sharedStep {
	occasional := slices.DeleteFunc(groupActionsByKey(p.runs), func(shared sharedStep) bool {
		a, runCount := shared.lastAction(), len(groupByRun(shared.actions))
		return runCount < 2 || 4*runCount < len(p.runs) || a.Command == "" || a.Class == step.Edits || shared.hasDangerousAction() ||
			!strings.Contains(a.Template, " ") || strings.HasPrefix(a.Template, "git ") || strings.HasSuffix(a.Template, step.InlineSuffix) ||
			a.Class == step.Effect && isOneOf(getFirstWord(a.Template), "gh glab") ||
			slices.ContainsFunc(p.steps, func(other sharedStep) bool { return other.lastAction().Template == a.Template })
	})
	slices.SortStableFunc(occasional, func(a, b sharedStep) int { return len(b.indexByRun) - len(a.indexByRun) })
	return occasional
}

// selectProcedureSteps returns the steps that succeed in a majority of runs, and the requested side effects that fewer runs have.
func selectProcedureSteps(sharedSteps []sharedStep, runs [][]action) []sharedStep {
	var selected, requested []sharedStep
	for _, shared := range sharedSteps {
		isReliable := shared.lastAction().Class <= step.Checks || 2*len(groupByRun(shared.actions)) >= len(shared.indexByRun)
		if isReliable && isMajority(len(shared.indexByRun), len(runs)) {
			selected = append(selected, shared)
		} else if shared.isRequested && shared.lastAction().Class == step.Effect && 3*len(shared.indexByRun) >= len(runs) {
			requested = append(requested, shared)
		}
	}
	slices.SortStableFunc(requested, func(a, b sharedStep) int { return len(b.indexByRun) - len(a.indexByRun) })
	for _, shared := range requested {
		if !slices.ContainsFunc(selected, func(other sharedStep) bool { return other.lastAction().Template == shared.lastAction().Template }) {
			selected = append(selected, shared)
		}
	}
	return selected
}

// dropIncidentalSteps removes from the ordered sharedSteps what agents do around any task: inspections after the first
// side effect, and in long runs the steps that are neither requested nor of a known purpose.
func dropIncidentalSteps(sharedSteps []sharedStep, runs [][]action) []sharedStep {
	longRunCount := 0
	for _, run := range runs {
		if len(run) > maxFocusedActionCount && run[0].request != "" {
			longRunCount++
		}
	}
	hasLongRuns := 2*longRunCount >= len(runs)
	var kept []sharedStep
	hasSideEffects, hasInput := false, false
	for i, shared := range sharedSteps {
		a := shared.lastAction()
		purpose := inferPurpose(a)
		if a.Class == step.Reads && (a.Template == "git branch" || a.Template == "git merge-base") {
			purpose = "" // it only orients the agent
		}
		isInspection := purpose == purposeReviewChanges || purpose == "" && a.Class == step.Reads && strings.HasPrefix(a.Template, "git ")
		switch {
		case shared.hasDangerousAction(), shared.isRequested && a.Class > step.Reads:
		case isInspection && (hasSideEffects || hasInput && hasLongRuns), hasSideEffects && purpose == purposeFindPR && i == len(sharedSteps)-1:
			continue
		case !hasLongRuns:
		case a.Template == "git fetch" && !slices.ContainsFunc(sharedSteps[i+1:], usesFetchedCommits):
			continue
		case purpose == "" && a.Class == step.Reads && a.Command != "" && (!shared.isRequested || !strings.Contains(a.Template, " ")):
			continue
		case purpose == "" && a.Class != step.Edits && !isSupermajority(len(shared.indexByRun), len(runs)):
			continue
		}
		kept, hasSideEffects = append(kept, shared), hasSideEffects || a.Class > step.Checks && (a.Template != "git fetch" || slices.ContainsFunc(sharedSteps[i+1:], usesFetchedCommits))
		hasInput = hasInput || purpose == purposeReadCI || purpose == purposeReadComments || purpose == purposeReadIssue
	}
	return kept
}

func usesFetchedCommits(shared sharedStep) bool {
	program, subcommand, _ := strings.Cut(shared.lastAction().Template, " ")
	return program == "git" && isOneOf(getFirstWord(subcommand), "rebase merge checkout switch worktree reset cherry-pick")
}

// dropHistoricallyRareSteps removes the side effects that fewer than half of all runs have, counting the older runs,
// unless a supermajority of the latestRunCount runs has adopted them.
func dropHistoricallyRareSteps(sharedSteps []sharedStep, latestRunCount int, loadOlderRuns func() [][]action) []sharedStep {
	return slices.DeleteFunc(sharedSteps, func(shared sharedStep) bool {
		a, runCount := shared.lastAction(), len(shared.indexByRun)
		if a.Class != step.Effect || shared.isRequested || shared.hasDangerousAction() || isSupermajority(runCount, latestRunCount) {
			return false
		}
		olderRuns := loadOlderRuns()
		for _, run := range olderRuns {
			if slices.ContainsFunc(run, func(other action) bool { return strings.HasPrefix(other.Template, a.Template) }) {
				runCount++
			}
		}
		return len(olderRuns) > 0 && !isMajority(runCount, latestRunCount+len(olderRuns))
	})
}
