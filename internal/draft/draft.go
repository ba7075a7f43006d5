// Package draft writes a skill from the runs of a pattern, without a model.
//
// Each run becomes a list of actions. The actions that most runs share are put
// in the order of a typical run, with their prerequisites. Each is shown as its
// most typical command that succeeded, with a named parameter wherever the runs disagree.
package draft

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sync"

	"spotter/internal/draft/script"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/turn"
	"spotter/matcher"
)

// ErrNoRuns reports that the pattern has no stored runs.
var ErrNoRuns = errors.New("its runs are no longer stored")

// Draft is a generated skill with the results of its analysis.
type Draft struct {
	skill.Skill
	Parameters []string
	// DangerousSteps lists the irreversible steps. Any entry makes the skill manual-only.
	DangerousSteps []string
	// Corrections describes the changes that ReplaceText made to its input.
	Corrections []string
	// IsThin reports whether the runs yield too little for a skill that is worth saving unedited.
	IsThin bool

	// scripts and project are used to inspect the project scripts that a replaced or revised text runs.
	scripts *script.Inspector
	project string
}

// New drafts the skill for g from runs, and includes those of rules that are relevant to
// g. If scripts is nil, a script is classified by its name only.
func New(g pattern.Group, runs turn.Runs, rules []pattern.Group, scripts *script.Inspector) (Draft, error) {
	d := Draft{scripts: scripts, project: g.Project}
	if len(runs) == 0 {
		return d, ErrNoRuns
	}
	var params parameters
	categories := matcher.ListCategories(g.Signature)
	if len(categories) == 1 {
		if categories[0] = cmp.Or(categories[0], inferCategoryFromName(g.Name)); g.Name == "add-changeset" {
			categories[0] = "update-changesets"
		}
	}
	stages := buildStages(runs, categories, &params, scripts)
	d.Name = cmp.Or(filterValidName(g.Name), deriveSkillName(stages))
	markOptionalDelivery(d.Name, stages)
	reconcileItems(stages)
	d.Description = buildDescription(d.Name, stages)
	relevantRules := selectRelevantRules(g, stages, rules)
	for i := range stages {
		stages[i].dropRedundantInstruction(d.Name)
		stages[i].describeGenericStep(formatSkillTitle(filterValidName(g.Name)))
	}
	params.synchronize(stages)
	d.Body, d.IsThin = renderBody(d.Name, stages, params, relevantRules), isThin(stages, len(relevantRules))
	d.Parameters, d.DangerousSteps = params.listNames(), listDangerousTemplates(stages)
	d.IsManual = len(d.DangerousSteps) > 0
	return d, nil
}

// IsManualOnly reports whether the draft for these runs is manual-only.
func IsManualOnly(runs turn.Runs, scripts *script.Inspector) bool {
	for requests, p := range iterateStages(runs, scripts) {
		if slices.ContainsFunc(p.steps, sharedStep.hasDangerousAction) && hasDangerousItem(p.steps, summarizePrompts(requests, false, p)) {
			return true
		}
	}
	return false
}

func (shared sharedStep) hasDangerousAction() bool {
	return slices.ContainsFunc(shared.actions, func(a action) bool { return a.Dangerous })
}

func hasDangerousItem(sharedSteps []sharedStep, summary promptSummary) bool {
	return slices.ContainsFunc(buildItems(sharedSteps, summary, new(parameters)), item.requiresConfirmation)
}

// stage is one task of a workflow. A task pattern has exactly one stage.
type stage struct {
	promptSummary
	// category is the name of a well-known task, such as "fix-ci", or empty.
	category string
	items    []item
	// lacksCommand is true if no run has a command for the step that defines the task.
	lacksCommand bool
}

// iterateStages yields the prompts and the procedure of each stage of runs.
func iterateStages(runs turn.Runs, scripts *script.Inspector) iter.Seq2[[]string, procedure] {
	olderRunCount := len(runs) - len(pattern.SelectLatest(runs))
	return func(yield func([]string, procedure) bool) {
		for i := 0; len(runs) > 0 && i < len(runs[len(runs)-1]); i++ {
			var requests []string
			var actions [][]action
			var olderRuns [][]turn.Turn
			for runIndex, run := range runs {
				switch {
				case len(run) != len(runs[len(runs)-1]) || len(run[i]) == 0: // the stages of another length do not correspond
				case runIndex < olderRunCount:
					olderRuns = append(olderRuns, run[i])
				default:
					requests, actions = append(requests, run[i][0].Prompt), append(actions, extractActions(len(actions), run[i], scripts))
				}
			}
			loadOlderActions := sync.OnceValue(func() [][]action { return extractOlderActions(olderRuns) })
			if !yield(requests, procedure{inferProcedure(actions, loadOlderActions), actions}) {
				return
			}
		}
	}
}

// extractOlderActions returns the actions of each of runs that has any. It parses them in parallel, since a pattern keeps dozens.
func extractOlderActions(runs [][]turn.Turn) [][]action {
	actions := make([][]action, len(runs))
	var group sync.WaitGroup
	for i, turns := range runs {
		group.Go(func() { actions[i] = extractActions(i, turns, nil) })
	}
	group.Wait()
	return slices.DeleteFunc(actions, func(run []action) bool { return len(run) == 0 })
}

func buildStages(runs turn.Runs, categories []string, params *parameters, scripts *script.Inspector) []stage {
	var stages []stage
	for requests, p := range iterateStages(runs, scripts) {
		var st stage
		if len(stages) < len(categories) {
			st.category = categories[len(stages)]
		}
		st.promptSummary = summarizePrompts(requests, st.category != "", p)
		if st.slashCommand != "" && len(runs[len(runs)-1]) > 1 {
			// The stage invokes an existing skill, so reference that skill instead of repeating its steps.
			st.items = []item{newSkillItem(st.slashCommand, hasDangerousItem(p.steps, st.promptSummary))}
		} else {
			st.items = buildItems(p.steps, st.promptSummary, params)
			st.instruction = params.renamePlaceholders(st.instruction)
			st.addTaskStep(p, params)
			st.addOccasionalCommands(p, params)
		}
		stages = append(stages, st)
	}
	return stages
}

func listDangerousTemplates(stages []stage) []string {
	var dangerousCommands []string
	for _, st := range stages {
		for _, it := range st.items {
			if it.needsConfirmation {
				dangerousCommands = append(dangerousCommands, it.template)
			}
		}
	}
	return dangerousCommands
}

// isMajority reports whether count is at least half of total, and at least 2 unless total is less than 2.
func isMajority(count, total int) bool { return 2*count >= total && count >= min(2, total) }

// isSupermajority reports whether isMajority holds and count is at least three quarters of total.
func isSupermajority(count, total int) bool { return isMajority(count, total) && 4*count >= 3*total }
