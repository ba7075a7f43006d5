package skill

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const (
	manualKey           = "disable-model-invocation"
	maxFrontmatterBytes = 64 << 10
)

// ErrNoFrontmatter is returned for a text that does not start with a "---" line.
var ErrNoFrontmatter = errors.New(`no frontmatter: the file must open with a "---" line`)

// Parse parses the text of a SKILL.md, as fsutil.ReadText returns it. It is as lenient as the
// agents; Validate and FormatViolations report deviations from the open format.
func Parse(text string) (Skill, error) {
	if !utf8.ValidString(text) {
		return Skill{}, errors.New("the file is not UTF-8 text")
	}
	frontmatter, body, err := splitFrontmatter(text)
	if err != nil {
		return Skill{}, err
	}
	s := Skill{Body: trimBody(body)}
	s.BodyLine = 1 + strings.Count(text[:len(text)-len(body)+strings.Index(body, s.Body)], "\n")
	if !strings.HasPrefix(text, "---") {
		s.FormatViolations = append(s.FormatViolations, `the "---" that opens the frontmatter must be the first line`)
	}
	if strings.Contains(frontmatter, "---") {
		s.FormatViolations = append(s.FormatViolations, `some agents end the frontmatter at the "---" inside it`)
	}
	pairs, isSimple := parseSimplePairs(frontmatter)
	if !isSimple {
		pairs, err = s.parseYAMLPairs(frontmatter)
	}
	if err == nil {
		err = s.setFields(pairs)
	}
	if err != nil {
		return Skill{}, fmt.Errorf("frontmatter: %w", err)
	}
	return s, nil
}

// parseSimplePairs is a fast path for frontmatter with only "key: text" lines, which takes a
// tenth of the YAML parser's time. The Stop hook may parse every skill.
func parseSimplePairs(frontmatter string) (pairs []*yaml.Node, ok bool) {
	for line := range strings.Lines(frontmatter) {
		key, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		value := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
		if isSimplyQuoted(text) {
			value.Value, value.Style = text[1:len(text)-1], yaml.DoubleQuotedStyle
		} else if !isPlainScalar(text) && text != "true" && text != "false" {
			return nil, false
		}
		if len(key) > MaxNameLength || !isPlainScalar(key) {
			return nil, false
		}
		pairs = append(pairs, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return pairs, true
}

func isSimplyQuoted(text string) bool {
	return len(text) >= 2 && text[0] == '"' && strings.IndexAny(text[1:], `"\`) == len(text)-2 && text[len(text)-1] == '"' && isPrintable(text)
}

// parseYAMLPairs returns the frontmatter's keys and values as alternating nodes.
func (s *Skill) parseYAMLPairs(frontmatter string) ([]*yaml.Node, error) {
	// The newline replaces the opening delimiter, so that errors have the file's line numbers.
	var root yaml.Node
	if err := yaml.Unmarshal([]byte("\n"+frontmatter), &root); err != nil {
		quoted, keys := quoteValues(frontmatter)
		if yaml.Unmarshal([]byte(quoted), &root) != nil {
			return nil, err
		}
		for _, key := range keys {
			s.FormatViolations = append(s.FormatViolations, fmt.Sprintf("the value of %q is not valid YAML; put it in quotes", key))
		}
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	if root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`expected lines of "key: value"`)
	}
	return root.Content[0].Content, nil
}

func splitFrontmatter(text string) (frontmatter, body string, err error) {
	if strings.HasPrefix(text, "---\r") {
		return "", "", errors.New("the lines end in a lone carriage return; save the file with LF or CRLF")
	}
	opening, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if !isFrontmatterDelimiter(opening) {
		return "", "", ErrNoFrontmatter
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isFrontmatterDelimiter(line) {
			return rest[:end], rest[end+len(line):], nil
		}
		end += len(line)
		if end > maxFrontmatterBytes {
			return "", "", fmt.Errorf("the frontmatter is larger than %d KB", maxFrontmatterBytes>>10)
		}
	}
	return "", "", errors.New(`the frontmatter has no closing "---" line`)
}

func isFrontmatterDelimiter(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// trimBody removes leading and trailing blank lines, and preserves the first line's indentation.
func trimBody(body string) string {
	body = strings.TrimRight(body, " \t\r\n")
	leadingLength := len(body) - len(strings.TrimLeft(body, " \t\r\n"))
	return body[strings.LastIndexByte(body[:leadingLength], '\n')+1:]
}

// quoteValues quotes the one-line values that YAML rejects and Claude Code
// accepts, such as "description: Use when: tests fail".
func quoteValues(frontmatter string) (quoted string, keys []string) {
	var out strings.Builder
	for line := range strings.Lines(frontmatter) {
		key, value, ok := strings.Cut(line, ": ")
		if ok && !strings.ContainsAny(key, " \t#") && yaml.Unmarshal([]byte(line), new(yaml.Node)) != nil {
			line, keys = key+": "+formatScalar(strings.TrimSpace(value))+"\n", append(keys, key)
		}
		out.WriteString(line)
	}
	return out.String(), keys
}

func (s *Skill) setFields(pairs []*yaml.Node) error {
	seen := make(map[string]bool, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		key, value := strings.ToLower(pairs[i].Value), pairs[i+1]
		if seen[key] {
			return fmt.Errorf("the key %q appears twice", key)
		}
		seen[key] = true
		if key != "name" && key != "description" && key != manualKey {
			s.extraPairs = append(s.extraPairs, pairs[i], value)
			continue
		}
		if key != pairs[i].Value {
			s.FormatViolations = append(s.FormatViolations, fmt.Sprintf("the key %q must be in lower case", pairs[i].Value))
		}
		if value.Kind != yaml.ScalarNode || value.Anchor != "" {
			return fmt.Errorf("the value of %q must be plain text; put it in quotes", key)
		}
		text := strings.TrimSpace(value.Value)
		if value.Tag == "!!null" {
			text = ""
		}
		switch key {
		case "name":
			s.Name = text
		case "description":
			s.Description = text
		default:
			switch strings.ToLower(text) {
			case "true", "yes", "on", "1":
				s.IsManual = true
			case "false", "no", "off", "0", "":
			default:
				return fmt.Errorf("the value of %q must be true or false", key)
			}
		}
	}
	return nil
}
