package draft

import (
	"errors"
	"fmt"
	"strings"

	"spotter/internal/markdown"
	"spotter/internal/skill"
)

// parseSkillOrBody parses text, which is a SKILL.md, a SKILL.md in one code fence, or only a body.
func parseSkillOrBody(text string) (skill.Skill, error) {
	s, err := skill.Parse(stripEnclosingFence(text))
	if !errors.Is(err, skill.ErrNoFrontmatter) {
		return s, err
	}
	if lineNumber := findMisplacedFrontmatter(text); lineNumber > 0 {
		return s, fmt.Errorf(`line %d looks like frontmatter, but the text does not start with a "---" line; add one, or delete what precedes it`, lineNumber)
	}
	return skill.Parse("---\n---\n" + text)
}

// stripEnclosingFence returns text without its first and last lines if both are code fences. Models often
// use the same fence for the code blocks in between, so the two need not match by the rules of CommonMark.
func stripEnclosingFence(text string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	content, closing, _ := strings.CutLast(rest, "\n")
	if strings.HasPrefix(opening, "```") && strings.HasPrefix(closing, "```") {
		return content
	}
	return text
}

// findMisplacedFrontmatter returns the number of a "description:" line that is outside code blocks
// and is followed by a "---" line in the same paragraph, or 0 if text has none.
func findMisplacedFrontmatter(text string) int {
	lineNumber, descriptionLine := 0, 0
	for line := range markdown.Lines(text) {
		switch lineNumber++; {
		case line.Kind != markdown.Prose || strings.TrimSpace(line.Text) == "":
			descriptionLine = 0
		case strings.HasPrefix(line.Text, "description:"):
			descriptionLine = lineNumber
		case strings.TrimSpace(line.Text) == "---" && descriptionLine > 0:
			return descriptionLine
		}
	}
	return 0
}
