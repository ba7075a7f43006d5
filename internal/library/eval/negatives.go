package eval

import (
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/step"
	"spotter/internal/wordlist"
	"spotter/matcher"
	"spotter/store"
)

// minNegativeCases is the number of negative prompts needed to detect an overly broad description.
const minNegativeCases = 2

// fallbackPrompts are the negative cases for a history that has too few.
var fallbackPrompts = [...]string{
	"What does this project do?", "Which file here is the longest?", "What is the difference between a process and a thread?",
}

// selectNegativePrompts ranks the requests for other tasks by the overlap of their stems with the skill's task.
func (h *skillHistory) selectNegativePrompts(s *store.Store) ([]string, error) {
	ids, err := s.ListTurnIDs()
	if err != nil {
		return nil, err
	}
	turns, err := s.LoadTurns(ids[max(len(ids)-historyLimit, 0):]...)
	relatedTurns, taskByTurn := h.classifyTurns()
	mayBeSkillTask := h.buildTaskPredicate()
	var candidates []request
	for _, t := range turns {
		if relatedTurns[t.ID] || !h.isUsablePrompt(t.Prompt) || len(t.Calls) == 0 {
			continue
		}
		r := request{t, extractStemSet(t.Prompt)}
		if (len(r.stems) >= minStandaloneStems || len(r.stems) > 0 && taskByTurn[t.ID] != "") && !mayBeSkillTask(r) {
			candidates = append(candidates, r)
		}
	}
	topic := extractStemSet(h.skill.Name + " " + h.skill.Description)
	vocabulary := countFrequencies(append(h.requests, request{stems: topic}), func(r request) []string { return r.stems })
	negatives := h.selectTopPrompts(candidates, taskByTurn, func(r request) float64 {
		overlap := 0
		for _, stem := range r.stems {
			overlap += min(vocabulary[stem], minStandaloneStems)
		}
		return float64(overlap) / float64(len(r.stems)+minStandaloneStems)
	})
	for _, prompt := range fallbackPrompts {
		if len(negatives) < minNegativeCases && wordlist.CountShared(extractStemSet(prompt), topic) == 0 {
			negatives = append(negatives, prompt)
		}
	}
	return negatives, err
}

// classifyTurns returns the IDs of the turns of the skill's task and of tasks that are
// indistinguishable from it, and the pattern ID of each turn.
func (h *skillHistory) classifyTurns() (relatedTurns map[int64]bool, taskByTurn map[int64]string) {
	relatedTurns, taskByTurn = map[int64]bool{}, map[int64]string{}
	for _, r := range h.requests {
		relatedTurns[r.ID] = true
	}
	for _, p := range slices.Concat(h.patterns, h.otherTasks) {
		isRelated := h.isCovered(p) ||
			slices.ContainsFunc(h.patterns, func(own store.Pattern) bool { return own.ID == p.ID || areRelated(own.Signature, p.Signature) })
		for _, id := range p.Runs.TurnIDs() {
			relatedTurns[id], taskByTurn[id] = relatedTurns[id] || isRelated, p.ID
		}
	}
	return relatedTurns, taskByTurn
}

func areRelated(a, b pattern.Signature) bool {
	return matcher.IsRelatedTask(a, b)
}

// buildTaskPredicate returns a predicate for runs of the skill's task that the matcher missed. Such a run would rank as
// the top negative, and fail a skill that triggers correctly. The predicate matches a request that has most of the stems
// or steps that are common to the task's runs, or most of the skill name's stems.
func (h *skillHistory) buildTaskPredicate() func(request) bool {
	findMajorityItems := func(getItems func(request) []string) (majority []string) {
		for item, count := range countFrequencies(h.requests, getItems) {
			if 2*count > len(h.requests) {
				majority = append(majority, item)
			}
		}
		return majority
	}
	nameStems, commonStems, commonSteps := extractStemSet(h.skill.Name), findMajorityItems(func(r request) []string { return r.stems }), findMajorityItems(extractMutatingSteps)
	containsMajority := func(expected, actual []string) bool { return 2*wordlist.CountShared(expected, actual) > len(expected) }
	return func(r request) bool {
		return containsMajority(nameStems, r.stems) || containsMajority(commonStems, r.stems) || containsMajority(commonSteps, extractMutatingSteps(r))
	}
}

// extractMutatingSteps returns the templates of the steps of r that change state, excluding source file edits.
func extractMutatingSteps(r request) (templates []string) {
	for _, call := range r.Calls {
		for _, s := range step.ParseCall(call) {
			if s.Class >= step.Edits && s.Template != step.EditSource {
				templates = append(templates, s.Template)
			}
		}
	}
	return sortUnique(templates)
}
