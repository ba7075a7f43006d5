package eval

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher"
	"spotter/store"
)

const (
	// maxCasesPerLabel limits the positive and the negative prompts that are taken from the history.
	maxCasesPerLabel = 5
	// historyLimit is the number of most recent turns and patterns that are searched.
	historyLimit = 2000
	// maxPromptLength is in characters. It excludes prompts that are mostly a pasted plan or log.
	maxPromptLength = 600
	// minStandaloneStems is the stem count below which a prompt may be a reply, such as "yes, do that".
	minStandaloneStems = 3
)

// skillHistory holds the recorded patterns and requests for the task that a skill performs.
type skillHistory struct {
	skill   skill.Skill
	project string
	// patterns match the skill, and otherTasks holds the remaining tasks.
	patterns, otherTasks []store.Pattern
	requests             []request
}

// request is a turn with the distinct stems of its prompt.
type request struct {
	turn.Turn
	stems []string
}

// LoadHistoryCases builds cases from the user's recorded prompts: the most typical prompts for the task of s as positives,
// and the most similar other requests as negatives. It returns no cases if there is no positive.
func LoadHistoryCases(history *store.Store, s skill.Skill, project string) ([]Case, error) {
	h := skillHistory{skill: s, project: project}
	if err := h.findPatterns(history); err != nil {
		return nil, err
	}
	if err := h.findRequests(history); err != nil {
		return nil, err
	}
	positives := h.selectPositivePrompts()
	if len(positives) == 0 {
		return nil, nil
	}
	negatives, err := h.selectNegativePrompts(history)
	var cases []Case
	for i, prompt := range slices.Concat(positives, negatives) {
		cases = append(cases, Case{Prompt: sanitizePrompt(prompt), ShouldTrigger: i < len(positives)})
	}
	return cases, err
}

func (h *skillHistory) findPatterns(s *store.Store) error {
	patterns, err := s.ListPatterns(store.Filter{}, historyLimit)
	// The coverage test is a heuristic, and is unnecessary once a pattern has been saved as this skill.
	usesCoverage := !slices.ContainsFunc(patterns, func(p store.Pattern) bool { return p.SavedAs == h.skill.Name })
	for _, p := range patterns {
		switch name := cmp.Or(p.SavedAs, p.Command); {
		case !p.Kind.IsSavedAsRule() && name == h.skill.Name,
			p.Kind == pattern.Task && name == "" && usesCoverage && h.isCovered(p):
			h.patterns = append(h.patterns, p)
		case p.Kind == pattern.Task:
			h.otherTasks = append(h.otherTasks, p)
		}
	}
	return err
}

func (h *skillHistory) isCovered(p store.Pattern) bool {
	return matcher.NewSkillIndex([]matcher.Skill{{Name: h.skill.Name, Description: h.skill.Description, Body: h.skill.Body}}).FindCovering(p.Signature) >= 0
}

// findRequests sets h.requests to the runs of h.patterns and the turns that used the skill.
func (h *skillHistory) findRequests(history *store.Store) error {
	turnIDs, err := history.ListTurnIDsBySkill(h.skill.Name, pattern.MaxRuns)
	if err != nil {
		return err
	}
	turns, err := history.LoadTurns(turnIDs...)
	if err != nil {
		return err
	}
	for _, p := range h.patterns {
		runs, err := history.LoadRuns(p.Runs.All())
		if err != nil {
			return err
		}
		for _, run := range runs {
			turns = append(turns, mergeRun(run))
		}
		if len(runs) == 0 && p.Kind == pattern.Task {
			// The pattern keeps its latest prompt after its turns expire.
			turns = append(turns, turn.Turn{Prompt: p.Prompt, Project: p.Project, Time: p.Runs.LastTime()})
		}
	}
	slices.SortFunc(turns, func(a, b turn.Turn) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.ID, a.ID)) })
	for _, t := range slices.CompactFunc(turns, func(a, b turn.Turn) bool { return a.ID == b.ID && a.Prompt == b.Prompt }) {
		h.requests = append(h.requests, request{t, extractStemSet(t.Prompt)})
	}
	return nil
}

// mergeRun joins the requests of run into one turn, because a workflow's skill performs all of them.
func mergeRun(run [][]turn.Turn) turn.Turn {
	merged := run[0][0]
	for _, part := range run[1:] {
		if isSlashCommand(part[0].Prompt) {
			return part[0]
		}
		merged.Prompt = strings.TrimRight(merged.Prompt, ".") + ", then " + part[0].Prompt
		merged.Calls = slices.Concat(merged.Calls, part[0].Calls)
	}
	return merged
}

// selectPositivePrompts ranks the requests by the overlap of their stems with the other requests. An atypical
// prompt tends to depend on conversation context, which an evaluation run lacks.
func (h *skillHistory) selectPositivePrompts() []string {
	topic := extractStemSet(h.skill.Name + " " + h.skill.Description)
	usable := slices.DeleteFunc(slices.Clone(h.requests), func(r request) bool {
		return !h.isUsablePrompt(r.Prompt) || len(r.stems) < minStandaloneStems && wordlist.CountShared(r.stems, topic) == 0
	})
	frequencies := countFrequencies(usable, func(r request) []string { return r.stems })
	return h.selectTopPrompts(usable, nil, func(r request) float64 {
		overlap := 0
		for _, stem := range r.stems {
			overlap += frequencies[stem] - 1
		}
		return float64(overlap) / float64(len(r.stems)+minStandaloneStems)
	})
}

// isUsablePrompt rejects an empty or long prompt, and one that invokes a skill by name, which does not test the description.
func (h *skillHistory) isUsablePrompt(prompt string) bool {
	return prompt != "" && !isSlashCommand(prompt) && utf8.RuneCountInString(prompt) <= maxPromptLength &&
		!slices.ContainsFunc(strings.Fields(prompt), func(word string) bool { return word == "$"+h.skill.Name || word == "/"+h.skill.Name })
}

// selectTopPrompts returns the highest-scoring prompts, those of h.project first, with at
// most one for each stem set and for each task in taskByTurn.
func (h *skillHistory) selectTopPrompts(requests []request, taskByTurn map[int64]string, score func(request) float64) (prompts []string) {
	scores := map[string]float64{}
	for _, r := range requests {
		scores[r.Prompt] = score(r)
	}
	rankProject := func(r request) int {
		if r.Project == h.project {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(requests, func(a, b request) int {
		return cmp.Or(rankProject(a)-rankProject(b), cmp.Compare(scores[b.Prompt], scores[a.Prompt]), b.Time.Compare(a.Time))
	})
	seenStems, seenTasks := map[string]bool{}, map[string]bool{}
	for _, r := range requests {
		stemKey, task := strings.Join(r.stems, " "), taskByTurn[r.ID]
		if len(prompts) < maxCasesPerLabel && !seenStems[stemKey] && (task == "" || !seenTasks[task]) {
			prompts = append(prompts, r.Prompt)
			seenStems[stemKey], seenTasks[task] = true, true
		}
	}
	return prompts
}

// countFrequencies returns, for each item, the number of requests that contain it.
func countFrequencies(requests []request, getItems func(request) []string) map[string]int {
	frequencies := map[string]int{}
	for _, r := range requests {
		for _, item := range getItems(r) {
			frequencies[item]++
		}
	}
	return frequencies
}

// extractStemSet returns the distinct stems of text, sorted.
func extractStemSet(text string) []string {
	return sortUnique(nlp.ExtractStems(strings.ReplaceAll(text, "-", " ")))
}

func sortUnique(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
