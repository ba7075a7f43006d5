package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spotter/internal/nlp"
	"spotter/internal/wordlist"
)

// selectGeneralText returns the text of the typical statement among those that do not refer to the
// conversation, without a trailing relative clause or purpose that is specific to one mention.
func (r *rule) selectGeneralText() string {
	statements := dropUnlessAll(r.representatives, func(s statement) bool { return nlp.DependsOnContext(s.text) })
	general := rule{representatives: preferSharedCondition(dropUnlessAll(statements, r.hasUnsharedNumber))}
	typical := general.selectTypical()
	typical.text = trimReportedSpeech(typical.text)
	list := joinTokens(typical.text)
	for index, t := range list {
		if !t.is("that", "which", "because", "since") || len(list[:index].terms()) < 2 || list[:index].has("sure", "ensure", "check", "verify") {
			continue
		}
		tail := list[index:].terms()
		unsharedCount := len(slices.DeleteFunc(slices.Clone(tail), func(t term) bool { return r.countTermSupport(t) > 1 }))
		if len(r.representatives) > 2 && unsharedCount > 1 && !list.has("never", "dont", "not", "no", "avoid", "only") {
			return typical.text[:findOffset(typical.text, list, index)]
		}
	}
	return typical.text
}

// dropUnlessAll returns statements without those that match isDropped, or all of them if none would remain.
func dropUnlessAll(statements []statement, isDropped func(statement) bool) []statement {
	if kept := slices.DeleteFunc(slices.Clone(statements), isDropped); len(kept) > 0 {
		return kept
	}
	return statements
}

// hasUnsharedNumber reports whether s has a number that at most half of the representatives have.
func (r *rule) hasUnsharedNumber(s statement) bool {
	return slices.ContainsFunc(joinTokens(s.text), func(t token) bool {
		return t.Kind == nlp.Number && 2*r.countSupport(func(other *statement) bool { return strings.Contains(other.text, t.Text) }) <= len(r.representatives)
	})
}

// preferSharedCondition returns those of statements that have a condition, such as "before you push", which at least two
// and a third of them share. If few have any condition, it returns the others, because a condition would narrow the rule.
func preferSharedCondition(statements []statement) []statement {
	statementsByCondition := map[term][]statement{}
	var best, unconditional []statement
	for _, s := range statements {
		list := joinTokens(s.text)
		index := slices.IndexFunc(list, func(t token) bool { return classifyMarker(t) == conditionMarker })
		if index < 0 {
			unconditional = append(unconditional, s)
		}
		if terms := list[index+1:].terms(); index >= 0 && len(terms) > 0 {
			statementsByCondition[terms[0]] = append(statementsByCondition[terms[0]], s)
			if group := statementsByCondition[terms[0]]; len(group) > len(best) {
				best = group
			}
		}
	}
	switch {
	case len(best) > 1 && 3*len(best) >= len(statements):
		return best
	case 3*len(unconditional) > 2*len(statements):
		return unconditional
	}
	return statements
}

// trimReportedSpeech removes an opening such as "we agreed last week that" from text.
func trimReportedSpeech(text string) string {
	list := joinTokens(text)
	start, end := parseHead(list).bodyStart, list.index("that")
	if start < end && len(list[end+1:].terms()) > 1 && list[start].is("said", "agreed", "decided", "mentioned", "discussed") {
		return text[findOffset(text, list, end+1):]
	}
	return text
}

// formatSentence rewrites a statement's text as one imperative in its own
// language, even if it was a question or a complaint. p is its practice, if any.
func formatSentence(text string, p practice) string {
	language := detectLanguage(text)
	if p != noPractice && (p.hasVariants() || !isSelfExplanatory(text, p)) {
		return practices[p].sentences[language]
	}
	text = strings.Trim(trimPrefixes(text, "- ", "* ", "• "), " *")
	switch language {
	case korean:
		return formatKorean(text)
	case japanese:
		return formatJapanese(text)
	case chinese:
		return formatChinese(text)
	default:
		return formatEnglish(text)
	}
}

