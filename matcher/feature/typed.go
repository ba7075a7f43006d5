package feature

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spotter/internal/markdown"
	"spotter/internal/nlp"
	"spotter/matcher/model"
)

// maxEdgeLines is how many lines are classified at each end of a prompt. What users type around a long paste precedes or follows it.
const maxEdgeLines = 24

// minTypedProbability is below one half because losing a typed line costs more than keeping a pasted one, which rarely recurs.
const minTypedProbability = 0.35

// StripPastedText returns the normalized lines of prompt that the user typed,
// without logs, code, quotations and generated text, and whether it removed any.
// turnID identifies the prompt in training, and is otherwise unused.
func StripPastedText(turnID int64, prompt string) (typed string, hasPaste bool) {
	text := removeBlocks(removeBlocks(prompt, cutPastedContent), markdown.CutChatBlock)
	lines := splitLines(nlp.Normalize(text))
	lineCount := len(lines)
	if lineCount > 2*maxEdgeLines {
		lines = append(lines[:maxEdgeLines], lines[lineCount-maxEdgeLines:]...)
	}
	context := lineContext{lines: lines, lineCount: lineCount}
	for i := range lines {
		if lines[i].analyze(); lines[i].isMachineLike() {
			context.machineLineCount++
		}
	}
	var kept []string
	hasPaste = len(text) != len(prompt) || len(lines) < lineCount
	for i := range lines {
		l := &lines[i]
		var v model.Vector
		l.addShape(&v, "line")
		l.addWords(&v)
		context.addFeatures(&v, i)
		context.advance(l)
		if v.Predict(model.Typed, model.Subject{Turn: turnID, Text: l.text}) < minTypedProbability || l.text[0] == '>' {
			hasPaste = true
			continue
		}
		typedText := l.trimPastedSuffix(turnID)
		kept, hasPaste = append(kept, typedText), hasPaste || typedText != l.text
	}
	return strings.Join(kept, "\n"), hasPaste
}

// trimPastedSuffix returns the typed line l without the text after its first colon, if that was pasted: "the linter says: …".
func (l *line) trimPastedSuffix(turnID int64) string {
	before, after, found := strings.Cut(l.text, ": ")
	if !found || before == "" {
		return l.text
	}
	introduction, suffix := line{text: before}, line{text: strings.TrimSpace(after)}
	introduction.analyze()
	suffix.analyze()
	// Users type most text after a colon: "file a ticket: login is broken". Only a quotation or a labelled message may be pasted.
	hasLabel := strings.Contains(suffix.text, ": ")
	if !hasLabel && !introduction.introducesQuotation() {
		return l.text
	}
	var v model.Vector
	v.Add("suffix")
	introduction.addIntroduction(&v)
	suffix.addShape(&v, "suffix")
	v.AddCount("suffix length", len(suffix.text)/8)
	v.AddIf("suffix colon", hasLabel)
	for _, word := range suffix.words {
		v.AddValue(0.5, "word", word)
	}
	if v.Predict(model.Typed, model.Subject{Turn: turnID, Text: suffix.text}) < minTypedProbability {
		return before + ":"
	}
	return l.text
}

// lineContext describes the surroundings of each line of a prompt in turn.
type lineContext struct {
	lines            []line
	lineCount        int // including the lines that are not classified
	machineLineCount int

	introduction       *line // the last line so far that ends in a colon
	afterMachineLine   bool
	afterHeading       bool
	inMachineParagraph bool
}

