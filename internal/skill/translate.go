package skill

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"spotter/internal/fsutil"
)

// buildSkillFiles sets c.Files to the skill in the dialect of the agents that load c.
func (c *Copy) buildSkillFiles(p *planner) (err error) {
	hasAgentWithStyle := func(style ManualStyle) bool {
		return slices.ContainsFunc(c.AgentIndexes, func(r int) bool { return p.searchPaths[r].ManualOnly == style })
	}
	s := p.skill
	if s.IsManual && hasAgentWithStyle(ByCommand) {
		return newAutoInvocationError(filepath.Dir(c.Path))
	}
	s.IsManual = s.IsManual && hasAgentWithStyle(ByFrontmatter)
	switch {
	case slices.ContainsFunc(c.AgentIndexes, func(r int) bool { return p.isSubstitutingDirectory(r, filepath.Dir(c.Path)) }):
	case s.IsManual && !slices.ContainsFunc(c.AgentIndexes, func(r int) bool { return !p.searchPaths[r].UnescapesManualSkills }):
		s.Body = toRelativePaths(s.Body)
	default:
		s.Body = toPortableBody(s.Body)
	}
	if c.Files, err = s.Files(); err != nil {
		return err
	}
	if hasAgentWithStyle(ByPolicyFile) {
		if err := c.SetPolicy(p.skill.IsManual); err != nil {
			return err
		}
	}
	return c.ReadExistingFiles()
}

// ReadExistingFiles sets ExistingFiles and State from the current content of the destination directory.
func (c *Copy) ReadExistingFiles() (err error) {
	if c.ExistingFiles, err = ReadFiles(filepath.Dir(c.Path)); err != nil && fsutil.Exists(filepath.Dir(c.Path)) {
		return err
	}
	return c.readOverwrittenFiles()
}

// readOverwrittenFiles adds to ExistingFiles each file that Write would replace, including
// through a symlink that leaves the directory, and sets State.
func (c *Copy) readOverwrittenFiles() error {
	for name := range c.Files {
		if _, found := c.ExistingFiles[name]; found {
			continue
		}
		path := filepath.Join(filepath.Dir(c.Path), name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// A broken symlink counts as an empty file, so that Write does not create its target unasked.
		var data bytes.Buffer
		file, _, err := fsutil.OpenRegular(path)
		if err == nil {
			_, err = data.ReadFrom(file)
			file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		c.ExistingFiles[name] = File{Data: data.Bytes()}
	}
	c.updateState()
	return nil
}

// SetPolicy records manual in Codex's policy file, and preserves the file's other settings.
func (c *Copy) SetPolicy(manual bool) error {
	if !manual && !IsManualByPolicy(filepath.Dir(c.Path)) {
		return nil
	}
	settings := map[string]any{}
	if err := yaml.Unmarshal(c.Files[policyFile].Data, &settings); err != nil || settings == nil {
		return fmt.Errorf("%s is not a YAML mapping", policyFile)
	}
	policy, ok := settings["policy"].(map[string]any)
	if !ok {
		policy = map[string]any{}
	}
	if _, isSet := policy["allow_implicit_invocation"]; isSet && !manual {
		return nil
	}
	policy["allow_implicit_invocation"], settings["policy"] = !manual, policy
	data, err := yaml.Marshal(settings)
	c.Files[policyFile] = File{Data: data}
	return err
}

// buildCommandFiles sets c.Files to s as a slash command, for an agent that has no manual-only skills.
func (c *Copy) buildCommandFiles(s Skill) error {
	resources, err := s.Files()
	if err != nil {
		return err
	}
	delete(resources, FileName)
	delete(resources, policyFile)
	if len(resources) == 0 && len(c.SiblingPaths) > 0 {
		// The paths to other skills are relative to the resource directory, so it must exist.
		resources[".gitkeep"] = File{}
	}
	name := filepath.Base(c.Path)
	c.Files, c.ExistingFiles = Files{}, Files{}
	for resource, file := range resources {
		c.Files[s.Name+resourcesSuffix+"/"+resource] = file
	}
	data, err := toml.Marshal(tomlCommand{s.Description, s.buildCommandPrompt(c.Path, len(resources) > 0) + "\n"})
	if err != nil {
		return err
	}
	c.Files[name] = File{Data: data}
	return c.readOverwrittenFiles()
}

// resourcesSuffix is appended to a command's name to form the name of its resource directory.
const resourcesSuffix = ".files"

// buildCommandPrompt returns the prompt for a command file at path.
func (s Skill) buildCommandPrompt(path string, hasResources bool) string {
	body := trimBody(s.Body)
	if hasResources {
		resourcesDir := getResourceDir(path)
		body = "The files that this text names are in " + FormatCodeSpan(resourcesDir) + ".\n\n" + strings.ReplaceAll(body, DirVariable, resourcesDir)
	}
	return toGeminiPrompt(body)
}

// IsEquivalent reports whether a and b are the same skill, possibly in different agents' dialects.
func IsEquivalent(a, b Skill) bool {
	isTOML := func(s Skill) bool { return filepath.Ext(s.Path) == ".toml" }
	if a.Description != b.Description {
		return false
	}
	a.Body, b.Body = normalizeSiblingPaths(a.Body), normalizeSiblingPaths(b.Body)
	switch {
	case isTOML(a) == isTOML(b):
		return a.Body == b.Body || toPortableBody(a.Body) == toPortableBody(b.Body)
	case isTOML(a):
		a, b = b, a
	}
	return b.Body == fromGeminiPrompt(a.buildCommandPrompt(b.Path, false)) || b.Body == fromGeminiPrompt(a.buildCommandPrompt(b.Path, true))
}

func (c *Copy) updateState() {
	replaced := Files{}
	for name := range c.Files {
		if file, ok := c.ExistingFiles[name]; ok {
			replaced[name] = file
		}
	}
	switch {
	case len(c.ExistingFiles) > 0 && replaced.Digest() == c.Files.Digest():
		c.State = CopyUnchanged
	case c.isAbsentOrPartial():
		c.State = CopyNew
	default:
		c.State = CopyDiffers
	}
}

// isAbsentOrPartial reports whether the destination has no SKILL.md, and contains
// only files that are identical to those in c.Files.
func (c *Copy) isAbsentOrPartial() bool {
	for name, existing := range c.ExistingFiles {
		if planned, ok := c.Files[name]; name == FileName || !ok || !bytes.Equal(planned.Data, existing.Data) {
			return false
		}
	}
	return true
}
