package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// InstallOptions selects the agents, scope and name for Install.
type InstallOptions struct {
	// Agents holds Target names; empty means every installed agent.
	Agents []string
	// Checkout is the current project directory, and Scope selects whether copies are written there. An empty
	// Scope writes user-level copies for the agents that lack the skill in the project.
	Checkout string
	Scope    Scope
	// Name overrides the skill's name. It requires a single skill.
	Name          string
	Force, DryRun bool
}

// InstallResult is the outcome of installing one skill.
type InstallResult struct {
	Name   string          `json:"name"`
	Source string          `json:"source"`
	Copies []InstalledCopy `json:"copies"`
	Notes  []string        `json:"notes,omitempty"`

	dependencies []skill.Dependency
}

// InstalledCopy is one skill directory or command file, and the agents that load it.
type InstalledCopy struct {
	Path            string   `json:"path"`
	Agents          []string `json:"agents"`
	Outcome         Outcome  `json:"outcome"`
	BackupDirectory string   `json:"backup,omitempty"`

	plannedCopy skill.Copy
}

// HasKeptCopy reports whether any copy was not written because it would overwrite the user's files.
func HasKeptCopy(results []InstallResult) bool {
	return slices.ContainsFunc(results, func(result InstallResult) bool {
		return slices.ContainsFunc(result.Copies, func(c InstalledCopy) bool { return c.Outcome == Kept })
	})
}

// Install installs source, which is a skill name or a path. It writes nothing unless planning succeeds for every skill.
func Install(home config.Home, source string, options InstallOptions) ([]InstallResult, error) {
	library := Open(options.Checkout)
	skills, readErrs, err := library.Select(source)
	if err = errors.Join(append(readErrs, err)...); err != nil {
		return nil, err
	}
	skills = filterPublishedSkills(source, skills)
	targets, err := selectTargets(options.Agents)
	if err != nil {
		return nil, err
	}
	renamed := slices.Clone(skills)
	if err := assignNames(renamed, options.Name); err != nil {
		return nil, err
	}
	manifest, err := OpenManifest(home)
	if err != nil {
		return nil, err
	}
	results := make([]InstallResult, len(skills))
	p := installPlanner{options, targets, manifest, library}
	for i, s := range renamed {
		if results[i], err = p.planSkill(s, library.FindEntry(skills[i])); err != nil {
			return nil, fmt.Errorf("install %s: %w", s.Name, err)
		}
	}
	addMissingDependencyNotes(results)
	if options.DryRun {
		return results, nil
	}
	return results, errors.Join(writeCopies(manifest, results), manifest.Save())
}

// addMissingDependencyNotes adds a note for each outside path that some copy will not resolve.
func addMissingDependencyNotes(results []InstallResult) {
	planned := map[string]bool{}
	for _, result := range results {
		for _, c := range result.Copies {
			planned[c.Path] = c.Outcome != Removed
		}
	}
	for i, result := range results {
		for _, dependency := range result.dependencies {
			isMissing := func(c InstalledCopy) bool {
				sibling := c.plannedCopy.SiblingPaths[dependency.Skill]
				return c.Outcome != Source && c.Outcome != Removed &&
					(dependency.Skill == "" || !planned[sibling] && !fsutil.Exists(sibling))
			}
			if note := dependency.DescribeMissing("install"); slices.ContainsFunc(result.Copies, isMissing) && !slices.Contains(results[i].Notes, note) {
				results[i].Notes = append(results[i].Notes, note)
			}
		}
	}
}

func writeCopies(manifest *Manifest, results []InstallResult) (err error) {
	for _, result := range results {
		for i, c := range result.Copies {
			if result.Copies[i].BackupDirectory, err = manifest.Write(c.plannedCopy, c.Outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

// selectTargets returns the targets in names, or all installed ones. The shared target is
// first, so that agents that read its directory need no separate copy.
func selectTargets(names []string) (targets []Target, err error) {
	for _, name := range names {
		if !slices.Contains(ListTargetNames(), strings.ToLower(name)) {
			return nil, fmt.Errorf("unknown agent %.40q; the agents are %s", name, strings.Join(ListTargetNames(), ", "))
		}
	}
	for _, target := range ListTargets() {
		isNamed := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, target.Name()) })
		switch {
		case !isNamed && (len(names) > 0 || !target.IsPresent()):
		case target.Name() == SharedTargetName:
			targets = slices.Insert(targets, 0, target)
		default:
			targets = append(targets, target)
		}
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("found no agent on this machine; name one with --agent: %s", strings.Join(ListTargetNames(), ", "))
	}
	return targets, nil
}