// addFeatures adds the context of lines[index]. advance must have been called with each earlier line.
func (c *lineContext) addFeatures(v *model.Vector, index int) {
	l, isLast := &c.lines[index], index == len(c.lines)-1
	v.AddCount("line count", c.lineCount)
	v.AddRatio("machine lines", float64(c.machineLineCount)/float64(len(c.lines)))
	v.AddIf("after machine line", c.afterMachineLine)
	v.AddIf("after heading", c.afterHeading)
	v.AddIf("in machine paragraph", c.inMachineParagraph && !l.startsParagraph)
	v.AddIf("only", c.lineCount == 1)
	v.AddIf("first", index == 0)
	v.AddIf("last", isLast)
	v.AddIf("last paragraph", isLast && l.startsParagraph)
	if c.introduction != nil {
		v.Add("after colon")
		c.introduction.addIntroduction(v)
	}
	if v.Add("prompt opening", c.lines[0].opening()); index > 0 {
		c.lines[index-1].addShape(v, "previous")
		for _, word := range c.lines[0].words {
			v.AddValue(0.5, "first line word", word)
		}
	}
	if !isLast {
		c.lines[index+1].addShape(v, "next")
		for _, word := range c.lines[index+1].words[:min(len(c.lines[index+1].words), 2)] {
			v.Add("next word", word)
		}
	}
}

// advance moves the context past l.
func (c *lineContext) advance(l *line) {
	if strings.HasSuffix(l.text, ":") {
		c.introduction = l
	}
	c.afterMachineLine = c.afterMachineLine || l.isMachineLike()
	c.afterHeading = c.afterHeading || l.isHeading()
	c.inMachineParagraph = c.inMachineParagraph && !l.startsParagraph || l.isMachineLike()
}

func cutPastedContent(text string) (before, after string, found bool) {
	before, after, found = strings.Cut(text, "<pasted_content")
	_, after, _ = strings.Cut(after, "</pasted_content")
	_, after, _ = strings.Cut(after, ">")
	return before, after, found
}

// removeBlocks replaces each block that cut finds in text with a blank line.
func removeBlocks(text string, cut func(string) (before, after string, found bool)) string {
	if _, _, found := cut(text); !found {
		return text
	}
	var kept strings.Builder
	for text != "" {
		var before string
		before, text, _ = cut(text)
		// The colon that introduced this block must not introduce what follows it.
		kept.WriteString(strings.TrimRight(before, ":： \t\r\n"))
		kept.WriteString("\n\n")
	}
	return kept.String()
}

// line is a non-blank line of a prompt.
type line struct {
	text            string // without surrounding whitespace
	indented        bool
	startsParagraph bool

	words                                    []string // the first few, in lower case
	symbolCount, digitCount, identifierCount int
}

