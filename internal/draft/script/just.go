package script

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

var (
	justAssignment    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(alias +|export +|set +)?([\w-]+) *:= *(.*)`) })
	justHeader        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@?([\w-]+)(?:"[^"]*"|'[^']*'|[^:"'])*:([^#]*)`) })
	justInterpolation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{.*?\}\}`) })
)

// justfile holds the recipes and variables of a justfile and of its imports.
type justfile struct {
	variables     map[string]string
	recipes       map[string]*recipe
	defaultRecipe string
}

// followJust inspects the recipes in args and their dependencies.
func (t *traversal) followJust(args []string, f frame) bool {
	parsed := parseArguments(args, "-f --justfile -d --working-directory")
	if parsed.hasOption("-n --dry-run -l --list -s --show --summary --version --help --dump --fmt") {
		return false
	}
	names := []string{"justfile", "Justfile", ".justfile"}
	if files := parsed.getValues("-f --justfile"); len(files) > 0 {
		f, names = t.changeDirectory(f, []string{filepath.Dir(files[0])}), []string{filepath.Base(files[0])}
	}
	return t.searchDirectories(f, func(dir string) (isDefined, isDangerous bool) {
		dir = t.findAncestorWith(dir, names...)
		text, _ := t.readFirst(dir, names)
		j := justfile{variables: map[string]string{}, recipes: map[string]*recipe{}}
		j.parse(text, t.newIncludeReader(dir))
		recipes := parsed.operands
		if len(recipes) == 0 {
			recipes = []string{j.defaultRecipe}
		}
		commands := collectCommands(recipes, j.lookUp)
		return len(commands) > 0, t.inspectCommands(commands, dir, f)
	})
}

func (j *justfile) parse(text string, readIncludes func(glob string) []string) {
	current := new(recipe)
	var imports []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		if line == "" || line[0] == ' ' || line[0] == '\t' {
			current.commands = append(current.commands, strings.TrimLeft(line, "@- \t"))
		} else if path, isImport := strings.CutPrefix(line, "import"); isImport && strings.ContainsAny(path, `"'`) && !strings.Contains(path, ":") {
			imports = append(imports, readIncludes(strings.Trim(path, `? "'`))...)
		} else if match := justAssignment().FindStringSubmatch(line); match != nil {
			value := strings.Trim(match[3], `"' `)
			if j.variables[match[2]] = value; strings.HasPrefix(match[1], "alias") {
				j.recipes[match[2]] = &recipe{dependencies: []string{value}}
			}
		} else if match := justHeader().FindStringSubmatch(line); match != nil {
			// A recipe may have one definition for each operating system.
			current = cmp.Or(j.recipes[match[1]], new(recipe))
			current.dependencies = append(current.dependencies, strings.FieldsFunc(match[2], func(r rune) bool { return strings.ContainsRune(" \t()&", r) })...)
			j.recipes[match[1]], j.defaultRecipe = current, cmp.Or(j.defaultRecipe, match[1])
		}
	}
	for _, imported := range imports {
		j.parse(imported, readIncludes)
	}
}

// lookUp returns the body of the named recipe as one script, and its dependencies.
func (j *justfile) lookUp(name string) (commands, dependencies []string) {
	found := j.recipes[name]
	if found == nil {
		return nil, nil
	}
	const maxValueLength = 200
	body := justInterpolation().ReplaceAllStringFunc(strings.Join(found.commands, "\n"), func(reference string) string {
		if value := j.variables[strings.Trim(reference, "{} ")]; value != "" && len(value) <= maxValueLength {
			return value
		}
		return "${value}"
	})
	return []string{body}, found.dependencies
}
