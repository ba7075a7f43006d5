package outline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// document is a parsed body.
type document struct {
	source []byte
	root   ast.Node
	roles  map[ast.Node]blockRole
}

func parseDocument(body string) document {
	source := []byte(body)
	// Parsing is quadratic in the nesting depth, so a prefix of hundreds of quote or list markers is replaced with indentation.
	const maxMarkerLength = 400
	for line := range bytes.Lines(source) {
		if markerLength := len(line) - len(bytes.TrimLeft(line, " >-*+.)0123456789")); markerLength > maxMarkerLength {
			copy(line, bytes.Repeat([]byte(" "), markerLength))
		}
	}
	d := document{source, newParser().Parse(source), map[ast.Node]blockRole{}}
	d.assignRoles(d.root, instructionRole)
	return d
}

func listChildren(node ast.Node) (nodes []ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, child)
	}
	return nodes
}

// walkTree calls visit on node, and recurses into its children if visit returns true.
func walkTree(node ast.Node, visit func(ast.Node) bool) {
	if visit(node) {
		for _, child := range listChildren(node) {
			walkTree(child, visit)
		}
	}
}

// extractText returns the text of node on one line, without markup except the backticks of code spans.
func (d document) extractText(node ast.Node) string {
	var out strings.Builder
	walkTree(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CodeSpan:
			out.WriteString(quoteSpan(node.Value.Value(d.source)))
			return false
		case *ast.Text:
			out.WriteString(node.Value.Value(d.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.AutoLink:
			out.WriteString(node.Label.Value(d.source))
		case *ast.RawHTML:
			out.Write(node.Value.Bytes(d.source))
		}
		return true
	})
	return strings.TrimSpace(out.String())
}

// innerBacktick replaces a backtick inside a code span, so that the remaining backticks are balanced.
const innerBacktick = "\uff40"

func quoteSpan(code string) string { return "`" + strings.ReplaceAll(code, "`", innerBacktick) + "`" }

func isFencedCodeBlock(node ast.Node) bool {
	block, ok := node.(*ast.CodeBlock)
	return ok && block.CodeBlockKind == ast.CodeBlockKindFenced
}

// extractCodeBlock returns the language of a code block, and its text without the commands that the body prohibits.
func (d document) extractCodeBlock(node *ast.CodeBlock) (code, language string) {
	language, _ = node.Language(d.source)
	language = strings.ToLower(language)
	if d.roles[node] == prohibitionRole {
		return "", language
	}
	return stripShellPrompts(removeCounterexamples(node.Value.Str(d.source))), language
}

func isShellLanguage(language string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "shell", "console", "shell-session", "!"}, language)
}

// extractShellBlock returns the commands of a code block, or "" if it is in another language.
func (d document) extractShellBlock(node *ast.CodeBlock) string {
	code, language := d.extractCodeBlock(node)
	if isShellLanguage(language) {
		return code
	}
	lines := slices.DeleteFunc(strings.Split(code, "\n"), func(line string) bool { return strings.HasPrefix(line, "# ") })
	if language == "" && len(lines) > 0 && isCommand(lines[0], false, !strings.Contains(lines[0], " ")) {
		return code
	}
	return ""
}

// stripShellPrompts returns only the commands of code if it is a terminal transcript with "$ " prompts.
func stripShellPrompts(code string) string {
	if !strings.HasPrefix(code, "$ ") {
		return code
	}
	var commands strings.Builder
	for line := range strings.Lines(code) {
		if rest, ok := strings.CutPrefix(line, "$ "); ok || strings.HasSuffix(commands.String(), "\\\n") {
			commands.WriteString(rest)
		}
	}
	return strings.TrimSpace(commands.String())
}

// Reference is a link in a body, or the text of a code span.
type Reference struct {
	Target string
	IsLink bool
	Offset int
}

// FindReferences returns the links, code spans and shell blocks in body.
func FindReferences(body string) (references []Reference) {
	d := parseDocument(body)
	walkTree(d.root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Link:
			references = append(references, Reference{node.Destination.Value(d.source), true, node.Pos()})
		case *ast.Image:
			references = append(references, Reference{node.Destination.Value(d.source), true, node.Pos()})
		case *ast.CodeSpan:
			references = append(references, Reference{node.Value.Value(d.source), false, node.Pos()})
		case *ast.CodeBlock:
			if code := d.extractShellBlock(node); code != "" {
				references = append(references, Reference{code, false, node.Pos()})
			}
		}
		return true
	})
	return references
}