func splitLines(text string) []line {
	var lines []line
	afterBlank := false
	for raw := range strings.Lines(text) {
		// A trailing backslash is how some terminals enter a line break.
		trimmed := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(raw), `\`))
		if trimmed != "" {
			lines = append(lines, line{text: trimmed, indented: raw[0] <= ' ' && len(lines) > 0, startsParagraph: afterBlank})
		}
		afterBlank = trimmed == ""
	}
	return lines
}

func (l *line) analyze() {
	const maxWordCount, maxBytes = 16, 400
	text := l.text[:min(len(l.text), maxBytes)]
	for field := range strings.FieldsSeq(text) {
		if field[0] == '@' || strings.Contains(field, "://") {
			continue // users type links and file mentions
		}
		previous := ' '
		for _, r := range field {
			switch {
			case unicode.IsDigit(r):
				l.digitCount++
			case unicode.IsLower(previous) && (unicode.IsUpper(r) || r == '_' || r == '('):
				l.identifierCount++
			case !unicode.IsLetter(r) && !strings.ContainsRune(",'?!。、", r):
				l.symbolCount++
			}
			previous = r
		}
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if l.words = append(l.words, word); len(l.words) == maxWordCount {
			break
		}
	}
}

func (l *line) symbolShare() float64 {
	return float64(l.symbolCount+l.digitCount) / float64(min(len(l.text), 400)+4)
}

func (l *line) isMachineLike() bool { return l.symbolShare() > 0.12 || l.hasMachinePrefix() }

// hasMachinePrefix reports whether l starts like a shell command, a table row, markup or structured data.
func (l *line) hasMachinePrefix() bool {
	first, _ := utf8.DecodeRuneInString(l.text)
	return strings.ContainsRune("$%{}<|+", first) || unicode.Is(unicode.So, first) || l.isHeading()
}

func (l *line) isHeading() bool {
	return l.text[0] == '#' && strings.HasPrefix(strings.TrimLeft(l.text, "#"), " ")
}

// isConversational reports whether l has a word that users address to an agent, and that tools and documents rarely use.
func (l *line) isConversational() bool {
	return slices.ContainsFunc(l.words, func(word string) bool {
		switch word {
		case "i", "me", "my", "we", "our", "let", "lets", "please", "pls", "ok", "okay", "hmm", "btw", "maybe", "why", "thanks":
			return true
		}
		return false
	})
}

// addIntroduction adds the features of a line that introduces the classified text with a colon.
func (l *line) addIntroduction(v *model.Vector) {
	const maxWordCount = 3
	for _, word := range l.words[max(len(l.words)-maxWordCount, 0):] {
		v.Add("introduction word", word)
		if isAttribution(word) {
			v.AddValue(2, "attribution")
		}
	}
}

// introducesQuotation reports whether l ends in "says" or the like, and is not the user's own reminder: "as I said".
func (l *line) introducesQuotation() bool {
	return len(l.words) > 0 && isQuotative(l.words[len(l.words)-1]) && !l.isConversational()
}

// isQuotative lists the words that introduce a quotation.
func isQuotative(word string) bool {
	switch word {
	case "says", "said", "wrote", "commented", "reviewer":
		return true
	}
	return false
}

// isAttribution lists the words that attribute the text after them to a tool or another person.
func isAttribution(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "say", "report", "print", "show", "error", "warning", "output", "log", "trace",
		"feedback", "comment", "review", "finding", "plan", "ticket":
		return true
	}
	return isQuotative(word)
}

func (l *line) opening() string { return strings.Join(l.words[:min(len(l.words), 2)], " ") }

// addShape adds the features of l that do not depend on its language, under the name role.
func (l *line) addShape(v *model.Vector, role string) {
	first, _ := utf8.DecodeRuneInString(l.text)
	last, _ := utf8.DecodeLastRuneInString(l.text)
	v.Add(role, "first", classifyRune(first))
	v.Add(role, "last", classifyRune(last))
	v.AddValue(min(4*l.symbolShare(), 1), role, "symbols")
	v.AddValue(float64(min(l.identifierCount, 3))/3, role, "identifiers")
	if l.hasMachinePrefix() {
		v.Add(role, "machine prefix")
	}
	if l.isConversational() {
		v.Add(role, "conversational")
	} else if unicode.IsUpper(first) && last == '.' {
		// Review tools write long, impersonal sentences about identifiers.
		v.AddValue(min(float64(len(l.text))/100, 3)*float64(min(l.identifierCount, 1)), role, "technical prose")
	}
	if l.indented {
		v.Add(role, "indented")
	}
	if l.startsParagraph {
		v.Add(role, "paragraph")
	}
}

func (l *line) addWords(v *model.Vector) {
	v.AddCount("length", len(l.text)/8)
	v.AddCount("digits", l.digitCount)
	v.AddCount("symbols", l.symbolCount)
	v.Add("opening", l.opening())
	for i, word := range l.words {
		if v.AddValue(0.5, "word", word); i == 0 {
			v.Add("first word", word)
		}
	}
	for _, marker := range [...]string{"`", "**", ": ", "?", "=", "\"", "—", "  ", "://", " @"} {
		if strings.Contains(l.text, marker) {
			v.Add("marker", marker)
		}
	}
	v.AddIf("east asian", strings.ContainsFunc(l.text, isEastAsian))
}

func isEastAsian(r rune) bool { return r >= 'ぁ' && unicode.IsLetter(r) }

func classifyRune(r rune) string {
	switch {
	case unicode.IsUpper(r):
		return "upper"
	case unicode.IsLetter(r):
		return "letter"
	case unicode.IsDigit(r):
		return "digit"
	case r >= utf8.RuneSelf && r != '。':
		return "symbol"
	}
	return string(r)
}