// isSelfExplanatory reports whether text, which asks for p, makes sense without the request that it accompanied.
func isSelfExplanatory(text string, p practice) bool {
	const maxTerms = 2
	list := joinTokens(text)
	h := parseHead(list)
	if h.bodyStart == len(list) || list.has("this", "that", "it", "these", "those", "them") {
		return false
	}
	// The practice's stock sentence says more than a text that has only some of its words.
	stockStems := nlp.ExtractStems(practices[p].sentences[english])
	if stems := nlp.ExtractStems(text); wordlist.CountShared(stems, stockStems) == len(stems) && !list.has("before") {
		return false
	}
	isGeneral := list.has("before") || p != reportBeforeChanging && !list.has("a", "some") && len(list.terms()) <= maxTerms
	// A text with none of the stock sentence's words is only a step towards the practice, as "get back to main" is.
	isGeneral = isGeneral && (list.has("before") || wordlist.CountShared(nlp.ExtractStems(text), stockStems) > 0)
	return h.strength == standingStrength || isGeneral && isImperative(list[h.bodyStart].lower)
}

// formatEnglish rewrites each imperative of a statement: both halves of "Why npm again? Use pnpm".
func formatEnglish(text string) string {
	list := joinTokens(text)
	h := parseHead(list)
	for index := h.bodyStart + 1; index < len(list)-1; index++ {
		if next := parseHead(list[index+1:]); list[index].is(",") && (next.addressesAgent || list[index+1].is("use")) && list[index:].has("use", "using") && list[:index].hasStem("use") {
			cut := findOffset(text, list, index+1)
			return punctuate(rewriteHead(text[:cut], list[:index], false) + "; " + lowerFirst(rewriteHead(text[cut:], list[index+1:], false)))
		}
	}
	sentence := rewriteHead(text, list, true)
	// In "use a worktree to implement this", the object stands for any work.
	if last := len(list) - 1; last > 2 && list[last].is("this") && list[last-2].is("to") && isImperative(list[last-1].lower) {
		sentence = replaceEnding(sentence, " this", " a change")
	}
	return punctuate(sentence)
}

// rewriteHead replaces the head of an English clause by the one that an instruction file would have.
func rewriteHead(text string, list tokens, isWhole bool) string {
	h := parseHead(list)
	if h.bodyStart == len(list) {
		return text
	}
	body, first := trimTrailingFillers(text[findOffset(text, list, h.bodyStart):]), list[h.bodyStart]
	if verb := findBaseForm(first.lower); verb != "" && h.addressesAgent && h.prefix != "No" && h.prefix != "Use" && h.prefix != "Don't use" && h.prefix != "Prefer" && (!strings.HasSuffix(first.lower, "s") || hasAnySuffix(first.lower, "ss", "us")) {
		body, first.lower = verb+strings.TrimPrefix(body, first.Text), verb
	}
	if isWhole && h.prefix == "" && isImperative(first.lower) && h.conditionEnd == 0 && needsAlways(h, list) {
		h.prefix = "Always"
	}
	if h.prefix == "" && !isImperative(first.lower) && (list[h.bodyStart:min(h.bodyStart+3, len(list))].has("not") || len(list) <= 3 && list[len(list)-1].is("only")) && !list.has("should", "must", "shouldnt", "mustnt", "belong", "go", "need", "needs") {
		h.prefix, body = "Use", trimPrefixes(body, "it's ", "It's ", "its ")
	}
	if h.bodyStart > 0 && list[h.bodyStart-1].is("forgot", "forget") && !isImperative(first.lower) {
		h.prefix = "Don't forget"
	}
	if h.prefix == "Make sure" && !isImperative(first.lower) && list[h.bodyStart-1].is("to", "you", "we") {
		h.prefix += " " + list[h.bodyStart-1].lower
	}
	if prefix := adaptPrefix(h.prefix, first); prefix != "" {
		body = prefix + " " + lowerFirst(body)
	}
	if first.is("use") || h.prefix == "Use" {
		body = strings.Replace(strings.Replace(body, ", not ", " not ", 1), " not ", ", not ", 1)
	}
	if index := slices.IndexFunc(list[:h.conditionEnd], func(t token) bool { return !t.isFunction }); index >= 0 {
		condition := text[findOffset(text, list, index):findOffset(text, list, h.conditionEnd)]
		body = trimSuffixes(strings.TrimRight(condition, ", "), " we should", " you should", " we must", " you must") + ", " + lowerFirst(body)
	}
	return body
}

// needsAlways reports whether an imperative would read as a single request: "update the changelog".
func needsAlways(h head, list tokens) bool {
	isChoice := slices.ContainsFunc(list, func(t token) bool { return term(t.Stem).isOption() || classifyMarker(t) == rejectionMarker })
	return (h.strength < mannerStrength && !isChoice || list.has("remember")) &&
		!list.has("use", "keep", "follow", "be", "when", "whenever", "after", "before", "every", "all", "first", "should", "must")
}

