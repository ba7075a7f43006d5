package script

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/wordlist"
)

var (
	makeAssignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{0,3})=\s*(.*)$`)
	})
	makeReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\$|\$[({](?:call +)?([\w.-]+)(?:,[^()]*)?[)}]|\$\(shell `)
	})
)

// recipe is a rule of a Makefile or a recipe of a justfile.
type recipe struct{ commands, dependencies []string }

// makefile approximates GNU make's reading of a Makefile. The rules in all branches of a conditional count.
type makefile struct {
	variables   map[string]string
	rules       map[string][]*recipe
	patterns    []string // the targets that contain "%"
	defaultGoal string
	// expansionBudget is the number of bytes that variable references may still produce.
	expansionBudget int
}

// followMake inspects the recipes of the goals in args and of their prerequisites.
func (t *traversal) followMake(args []string, f frame) bool {
	const directoryOptions, fileOptions = "-C --directory", "-f --file --makefile"
	parsed := parseArguments(args, directoryOptions+" "+fileOptions+" -I -o -W")
	if parsed.hasOption("-n --dry-run --just-print -q --question -v --version -h --help") {
		return false
	}
	names := parsed.getValues(fileOptions)
	if len(names) == 0 {
		names = []string{"GNUmakefile", "makefile", "Makefile"}
	}
	var goals []string
	overrides := map[string]string{}
	for _, operand := range parsed.operands {
		if name, value, isAssignment := strings.Cut(operand, "="); isAssignment {
			overrides[name] = value
		} else if strings.Trim(operand, "0123456789") != "" { // a number is the value of -j
			goals = append(goals, operand)
		}
	}
	f = t.changeDirectory(f, parsed.getValues(directoryOptions))
	return t.searchDirectories(f, func(dir string) (isDefined, isDangerous bool) {
		text, found := t.readFirst(dir, names)
		if !found {
			return false, false
		}
		m := makefile{variables: map[string]string{"MAKE": "make", "RM": "rm -f"}, rules: map[string][]*recipe{}, expansionBudget: 16 * maxScriptSize}
		maps.Copy(m.variables, overrides)
		m.parse(text, t.newIncludeReader(dir))
		maps.Copy(m.variables, overrides)
		targets := goals
		if len(targets) == 0 {
			targets = append(strings.Fields(m.variables[".DEFAULT_GOAL"]), m.defaultGoal)[:1]
		}
		commands := collectCommands(targets, m.lookUp)
		return len(commands) > 0, m.expansionBudget < 0 || t.inspectCommands(commands, dir, f)
	})
}

// newIncludeReader returns a function that reads the files in dir that match a glob, each at most once.
func (t *traversal) newIncludeReader(dir string) func(glob string) []string {
	seen := map[string]bool{}
	return func(glob string) (texts []string) {
		paths := t.resolvePath(glob, []string{dir})
		if strings.Contains(glob, "*") {
			paths, _ = filepath.Glob(paths[0])
		}
		for _, path := range paths {
			if text, found := t.readFile(path); found && !seen[path] {
				seen[path], texts = true, append(texts, text)
			}
		}
		return texts
	}
}

func (m *makefile) parse(text string, readIncludes func(glob string) []string) {
	var current *recipe
	definition := "" // the variable of an open `define`
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		statement, _, _ := strings.Cut(line, "#")
		fields := append(strings.Fields(statement), "", "")
		switch {
		case fields[0] == "endef":
			definition = ""
		case definition != "":
			m.variables[definition] += line + "\n"
		case current != nil && strings.HasPrefix(line, "\t"):
			current.commands = append(current.commands, line)
		case fields[0] == "" || wordlist.Has("ifeq ifneq ifdef ifndef else endif", fields[0]):
		case fields[0] == "define":
			definition = fields[1]
		case wordlist.Has("include -include sinclude", fields[0]):
			for _, glob := range strings.Fields(m.expand(statement, 0))[1:] {
				for _, included := range readIncludes(glob) {
					m.parse(included, readIncludes)
				}
			}
		default:
			current = m.parseStatement(strings.TrimSpace(statement))
		}
	}
}

// parseStatement records an assignment or a rule's header, and returns the rule.
func (m *makefile) parseStatement(statement string) *recipe {
	if match := makeAssignment().FindStringSubmatch(statement); match != nil {
		name, operator, value := match[1], match[2], match[3]
		switch previous, isSet := m.variables[name]; {
		case operator == "+":
			value = previous + " " + value
		case operator == "?" && isSet:
			value = previous
		}
		m.variables[name] = value
		return nil
	}
	header, command, hasCommand := strings.Cut(statement, ";")
	targets, prerequisites, isRule := strings.Cut(header, ":")
	if !isRule || strings.Contains(prerequisites, "=") {
		return nil
	}
	rule := &recipe{dependencies: strings.Fields(m.expand(strings.TrimPrefix(prerequisites, ":"), 0))}
	if hasCommand {
		rule.commands = []string{command}
	}
	for target := range strings.FieldsSeq(m.expand(targets, 0)) {
		m.rules[target] = append(m.rules[target], rule)
		if strings.Contains(target, "%") {
			m.patterns = append(m.patterns, target)
		} else if m.defaultGoal == "" && target[0] != '.' {
			m.defaultGoal = target
		}
	}
	return rule
}

// lookUp returns the expanded recipe lines and the prerequisites of target.
func (m *makefile) lookUp(target string) (commands, dependencies []string) {
	rules := m.rules[target]
	for _, rule := range rules {
		dependencies = append(dependencies, rule.dependencies...)
	}
	if !slices.ContainsFunc(rules, func(rule *recipe) bool { return len(rule.commands) > 0 }) {
		for _, pattern := range m.patterns {
			if matchesGlob(strings.Replace(pattern, "%", "*", 1), target) {
				for _, rule := range m.rules[pattern] {
					rules, dependencies = append(slices.Clip(rules), rule), append(dependencies, rule.dependencies...)
				}
			}
		}
	}
	for _, rule := range rules {
		for _, command := range rule.commands {
			for line := range strings.Lines(m.expand(command, 0)) {
				commands = append(commands, strings.TrimLeft(line, "@-+ \t"))
			}
		}
	}
	return commands, dependencies
}

// expand replaces the variable references in text. An unknown variable becomes a shell variable.
func (m *makefile) expand(text string, depth int) string {
	return makeReference().ReplaceAllStringFunc(text, func(reference string) string {
		name := makeReference().FindStringSubmatch(reference)[1]
		value, isSet := m.variables[name]
		switch {
		case reference == "$$":
			return "$"
		case name == "":
			return "$("
		case !isSet || depth == maxDepth || m.expansionBudget < 0:
			return "${" + name + "}"
		}
		m.expansionBudget -= len(value)
		return m.expand(value, depth+1)
	})
}
