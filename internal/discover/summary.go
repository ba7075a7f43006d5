package discover

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

// summaryTextTokens is the length to which a prompt or a sentence is truncated in a summary.
const summaryTextTokens = 20

// KnownPattern is a stored pattern, as a digest lists it.
type KnownPattern struct {
	ID, State string
	Kind      pattern.Kind
	Title     string // the name, or a rule's sentence
	Runs      [][]int64
}

// formatKnownPatterns lists the first patterns that fit in maxTokens, each with its latest runs.
func formatKnownPatterns(patterns []KnownPattern, maxTokens int) string {
	const maxRunCount = 6
	var lines []string
	for _, p := range patterns {
		var line strings.Builder
		fmt.Fprintf(&line, "%s %s, %s: %s |", p.ID, p.Kind, sanitizeText(p.State), truncateMiddle(sanitizeText(p.Title), summaryTextTokens))
		for _, run := range p.Runs[max(0, len(p.Runs)-maxRunCount):] {
			line.WriteString(" " + joinTurnIDs(run, "+"))
		}
		if maxTokens -= EstimateTokens(line.String()) + 1; maxTokens < 0 {
			break
		}
		lines = append(lines, line.String())
	}
	return formatSection("KNOWN PATTERNS (id kind, state: title | latest runs)", lines)
}

// formatEarlierPrompts lists, within maxTokens, the earlier prompts that share the most distinctive terms with the unread ones,
// so that a repeat across two digests is still found. Near-duplicates share a line. It also returns the listed entries.
func formatEarlierPrompts(h History, maxTokens int) (section string, listed []Entry) {
	const maxIDCount = 3
	var lines []string
	for _, group := range rankByRelevance(groupDuplicates(h.Earlier), h.Unread) {
		group = group[max(0, len(group)-maxIDCount):]
		var ids []int64
		for _, entry := range group {
			ids = append(ids, entry.ID)
		}
		line := joinTurnIDs(ids, " ") + " " + truncateMiddle(group[0].text, summaryTextTokens)
		if maxTokens -= EstimateTokens(line) + 1; maxTokens < 0 {
			break
		}
		lines, listed = append(lines, line), append(listed, group...)
	}
	return formatSection("EARLIER PROMPTS (a selection from those read before; their ids may be used)", lines), listed
}

// groupDuplicates returns the groups of near-duplicates among the entries that have terms, most recent group first.
func groupDuplicates(entries []Entry) (groups [][]Entry) {
	indexes := map[int64]int{}
	for _, entry := range entries {
		if index, ok := indexes[entry.duplicateKey]; ok {
			groups[index] = append(groups[index], entry)
		} else if entry.duplicateKey != 0 {
			indexes[entry.duplicateKey], groups = len(groups), append(groups, []Entry{entry})
		}
	}
	slices.Reverse(groups)
	return groups
}

// rankByRelevance sorts groups by the inverse document frequency of the terms that they share with unread, normalised by length.
func rankByRelevance(groups [][]Entry, unread []Entry) [][]Entry {
	isUnreadTerm, frequencies := map[string]bool{}, map[string]float64{}
	for _, entry := range unread {
		for _, term := range entry.terms {
			isUnreadTerm[term] = true
		}
	}
	for _, group := range groups {
		for _, term := range group[0].terms {
			frequencies[term]++
		}
	}
	scores := map[int64]float64{}
	for _, group := range groups {
		for _, term := range group[0].terms {
			if isUnreadTerm[term] {
				scores[group[0].ID] += math.Log1p(float64(len(groups))/frequencies[term]) / math.Sqrt(float64(len(group[0].terms)))
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b []Entry) int { return cmp.Compare(scores[b[0].ID], scores[a[0].ID]) })
	return groups
}

func formatSection(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n" + heading + "\n" + strings.Join(lines, "\n") + "\n"
}

func joinTurnIDs(ids []int64, separator string) string {
	formatted := make([]string, len(ids))
	for i, id := range ids {
		formatted[i] = turn.FormatID(id)
	}
	return strings.Join(formatted, separator)
}
