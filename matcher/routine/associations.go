package routine

import (
	"cmp"
	"math"
	"slices"

	"spotter/internal/pattern"
)

// neighbour is a step type and its direction from an anchor: -1 for before, +1 for after.
type neighbour struct{ typeID, direction int }

// association measures how strongly a neighbour co-occurs with a candidate's runs.
type association struct {
	neighbour
	distance int     // the maximum distance that gives the highest score
	score    float64 // the log-likelihood ratio against chance
}

// findAssociations returns the neighbours that occur in at least minRatio of the runs of
// c and are statistically significant, highest score first.
func (h *history) findAssociations(c *candidate, minRatio float64) []association {
	counts := map[neighbour]*[maxStepDistance]int{}
	trialCounts := map[int]int{} // by direction, the runs that have any neighbour
	for _, run := range c.runs {
		for _, direction := range [...]int{-1, +1} {
			nearby := h.findNearbySteps(run, direction)
			trialCounts[direction] += min(len(nearby), 1)
			for distance, position := range nearby {
				n := neighbour{h.steps[position].typeID, direction}
				if h.indexOfType(nearby, n.typeID) < distance {
					continue
				}
				if counts[n] == nil {
					counts[n] = new([maxStepDistance]int)
				}
				for ; distance < maxStepDistance; distance++ {
					counts[n][distance]++
				}
			}
		}
	}
	var associations []association
	for n, countsByDistance := range counts {
		if assoc, ok := h.scoreNeighbour(c, n, countsByDistance, minRatio); ok {
			associations = append(associations, assoc)
		} else if assoc, ok := h.scoreFrequentPair(n, countsByDistance[0], trialCounts[n.direction]); ok && len(c.typeIDs) == 1 {
			associations = append(associations, assoc)
		}
	}
	// For consecutive runs both directions have the same score. Type IDs are assigned in
	// order of first occurrence, and that order breaks the tie.
	getOrderRank := func(assoc association) int { return assoc.direction * cmp.Compare(assoc.typeID, c.typeIDs[0]) }
	slices.SortFunc(associations, func(a, b association) int {
		return cmp.Or(cmp.Compare(b.score, a.score), getOrderRank(b)-getOrderRank(a), a.typeID-b.typeID, a.direction-b.direction)
	})
	return associations
}

// scoreNeighbour returns the best significant association of n with c.
// countsByDistance[i] is the number of runs that have n within i+1 steps.
func (h *history) scoreNeighbour(c *candidate, n neighbour, countsByDistance *[maxStepDistance]int, minRatio float64) (best association, ok bool) {
	// minLift rejects a step that is frequent everywhere and only slightly more frequent near the anchor.
	const minLift = 3
	// The threshold doubles for the first pair.
	minScore := h.computeMinScore()
	if len(c.typeIDs) == 1 {
		minScore *= 2
	}
	runCount, frequency := float64(len(c.runs)), float64(len(h.stepTypes[n.typeID].positions))/float64(len(h.steps))
	for i, count := range countsByDistance {
		hitCount, baseRate := float64(count), 1-math.Pow(1-frequency, float64(i+1))
		score := computeLogLikelihoodRatio(hitCount, runCount, baseRate)
		if count < pattern.MinRunCount || hitCount < minRatio*runCount || score <= best.score {
			continue
		}
		unclaimedCount := float64(h.countUnclaimed(n.typeID))
		isAssociated := hitCount >= minLift*baseRate*runCount || hitCount >= majorityRatio*runCount && hitCount >= minPairRatio*unclaimedCount
		// A short history cannot reach significance, so two steps that are almost always adjacent are also accepted.
		isAlwaysAdjacent := i == 0 && hitCount >= majorityRatio*max(runCount, unclaimedCount)
		if score >= minScore && isAssociated || isAlwaysAdjacent {
			best, ok = association{n, i + 1, score}, true
		}
	}
	return best, ok
}

// computeMinScore returns the threshold of significance. It grows with the number of step types, to correct for multiple comparisons.
func (h *history) computeMinScore() float64 { return 1 + math.Log(float64(h.recurringTypeCount)) }

// scoreFrequentPair tests a neighbour that is adjacent to the anchor in hitCount of trialCount runs.
// Two common steps cannot reach the lift that scoreNeighbour requires, but enough runs show a smaller one.
func (h *history) scoreFrequentPair(n neighbour, hitCount, trialCount int) (association, bool) {
	const minLift = 1.5
	baseRate := float64(len(h.stepTypes[n.typeID].positions)) / float64(len(h.steps))
	score := computeLogLikelihoodRatio(float64(hitCount), float64(trialCount), baseRate)
	return association{n, 1, score}, hitCount >= minFrequentRunCount && float64(hitCount) >= minLift*baseRate*float64(trialCount) && score >= 2*h.computeMinScore()
}

func (h *history) countUnclaimed(typeID int) int {
	return len(h.stepTypes[typeID].positions) - h.stepTypes[typeID].claimedCount
}

// computeLogLikelihoodRatio compares the likelihood of hitCount in trialCount trials at the observed
// rate with that at baseRate. It returns 0 if the observed rate is not higher.
func computeLogLikelihoodRatio(hitCount, trialCount, baseRate float64) float64 {
	rate := hitCount / trialCount
	switch {
	case rate <= baseRate:
		return 0
	case hitCount == trialCount:
		return hitCount * math.Log(1/baseRate)
	}
	return hitCount*math.Log(rate/baseRate) + (trialCount-hitCount)*math.Log((1-rate)/(1-baseRate))
}

// findNearbySteps returns the positions of at most maxStepDistance unclaimed steps in direction from the
// anchor of run. It stops at a break in the history or at a step of another run.
func (h *history) findNearbySteps(run []int, direction int) []int {
	nearby := make([]int, 0, maxStepDistance)
	for position := run[0] + direction; len(nearby) < maxStepDistance && position >= 0 && position < len(h.steps) && !h.steps[max(position, position-direction)].isAfterBreak; position += direction {
		if !h.steps[position].isClaimed {
			nearby = append(nearby, position)
		} else if !slices.Contains(run, position) {
			break
		}
	}
	return nearby
}

func (h *history) indexOfType(positions []int, typeID int) int {
	return slices.IndexFunc(positions, func(position int) bool { return h.steps[position].typeID == typeID })
}
