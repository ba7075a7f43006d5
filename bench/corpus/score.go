package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"spotter/internal/pattern"
)

// Suggestion is a pattern at the moment when it first became ready.
type Suggestion struct {
	Kind  pattern.Kind `json:"kind"`
	ID    string       `json:"id"`
	At    string       `json:"at"`
	Turns []string     `json:"turns"`
	Name  string       `json:"name"`
}

// Score is the outcome for one history or several. A suggestion is right if two thirds of its
// evidence lies in one label of its kind that no earlier suggestion claimed, neutral if that
// label is a "maybe", and wrong otherwise.
type Score struct {
	RightCount, NeutralCount int
	Wrong                    []Suggestion
	FoundCount               int
	Missed                   []string
	RaisedAt                 []int // for each right suggestion, how often its label had occurred
}

// Add adds other to s.
func (s *Score) Add(other Score) {
	s.RightCount, s.NeutralCount, s.FoundCount = s.RightCount+other.RightCount, s.NeutralCount+other.NeutralCount, s.FoundCount+other.FoundCount
	s.Wrong, s.Missed, s.RaisedAt = append(s.Wrong, other.Wrong...), append(s.Missed, other.Missed...), append(s.RaisedAt, other.RaisedAt...)
}

// Precision is the share of right suggestions among those that are not neutral.
func (s Score) Precision() float64 {
	return float64(s.RightCount) / float64(max(s.RightCount+len(s.Wrong), 1))
}

// Recall is the share of the labels that reach the repeat threshold which were suggested.
func (s Score) Recall() float64 {
	return float64(s.FoundCount) / float64(max(s.FoundCount+len(s.Missed), 1))
}

func (s Score) String() string {
	median := "-"
	if sorted := slices.Sorted(slices.Values(s.RaisedAt)); len(sorted) > 0 {
		median = fmt.Sprint(float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2)
	}
	return fmt.Sprintf("precision %s  recall %s  neutral %d  raised at repeat %s",
		FormatRatio(s.RightCount, s.RightCount+len(s.Wrong)), FormatRatio(s.FoundCount, s.FoundCount+len(s.Missed)), s.NeutralCount, median)
}

// FormatRatio renders a share with its terms, such as "0.75 (3/4)".
func FormatRatio(part, whole int) string {
	return fmt.Sprintf("%.2f (%d/%d)", float64(part)/float64(max(whole, 1)), part, whole)
}

// Score scores the suggestions of these kinds, which must be in the order in which they were made.
func (h History) Score(suggestions []Suggestion, kinds ...pattern.Kind) Score {
	entries := map[string]Entry{}
	for _, entry := range h.Entries {
		entries[entry.Name] = entry
	}
	var score Score
	claimed := map[string]bool{}
	for _, s := range suggestions {
		if !slices.Contains(kinds, s.Kind) {
			continue
		}
		name, repeatCount := h.findBestLabel(s, entries, claimed)
		claimed[name] = true
		switch {
		case name == "":
			score.Wrong = append(score.Wrong, s)
		case h.Labels[name].IsMaybe:
			score.NeutralCount++
		default:
			score.RightCount, score.RaisedAt = score.RightCount+1, append(score.RaisedAt, repeatCount)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(h.Labels)) {
		switch label := h.Labels[name]; {
		case !slices.Contains(kinds, label.Kind) || label.IsMaybe || !label.meetsThreshold(entries):
		case claimed[name]:
			score.FoundCount++
		default:
			score.Missed = append(score.Missed, name)
		}
	}
	return score
}

// Contains reports whether two thirds of the distinct entry names in evidence are in l.
func (l Label) Contains(evidence []string) bool {
	members, sharedCount := slices.Concat(l.Runs...), 0
	for _, name := range evidence {
		if slices.Contains(members, name) {
			sharedCount++
		}
	}
	return 3*sharedCount >= 2*len(evidence)
}

// findBestLabel returns the unclaimed label that overlaps most with s, and how often it had occurred by then.
func (h History) findBestLabel(s Suggestion, entries map[string]Entry, claimed map[string]bool) (best string, repeatCount int) {
	evidence := slices.Compact(slices.Sorted(slices.Values(s.Turns)))
	isLater := func(name string) bool { return entries[name].ID > entries[s.At].ID }
	var bestOverlap float64
	for _, name := range slices.Sorted(maps.Keys(h.Labels)) {
		label := h.Labels[name]
		if label.Kind != s.Kind || claimed[name] || !label.Contains(evidence) {
			continue
		}
		earlier := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(label.Runs...)))), isLater)
		unionSize := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(evidence, earlier)))))
		overlap := float64(len(evidence)+len(earlier)-unionSize) / float64(unionSize)
		if order := cmp.Compare(overlap, bestOverlap); order > 0 || order == 0 && !label.IsMaybe {
			best, bestOverlap = name, overlap
			repeatCount = len(slices.DeleteFunc(slices.Clone(label.Runs), func(run []string) bool { return isLater(run[len(run)-1]) }))
		}
	}
	return best, repeatCount
}

// meetsThreshold reports whether l ever reaches the repeat threshold of its kind.
func (l Label) meetsThreshold(entries map[string]Entry) bool {
	return slices.ContainsFunc(l.Runs, func(last []string) bool {
		count, sessions := 0, map[string]bool{}
		for _, run := range l.Runs {
			end := entries[run[len(run)-1]]
			if age := entries[last[len(last)-1]].Time.Sub(end.Time); age >= 0 && age <= pattern.RecurrenceWindow {
				count, sessions[end.Session] = count+1, true
			}
		}
		return count >= pattern.MinRunCount && len(sessions) >= l.Kind.MinSessionCount()
	})
}
