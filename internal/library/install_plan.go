package library

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

type installPlanner struct {
	InstallOptions
	targets  []Target
	manifest *Manifest
	library  *Library
}

// planSkill plans the copies of s. entry is its library entry, or nil.
func (p installPlanner) planSkill(s skill.Skill, entry *Entry) (InstallResult, error) {
	s, dependencies, err := relocateSkill(s)
	if err != nil {
		return InstallResult{}, err
	}
	skipped, err := s.ListSkippedFiles()
	if err != nil {
		return InstallResult{}, err
	}
	result := InstallResult{Name: s.Name, Source: s.Path, dependencies: dependencies}
	for _, file := range skipped {
		result.Notes = append(result.Notes, file.String())
	}
	if entry != nil && !hasSubstitutingAgent(entry) && s.ExtraValue("argument-hint") == "" {
		s.Body = skill.EscapePositionalArguments(s.Body)
	}
	if strings.Contains(s.Body, pluginRootVariable) {
		result.Notes = append(result.Notes, "it uses files of its plugin ("+pluginRootVariable+"), which the copies lack")
	}
	var searchPaths []skill.SearchPaths
	for _, target := range p.targets {
		searchPaths = append(searchPaths, p.selectSearchPaths(target, entry))
	}
	outdated := p.findOutdatedCopies(s, searchPaths)
	var removedPaths []string
	for _, c := range outdated {
		removedPaths = append(removedPaths, c.Path)
	}
	targets := p.targets
	if targets[0].Name() == SharedTargetName && len(targets) > 1 {
		if reason := describeSharingConflict(s, searchPaths); reason != "" {
			targets, searchPaths = targets[1:], searchPaths[1:]
			result.Notes = append(result.Notes, "not put in the shared .agents directory: "+reason)
		}
	}
	copies, err := skill.PlanCopies(s, searchPaths, removedPaths...)
	if err != nil {
		return result, err
	}
	for _, c := range copies {
		if c.State != skill.CopyIsSource && s.Dir() != "" && fsutil.ContainsPath(s.Dir(), c.Path) {
			return result, fmt.Errorf("%s would be inside the skill's own directory", filepath.Dir(c.Path))
		}
		var agentNames []string
		for _, target := range c.AgentIndexes {
			agentNames = append(agentNames, targets[target].Name())
		}
		result.Copies = append(result.Copies, InstalledCopy{Path: c.Path, Agents: agentNames, Outcome: p.manifest.PlanWrite(c, p.Force), plannedCopy: c})
	}
	for _, old := range outdated {
		if slices.ContainsFunc(copies, func(c skill.Copy) bool { return fsutil.ResolvePath(c.Path) == fsutil.ResolvePath(old.Path) }) {
			return result, fmt.Errorf("%s must be removed, but another agent reads it through a symlink; remove the symlink first", old.Path)
		}
	}
	result.Copies = append(result.Copies, outdated...)
	return result, nil
}

// hasSubstitutingAgent reports whether entry is in a directory of an agent that replaces $1.
func hasSubstitutingAgent(entry *Entry) bool {
	return slices.ContainsFunc(ListTargets(), func(target Target) bool {
		return slices.Contains(slices.Concat(entry.Agents, entry.ShadowedAgents), target.Name()) && target.SearchPaths("").SubstitutesArguments
	})
}

func (p installPlanner) selectSearchPaths(target Target, entry *Entry) skill.SearchPaths {
	// A project copy counts even if its content differs, because a user-level copy would conflict with it.
	hasProjectCopy := entry != nil && entry.Scope == Project && slices.ContainsFunc(p.library.ListByName(entry.Name), func(other *Entry) bool {
		return other.Scope == Project && slices.Contains(other.Agents, target.Name())
	})
	if p.Scope == Project || p.Scope == "" && hasProjectCopy {
		return agents.SelectInstallSearchPaths(target, p.Checkout)
	}
	return target.SearchPaths("")
}

// findOutdatedCopies returns the unmodified copies that spotter wrote before s.IsManual changed.
func (p installPlanner) findOutdatedCopies(s skill.Skill, searchPaths []skill.SearchPaths) (copies []InstalledCopy) {
	var paths []string
	for _, agentPaths := range searchPaths {
		for _, dir := range agentPaths.Skills {
			if s.IsManual && (agentPaths.ManualOnly == skill.ByCommand || skill.IsSharedDirectory(dir)) {
				paths = append(paths, filepath.Join(dir, s.Name, skill.FileName))
			}
		}
		if !s.IsManual && agentPaths.ManualOnly == skill.ByCommand {
			paths = append(paths, filepath.Join(agentPaths.Commands[0], s.Name+".toml"))
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if c, ok := p.manifest.FindUnmodifiedCopy(path, s.Path); ok && fsutil.ResolvePath(path) != fsutil.ResolvePath(s.Path) {
			copies = append(copies, InstalledCopy{Path: path, Agents: []string{}, Outcome: Removed, plannedCopy: c})
		}
	}
	return copies
}

// describeSharingConflict returns the reason not to write s to the shared directory, searchPaths[0], or "".
func describeSharingConflict(s skill.Skill, searchPaths []skill.SearchPaths) string {
	containsSkill := func(dir string) bool { return fsutil.Exists(filepath.Join(dir, s.Name, skill.FileName)) }
	switch {
	case s.IsManual:
		return "some agents that read it would start a manual-only skill by themselves"
	case containsSkill(searchPaths[0].Skills[0]):
		return ""
	}
	for _, agentPaths := range searchPaths[1:] {
		if slices.ContainsFunc(agentPaths.Skills, skill.IsSharedDirectory) && slices.ContainsFunc(agentPaths.Skills, containsSkill) {
			return "an agent that reads it has the skill already, and would see it twice"
		}
	}
	return ""
}
