package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/markdown"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
)

var (
	listMarkerRegexp  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(\d+)[.)]|[-*+]) +`) })
	placeholderRegexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(\w[\w-]*)>`) })
)

// splitBlocks splits body into list items, headings and paragraphs, each with the
// code that follows it. The concatenated blocks equal body.
func splitBlocks(body string) []string {
	var blocks []string
	start, offset, isAfterBreak := 0, 0, false
	for source := range markdown.Lines(body) {
		line := source.Text
		isProse := (!source.Kind.IsFenced() || source.Kind == markdown.FenceOpen && listMarkerRegexp().MatchString(line)) && strings.TrimSpace(line) != ""
		if isProse && offset > 0 && line[0] != ' ' && line[0] != '\t' && (isAfterBreak || line[0] == '#' || listMarkerRegexp().MatchString(line)) {
			blocks, start = append(blocks, body[start:offset]), offset
		}
		offset, isAfterBreak = offset+len(line), !isProse || line[0] == '#'
	}
	return append(blocks, body[start:])
}

// parseOutlineActions returns the actions of all steps and branches in block.
func parseOutlineActions(block string) []outline.Action {
	var actions []outline.Action
	for _, s := range outline.ParseSteps(block) {
		actions = append(append(actions, s.Action), s.Branches...)
	}
	return actions
}

// hasLeadingConfirmation reports whether block asks for confirmation before its first code fence.
func hasLeadingConfirmation(block string) bool {
	end := 0
	for line := range markdown.Lines(block) {
		if line.Kind == markdown.FenceOpen {
			break
		}
		end += len(line.Text)
	}
	return slices.ContainsFunc(parseOutlineActions(block[:end]), func(a outline.Action) bool { return a.NeedsConfirmation })
}

// addConfirmations inserts a confirmation before each unconfirmed dangerous
// command in body, and also returns all dangerous commands.
func (d Draft) addConfirmations(body string) (withConfirmations string, dangerousCommands []string) {
	blocks := splitBlocks(body)
	isConfirmed := false
	for i, block := range blocks {
		found, _ := outline.FindDangerousCommands(skill.Skill{Body: block}) // cannot fail for a skill without a directory
		found = append(found, d.findDangerousScripts(block)...)
		hasConfirmation := hasLeadingConfirmation(block)
		dangerousCommands = append(dangerousCommands, found...)
		if len(found) > 0 && !isConfirmed && !hasConfirmation {
			blocks[i] = prependConfirmation(block)
		}
		// A confirmation block without commands applies to the next block.
		isConfirmed = hasConfirmation && !slices.ContainsFunc(parseOutlineActions(block), func(a outline.Action) bool { return len(a.Commands) > 0 })
	}
	return strings.Join(blocks, ""), dangerousCommands
}

// FindDangerousCommands returns the irreversible commands in the draft's text, including
// those that run a project script with an irreversible command.
func (d Draft) FindDangerousCommands() ([]string, error) {
	dangerousCommands, err := outline.FindDangerousCommands(d.Skill)
	return append(dangerousCommands, d.findDangerousScripts(d.Body)...), err
}

// findDangerousScripts returns the commands in text that are dangerous only through a project script.
func (d Draft) findDangerousScripts(text string) (commands []string) {
	for _, a := range parseOutlineActions(text) {
		for _, s := range outline.ParseCommand(skill.Unescape(strings.Join(a.Commands, "\n"))) {
			if !s.Dangerous && d.scripts.RunsDangerousScript(d.project, s.Dir, s.Command) {
				commands = append(commands, s.Command)
			}
		}
	}
	return slices.Compact(commands)
}

func prependConfirmation(block string) string {
	first, rest, _ := strings.Cut(block, "\n")
	if strings.HasPrefix(first, "#") {
		return first + "\n\n" + confirmationText + "\n" + rest
	}
	if marker := listMarkerRegexp().FindString(first); marker != "" {
		return marker + confirmationText + " " + block[len(marker):]
	}
	return confirmationText + "\n\n" + block
}
