package suggest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"spotter/internal/skill"
	"spotter/store"
)

// SkillUsage is a skill or slash command with its uses.
type SkillUsage struct {
	Name     string `json:"name"`
	UseCount int    `json:"uses"`

	lastUsedAt time.Time
	file       skill.Skill
}

// ListSkillUsage returns, most used first, the user-scope skills, the skills of each project
// that inventory has loaded, and any other skill with a recorded use.
func ListSkillUsage(s *store.Store, inventory *Inventory) ([]SkillUsage, error) {
	uses, err := s.LoadSkillUsage()
	skillsByName := map[string]skill.Skill{}
	for name := range uses {
		if name != "plan" && !strings.HasPrefix(name, "spotter:") && !strings.HasPrefix(name, "spotter-") {
			skillsByName[name] = skill.Skill{}
		}
	}
	inventory.getPatternScopes(store.Pattern{})
	for _, scope := range inventory.scopes {
		for _, file := range scope.loadSkills() {
			skillsByName[file.Name] = file
		}
	}
	skills := make([]SkillUsage, 0, len(skillsByName))
	for name, file := range skillsByName {
		skills = append(skills, SkillUsage{name, uses[name].Count, uses[name].LastUsedAt, file})
	}
	slices.SortFunc(skills, func(a, b SkillUsage) int { return cmp.Or(b.UseCount-a.UseCount, strings.Compare(a.Name, b.Name)) })
	return skills, err
}
