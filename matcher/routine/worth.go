package routine

import (
	"math"
	"slices"
	"strings"

	"spotter/matcher/model"
)

// isWorthSuggesting reports whether c is a deliberate procedure, as opposed to
// trial and error, inspection, or commands that are adjacent by coincidence.
func (h *history) isWorthSuggesting(c *candidate) bool {
	const minProbability = 0.5
	var v model.Vector
	h.addStepFeatures(&v, c)
	h.addRunFeatures(&v, c)
	return v.Predict(model.RoutineWorth) >= minProbability
}

// isInformationQuery reports whether command only prints a version or a help text.
func isInformationQuery(command string) bool {
	fields := strings.Fields(command)
	if len(fields) < 2 {
		return false
	}
	switch fields[len(fields)-1] {
	case "--version", "-version", "--help":
		return true
	case "-v", "-V", "-h", "version", "help":
		return len(fields) == 2
	}
	return fields[1] == "help"
}

func (h *history) addStepFeatures(v *model.Vector, c *candidate) {
	effectCount := 0
	var words []string
	for _, typeID := range c.typeIDs {
		t := h.stepTypes[typeID]
		if t.hasSideEffects {
			effectCount++
		}
		words = append(words, strings.Fields(t.template)...)
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		v.AddValue(0.7, "word", word)
	}
	v.AddValue(2*float64(effectCount)/float64(len(c.typeIDs)), "steps with side effects")
	v.AddValue(math.Log2(float64(min(len(c.typeIDs), 5))/2), "steps")
}

func (h *history) addRunFeatures(v *model.Vector, c *candidate) {
	var stepCount, failedCount, retryCount float64
	sessions := map[int]bool{}
	for _, run := range c.runs {
		sessions[h.steps[run[0]].sessionStart] = true
		for _, position := range run {
			s := h.steps[position]
			stepCount++
			if h.commands[s.lastCommand].Failed {
				failedCount++
			}
			// Repeating a check until it passes is part of normal work.
			if s.lastCommand > s.firstCommand && !h.stepTypes[s.typeID].isCheck {
				retryCount++
			}
		}
	}
	runCount := float64(len(c.runs))
	v.AddValue(4*failedCount/stepCount, "failures")
	v.AddValue(3*retryCount/stepCount, "retries")
	v.AddValue(2*h.computeSupportRatio(c), "support")
	v.AddValue(math.Log2(min(runCount, 64))/2, "runs")
	if len(c.typeIDs) == 2 {
		v.AddValue(6*h.computeReversalShare(c), "reversals")
	}
	if !h.commands[h.steps[c.runs[0][0]].firstCommand].Time.IsZero() {
		v.AddValue(2*(1-float64(len(sessions))/runCount), "repeats within a session")
	}
}

// computeReversalShare returns how often the pair c occurs in the opposite order, as a share of both orders.
func (h *history) computeReversalShare(c *candidate) float64 {
	first, second := h.steps[slices.Min(c.runs[0])].typeID, h.steps[slices.Max(c.runs[0])].typeID
	if first == second {
		return 0
	}
	reversedCount := 0.0
	for _, position := range h.stepTypes[first].positions {
		if position > 0 && !h.steps[position].isAfterBreak && h.steps[position-1].typeID == second {
			reversedCount++
		}
	}
	return reversedCount / (float64(len(c.runs)) + reversedCount)
}
