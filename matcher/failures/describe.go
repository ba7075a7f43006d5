package failures

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/wordlist"
)

const (
	// minRemedySessionCount is the number of sessions in which the same edit must succeed.
	minRemedySessionCount = 2
	// identityPrefix starts the first term of a failure's signature, which identifies its cause.
	identityPrefix = "#failure:"
)

func countSessions(occurrences []occurrence) int {
	sessions := map[int64]bool{}
	for _, o := range occurrences {
		sessions[o.session] = true
	}
	return len(sessions)
}

// getProgram returns the first word of o.subject without a version.
func (o occurrence) getProgram() string {
	program, _, _ := strings.Cut(o.subject, " ")
	return strings.TrimRight(program, "0123456789.")
}

// isRecurring reports whether enough sessions have an occurrence within one pattern.RecurrenceWindow.
func (c *cluster) isRecurring() bool {
	start := 0
	for end, o := range c.occurrences {
		for o.unixMillis-c.occurrences[start].unixMillis > pattern.RecurrenceWindow.Milliseconds() {
			start++
		}
		if countSessions(c.occurrences[start:end+1]) >= pattern.Failure.MinSessionCount() {
			return true
		}
	}
	return false
}

// selectExample returns the occurrence with the most frequent wording of the remedy that has the most
// sessions. If no remedy recurs or is conclusive, it returns the latest occurrence without its remedy.
func (c *cluster) selectExample() occurrence {
	byRemedy, sentenceCounts := map[string][]occurrence{}, map[string]int{}
	for _, o := range c.occurrences {
		byRemedy[o.remedy.id] = append(byRemedy[o.remedy.id], o)
		sentenceCounts[o.remedy.sentence]++
	}
	best, bestSessionCount := c.occurrences[len(c.occurrences)-1], 0
	best.remedy = remedy{}
	for _, o := range c.occurrences {
		sessionCount := countSessions(byRemedy[o.remedy.id])
		if o.remedy.id == "" || sessionCount < minRemedySessionCount && !o.remedy.isConclusive {
			continue
		}
		if cmp.Or(sessionCount-bestSessionCount, sentenceCounts[o.remedy.sentence]-sentenceCounts[best.remedy.sentence], len(o.remedy.worked)-len(best.remedy.worked)) > 0 {
			best, bestSessionCount = o, sessionCount
		}
	}
	best.remedy.sentence = formatSentence(best.remedy, byRemedy[best.remedy.id])
	return best
}

// formatSentence returns the sentence of r, extended to the commands of all occurrences, which share its edit.
func formatSentence(r remedy, occurrences []occurrence) string {
	const maxTargetCount = 4
	targets := []string{r.target}
	for _, o := range occurrences {
		if o.remedy.target != "" && len(targets) < maxTargetCount && !slices.Contains(targets, o.remedy.target) {
			targets = append(targets, o.remedy.target)
		}
	}
	if r.template == "" || len(targets) == 1 {
		return r.sentence
	}
	shared := strings.Fields(r.target)
	for _, target := range targets {
		for !strings.HasPrefix(target+" ", strings.Join(shared, " ")+" ") && len(shared) > 0 {
			shared = shared[:len(shared)-1]
		}
	}
	last := len(targets) - 1
	list := "`" + strings.Join(targets[:last], "`, `") + "` and `" + targets[last] + "`"
	if prefix := strings.Join(shared, " "); len(shared) > 0 && (len(targets) > 2 || slices.Contains(targets, prefix)) {
		list = "`" + prefix + "` commands"
	}
	return strings.Replace(r.template, targetPlaceholder, list, 1)
}

// describe returns the group of c without its key, and whether it recurs enough to be listed.
func (c *cluster) describe() (pattern.Group, bool) {
	const maxSubjectLength = 60
	g := pattern.Group{Kind: pattern.Failure, Count: c.olderCallCount, SessionCount: c.olderSessionCount + countSessions(c.occurrences)}
	if g.SessionCount < minRemedySessionCount || !slices.ContainsFunc(c.occurrences, func(o occurrence) bool { return !o.isTentative }) {
		return g, false
	}
	var runs []pattern.Run
	for _, o := range c.occurrences {
		g.Count += o.callCount
		runs = append(runs, pattern.Run{Parts: [][]int64{{o.turnID}}, Time: time.UnixMilli(o.unixMillis)})
	}
	example, isRecurring := c.selectExample(), c.isRecurring()
	g.Runs, g.Sentence, g.IsReady = pattern.NewRuns(runs...), example.remedy.sentence, isRecurring && example.remedy.id != ""
	g.Project, g.Prompt = example.project, display.FormatLine(example.subject, maxSubjectLength)
	if slices.ContainsFunc(c.occurrences, func(o occurrence) bool { return o.getProgram() != example.getProgram() }) {
		g.Prompt += " and similar commands"
	}
	g.Prompt += fmt.Sprintf(" failed %s in %s", display.FormatCount(g.Count, "time"), display.FormatCount(g.SessionCount, "session"))
	if example.remedy.worked != "" {
		g.Prompt += "; " + example.remedy.worked + " then worked"
	}
	g.Signature.Terms = []string{fmt.Sprintf("%s%x", identityPrefix, codec.Hash(c.cause))}
	if example.remedy.id != "" {
		g.Signature.Terms = append(g.Signature.Terms, strings.Split(strings.ToLower(example.remedy.terms), termSeparator)...)
	}
	return g, isRecurring || example.remedy.id != ""
}

// GetIdentity returns the term that identifies the cause of a failure with this signature, or "" for another kind of pattern.
func GetIdentity(signature pattern.Signature) string {
	if len(signature.Terms) > 0 && strings.HasPrefix(signature.Terms[0], identityPrefix) {
		return signature.Terms[0]
	}
	return ""
}

// IsCovered reports whether a line of the instruction text markdown states the remedy of the failure g.
func IsCovered(markdown string, g pattern.Group) bool {
	if g.Sentence == "" || len(g.Signature.Terms) < 2 {
		return false
	}
	markdown = strings.ToLower(markdown)
	var termAlternatives [][]string
	for _, term := range g.Signature.Terms[1:] {
		termAlternatives = append(termAlternatives, strings.Split(term, "|"))
	}
	for line := range strings.Lines(markdown) {
		if !slices.ContainsFunc(termAlternatives, func(words []string) bool { return !wordlist.ContainsAnySubstring(line, words...) }) {
			return true
		}
	}
	// Searching for each word first avoids collapsing the white space of markdown for nearly every failure.
	sentence := strings.ToLower(g.Sentence)
	hasMissingWord := slices.ContainsFunc(strings.Fields(sentence), func(word string) bool { return !strings.Contains(markdown, word) })
	return !hasMissingWord && strings.Contains(strings.Join(strings.Fields(markdown), " "), sentence)
}
