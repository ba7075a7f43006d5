package suggest

import (
	"cmp"
	"slices"
	"sync"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
	"spotter/matcher"
	"spotter/store"
)

// Inventory provides the user's skills, slash commands and instructions. Files are read
// on first use, so results reflect the files at that time.
type Inventory struct {
	currentProject string
	agents         []agents.Agent

	mu     sync.Mutex
	scopes map[string]*inventoryScope
}

// inventoryScope contains the skills and instructions of all agents for one project, or for the user scope.
type inventoryScope struct {
	loadSkills          func() []skill.Skill
	loadInstructionText func() string
	loadInstructions    func() matcher.Instructions
	loadSkillIndex      func() *matcher.SkillIndex // in the order of loadSkills
}

func newInventoryScope(searchPaths []skill.SearchPaths) *inventoryScope {
	s := &inventoryScope{loadInstructionText: sync.OnceValue(func() string { return instructions.Load(searchPaths...) })}
	s.loadInstructions = sync.OnceValue(func() matcher.Instructions { return matcher.ParseInstructions(s.loadInstructionText()) })
	s.loadSkills = sync.OnceValue(func() []skill.Skill {
		// An unreadable file covers no pattern; `skills list` reports the error.
		found, _ := skill.Find(searchPaths...)
		return found
	})
	s.loadSkillIndex = sync.OnceValue(func() *matcher.SkillIndex {
		var skills []matcher.Skill
		for _, file := range s.loadSkills() {
			skills = append(skills, matcher.Skill{Name: file.Name, Description: file.Description, Body: file.Body})
		}
		return matcher.NewSkillIndex(skills)
	})
	return s
}

// NewInventory returns an Inventory of the user's files. project is the root
// that is searched for patterns without a project.
func NewInventory(project string) *Inventory {
	return &Inventory{currentProject: project, agents: registry.ListAgents(), scopes: map[string]*inventoryScope{}}
}

// NewEmptyInventory returns an Inventory with no skills and no instructions.
func NewEmptyInventory() *Inventory { return &Inventory{scopes: map[string]*inventoryScope{}} }

// Preload starts to read and index, in the background, the files of the user scope and of the current
// project that can cover a pattern of kind. An empty kind means every kind.
func (inventory *Inventory) Preload(kind pattern.Kind) {
	for _, scope := range inventory.getPatternScopes(store.Pattern{}) {
		if !kind.IsSavedAsRule() {
			go scope.loadSkillIndex()
		}
		if kind == "" || kind == pattern.Rule {
			go scope.loadInstructions()
		}
	}
}

func (inventory *Inventory) getScope(project string) *inventoryScope {
	inventory.mu.Lock()
	defer inventory.mu.Unlock()
	if inventory.scopes[project] == nil {
		var searchPaths []skill.SearchPaths
		for _, agent := range inventory.agents {
			searchPaths = append(searchPaths, agents.CollectSearchPaths(agent, project))
		}
		inventory.scopes[project] = newInventoryScope(searchPaths)
	}
	return inventory.scopes[project]
}

func (inventory *Inventory) getPatternScopes(p store.Pattern) [2]*inventoryScope {
	return [2]*inventoryScope{inventory.getScope(cmp.Or(p.Project, inventory.currentProject)), inventory.getScope("")}
}

// FindSkill returns the skill or slash command that p was saved as, or that covers p.
func (inventory *Inventory) FindSkill(p store.Pattern) (skill.Skill, bool) {
	if isUncovered(p) || p.Kind.IsSavedAsRule() {
		return skill.Skill{}, false
	}
	scopes, name := inventory.getPatternScopes(p), cmp.Or(p.SavedAs, p.Command)
	for _, scope := range scopes {
		if i := slices.IndexFunc(scope.loadSkills(), func(s skill.Skill) bool { return s.Name == name }); i >= 0 {
			return scope.loadSkills()[i], true
		}
	}
	for _, scope := range scopes {
		if i := scope.loadSkillIndex().FindCovering(p.Signature); i >= 0 {
			return scope.loadSkills()[i], true
		}
	}
	return skill.Skill{}, false
}

// FindCoverage returns the display name of the skill or instructions that cover p, or "".
func (inventory *Inventory) FindCoverage(p store.Pattern) string {
	if isUncovered(p) {
		return ""
	}
	if s, ok := inventory.FindSkill(p); ok {
		return "/" + s.Name
	}
	for _, scope := range inventory.getPatternScopes(p) {
		if p.Kind == pattern.Rule && scope.loadInstructions().Covers(p.Group) ||
			p.Kind == pattern.Failure && matcher.IsFailureCovered(scope.loadInstructionText(), p.Group) {
			return "your instructions"
		}
	}
	return ""
}

// isUncovered reports whether the user decided that nothing covers p, and has not saved it since.
func isUncovered(p store.Pattern) bool {
	return p.ConstraintFlags&store.Uncovered != 0 && p.Decision != store.Saved
}