// adaptPrefix returns the prefix that agrees grammatically with next.
func adaptPrefix(prefix string, next token) string {
	switch verb := isImperative(next.lower); {
	case prefix == "Don't" && strings.HasSuffix(next.lower, "ing") && !verb, prefix == "Don't" && next.is("the"):
		return "Avoid"
	case prefix == "Avoid" && verb && strings.HasSuffix(strings.ToLower(next.Text), "ing"):
		return "Don't"
	case prefix == "Make sure" && verb:
		return "Always"
	case prefix == "Always" && !verb && next.Kind == nlp.Stop && !next.is("as", "in", "with", "on"):
		return "Don't forget"
	}
	return prefix
}

// findOffset returns where a token starts in its text.
func findOffset(text string, list tokens, index int) int {
	position := 0
	for i, t := range list[:index+1] {
		position += max(strings.Index(text[position:], t.Text), 0)
		if i < index {
			position = min(position+len(t.Text), len(text))
		}
	}
	return len(strings.TrimRight(text[:position], "`\"'-_.@/"))
}

// trimTrailingFillers drops the words at the end of an imperative that refer to the current conversation or start another clause.
func trimTrailingFillers(text string) string {
	for {
		text = strings.TrimRight(text, " ,.;:!?")
		index := slices.IndexFunc(trailingFillers[:], func(filler string) bool {
			return len(text) > len(filler) && strings.EqualFold(text[len(text)-len(filler):], filler)
		})
		if index < 0 {
			return text
		}
		text = text[:len(text)-len(trailingFillers[index])]
	}
}

var trailingFillers = [...]string{" please", " pls", " again", " here", " too", " as well", " now on", " from", " anymore", " remember", " thanks", " this time", " and etc", " etc", " for this", " yet",
	" as always", " as usual", " as per usual", " always", " btw", " either",
	" and", " or", " but", " then", " because"}

// findBaseForm returns the known verb that a word is a form of, or an empty string.
func findBaseForm(word string) string {
	switch word {
	case "ran":
		return "run"
	case "written":
		return "write"
	case "made":
		return "make"
	case "built":
		return "build"
	}
	root := trimSuffixes(word, "ing", "ed")
	if root == "" {
		return ""
	}
	for _, form := range [...]string{word, root, root + "e", root[:len(root)-1], root[:len(root)-1] + "y"} {
		if isImperative(form) && (form == word || root != word) {
			return form
		}
	}
	return ""
}

// punctuate capitalizes a sentence, ends it with a full stop, and lower-cases words typed in capitals.
func punctuate(text string) string {
	fields := slices.Compact(strings.Fields(text))
	for i, field := range fields {
		list := tokenize(field)
		if len(list) == 1 && field == strings.ToUpper(field) && field != "I" && field[0] != '-' && (list[0].Kind == nlp.Stop || isImperative(list[0].lower) || i == 1 && len(field) > len("HTTPS")) {
			fields[i] = strings.ToLower(field)
		}
		if marker := correctFunctionWord(strings.ToLower(field)); marker != "" {
			fields[i] = marker
		}
	}
	text = strings.Join(fields, " ")
	// A name keeps its spelling: "pnpm only".
	if list := tokenize(fields[0]); len(list) == 1 && list[0].Kind != nlp.File && !term(list[0].Stem).isOption() {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return text + strings.Repeat(")", max(strings.Count(text, "(")-strings.Count(text, ")"), 0)) + "."
}

// lowerFirst lower-cases the first word of text unless it is a name.
func lowerFirst(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(first); isImperative(lower) || slices.Contains([]string{"always", "never", "don't", "avoid", "the"}, lower) {
		return lower + text[len(first):]
	}
	return text
}

func trimPrefixes(text string, prefixes ...string) string {
	for {
		index := slices.IndexFunc(prefixes, func(prefix string) bool { return len(text) > len(prefix) && strings.HasPrefix(text, prefix) })
		if index < 0 {
			return text
		}
		text = text[len(prefixes[index]):]
	}
}

// trimSuffixes removes the first of the suffixes that the text has.
func trimSuffixes(text string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(text, suffix); ok {
			return rest
		}
	}
	return text
}

// replaceEnding takes pairs of an ending and its replacement, and applies the first that matches.
func replaceEnding(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		if rest, ok := strings.CutSuffix(text, pairs[i]); ok {
			return rest + pairs[i+1]
		}
	}
	return text
}
