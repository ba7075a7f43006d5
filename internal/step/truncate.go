package step

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// MaxCommandLength is the maximum number of runes in a stored command.
	MaxCommandLength = 500
	// OmissionMarker replaces the text that TruncateCommand removes.
	OmissionMarker = "…"
)

// TruncateCommand returns the stored form of command: without file content, passed through redact, and at most
// MaxCommandLength runes long. Long quoted literals are shortened before later steps are dropped. It is idempotent.
func TruncateCommand(command string, redact func(string) string) string {
	// Truncation can leave text that the next pass omits, such as an echo whose redirection was removed.
	const maxPasses = 4
	for range maxPasses {
		command = omitFileContent(strings.ToValidUTF8(stripHeredocBodies(strings.TrimSpace(command)), "\uFFFD"))
		// Redact before truncating, because a partial secret no longer matches its pattern.
		command = strings.TrimSpace(redact(command))
		if utf8.RuneCountInString(command) <= MaxCommandLength {
			break
		}
		command = shortenToLimit(command)
	}
	return command
}

// shortenToLimit reduces command to MaxCommandLength runes.
func shortenToLimit(command string) string {
	for _, maxRunes := range [...]int{120, 40, 12} {
		if utf8.RuneCountInString(command) <= MaxCommandLength {
			return command
		}
		command = shortenLiterals(command, maxRunes, 0)
	}
	return truncateAtWord(command)
}

// splice replaces the bytes from start to end of a command with text.
type splice struct {
	start, end int
	text       string
}

// applySplices applies splices to source, skipping any that starts inside an earlier one.
func applySplices(source string, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var result strings.Builder
	copiedOffset := 0
	for _, s := range splices {
		if s.start >= copiedOffset {
			result.WriteString(source[copiedOffset:s.start])
			result.WriteString(s.text)
			copiedOffset = s.end
		}
	}
	return result.String() + source[copiedOffset:]
}

// rewriteScript passes the script of a command such as `bash -c` through rewrite.
func rewriteScript(args words, depth int, rewrite func(script string) string) (splice, bool) {
	script, isScript := stripWrappers(args)
	if !isScript {
		return splice{}, false
	}
	return spliceScript(script, depth, rewrite)
}

// spliceScript returns the splice that replaces script with its rewritten text, and false if nothing changes.
func spliceScript(script words, depth int, rewrite func(script string) string) (splice, bool) {
	change := splice{script[0].start, script[len(script)-1].end, OmissionMarker}
	if depth < maxScriptDepth {
		change.text = rewrite(script.String())
		if change.text == script.String() {
			return splice{}, false
		}
	}
	change.text = wrapInSingleQuotes(change.text)
	return change, true
}

func shortenLiterals(command string, maxRunes, depth int) string {
	file, ok := parseScript(command)
	if !ok {
		return command
	}
	var splices []splice
	scriptOffsets := map[int]bool{}
	shortenLiteral := func(start int, text string) {
		truncated := truncateRunes(text, maxRunes)
		if start <= len(command) && len(truncated)+len(OmissionMarker) < len(text) && strings.HasPrefix(command[start:], text) {
			splices = append(splices, splice{start, start + len(text), strings.TrimRight(truncated, `\$`) + OmissionMarker})
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			args := newWords(command, node.Args)
			if inner, isScript := stripWrappers(args); isScript {
				scriptOffsets[inner[0].start] = true
			} else if change, ok := shortenList(command, inner); ok {
				splices = append(splices, change)
			}
			if change, ok := rewriteScript(args, depth, func(script string) string { return shortenLiterals(script, maxRunes, depth+1) }); ok {
				splices = append(splices, change)
			}
		case *syntax.Word:
			return !scriptOffsets[int(node.Pos().Offset())]
		case *syntax.SglQuoted:
			start, _ := findNodeOffsets(command, node)
			shortenLiteral(start+strings.IndexByte(command[start:], '\'')+1, node.Value)
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				if literal, ok := part.(*syntax.Lit); ok {
					shortenLiteral(int(literal.Pos().Offset()), extractSourceText(command, literal))
				}
			}
		case *syntax.Lit:
			if len(node.Value) > MaxCommandLength/2 {
				shortenLiteral(int(node.Pos().Offset()), node.Value)
			}
		}
		return true
	})
	return applySplices(command, splices)
}

// shortenList returns a splice that omits all but the first few of a long list of files at the end of args.
func shortenList(command string, args words) (splice, bool) {
	const keptCount = 3
	first := len(args)
	for first > 1 && strings.ContainsAny(args[first-1].text, "/.") &&
		!strings.ContainsAny(command[args[first-2].end:args[first-1].end], "<>($`") && !args[first-1].isFlag() {
		first--
	}
	if len(args)-first <= keptCount+1 {
		return splice{}, false
	}
	return splice{args[first+keptCount].start, args[len(args)-1].end, OmissionMarker}, true
}

// truncateAtWord truncates command to MaxCommandLength runes, at a word boundary if possible.
func truncateAtWord(command string) string {
	if utf8.RuneCountInString(command) <= MaxCommandLength {
		return command
	}
	command = truncateRunes(command, MaxCommandLength-2)
	if spaceIndex := strings.LastIndexAny(command, " \n"); spaceIndex > len(command)/2 {
		command = command[:spaceIndex]
	}
	return strings.TrimRight(command, " \t\n&|;\\<>") + " " + OmissionMarker
}

func truncateRunes(text string, count int) string {
	for offset := range text {
		count--
		if count < 0 {
			return text[:offset]
		}
	}
	return text
}
