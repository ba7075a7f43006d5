package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/display"
	"spotter/internal/draft"
	"spotter/internal/draft/script"
	"spotter/internal/library"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/skill"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/store"
)

// ErrDangerous reports that a skill has destructive steps and therefore must be manual-only.
var ErrDangerous = errors.New("the agent may not invoke this skill automatically")

// SkillOptions are the user's overrides for a skill draft.
type SkillOptions struct {
	Name             string
	IsUserScope      bool
	IsManual, IsAuto bool
	// Text replaces the drafted text if it is not nil.
	Text *string
}

// SkillDraft is an unsaved skill generated from a pattern.
type SkillDraft struct {
	draft.Draft
	Pattern store.Pattern
	Scope   SaveScope
	// Existing is the skill that already covers Pattern. It is nil if there is
	// none, or if SkillOptions.Name differs from its name.
	Existing *skill.Skill
	// IsRevision reports whether the draft is Existing, updated to match its recent runs.
	IsRevision bool
	// BackupDirs are the directories to which SaveSkill copied the files that it replaced.
	BackupDirs []string
	// UnrecordedCommands are the commands of SkillOptions.Text that succeeded in none of the pattern's runs.
	UnrecordedCommands []string

	app      *App
	location project.Location
	agents   []agents.Agent
	runs     turn.Runs
	scripts  *script.Inspector
	// uses are the turns from which a revision is derived. It is nil if SkillOptions.Text replaced the draft.
	uses []turn.Turn
}

// DraftSkill returns the skill draft for p, which is a task or workflow, with options applied.
func (a *App) DraftSkill(location project.Location, p store.Pattern, options SkillOptions) (*SkillDraft, error) {
	inventory := suggest.NewInventory(location.Root)
	inventory.Preload(p.Kind)
	runs, err := a.LoadRuns(p)
	if err != nil {
		return nil, err
	}
	rules, err := listActiveRules(a)
	if err != nil {
		return nil, err
	}
	if p.Project, err = a.FindLocalRoot(p.Project, location); err != nil {
		return nil, err
	}
	s := &SkillDraft{Pattern: p, Scope: ProjectScope, app: a, location: location, agents: selectAgents(runs), runs: runs, scripts: a.NewScriptInspector(location)}
	if options.IsUserScope || p.Project == "" {
		s.Scope = UserScope
	}
	s.Draft, err = draft.New(p.Group, runs, rules, s.scripts)
	if p.Decision == store.Saved {
		s.Name = p.SavedAs
	} else if p.ConstraintFlags&store.Named != 0 {
		s.Name = p.Name
	}
	if existing, ok := inventory.FindSkill(p); ok && (options.Name == "" || options.Name == existing.Name) {
		if err := s.reviseIfDrifted(existing, runs); err != nil {
			return nil, err
		}
		if isUserScopeSkill(existing) {
			s.Scope = UserScope
		}
	}
	if err != nil && !s.IsRevision && options.Text == nil {
		return nil, fmt.Errorf("%s: %w", p.ID, err)
	}
	return s, s.applyOptions(options)
}

func isUserScopeSkill(s skill.Skill) bool {
	userSkills, _ := skill.Find(collectSearchPaths(registry.ListAgents(), "")...)
	return slices.ContainsFunc(userSkills, func(other skill.Skill) bool { return other.Path == s.Path })
}

// listActiveRules returns the recurring rules that are neither dismissed nor covered by a parent group.
func listActiveRules(a *App) ([]pattern.Group, error) {
	patterns, err := a.Store.ListPatterns(store.Filter{Kind: pattern.Rule}, 0)
	var rules []pattern.Group
	for _, p := range patterns {
		if p.Decision != store.Dismissed && p.ParentKey == 0 {
			rules = append(rules, p.Group)
		}
	}
	return rules, err
}

func (s *SkillDraft) applyOptions(options SkillOptions) (err error) {
	if options.Text != nil {
		s.uses = nil
		if s.Draft, err = s.ReplaceText(*options.Text); err != nil {
			return err
		}
		s.UnrecordedCommands = draft.FindUnrecordedCommands(s.Body, s.runs)
	}
	s.Name = cmp.Or(options.Name, s.Name, s.Pattern.Name)
	if options.IsAuto && len(s.DangerousSteps) > 0 {
		return fmt.Errorf("%w, because `%s` is hard to undo", ErrDangerous, strings.Join(s.DangerousSteps, "` and `"))
	}
	s.IsManual = options.IsManual || s.IsManual && !options.IsAuto
	return s.Validate()
}

