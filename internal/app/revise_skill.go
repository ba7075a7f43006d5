package app

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"spotter/internal/agents/registry"
	"spotter/internal/display"
	"spotter/internal/draft"
	"spotter/internal/skill"
	"spotter/internal/turn"
)

// maxComparedUseCount exceeds draft.DriftRuns to allow for uses without tool calls.
const maxComparedUseCount = 4 * draft.DriftRunCount

// reviseIfDrifted makes s a revision of existing if the turns since its last modification have different steps. It
// compares the uses of the skill and, if there are too few, the runs that did not invoke it.
func (s *SkillDraft) reviseIfDrifted(existing skill.Skill, runs turn.Runs) error {
	s.Existing = &existing
	ids, err := s.app.Store.ListTurnIDsBySkill(existing.Name, maxComparedUseCount)
	if err != nil {
		return err
	}
	uses, err := s.app.Store.LoadTurns(ids...)
	if err != nil {
		return err
	}
	if len(uses) < draft.DriftRunCount {
		for _, run := range runs {
			if merged := mergeTurns(slices.Concat(run...)); !slices.Contains(ids, merged.ID) {
				uses = append(uses, merged)
			}
		}
	}
	info, err := os.Stat(existing.Path)
	if err != nil {
		return err
	}
	uses = slices.DeleteFunc(uses, func(t turn.Turn) bool { return t.Time.Before(info.ModTime()) })
	if revised := draft.Revise(existing, uses, s.scripts); revised.Body != existing.Body {
		s.Skill, s.Parameters, s.IsRevision, s.uses = revised, nil, true, uses
		s.DangerousSteps, err = s.FindDangerousCommands()
	}
	return err
}

func mergeTurns(turns []turn.Turn) turn.Turn {
	merged := turns[0]
	for _, t := range turns[1:] {
		merged.Calls = slices.Concat(merged.Calls, t.Calls)
	}
	return merged
}

// planRevision returns the changes to every agent's existing copy of the skill. It creates no new copy.
func (s *SkillDraft) planRevision() ([]skill.Copy, error) {
	revised := s.Skill
	revised.Path, revised.IsCommand = "", false
	for _, dir := range []string{cmp.Or(s.Pattern.Project, s.location.Root), ""} {
		searchPaths := collectSearchPaths(registry.ListAgents(), dir)
		for i, agentPaths := range slices.Backward(searchPaths) {
			found, _ := skill.Find(agentPaths) // an unreadable file is not treated as a copy
			if !slices.ContainsFunc(found, func(other skill.Skill) bool { return other.Name == s.Existing.Name }) {
				searchPaths = slices.Delete(searchPaths, i, i+1)
			}
		}
		copies, err := skill.PlanCopies(revised, searchPaths)
		if err != nil || slices.ContainsFunc(copies, func(c skill.Copy) bool { return c.Path == s.Existing.Path }) {
			copies = slices.DeleteFunc(copies, func(c skill.Copy) bool { return c.State == skill.CopyNew })
			for i := 0; i < len(copies) && err == nil; i++ {
				err = s.reviseInPlace(&copies[i], searchPaths[copies[i].AgentIndexes[0]])
			}
			return copies, err
		}
	}
	// The existing file is a Markdown slash command, or a skill whose directory name differs from its name.
	name := filepath.Base(s.Existing.Path)
	old, err := os.ReadFile(s.Existing.Path)
	if err != nil {
		return nil, err
	}
	c := skill.Copy{
		Path: s.Existing.Path, State: skill.CopyDiffers,
		Files: skill.Files{name: {Data: []byte(revised.Markdown())}}, ExistingFiles: skill.Files{name: {Data: old}},
	}
	err = s.reviseInPlace(&c, skill.SearchPaths{})
	return []skill.Copy{c}, err
}

// reviseInPlace sets c to a revision of its own file content, which preserves its frontmatter and the edits
// made only to that copy. paths are the search paths of the agent that reads c.
func (s *SkillDraft) reviseInPlace(c *skill.Copy, paths skill.SearchPaths) error {
	if s.uses == nil {
		return nil
	}
	current, err := skill.ReadCommand(c.Path, s.Existing.Name)
	if err != nil {
		return err
	}
	dir, name := filepath.Split(c.Path)
	revised, changesManual := draft.Revise(current, s.uses, s.scripts), s.IsManual != s.Existing.IsManual
	if revised.Body == current.Body && !changesManual {
		c.State, c.Files = skill.CopyUnchanged, skill.Files{name: c.ExistingFiles[name]}
		return nil
	}
	if filepath.Ext(name) == ".toml" {
		// The body is a TOML string, so the file is encoded again.
		revised.Path, revised.IsCommand = "", false
		copies, err := skill.PlanCopies(revised, []skill.SearchPaths{paths})
		if len(copies) > 0 && copies[0].Path == c.Path {
			*c = copies[0]
		}
		return err
	}
	if paths.ManualOnly != skill.ByFrontmatter && skill.Unescape(current.Body) == current.Body {
		revised.Body = skill.Unescape(revised.Body) // this agent performs no substitution in the body
	}
	data, err := skill.ReplaceBody(c.ExistingFiles[name].Data, current.Body, revised.Body)
	if planned, _ := skill.Parse(string(c.Files[name].Data)); err == nil && changesManual && planned.IsManual != current.IsManual {
		data, err = skill.SetManualKey(data, s.IsManual)
	}
	if err != nil {
		return fmt.Errorf("revise %s: %w", c.Path, err)
	}
	// The only other planned file is Codex's policy file, which may contain user settings.
	delete(c.Files, name)
	policyNames := slices.Collect(maps.Keys(c.Files))
	c.State, c.Files = skill.CopyDiffers, skill.Files{name: {Data: data}}
	if len(policyNames) == 0 || !changesManual || skill.IsManualByPolicy(dir) == s.IsManual {
		return nil
	}
	c.Files[policyNames[0]] = c.ExistingFiles[policyNames[0]]
	return c.SetPolicy(s.IsManual)
}

// DiffCopies returns the unified diff that writing copies would apply to existing files.
func DiffCopies(copies []skill.Copy) string {
	var diff strings.Builder
	for _, c := range copies {
		if c.State != skill.CopyDiffers {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(c.Files)) {
			path := display.FormatPath(filepath.Join(filepath.Dir(c.Path), name))
			diff.WriteString(udiff.Unified(path, path, string(c.ExistingFiles[name].Data), string(c.Files[name].Data)))
		}
	}
	return diff.String()
}
