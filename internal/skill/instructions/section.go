package instructions

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/markdown"
	"spotter/internal/skill"
)

// sectionTitle is the heading of the section that holds the saved rules. It is
// written at level 1, so that no heading of the user's qualifies or negates them.
const sectionTitle = "Standing instructions"

// PlanRule returns the content that the rule file of paths must have to hold
// sentence, or nil if it holds sentence already. The content keeps every
// existing byte. PlanRule fails if the agent would not load the rule.
func PlanRule(paths skill.SearchPaths, sentence string) ([]byte, error) {
	line, err := FormatRule(sentence)
	if err != nil {
		return nil, err
	}
	path := paths.Rules
	// ReadRegular rejects a FIFO and an oversized file.
	if _, err := fsutil.ReadRegular(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	original, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := fsutil.DecodeText(string(original))
	if strings.Contains(text, "\x00") || !bytes.Equal(fsutil.EncodeLike(original, text), original) {
		return nil, fmt.Errorf("%s: not a text file; file left unchanged", path)
	}
	if hasLine(truncateToLimit(text, paths.InstructionLimit), line) {
		return nil, nil
	}
	updated := fsutil.EncodeLike(original, insertRule(text, line))
	// At any position in an oversized file, the rule would displace text that the agent loads now.
	if limit := paths.InstructionLimit; limit != nil && len(updated) > limit.Bytes {
		return nil, fmt.Errorf("%s: with the rule it would have %d bytes, and %s; file left unchanged", path, len(updated), limit.Reason)
	}
	return updated, nil
}

// AddRule writes what PlanRule returns, and reports whether the file changed.
// The caller must exclude concurrent calls.
func AddRule(paths skill.SearchPaths, sentence string) (added bool, err error) {
	updated, err := PlanRule(paths, sentence)
	if err != nil || updated == nil {
		return false, err
	}
	err = fsutil.WriteFile(paths.Rules, updated, 0o644)
	return err == nil, err
}

// hasLine reports whether line is in text outside code blocks and comments,
// without regard to case, list markers and the final period.
func hasLine(text, line string) bool {
	normalize := func(line string) string { return strings.TrimRight(trimBullet(strings.TrimSpace(line)), ".。") }
	var visible strings.Builder
	for kind, segment := range markdown.Segments(text) {
		if kind != markdown.Comment && !kind.IsFenced() {
			visible.WriteString(segment)
		}
	}
	expected := normalize(line)
	for existing := range strings.Lines(visible.String()) {
		if strings.EqualFold(normalize(existing), expected) {
			return true
		}
	}
	return false
}

// insertRule returns text with line at the end of the rule section's list. It creates the section if necessary.
func insertRule(text, line string) string {
	offset, followsItem, found := findListEnd(text)
	insertion := line + "\n"
	if !found {
		offset, insertion = len(text), "# "+sectionTitle+"\n\n"+insertion
		if _, unclosed := markdown.FindUnclosed(text); unclosed {
			offset = findFrontmatterEnd(text)
		}
	}
	before, after := text[:offset], text[offset:]
	if before != "" {
		expectedNewlines := 2
		if followsItem {
			expectedNewlines = 1
		}
		newlineCount := strings.Count(before[len(strings.TrimRight(before, " \t\r\n")):], "\n")
		insertion = strings.Repeat("\n", max(0, expectedNewlines-newlineCount)) + insertion
	}
	if nextLine, _, _ := strings.Cut(after, "\n"); strings.TrimSpace(nextLine) != "" && (!found || !isListItem(nextLine)) {
		insertion += "\n"
	}
	return before + fsutil.MatchLineEndings(text, insertion) + after
}

// findListEnd returns the offset after the list that directly follows the
// section's heading, or after the heading if no list does.
func findListEnd(text string) (offset int, followsItem, found bool) {
	position, itemOffset := 0, 0
	for line := range markdown.Lines(text) {
		start, isBlank := position, strings.TrimSpace(line.Text) == ""
		position += len(line.Text)
		level := markdown.HeadingLevel(line.Text)
		switch {
		case !found:
			// A linter may have demoted the heading to level 2.
			found = line.Kind == markdown.Prose && (level == 1 || level == 2) && strings.EqualFold(strings.TrimSpace(line.Text[level:]), sectionTitle)
			offset = position
		case isBlank:
		case isListItem(line.Text):
			itemOffset, offset, followsItem = start, position, true
		case followsItem && (line.Text[0] == ' ' || line.Text[0] == '\t'):
			offset = position
		case followsItem && offset == start && level == 0 && line.Kind == markdown.Prose:
			// This line continues the last item, so the rule goes before that item.
			return itemOffset, true, true
		default:
			return offset, followsItem, true
		}
	}
	return offset, followsItem, found
}

func isListItem(line string) bool { return trimBullet(line) != line }

// findFrontmatterEnd returns the offset after the YAML frontmatter of text, or 0 if it has none.
func findFrontmatterEnd(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		isFirst, isDelimiter := offset == 0, strings.TrimSpace(line) == "---"
		offset += len(line)
		if isFirst && !isDelimiter {
			break
		} else if !isFirst && isDelimiter {
			return offset
		}
	}
	return 0
}
