package opencode

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
	"spotter/internal/jsonc"
	"spotter/internal/skill"
)

// commandCache holds the slash commands that are available in each working directory. OpenCode stores only the
// expansion of a command, so the typed line is recovered by matching the templates.
type commandCache map[string][]commandTemplate

// commandTemplate is a template split at its placeholders. literals has one more element than placeholders.
type commandTemplate struct {
	name                   string
	literals, placeholders []string
}

// minLiteralBytes is the least fixed text in a template with placeholders. A shorter one, such as "Fix $ARGUMENTS", matches typed prompts.
const minLiteralBytes = 20

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\$ARGUMENTS|\\$[0-9]+|!`[^`]+`") })

func parseTemplate(name, text string) commandTemplate {
	text = strings.TrimSpace(text)
	return commandTemplate{name, placeholderPattern().Split(text, -1), placeholderPattern().FindAllString(text, -1)}
}

// matchExpansion returns the arguments with which t expands to text.
func (t commandTemplate) matchExpansion(text string) (arguments string, isMatch bool) {
	rest, isMatch := strings.CutPrefix(text, t.literals[0])
	if !isMatch || len(strings.Join(t.literals, "")) < minLiteralBytes && (len(t.placeholders) > 0 || t.literals[0] == "") {
		return "", false
	}
	// OpenCode trims the expansion, so an empty last argument also removes the white space before it.
	rest, values := rest+" ", map[string]string{}
	for i, placeholder := range t.placeholders {
		value := rest
		if literal := strings.TrimSpace(t.literals[i+1]); literal != "" {
			if value, rest, isMatch = strings.Cut(rest, literal); !isMatch {
				return "", false
			}
		} else if i == len(t.placeholders)-1 {
			rest = ""
		} else {
			continue // the next placeholder takes both values
		}
		if _, isSet := values[placeholder]; !isSet && placeholder[0] == '$' {
			values[placeholder], arguments = value, arguments+" "+strings.TrimSpace(value)
		}
	}
	if all, isSet := values[skill.ArgumentsVariable]; isSet {
		arguments = all
	}
	// The arguments of a template without argument placeholders follow a blank line.
	return strings.TrimSpace(arguments + rest), strings.TrimSpace(rest) == "" || len(values) == 0 && strings.HasPrefix(rest, "\n\n")
}

// findCommandLine returns "/NAME ARGUMENTS" if text is the expansion of a command or skill that OpenCode loads in dir, or else "".
func (c commandCache) findCommandLine(dir, text string) string {
	text = strings.TrimSpace(text)
	if line := findSkillLine(text); line != "" {
		return line
	}
	for _, builtin := range [...]struct{ line, prefix string }{
		{"/init", "Create or update `AGENTS.md` for this repository.\n"},
		{"/review", "You are a code reviewer. Your job is to review code changes and provide actionable feedback."},
	} {
		if strings.HasPrefix(text, builtin.prefix) {
			return builtin.line
		}
	}
	for _, template := range c.listTemplates(dir) {
		// With an empty last argument, the text lacks the white space that ends the first literal.
		for _, candidate := range []string{text, text + template.literals[0][len(strings.TrimRight(template.literals[0], " \n")):]} {
			if arguments, isMatch := template.matchExpansion(candidate); isMatch {
				return strings.TrimSpace("/" + template.name + " " + arguments)
			}
		}
	}
	return ""
}

// listTemplates returns the commands of dir and of its ancestors up to the root of its checkout, and then the user's.
func (c commandCache) listTemplates(dir string) []commandTemplate {
	if !filepath.IsAbs(dir) || dir == filepath.Dir(dir) {
		dir = ""
	}
	templates, isLoaded := c[dir]
	if isLoaded {
		return templates
	}
	if templates = loadTemplates(dir); dir != "" {
		parent := filepath.Dir(dir)
		if fsutil.Exists(filepath.Join(dir, ".git")) {
			parent = ""
		}
		templates = append(templates, c.listTemplates(parent)...)
	}
	c[dir] = templates
	return templates
}

// findSkillLine returns "/NAME ARGUMENTS" if text is a skill that the user invoked in version 1, or else "".
func findSkillLine(text string) string {
	body, trailer, _ := strings.CutLast(text, "\n\nBase directory for this skill: ")
	dir, trailer, isSkill := strings.Cut(trailer, "\nRelative paths in this skill")
	if !isSkill {
		return ""
	}
	name := filepath.Base(dir)
	_, arguments, _ := strings.Cut(trailer, "\n")
	if s, err := skill.Read(dir); err == nil {
		substituted, _ := parseTemplate(s.Name, s.Body).matchExpansion(strings.TrimSpace(body))
		name, arguments = s.Name, substituted+arguments
	}
	return strings.TrimSpace("/" + name + " " + strings.TrimSpace(arguments))
}

// loadTemplates returns the commands that projectDir defines, or the user's if it is empty. Unreadable files are skipped.
func loadTemplates(projectDir string) (templates []commandTemplate) {
	configDir, configFiles := resolveConfigDir(), []string(nil)
	if projectDir != "" {
		configDir, configFiles = filepath.Join(projectDir, ".opencode"), listConfigFiles(projectDir)
	}
	for _, dir := range listCommandDirs(configDir) {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			if name, isCommand := strings.CutSuffix(path, ".md"); isCommand {
				// The matcher recognises spotter's own commands by their names in Claude Code.
				if suffix, isBundled := strings.CutPrefix(name, commandPrefix); isBundled {
					name = "spotter:" + suffix
				}
				if command, err := skill.ReadCommand(filepath.Join(dir, path), name); err == nil {
					templates = append(templates, parseTemplate(strings.ReplaceAll(name, "/", ":"), command.Body))
				}
			}
			return nil
		})
	}
	for _, path := range append(configFiles, listConfigFiles(configDir)...) {
		file, err := jsonc.Load(path)
		if err != nil {
			continue
		}
		for _, key := range []string{"command", "commands"} {
			for name, command := range gjson.Parse(file.Get(key)).ForEach {
				templates = append(templates, parseTemplate(name.Str, command.Get("template").Str))
			}
		}
	}
	return templates
}

func listCommandDirs(configDir string) []string {
	return []string{filepath.Join(configDir, "commands"), filepath.Join(configDir, "command")}
}
