package suggest

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/store"
)

// Entry is a pattern with its current state.
type Entry struct {
	store.Pattern
	State State
	// CoveredBy names the skill, instructions or parent pattern that covers the pattern.
	CoveredBy string
	// SnoozeEnd is the time at which a snoozed pattern becomes ready again.
	SnoozeEnd   time.Time
	effortScore float64
}

// FormatState returns the state as display text, such as "snoozed until 2026-12-31".
func (e Entry) FormatState() string {
	switch {
	case e.CoveredBy != "":
		return "covered by " + display.EscapeText(e.CoveredBy)
	case e.State == Saved:
		return "saved as " + display.FormatPath(e.SavedAs)
	case e.State == Snoozed:
		return "snoozed until " + e.SnoozeEnd.Format(time.DateOnly)
	case e.State == Watching:
		return "being watched"
	}
	return string(e.State)
}

// DescribePattern returns the Entry for p at the time now.
func DescribePattern(s *store.Store, inventory *Inventory, p store.Pattern, now time.Time) (Entry, error) {
	entries, err := describePatterns(s, inventory, []store.Pattern{p}, now)
	return entries[0], err
}

func describePatterns(s *store.Store, inventory *Inventory, patterns []store.Pattern, now time.Time) (entries []Entry, err error) {
	entries = make([]Entry, len(patterns))
	readyByKind := map[pattern.Kind][]*Entry{}
	for i, p := range patterns {
		entry := &entries[i]
		*entry = Entry{Pattern: p, State: computeState(p, now)}
		switch {
		case entry.State == Snoozed:
			entry.SnoozeEnd = computeSnoozeEnd(p, now)
		case entry.State == Ready:
			readyByKind[p.Kind] = append(readyByKind[p.Kind], entry)
		case entry.State == Covered && p.Command != "":
			entry.CoveredBy = "/" + p.Command
		case entry.State == Covered && err == nil:
			entry.CoveredBy, err = s.FindPatternIDByGroupKey(p.ParentKey)
		}
	}
	var group sync.WaitGroup
	group.Go(func() { markCovered(inventory, readyByKind) })
	for i := range entries {
		entries[i].effortScore = computeEffortScore(patterns[i], now)
	}
	group.Wait()
	return entries, err
}

// markCovered sets the Covered state on each entry that inventory covers. Each kind has its own
// goroutines, so that instructions and skills are loaded in parallel.
func markCovered(inventory *Inventory, readyByKind map[pattern.Kind][]*Entry) {
	const chunkSize = 32
	var group sync.WaitGroup
	for _, entries := range readyByKind {
		for chunk := range slices.Chunk(entries, chunkSize) {
			group.Go(func() {
				for _, entry := range chunk {
					if entry.CoveredBy = inventory.FindCoverage(entry.Pattern); entry.CoveredBy != "" {
						entry.State = Covered
					}
				}
			})
		}
	}
	group.Wait()
}

// ListEntries returns the patterns that filter selects, sorted by state, ready first, and then by effort score. It
// includes the latest maxWatchingCount patterns below the threshold, or all if that is negative.
func ListEntries(s *store.Store, inventory *Inventory, filter store.Filter, maxWatchingCount int, now time.Time) ([]Entry, error) {
	patterns, err := s.ListPatterns(filter, maxWatchingCount)
	if err != nil {
		return nil, err
	}
	entries, err := describePatterns(s, inventory, patterns, now)
	order := []State{Ready, Snoozed, Saved, Watching, Covered, Dismissed}
	slices.SortFunc(entries, func(a, b Entry) int {
		switch {
		case a.State != b.State:
			return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State))
		case a.effortScore != b.effortScore:
			return cmp.Compare(b.effortScore, a.effortScore)
		}
		return cmp.Or(cmp.Compare(a.SequenceNumber(), b.SequenceNumber()), cmp.Compare(a.ID, b.ID))
	})
	return entries, err
}

// computeEffortScore returns the run count of p, decayed exponentially by age, multiplied by the cost of one run. The cost
// is logarithmic in the call count and the prompt length, because user effort grows sublinearly with both.
func computeEffortScore(p store.Pattern, now time.Time) float64 {
	const bytesPerWord = 6
	var decayedRunCount float64
	for runTime := range p.Runs.Times() {
		decayedRunCount += math.Exp2(-max(now.Sub(runTime), 0).Hours() / pattern.RecurrenceWindow.Hours())
	}
	return decayedRunCount * (math.Log2(2+float64(p.CallCount)) + math.Log2(1+float64(len(p.Prompt))/bytesPerWord))
}