// FormatEvidence returns the redacted runs from which s was drafted.
func (s *SkillDraft) FormatEvidence() string {
	return draft.FormatEvidence(s.runs, draft.MaxSkillEvidenceBytes)
}

// FormatAgentCommand returns the command with which the user has their agent write s.
func (s *SkillDraft) FormatAgentCommand() string { return s.agents[0].FormatDraftCommand(s.Pattern.ID) }

// PlanCopies returns the copies that SaveSkill would write.
func (s *SkillDraft) PlanCopies() ([]skill.Copy, error) {
	if s.IsRevision {
		return s.planRevision()
	}
	if s.Scope == UserScope {
		return s.planUserScopeCopies()
	}
	dir, err := resolveProjectDir(s.Pattern.Project, s.location)
	if err != nil {
		return nil, err
	}
	var sessions []string
	for _, run := range s.runs {
		sessions = append(sessions, run[0][0].Session)
	}
	var searchPaths []skill.SearchPaths
	for _, agent := range s.agents {
		searchPaths = append(searchPaths, agents.ListSaveSearchPaths(agent, dir, sessions)...)
	}
	return skill.PlanCopies(s.Skill, searchPaths)
}

// planUserScopeCopies plans the user-scope copies. It fails if a manual-only skill would replace a
// copy in ~/.agents, where other agents would invoke it automatically.
func (s *SkillDraft) planUserScopeCopies() ([]skill.Copy, error) {
	copies, err := skill.PlanCopies(s.Skill, collectSearchPaths(s.agents, ""))
	for _, c := range copies {
		if directory := filepath.Dir(c.Path); s.IsManual && c.State == skill.CopyDiffers && skill.IsSharedDirectory(filepath.Dir(directory)) {
			return nil, fmt.Errorf("%s: other agents read this directory and ignore manual-only; delete the skill there first", directory)
		}
	}
	return copies, err
}

// ListInvocations returns the distinct commands that invoke the skill in its agents.
func (s *SkillDraft) ListInvocations() []string {
	var invocations []string
	for _, agent := range s.agents {
		// An agent uses the same prefix character for all skills, including spotter's.
		if invocation := agent.FormatDraftCommand(s.Pattern.ID)[:1] + s.Name; !slices.Contains(invocations, invocation) {
			invocations = append(invocations, invocation)
		}
	}
	return invocations
}

// CoveredError reports that a skill with another name already covers the pattern.
type CoveredError struct{ Existing *skill.Skill }

func (e CoveredError) Error() string {
	return fmt.Sprintf("/%s already covers this task: %s", e.Existing.Name, display.FormatPath(e.Existing.Path))
}

// SaveSkill writes s for its agents and returns the copies. If that changes an
// existing file, it first passes the diff to confirm, and fails with skill.ErrExists unless confirm agrees.
func (a *App) SaveSkill(s *SkillDraft, confirm func(diff string) bool) ([]skill.Copy, error) {
	if s.Existing != nil && s.Existing.Name != s.Name {
		return nil, CoveredError{s.Existing}
	}
	copies, err := s.PlanCopies()
	if err != nil {
		return nil, err
	}
	if index := slices.IndexFunc(copies, func(c skill.Copy) bool { return c.State == skill.CopyDiffers }); index >= 0 && !confirm(DiffCopies(copies)) {
		return nil, fmt.Errorf("%s: %w; file left unchanged", display.FormatPath(copies[index].Path), skill.ErrExists)
	}
	return copies, s.writeCopies(copies)
}

// writeCopies writes copies, after a backup of what each replaces, and marks the pattern as saved.
func (s *SkillDraft) writeCopies(copies []skill.Copy) error {
	manifest, err := library.OpenManifest(s.app.Home)
	if err != nil {
		return err
	}
	for _, c := range copies {
		if c.State == skill.CopyDiffers {
			backup, err := library.BackUp(s.app.Home, c)
			if err != nil {
				return err
			}
			s.BackupDirs = append(s.BackupDirs, backup)
		}
		if err := c.Write(); err != nil {
			return err
		}
	}
	// A revised skill may be user-written, so it is not added to the manifest,
	// where an install would treat it as a generated copy.
	if !s.IsRevision {
		manifest.RecordDraft(copies)
	}
	return errors.Join(manifest.Save(), suggest.MarkSaved(s.app.Store, s.Pattern.ID, s.Name, s.app.Now()))
}
