// Package discover renders a history as a digest for a model, runs an agent on it, and
// validates the patterns that the model proposes. docs/discover.md describes the formats.
package discover

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"spotter/internal/turn"
)

//go:embed instructions.txt
var modelInstructions string

const (
	baseTokens      = 3000
	tokensPerPrompt = 22
	// MaxRequestTokens limits one request to half of a 200,000-token context window.
	MaxRequestTokens = 100_000
	// Each of the two summary sections may use 1/summaryShare of the budget, up to maxSummaryTokens.
	summaryShare, maxSummaryTokens = 5, 5000
)

// ComputeBudget returns the token budget for a digest of promptCount unread prompts, instructions included.
func ComputeBudget(promptCount int) int { return baseTokens + tokensPerPrompt*promptCount }

// History is the input of a digest.
type History struct {
	// Unread holds the prompts that no model has read, and Earlier the others. Both are sorted oldest first.
	Unread, Earlier []Entry
	// Patterns are sorted by importance, because the last ones are omitted if they exceed their share of the budget.
	Patterns []KnownPattern
}

// Digest is the text that a model receives.
type Digest struct {
	// Requests has one element unless the history exceeds MaxRequestTokens at the lowest detail.
	Requests []string
	// Entries are the prompts that Requests contain.
	Entries []Entry
}

// EstimateTokens returns the approximate total token count of d.Requests.
func (d Digest) EstimateTokens() (tokenCount int) {
	for _, request := range d.Requests {
		tokenCount += EstimateTokens(request)
	}
	return tokenCount
}

// BuildDigest renders h at the highest detail that fits its budget. The digest is empty if h has no unread prompt.
func BuildDigest(h History) Digest {
	var digest Digest
	if len(h.Unread) > 0 {
		digest.addRequests(h, formatOptions{hasProjects: hasSeveralProjects(h)})
	}
	slices.SortFunc(digest.Entries, func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) })
	digest.Entries = slices.CompactFunc(digest.Entries, func(a, b Entry) bool { return a.ID == b.ID })
	return digest
}

func hasSeveralProjects(h History) bool {
	return slices.ContainsFunc(h.Unread, func(e Entry) bool { return e.Project != h.Unread[0].Project })
}

// addRequests appends one request for h, or halves h by time until each part fits in one.
func (d *Digest) addRequests(h History, options formatOptions) {
	budget := min(ComputeBudget(len(h.Unread)), MaxRequestTokens)
	summaryTokens := min(budget/summaryShare, maxSummaryTokens)
	summary, summarized := formatEarlierPrompts(h, summaryTokens)
	header := strings.ReplaceAll(modelInstructions, "\r\n", "\n") + formatKnownPatterns(h.Patterns, summaryTokens) + summary
	sessions := groupBySession(h.Unread)
	render := func(textTokens int) string {
		options.textTokens = textTokens
		return header + formatSessions(sessions, options) + "\nEnd of the digest. Reply with the JSON.\n"
	}
	if EstimateTokens(render(minTextTokens)) > MaxRequestTokens {
		middle := len(h.Unread) / 2
		d.addRequests(History{h.Unread[:middle], h.Earlier, h.Patterns}, options)
		d.addRequests(History{h.Unread[middle:], slices.Concat(h.Earlier, h.Unread[:middle]), h.Patterns}, options)
		return
	}
	// Below minTextTokens a prompt is barely recognisable, but the budget takes precedence.
	const floorTextTokens = 4
	extraTokens := sort.Search(maxTextTokens-floorTextTokens, func(i int) bool { return EstimateTokens(render(floorTextTokens+i+1)) > budget })
	d.Requests = append(d.Requests, render(floorTextTokens+extraTokens))
	d.Entries = append(append(d.Entries, h.Unread...), summarized...)
}

// groupBySession returns the entries of each session, in the order of the sessions' first entries.
func groupBySession(entries []Entry) (sessions [][]Entry) {
	indexes := map[string]int{}
	for _, entry := range entries {
		index, ok := indexes[entry.Session]
		if !ok {
			index, sessions = len(sessions), append(sessions, nil)
			indexes[entry.Session] = index
		}
		sessions[index] = append(sessions[index], entry)
	}
	return sessions
}

type formatOptions struct {
	textTokens  int
	hasProjects bool
}

func formatSessions(sessions [][]Entry, options formatOptions) string {
	const textTokensPerStep = 14
	stepCount := options.textTokens / textTokensPerStep
	if options.textTokens >= minTextTokens {
		stepCount = max(stepCount, 1)
	}
	var text strings.Builder
	text.WriteString("\nPROMPTS\n")
	originals := map[int64]Entry{}
	previousHeading := ""
	for _, session := range sessions {
		text.WriteByte('\n')
		if heading := formatHeading(session[0], options); heading != previousHeading {
			previousHeading = heading
			text.WriteString(heading)
		}
		for _, entry := range session {
			prompt, steps := truncateMiddle(entry.text, options.textTokens), entry.steps[:min(len(entry.steps), stepCount)]
			if original, isDuplicate := originals[entry.duplicateKey]; isDuplicate {
				if reference := "=" + turn.FormatID(original.ID); EstimateTokens(reference) < EstimateTokens(prompt) {
					prompt = reference
				}
				steps = slices.DeleteFunc(slices.Clone(steps), func(s string) bool { return slices.Contains(original.steps, s) })
			} else if entry.duplicateKey != 0 {
				originals[entry.duplicateKey] = entry
			}
			fmt.Fprintf(&text, "%s %s%s\n", turn.FormatID(entry.ID), prompt, formatSteps(steps))
		}
	}
	return text.String()
}

func formatHeading(first Entry, options formatOptions) string {
	heading := "# " + first.Time.UTC().Format(time.DateOnly)
	if options.hasProjects && first.Project != "" {
		heading += " " + sanitizeText(filepath.Base(first.Project))
	}
	return heading + "\n"
}

func formatSteps(steps []string) string {
	if len(steps) == 0 {
		return ""
	}
	return " | " + strings.Join(steps, ", ")
}
