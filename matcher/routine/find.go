// Package routine finds recurring command sequences in a shell history. Each
// run is later recorded as a turn without a prompt.
//
// The history is converted to a sequence of steps, omitting read-only commands (step_types.go). Each step type is
// tried as the anchor of a candidate, which is extended with the neighbours that co-occur with it significantly
// often. The rarest anchors are processed first and claim their steps, so that a complete release sequence is
// found before its commit and push can form a routine. The cost is linear: each use of an anchor examines a few
// steps in each direction, a bounded number of times. A classifier then judges the worth of each candidate (worth.go).
package routine

import (
	"math"
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

const (
	// maxStepDistance is the maximum distance to a routine's next step, which allows two unrelated steps in between.
	maxStepDistance = 3
	maxStepCount    = 24
	// majorityRatio is the fraction of runs that must contain a step, and the fraction of steps that a run must contain.
	majorityRatio = 0.75
	// minPairRatio is the fraction of a step's uses that a two-step routine must contain. It is high
	// because two commands are often adjacent without forming a routine.
	minPairRatio = 0.5
	// minSupportRatio is the fraction of a step's uses that a longer routine must
	// contain. It also limits the candidates per anchor.
	minSupportRatio = 0.1
	// minFrequentRunCount is the run count from which a pair needs only minSupportRatio.
	minFrequentRunCount = 20
)

// Routine is a recurring sequence of shell commands.
type Routine struct {
	Steps               []string // step templates, starting with the anchor
	VariableArgPrograms []string // programs in Steps whose first argument is a value and not a subcommand
	Runs                []Run    // in history order
}

// Run is one occurrence of a routine.
type Run struct {
	Commands []turn.ShellCommand
	// SessionStartIndex is the history index of the first command of the run's shell
	// session. EndIndex is that of the run's last step.
	SessionStartIndex, EndIndex int
}

// FindRoutines returns the routines in commands, most frequent first.
func FindRoutines(commands []turn.ShellCommand) []Routine {
	h := newHistory(commands)
	anchors := make([]int, len(h.stepTypes))
	for i := range anchors {
		anchors[i] = i
	}
	slices.SortStableFunc(anchors, func(a, b int) int { return len(h.stepTypes[a].positions) - len(h.stepTypes[b].positions) })
	var candidates []*candidate
	for _, anchor := range anchors {
		candidates = append(candidates, h.findCandidates(anchor)...)
	}
	var routines []Routine
	for _, c := range h.removeFragments(candidates) {
		if h.isWorthSuggesting(c) {
			routines = append(routines, h.buildRoutine(c))
		}
	}
	slices.SortStableFunc(routines, func(a, b Routine) int { return len(b.Runs) - len(a.Runs) })
	return routines
}

// candidate is a routine under construction.
type candidate struct {
	typeIDs []int   // the anchor first
	runs    [][]int // positions in history.steps; each run starts with its anchor
}

func (h *history) findCandidates(anchor int) []*candidate {
	var candidates []*candidate
	if len(h.stepTypes[anchor].positions) < pattern.MinRunCount {
		return nil
	}
	anchorOnly := h.newCandidate(anchor)
	seeds := h.findAssociations(anchorOnly, minSupportRatio)
	h.discardCandidate(anchorOnly)
	for _, seed := range seeds {
		c := h.newCandidate(anchor)
		h.addStep(c, seed, true)
		h.growCandidate(c)
		if h.isRoutine(c) {
			candidates = append(candidates, c)
		} else {
			h.discardCandidate(c)
		}
	}
	return candidates
}

// newCandidate returns a candidate with one run for each unclaimed occurrence of
// the step type anchor, and claims those occurrences.
func (h *history) newCandidate(anchor int) *candidate {
	c := &candidate{typeIDs: []int{anchor}}
	for _, position := range h.stepTypes[anchor].positions {
		if !h.steps[position].isClaimed {
			h.claimStep(position)
			c.runs = append(c.runs, []int{position})
		}
	}
	return c
}

func (h *history) growCandidate(c *candidate) {
	if h.isWeakPair(c) {
		// Some runs are coincidental. Requiring a third step removes them.
		if associations := h.findAssociations(c, 1-majorityRatio); len(associations) > 0 {
			h.addStep(c, associations[0], true)
		}
	}
	for len(c.typeIDs) < maxStepCount {
		associations := h.findAssociations(c, majorityRatio)
		if len(associations) == 0 {
			break
		}
		associations[0].distance = maxStepDistance
		h.addStep(c, associations[0], false)
	}
	h.dropShortRuns(c, int(math.Ceil(majorityRatio*float64(len(c.typeIDs)))))
}

func (h *history) isWeakPair(c *candidate) bool {
	return len(c.typeIDs) == 2 && len(c.runs) < minFrequentRunCount && h.computeSupportRatio(c) < minPairRatio
}

// computeSupportRatio returns the run count of c divided by the occurrence count of its rarest step type.
func (h *history) computeSupportRatio(c *candidate) float64 {
	minUseCount := math.MaxInt
	for _, typeID := range c.typeIDs {
		minUseCount = min(minUseCount, len(h.stepTypes[typeID].positions))
	}
	return float64(len(c.runs)) / float64(minUseCount)
}

// isRoutine reports whether c has enough support, spans several shell sessions and has a step with side effects.
func (h *history) isRoutine(c *candidate) bool {
	if len(c.runs) < pattern.MinRunCount || h.computeSupportRatio(c) < minSupportRatio || h.isWeakPair(c) {
		return false
	}
	first, last := h.steps[c.runs[0][0]], h.steps[c.runs[len(c.runs)-1][0]]
	return (first.sessionStart != last.sessionStart || h.commands[first.firstCommand].Time.IsZero()) &&
		slices.ContainsFunc(c.typeIDs, func(typeID int) bool { return typeID != c.typeIDs[0] }) &&
		slices.ContainsFunc(c.typeIDs, func(typeID int) bool { return h.stepTypes[typeID].hasSideEffects })
}

// addStep appends the neighbour in assoc to each run of c that has it within
// assoc.distance. If shouldDropOthers is set, it removes the other runs.
func (h *history) addStep(c *candidate, assoc association, shouldDropOthers bool) {
	c.typeIDs = append(c.typeIDs, assoc.typeID)
	for i, run := range c.runs {
		nearby := h.findNearbySteps(run, assoc.direction)
		if index := h.indexOfType(nearby, assoc.typeID); index >= 0 && index < assoc.distance {
			c.runs[i] = append(run, nearby[index])
			h.claimStep(nearby[index])
		}
	}
	if shouldDropOthers {
		h.dropShortRuns(c, len(c.typeIDs))
	}
}

func (h *history) claimStep(position int) {
	h.steps[position].isClaimed = true
	h.stepTypes[h.steps[position].typeID].claimedCount++
}

func (h *history) discardCandidate(c *candidate) { h.dropShortRuns(c, math.MaxInt) }

// dropShortRuns removes the runs of c that have fewer than minStepCount steps, and releases their steps.
func (h *history) dropShortRuns(c *candidate, minStepCount int) {
	c.runs = slices.DeleteFunc(c.runs, func(run []int) bool {
		if len(run) >= minStepCount {
			return false
		}
		for _, position := range run {
			h.steps[position].isClaimed = false
			h.stepTypes[h.steps[position].typeID].claimedCount--
		}
		return true
	})
}
