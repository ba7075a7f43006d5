package library

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// pluginRootVariable expands to the plugin's directory in a plugin's skill.
const pluginRootVariable = "${CLAUDE_PLUGIN_ROOT}"

// filterPublishedSkills removes the skills in hidden subdirectories of dir, such as .claude, which
// are for developing the collection. It keeps them if there are no others.
func filterPublishedSkills(dir string, skills []skill.Skill) []skill.Skill {
	dir, _ = filepath.Abs(dir)
	visible := slices.DeleteFunc(slices.Clone(skills), func(s skill.Skill) bool {
		relative, isInside := strings.CutPrefix(s.Path, dir)
		return isInside && strings.Contains(relative, string(filepath.Separator)+".")
	})
	if len(visible) == 0 {
		return skills
	}
	return visible
}

// assignNames sets each skill's Name to its installed name. A non-empty requestedName overrides it.
func assignNames(skills []skill.Skill, requestedName string) error {
	if requestedName != "" && len(skills) > 1 {
		return fmt.Errorf("--name cannot apply to %d skills", len(skills))
	}
	sources := map[string]string{}
	for i := range skills {
		s := &skills[i]
		name, err := requestedName, skill.ValidateName(requestedName)
		if requestedName == "" {
			name, err = deriveInstallName(*s)
		}
		switch {
		case s.Path == "":
			return fmt.Errorf("%s is spotter's own skill, which `spotter install` gives to each agent", s.Name)
		case err != nil:
			return fmt.Errorf("%s: %w; choose another with --name", s.Path, err)
		case IsReserved(name):
			return fmt.Errorf("%s: %s is the name of spotter's own skill; choose another with --name", s.Path, name)
		case sources[name] != "":
			return fmt.Errorf("%s and %s would both be installed as %s", sources[name], s.Path, name)
		}
		s.Name, sources[name] = name, s.Path
	}
	return nil
}

// relocateSkill rewrites the paths by which s refers to itself and to other skills, for their installed names.
func relocateSkill(s skill.Skill) (skill.Skill, []skill.Dependency, error) {
	s.Body = strings.NewReplacer(
		pluginRootVariable+"/skills/"+filepath.Base(s.Dir())+"/", skill.DirVariable+"/",
		pluginRootVariable+"/skills/", skill.DirVariable+"/../",
	).Replace(s.Body)
	return s.Relocate(func(sibling skill.Skill) string {
		if name, err := deriveInstallName(sibling); err == nil {
			return name
		}
		return ""
	})
}

// deriveInstallName returns the name of the skill's directory, which Claude Code uses, or the frontmatter
// name if that is invalid. A plugin's skill is prefixed with the plugin name.
func deriveInstallName(s skill.Skill) (string, error) {
	if err := ValidateName(s.Name); err != nil {
		return "", err
	}
	name := filepath.Base(s.Dir())
	if skill.ValidateName(name) != nil {
		name = skill.Slugify(s.Name)
	}
	if plugin := findPluginName(s.Dir()); plugin != "" {
		name = skill.Slugify(plugin) + "-" + name
	}
	return name, skill.ValidateName(name)
}

func findPluginName(dir string) string {
	skills := filepath.Dir(dir)
	plugin := filepath.Dir(skills)
	switch {
	case filepath.Base(skills) != "skills":
		return ""
	case filepath.Base(filepath.Dir(plugin)) == "plugins":
		return filepath.Base(plugin)
	}
	manifest, _ := fsutil.ReadRegular(filepath.Join(plugin, ".claude-plugin", "plugin.json"))
	return gjson.Get(manifest, "name").Str
}
