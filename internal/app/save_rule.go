package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/draft"
	"spotter/internal/fsutil"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/redact"
	"spotter/store"
)

// RuleDraft is an unsaved rule.
type RuleDraft struct {
	Pattern  store.Pattern
	Sentence string
	// ProposedScope is ProjectScope if the rule occurred in only one project, and UserScope otherwise.
	ProposedScope SaveScope
	// IsThin reports whether the generated sentence is too short or context-dependent to be saved as it is.
	IsThin bool

	runs     turn.Runs
	location project.Location
	agents   []agents.Agent
}

// DraftRule returns the draft of the rule p. If text is not nil, it replaces the matcher's sentence.
func (a *App) DraftRule(location project.Location, p store.Pattern, text *string) (*RuleDraft, error) {
	sentence := cmp.Or(p.Sentence, p.Prompt)
	if text != nil {
		sentence = *text
	} else if p.Kind == pattern.Failure && p.Sentence == "" {
		return nil, fmt.Errorf("%s has no known remedy; supply the rule with --text", p.ID)
	}
	if strings.Contains(redact.Text(sentence), redact.Mark) {
		return nil, errors.New("the rule contains a secret, which must not be saved in an instruction file; replace the text with --text")
	}
	if _, err := instructions.FormatRule(sentence); err != nil {
		return nil, err
	}
	var err error
	if p.Project, err = a.FindLocalRoot(p.Project, location); err != nil {
		return nil, err
	}
	runs, err := a.LoadRuns(p)
	r := &RuleDraft{Pattern: p, Sentence: strings.Join(strings.Fields(sentence), " "), ProposedScope: ProjectScope, location: location, agents: selectAgents(runs)}
	r.runs = runs
	if text == nil && err == nil {
		err = a.completeSentence(r)
	}
	if p.Project == "" {
		r.ProposedScope = UserScope
	}
	return r, err
}

// completeSentence completes the sentence of r from its runs, unless the user, the agent or a remedy supplied it.
func (a *App) completeSentence(r *RuleDraft) error {
	constraints, err := a.Store.ListConstraints()
	if err != nil {
		return fmt.Errorf("list constraints: %w", err)
	}
	isSupplied := slices.ContainsFunc(constraints, func(c store.Constraint) bool {
		return c.PatternID == r.Pattern.ID && c.Sentence.Source != pattern.MatcherSource
	})
	if r.Pattern.Kind == pattern.Rule && !isSupplied {
		r.Sentence, r.IsThin = draft.CompleteRule(r.Sentence, r.runs)
	}
	return nil
}

// FormatEvidence returns the redacted prompts that state the rule, and the tool calls that followed them.
func (r *RuleDraft) FormatEvidence() string {
	return draft.FormatEvidence(r.runs, draft.MaxRuleEvidenceBytes)
}

// FormatAgentCommand returns the command with which the user has their agent write r.
func (r *RuleDraft) FormatAgentCommand() string { return r.agents[0].FormatDraftCommand(r.Pattern.ID) }

// ListFiles lists the instruction files from which the agents would load the rule.
func (r *RuleDraft) ListFiles(scope SaveScope) (paths []string, err error) {
	targets, err := r.listTargets(scope)
	for i, target := range targets {
		isSameFile := func(other skill.SearchPaths) bool {
			return fsutil.ResolvePath(other.Rules) == fsutil.ResolvePath(target.Rules)
		}
		if !slices.ContainsFunc(targets[:i], isSameFile) {
			paths = append(paths, target.Rules)
		}
	}
	return paths, err
}

// listTargets returns the search paths of the rule's agents, except for an agent that also loads the rule file of another.
func (r *RuleDraft) listTargets(scope SaveScope) (targets []skill.SearchPaths, err error) {
	directory := ""
	if scope == ProjectScope {
		if directory, err = resolveProjectDir(cmp.Or(r.Pattern.Project, r.location.Root), r.location); err != nil {
			return nil, err
		}
	}
	return instructions.SelectRuleTargets(collectSearchPaths(r.agents, directory)), nil
}

// SaveRule adds r to the files that r.ListFiles returns for scope, and returns the paths that it
// changed. If any agent would not load the rule, it changes no file.
func (a *App) SaveRule(r *RuleDraft, scope SaveScope) (changed []string, err error) {
	targets, err := r.listTargets(scope)
	if err != nil {
		return nil, err
	}
	// One lock covers all instruction files, because links give a file several paths.
	err = fsutil.RunWithLock(a.Home.Path("instructions.lock"), func() error {
		for _, target := range targets {
			if _, err := instructions.PlanRule(target, r.Sentence); err != nil {
				return err
			}
		}
		for _, target := range targets {
			if isAdded, err := instructions.AddRule(target, r.Sentence); err != nil {
				return err
			} else if isAdded {
				changed = append(changed, target.Rules)
			}
		}
		return nil
	})
	if err != nil {
		return changed, err
	}
	return changed, suggest.MarkSaved(a.Store, r.Pattern.ID, targets[0].Rules, a.Now())
}
