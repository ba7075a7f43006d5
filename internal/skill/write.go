package skill

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"spotter/internal/fsutil"
)

// Markdown serializes the skill as the text of a SKILL.md.
func (s Skill) Markdown() string {
	var out strings.Builder
	out.WriteString("---\nname: " + formatScalar(s.Name) + "\ndescription: " + formatScalar(strings.TrimSpace(s.Description)) + "\n")
	if s.IsManual {
		out.WriteString(manualKey + ": true\n")
	}
	if len(s.extraPairs) > 0 {
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		// Nodes that the parser made can be encoded, and a Builder cannot fail.
		_ = encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: s.extraPairs})
		_ = encoder.Close()
	}
	out.WriteString("---\n")
	if body := trimBody(s.Body); body != "" {
		out.WriteString("\n" + strings.ToValidUTF8(body, "\ufffd") + "\n")
	}
	return out.String()
}

// UpdateDescription replaces the description in the SKILL.md at path, and preserves every other line.
func UpdateDescription(path, description string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The key's line, and the indented lines that continue its value.
	bounds := regexp.MustCompile(`(?m)^description *:[^\r\n]*(?:(?:\r?\n)+[ \t][^\r\n]*)*`).FindIndex(data)
	if bounds == nil {
		return fmt.Errorf(`%s: found no "description:" line`, path)
	}
	return fsutil.WriteFile(path, slices.Concat(data[:bounds[0]], []byte("description: "+formatScalar(description)), data[bounds[1]:]), 0o644)
}

// formatScalar formats text as a single-line YAML scalar. The YAML library is not used because it does
// not escape "---", which some agents parse as the end of the frontmatter.
func formatScalar(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if isPlainScalar(text) {
		return text
	}
	// Go's escapes are a subset of YAML's.
	return strings.ReplaceAll(strconv.Quote(text), "---", `--\x2d`)
}

func isPlainScalar(text string) bool {
	for _, word := range [...]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"} {
		if strings.EqualFold(text, word) {
			return false
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !strings.HasSuffix(text, " ") && !strings.HasSuffix(text, ":") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.Contains(text, "---") && isPrintable(text)
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
