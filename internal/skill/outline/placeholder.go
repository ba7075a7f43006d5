package outline

import (
	"strings"

	"spotter/internal/skill"
	"spotter/internal/wordlist"
)

// htmlElements omits the elements that are also usual parameter names, such as title, body, label and input.
const htmlElements = "a article aside b blockquote br button canvas div em footer form h1 h2 h3 h4 h5 h6 head hr html i iframe img li " +
	"main meta nav ol p pre section select span strong style svg tbody td textarea th thead tr ul"

var (
	// declaration matches the list item that documents a parameter.
	declaration = compileLazily("(?m)^ *[-*+|] +[*`]*(" + placeholderPattern + ")[*`]* *[-:|–—]")
	// literalText matches a type argument, a JSX component, a C header, and the markers that programs print.
	literalText = compileLazily(`^<([A-Z]|[A-Z][a-z]\w*|\w+\.h|none|nil|null|unknown|anonymous)>$`)
	// literalPrefix matches the text before a type argument or the name of a regular expression's group.
	literalPrefix = compileLazily(`(\b[A-Z][a-z]\w*|\(\?P?|#include *)$`)
)

// findParameters returns the placeholders that body declares in a list, or that a step uses outside quotes.
func findParameters(body string, steps []Step) map[string]bool {
	parameters := map[string]bool{}
	for _, match := range declaration().FindAllStringSubmatch(body, -1) {
		parameters[match[1]] = true
	}
	for _, s := range steps {
		for _, command := range s.Commands {
			// The lines after "<<" may be a here-document, which is quoted text.
			if index := strings.Index(command, "<<"); index >= 0 {
				line, _, _ := strings.Cut(command[index:], "\n")
				command = command[:index] + line
			}
			var state skill.QuoteState
			for i := 0; i < len(command); i++ {
				if length := measureComment(command, i, state); length > 0 {
					i += length - 1
					continue
				}
				if command[i] == '<' && !state.IsQuoted() {
					parameters[leadingPlaceholder().FindString(command[i:])] = true
				}
				state.Advance(command[i])
			}
		}
	}
	return parameters
}

// measureComment returns the length of the shell comment that starts at offset, or 0.
func measureComment(command string, offset int, state skill.QuoteState) int {
	if command[offset] != '#' || state.IsQuoted() || offset > 0 && !strings.ContainsRune(" \t\n", rune(command[offset-1])) {
		return 0
	}
	comment, _, _ := strings.Cut(command[offset:], "\n")
	return len(comment)
}

// matchPlaceholder returns the placeholder at offset of command, or "" if the text there is literal.
func (p *parameterSubstituter) matchPlaceholder(command string, offset int) string {
	candidate := leadingPlaceholder().FindString(command[offset:])
	if candidate == "" {
		return ""
	}
	before, name := command[:offset], candidate[1:len(candidate)-1]
	switch {
	case strings.HasSuffix(before, "<") || strings.Contains(command, "</"+strings.Fields(name)[0]+">"):
		return "" // a here-document operator, or a tag that is closed again
	case p.parameters[candidate]:
		return candidate
	case p.isDraft || wordlist.Has(htmlElements, name) || literalText().MatchString(candidate) || literalPrefix().MatchString(before):
		return ""
	}
	return candidate
}
