package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/markdown"
	"spotter/internal/skill"
	"spotter/redact"
)

// MaxTextBytes is the maximum size of the input of ReplaceText.
const MaxTextBytes = 256 << 10

// ReplaceText returns d with its content replaced by text, which is a SKILL.md or only a body. It redacts
// secrets, escapes directives and adds confirmations, and lists those changes in Corrections.
func (d Draft) ReplaceText(text string) (Draft, error) {
	if len(text) > MaxTextBytes {
		return d, fmt.Errorf("the text is larger than %d KB", MaxTextBytes>>10)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(fsutil.DecodeText(text))
	redacted := redact.Text(text)
	s, err := parseSkillOrBody(redacted)
	if err != nil {
		return d, err
	}
	if s.Body == "" {
		return d, errors.New("the text has no steps")
	}
	for _, key := range s.ExtraKeys() {
		if isOneOf(strings.ToLower(key), "hooks allowed-tools") {
			return d, fmt.Errorf("the key %q lets commands run without a permission prompt, so it must be added to the saved skill manually", key)
		}
	}
	// If the recorded commands contain a literal $ARGUMENTS, it is escaped instead of being kept as a directive.
	escaped := escapeDirectives(s.Body, !strings.Contains(d.Body, `\`+skill.ArgumentsVariable))
	withConfirmations, dangerousCommands := d.addConfirmations(escaped)
	if len(d.DangerousSteps) > 0 && len(dangerousCommands) == 0 && !slices.ContainsFunc(splitBlocks(withConfirmations), hasLeadingConfirmation) {
		withConfirmations = "**Ask the user to confirm before " + skill.FormatCodeSpan(strings.Join(d.DangerousSteps, ", ")) +
			", and wait for a yes: it is hard to undo.**\n\n" + withConfirmations
	}
	recordCorrection := func(hasChanged bool, correction string) {
		if hasChanged {
			d.Corrections = append(d.Corrections, correction)
		}
	}
	recordCorrection(redacted != text, "removed a secret")
	recordCorrection(escaped != s.Body, "escaped what the agent would have substituted or run on loading")
	recordCorrection(withConfirmations != escaped, "added a confirmation before a step that is hard to undo")
	if len(dangerousCommands) > 0 {
		d.DangerousSteps = dangerousCommands
	}
	s.Name, s.Description = cmp.Or(s.Name, d.Name), cmp.Or(s.Description, d.Description)
	s.Body, s.IsManual = withConfirmations, s.IsManual || len(d.DangerousSteps) > 0
	d.Skill, d.Parameters, d.IsThin = s, findPlaceholders(s.Body), false
	return d, nil
}

func findPlaceholders(body string) []string {
	names := []string{}
	for _, match := range placeholderRegexp().FindAllStringSubmatch(body, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// escapeDirectives escapes every directive in body that an agent evaluates on
// load, except $ARGUMENTS if keepArguments is set.
func escapeDirectives(body string, keepArguments bool) string {
	// The byte 0xff cannot occur in valid UTF-8, so it cannot collide with body.
	const sentinel = "\xff"
	body = strings.ToValidUTF8(body, "\uFFFD")
	if keepArguments {
		body = strings.NewReplacer(`\`+skill.ArgumentsVariable, `\`+skill.ArgumentsVariable, skill.ArgumentsVariable, sentinel).Replace(body)
	}
	var out strings.Builder
	for source := range markdown.Lines(body) {
		line := source.Text
		switch {
		case !hasDirective(line):
		case source.Kind == markdown.FenceOpen:
			line = strings.TrimRight(line[:strings.LastIndex(line, source.Info)], " \t") + "sh\n"
		case source.Kind == markdown.FencedCode:
			line = skill.EscapeCommand(skill.Unescape(line))
		default:
			line = escapeProseDirectives(skill.Unescape(line))
		}
		out.WriteString(line)
	}
	return strings.ReplaceAll(out.String(), sentinel, skill.ArgumentsVariable)
}

func hasDirective(text string) bool {
	for range skill.FindDirectives(text) {
		return true
	}
	return false
}

func escapeProseDirectives(line string) string {
	parts := strings.Split(line, "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			parts[i] = skill.EscapeCommand(part)
		} else {
			parts[i] = skill.EscapeText(part)
		}
	}
	if escaped := strings.Join(parts, "`"); !hasDirective(escaped) {
		return escaped
	}
	return skill.EscapeText(line)
}
