package draft

import (
	"slices"
	"strings"

	"spotter/internal/step"
)

// The conditions of steps that do not apply to every run.
const (
	conditionRequested   = "only if the user asks for it"
	conditionUncommitted = "if there are uncommitted changes"
	conditionNoBranch    = "unless the work is on its own branch already"
	conditionNoPR        = "unless the branch has one already"
)

// getDeliveryTerm returns the word by which a name promises it, if it delivers finished work. Otherwise it returns "".
func (it item) getDeliveryTerm() string {
	switch it.purpose {
	case purposeCommit, purposeStageAndCommit:
		return "commit"
	case purposePush:
		return "push"
	case purposeOpenPR, purposeOpenDraftPR:
		return "pr"
	case "merge the pull request", "close the issue":
		return getFirstWord(it.purpose)
	}
	return ""
}

// markOptionalDelivery sets a condition on the delivery steps of a well-known task that are not usual,
// that name does not promise, and that no unconditional delivery step follows.
func markOptionalDelivery(name string, stages []stage) {
	isRequired := false
	for _, st := range slices.Backward(stages) {
		promisedTerms := strings.Split(name+"-"+st.category, "-")
		for i, it := range slices.Backward(st.items) {
			switch term := it.getDeliveryTerm(); {
			case it.purpose == purposeCreateBranch && isRequired && !st.isRoutine && isCommandOnlyCategory(st.category):
				st.items[i].condition = conditionNoBranch
			case term == "":
				isRequired = isRequired || it.isDelivery() && it.purpose != purposeStage
			case it.isUsual || slices.Contains(promisedTerms, term) || st.isRoutine || st.category == "" || isOneOf(st.category, "fix-ci cut-release"):
				isRequired = true
			case !isRequired:
				st.items[i].condition = conditionRequested
			}
		}
	}
}

// worktreeState is what is known about the working tree after the preceding items of a skill.
type worktreeState int

const (
	worktreeInitial worktreeState = iota
	worktreeEdited
	worktreeCommitted
	// worktreeUnknown follows another skill, which may have delivered its own work.
	worktreeUnknown
)

// reconcileItems makes each item of stages consistent with those before it: nothing is committed or read
// twice, and no edit is pushed without a commit.
func reconcileItems(stages []stage) {
	state := worktreeInitial
	var readCommands []string // since the last side effect
	hasSkill := false
	for i := range stages {
		var kept []item
		for _, it := range stages[i].items {
			if it.class > step.Checks {
				readCommands = nil
			} else if it.class == step.Reads && len(it.commands) > 0 {
				it.commands = slices.DeleteFunc(it.commands, func(command string) bool { return slices.Contains(readCommands, it.dir+command) })
				if len(it.commands) == 0 {
					continue
				}
				for _, command := range it.commands {
					readCommands = append(readCommands, it.dir+command)
				}
			}
			hasSkill = hasSkill || it.isSkill()
			if hasSkill && it.getDeliveryTerm() == "pr" && it.condition == "" {
				it.condition = conditionNoPR
			}
			kept = append(kept, state.apply(it)...)
		}
		stages[i].items = kept
	}
}

// apply updates state for it, and returns the items that replace it.
func (state *worktreeState) apply(it item) []item {
	switch isCommit := it.getDeliveryTerm() == "commit"; {
	case *state == worktreeCommitted && !it.needsConfirmation && (isCommit || it.purpose == purposeStage || it.purpose == purposeReviewChanges || it.purpose == purposeReadCommits):
		return nil
	case isCommit:
		if it.condition == "" && (*state == worktreeUnknown || *state == worktreeInitial && it.isPrerequisite) {
			it.condition = conditionUncommitted
		}
		*state = worktreeCommitted
	case it.isSkill() && strings.Contains(it.template, "commit"):
		*state = worktreeCommitted
	case it.isSkill():
		*state = worktreeUnknown
	case it.purpose == purposePush && *state == worktreeEdited:
		*state = worktreeCommitted
		return []item{{class: step.Effect, purpose: purposeCommit, text: "commit the changes", condition: it.condition}, it}
	case it.class == step.Edits && *state != worktreeUnknown && !it.isReport:
		*state = worktreeEdited
	case it.class > step.Reads && it.getDeliveryTerm() == "" && it.purpose != purposeStage && (*state != worktreeEdited || it.class != step.Checks) && *state != worktreeUnknown:
		*state = worktreeInitial // a script or a formatter may change or commit files
	}
	return []item{it}
}
