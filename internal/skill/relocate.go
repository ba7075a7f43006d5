package skill

import (
	"bytes"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"spotter/internal/fsutil"
)

// parentPathPattern matches a relative path that starts with "../".
var parentPathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\.\./)+[\pL\pN_./-]*[\pL\pN_]`) })

// Dependency is an existing path outside a skill that the skill refers to.
type Dependency struct {
	// Path is the reference as it appears in the relocated skill.
	Path string
	// Skill is the new name of the skill that contains Path, or empty if none does.
	Skill string

	isManual bool
}

// DescribeMissing is the note for a copy that lacks d. verb names the command that made the copy.
func (d Dependency) DescribeMissing(verb string) string {
	if d.Skill == "" {
		return "it refers to " + d.Path + ", which is outside the skill and is not copied"
	}
	return "it uses files of the skill " + d.Skill + "; " + verb + " that skill into the same directory"
}

// Relocate prepares s for a directory named s.Name whose sibling skills are
// named by getName. It rewrites each "../" path into a skill, in the body and
// in text resources, and returns the paths that the copy needs from outside.
func (s Skill) Relocate(getName func(Skill) string) (Skill, []Dependency, error) {
	if s.Dir() == "" {
		return s, nil, nil
	}
	files, err := ReadFiles(s.Dir())
	if err != nil {
		return s, nil, err
	}
	r := relocator{dir: s.Dir(), getName: getName, skills: map[string]Dependency{fsutil.ResolvePath(s.Dir()): {Skill: s.Name}}, dependencies: map[Dependency]bool{}}
	s.Body, s.rewritten = r.rewriteText(s.Body, "."), Files{}
	delete(files, filepath.Base(s.Path))
	for name, file := range files {
		if bytes.Contains(file.Data, []byte("../")) && utf8.Valid(file.Data) && !bytes.ContainsRune(file.Data, 0) {
			s.rewritten[name] = File{[]byte(r.rewriteText(string(file.Data), path.Dir(name))), file.Executable}
		}
	}
	var dependencies []Dependency
	for dependency := range r.dependencies {
		if dependency.Skill != s.Name {
			dependencies = append(dependencies, dependency)
		}
	}
	slices.SortFunc(dependencies, func(a, b Dependency) int { return strings.Compare(a.Path, b.Path) })
	s.dependencies = dependencies
	return s, dependencies, nil
}

type relocator struct {
	dir     string
	getName func(Skill) string
	// skills caches, by resolved directory, the skill in it as a Dependency without a Path.
	skills       map[string]Dependency
	dependencies map[Dependency]bool
}

// rewriteText rewrites the paths in the text of a file in subdirectory of the skill.
func (r *relocator) rewriteText(text, subdirectory string) string {
	return parentPathPattern().ReplaceAllStringFunc(text, func(reference string) string {
		// A link or an import is relative to its file's directory, and a command is often relative to the skill's.
		for _, base := range slices.Compact([]string{subdirectory, "."}) {
			relative := path.Join(base, reference)
			if filepath.IsLocal(relative) {
				if fsutil.Exists(filepath.Join(r.dir, relative)) {
					return reference
				}
				continue
			}
			if dependency, found := r.findDependency(base, relative); found {
				if dependency.Skill == "" {
					dependency.Path = reference
				}
				r.dependencies[dependency] = true
				return dependency.Path
			}
		}
		return reference
	})
}

// findDependency looks up a clean path that is relative to the skill directory
// and leaves it. The result's Path is relative to the subdirectory base.
func (r *relocator) findDependency(base, relative string) (dependency Dependency, found bool) {
	// If the skill directory is a symlink, ".." is the parent of the link or of its target.
	for _, root := range []string{r.dir, fsutil.ResolvePath(r.dir)} {
		for dir := relative; path.Base(dir) != ".."; dir = path.Dir(dir) {
			if dependency = r.lookUpSkill(filepath.Join(root, dir)); dependency.Skill != "" {
				depth := strings.Count(path.Join(base, FileName), "/")
				dependency.Path = strings.Repeat("../", depth+1) + dependency.Skill + relative[len(dir):]
				return dependency, true
			}
		}
		found = found || fsutil.Exists(filepath.Join(root, relative))
	}
	return Dependency{}, found
}

func (r *relocator) lookUpSkill(dir string) Dependency {
	resolved := fsutil.ResolvePath(dir)
	dependency, isCached := r.skills[resolved]
	if !isCached {
		if sibling, err := Read(dir); err == nil {
			dependency = Dependency{Skill: r.getName(sibling), isManual: sibling.IsManual}
		}
		r.skills[resolved] = dependency
	}
	return dependency
}
