package skill

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"spotter/internal/fsutil"
)

// ErrExists is returned when saving would overwrite a different skill with the same name.
var ErrExists = errors.New("a different skill of this name exists")

// CopyState describes the destination of a copy before the copy is written.
type CopyState string

// The states.
const (
	CopyNew       CopyState = "new"
	CopyUnchanged CopyState = "unchanged"
	CopyDiffers   CopyState = "differs"
	CopyIsSource  CopyState = "source" // the destination is the source file, which is never written
)

// Copy is a skill converted for one destination directory.
type Copy struct {
	// Path is the copy's SKILL.md, or its command file.
	Path  string
	State CopyState
	// Origin is the file that the skill was read from, if any.
	Origin string
	// AgentIndexes holds the index in searchPaths of each agent that will load the copy.
	AgentIndexes []int
	// SiblingPaths maps the name of each skill that the copy refers to, to the Path at which the copy expects it.
	SiblingPaths map[string]string
	// Files is the content to write to the directory of Path, and ExistingFiles is its current content.
	Files, ExistingFiles Files
}

// Save writes s so that each agent in searchPaths loads it once, overwriting any skill with the same name. For the
// user's directories, call PlanCopies first and confirm each copy whose state is CopyDiffers.
func Save(s Skill, searchPaths []SearchPaths) ([]Copy, error) {
	copies, err := PlanCopies(s, searchPaths)
	if err != nil {
		return nil, err
	}
	for _, c := range copies {
		if err := c.Write(); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// Write writes c.Files. It does not delete the other files in the destination.
func (c Copy) Write() error {
	if c.State == CopyUnchanged || c.State == CopyIsSource {
		return nil
	}
	return c.Files.Write(filepath.Dir(c.Path))
}

// PlanCopies returns the copies that Save would write. searchPaths has one element for
// each agent. The files in removedPaths are treated as absent.
func PlanCopies(s Skill, searchPaths []SearchPaths, removedPaths ...string) ([]Copy, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	copies, err := assignPaths(s, searchPaths, removedPaths)
	if err != nil {
		return nil, err
	}
	siblingCopies := predictSiblingCopies(s, searchPaths)
	for i := range copies {
		c := &copies[i]
		switch {
		case c.State == CopyIsSource:
		case filepath.Base(c.Path) == FileName:
			err = c.buildSkillFiles(&planner{skill: c.linkSiblings(s, siblingCopies), searchPaths: searchPaths})
		default:
			err = c.buildCommandFiles(c.linkSiblings(s, siblingCopies))
		}
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// assignPaths returns the copies of s without their files.
func assignPaths(s Skill, searchPaths []SearchPaths, removedPaths []string) ([]Copy, error) {
	p := planner{skill: s, searchPaths: searchPaths, removedPaths: removedPaths, hasCopy: make([]bool, len(searchPaths))}
	// Existing paths are assigned first, so that no agent gets a second copy.
	for _, selectPath := range []func(int) (string, error){p.findExistingPath, p.selectNewPath} {
		for i := range searchPaths {
			if p.hasCopy[i] {
				continue
			}
			path, err := selectPath(i)
			if err != nil {
				return nil, err
			}
			if path != "" {
				p.addCopy(i, path)
			}
		}
	}
	return p.copies, nil
}

type planner struct {
	skill        Skill
	searchPaths  []SearchPaths
	removedPaths []string
	hasCopy      []bool
	copies       []Copy
}

func (p *planner) needsCommand(i int) bool {
	return p.skill.IsManual && p.searchPaths[i].ManualOnly == ByCommand
}

// findExistingPath returns the path of the skill or command with this name that agent i already loads, or "".
func (p *planner) findExistingPath(i int) (string, error) {
	for _, skillsDir := range p.searchPaths[i].Skills {
		path := filepath.Join(skillsDir, p.skill.Name, FileName)
		if !fsutil.Exists(path) || slices.Contains(p.removedPaths, path) {
			continue
		}
		if p.needsCommand(i) && !p.isSource(path) {
			return "", newAutoInvocationError(filepath.Dir(path))
		}
		return path, nil
	}
	for _, skillsDir := range p.searchPaths[i].Commands {
		if path := filepath.Join(skillsDir, p.skill.Name+".toml"); fsutil.Exists(path) && (p.needsCommand(i) || p.isSource(path)) {
			return path, nil
		}
	}
	return "", nil
}

// selectNewPath returns a path in the first directory of agent i that is valid for every agent that reads it.
func (p *planner) selectNewPath(i int) (string, error) {
	agentPaths := p.searchPaths[i]
	if p.needsCommand(i) && len(agentPaths.Commands) > 0 {
		return filepath.Join(agentPaths.Commands[0], p.skill.Name+".toml"), nil
	}
	var duplicateDir, autoInvokedDir string
	for _, skillsDir := range agentPaths.Skills {
		dir := filepath.Join(skillsDir, p.skill.Name)
		switch agentIndexes := p.findLoadingAgents(dir); {
		case p.skill.IsManual && (IsSharedDirectory(skillsDir) || slices.ContainsFunc(agentIndexes, p.needsCommand)):
			autoInvokedDir = dir
		case slices.ContainsFunc(agentIndexes, func(r int) bool { return p.hasCopy[r] }):
			duplicateDir = dir
		default:
			return filepath.Join(dir, FileName), nil
		}
	}
	switch {
	case duplicateDir != "":
		// A duplicate for one agent is preferable to a missing skill for another.
		return filepath.Join(duplicateDir, FileName), nil
	case autoInvokedDir != "":
		return "", newAutoInvocationError(autoInvokedDir)
	}
	return "", nil
}

func newAutoInvocationError(dir string) error {
	return fmt.Errorf("%s: an agent that reads this directory would start the manual-only skill by itself", dir)
}

// IsSharedDirectory reports whether skillsDir is in .agents, which unknown agents may also read.
func IsSharedDirectory(skillsDir string) bool {
	return filepath.Base(filepath.Dir(skillsDir)) == ".agents"
}

// findLoadingAgents returns the indexes of the agents that would load the skill from dir.
func (p *planner) findLoadingAgents(dir string) (agentIndexes []int) {
	dir = fsutil.ResolvePath(dir)
	for i, agentPaths := range p.searchPaths {
		if slices.ContainsFunc(agentPaths.Skills, func(skillsDir string) bool { return fsutil.ResolvePath(filepath.Join(skillsDir, p.skill.Name)) == dir }) {
			agentIndexes = append(agentIndexes, i)
		}
	}
	return agentIndexes
}

// isSubstitutingDirectory reports whether dir is in the private directory of agent i, and that
// agent, like Claude Code, supports its frontmatter keys and unescapes \$1.
func (p *planner) isSubstitutingDirectory(i int, dir string) bool {
	agentPaths := p.searchPaths[i]
	return agentPaths.ManualOnly == ByFrontmatter && !agentPaths.VerbatimSkills && !IsSharedDirectory(agentPaths.Skills[0]) &&
		fsutil.ResolvePath(filepath.Join(agentPaths.Skills[0], p.skill.Name)) == fsutil.ResolvePath(dir)
}

func (p *planner) isSource(path string) bool {
	source, err := os.Stat(p.skill.Path)
	target, _ := os.Stat(path)
	return err == nil && os.SameFile(source, target)
}

func (p *planner) addCopy(i int, path string) {
	c := Copy{Path: path, Origin: p.skill.Path, AgentIndexes: []int{i}}
	dir, name := filepath.Split(path)
	if name == FileName {
		c.AgentIndexes = p.findLoadingAgents(dir)
	}
	if p.isSource(path) {
		c.State = CopyIsSource
	}
	for _, agentIndex := range c.AgentIndexes {
		p.hasCopy[agentIndex] = true
	}
	p.copies = append(p.copies, c)
}
