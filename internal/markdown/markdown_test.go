package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// formatKinds returns one character for each line of document.
func formatKinds(document string) string {
	var kinds strings.Builder
	for line := range Lines(document) {
		kinds.WriteByte(".(c)s#"[line.Kind])
	}
	return kinds.String()
}

func TestLines(t *testing.T) {
	for name, test := range map[string]struct{ document, expected string }{
		"nested":                 {"````md\n```\na\n```\n````\nb", "(ccc)."},
		"mixed":                  {"~~~\n```\n~~~\na\n```\n~~~\n```", "(c).(c)"},
		"longer closing fence":   {"```\na\n`````\nb", "(c)."},
		"info on closing fence":  {"```\n```go\n```", "(c)"},
		"code span at the start": {"```go vet``` reports it\na", ".."},
		"CRLF":                   {"```sh\r\na\r\n```\r\nb\r\n", "(c)."},
		"on the marker's line":   {"- ```sh\n  a\n  ```\n- b", "(c)."},
		"in a nested list":       {"1. a\n   - b\n     ```\n     c\n     ```\nd", "..(c)."},
		"ended by its list item": {"- a\n  ```\n  b\n- c", ".(c."},
		"in a block quote":       {"> ```\n> a\nb", "(c."},
		"indented with a tab":    {"1. a\n\t```\n\tb\n\t```", ".(c)"},
		"indented code":          {"    ```\na", ".."},
		"indented closing fence": {"```\n    ```\n```", "(c)"},
		"fence in a comment":     {"<!--\n```\n-->\na", "###."},
		"comment in a fence":     {"```\n<!--\n```\na", "(c)."},
	} {
		if actual := formatKinds(test.document); actual != test.expected {
			t.Errorf("%s: kinds are %q, expected %q", name, actual, test.expected)
		}
	}
}

func TestFencedCodeAgreesWithGoldmark(t *testing.T) {
	prefixes := []string{"", "", "", "", " ", "  ", "   ", "    ", "- ", "1. ", "2. ", "> ", "  - ", "> - "}
	contents := []string{"```", "```", "````", "~~~", "```sh", "```a``` b", "text", "text", "# title", "<!-- a", "b -->"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var document string
		for range 7 {
			if random.IntN(6) > 0 {
				document += prefixes[random.IntN(len(prefixes))] + contents[random.IntN(len(contents))]
			}
			document += "\n"
		}
		var actual, expected []int
		for number, line := range slices.Collect(Lines(document)) {
			if line.Kind == FencedCode && strings.TrimSpace(line.Text) != "" {
				actual = append(actual, number)
			}
		}
		_ = ast.Walk(parser.New().Parse([]byte(document)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if block, ok := node.(*ast.CodeBlock); entering && ok && block.CodeBlockKind == ast.CodeBlockKindFenced {
				for _, line := range block.Value.Segments() {
					if strings.TrimSpace(document[line.Start:line.Stop]) != "" {
						expected = append(expected, strings.Count(document[:line.Start], "\n"))
					}
				}
			}
			return ast.WalkContinue, nil
		})
		if !slices.Equal(actual, expected) {
			t.Fatalf("code lines of %q are %v, expected %v", document, actual, expected)
		}
	}
}

func TestSegments(t *testing.T) {
	for document, expected := range map[string]string{
		"a `b` c":               "a |`b`| c",
		"``a ` b`` c":           "``a ` b``| c",
		"`a`` b":                "`a`` b",
		"\\`a `b`":              "\\`a |`b`",
		"a <!-- `b` --> c":      "a |<!-- `b` -->| c",
		"`<!--` a -->":          "`<!--`| a -->",
		"<!--\na --> `b`\nc":    "<!--\n|a -->| |`b`|\n|c",
		"a <!-- b\n```\n`c`\n ": "a <!-- b\n|```\n|`c`\n| ",
	} {
		var segments []string
		for _, segment := range Segments(document) {
			segments = append(segments, segment)
		}
		if actual := strings.Join(segments, "|"); actual != expected {
			t.Errorf("Segments(%q) = %q, expected %q", document, actual, expected)
		}
	}
}

func TestFindUnclosed(t *testing.T) {
	for document, expected := range map[string]int{
		"a\n```\nb\n```\n":     -1,
		"a\n````\nb\n```\n":    2,
		"<!-- a -->\n<!--\nb":  11,
		"- a\n  ```\n  b\n":    -1,
		"a <!-- b\n":           -1,
		"```\n```\n~~~\n```\n": 8,
	} {
		offset, found := FindUnclosed(document)
		if found != (expected >= 0) || found && offset != expected {
			t.Errorf("FindUnclosed(%q) = %d, %v, expected offset %d", document, offset, found, expected)
		}
	}
}

func TestCutChatBlock(t *testing.T) {
	for message, expected := range map[string]string{
		"why: ```\npanic\n}``` thanks":  "why: | thanks",
		"a\n````\n```\nb\n```\n````\nc": "a\n|\nc",
		"a ```b":                        "a |",
		"a `b` c":                       "a `b` c|",
	} {
		if before, after, _ := CutChatBlock(message); before+"|"+after != expected {
			t.Errorf("CutChatBlock(%q) = %q, %q, expected %q", message, before, after, expected)
		}
	}
}
