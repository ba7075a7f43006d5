package routine

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/turn"
)

// removeFragments removes each candidate whose steps are a subset of another's. A subset with most of the steps is the same
// routine with a step skipped. A smaller subset is an aborted run, unless it is frequent enough to be a separate routine.
func (h *history) removeFragments(candidates []*candidate) []*candidate {
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(len(b.typeIDs)-len(a.typeIDs), len(b.runs)-len(a.runs))
	})
	var kept []*candidate
	candidatesByType := map[int][]*candidate{}
	for _, c := range candidates {
		// Read-only steps do not distinguish two routines.
		effectIDs := slices.DeleteFunc(slices.Clone(c.typeIDs), func(typeID int) bool { return !h.stepTypes[typeID].hasSideEffects })
		if len(effectIDs) < 2 {
			effectIDs = c.typeIDs
		}
		if slices.ContainsFunc(candidatesByType[effectIDs[0]], func(longer *candidate) bool { return longer.absorbFragment(c, effectIDs) }) {
			continue
		}
		kept = append(kept, c)
		for _, typeID := range c.typeIDs {
			candidatesByType[typeID] = append(candidatesByType[typeID], c)
		}
	}
	return kept
}

// absorbFragment reports whether fragment, whose defining step types are typeIDs, is a variant of c. If it has at
// least majorityRatio of the steps, its runs are added to c.
func (c *candidate) absorbFragment(fragment *candidate, typeIDs []int) bool {
	if slices.ContainsFunc(typeIDs, func(typeID int) bool { return !slices.Contains(c.typeIDs, typeID) }) {
		return false
	}
	stepRatio := float64(len(fragment.typeIDs)) / float64(len(c.typeIDs))
	if stepRatio >= majorityRatio && len(fragment.runs) <= len(c.runs) {
		c.runs = append(c.runs, fragment.runs...)
		return true
	}
	return float64(len(fragment.runs)) < stepRatio*float64(len(c.runs))
}

func (h *history) buildRoutine(c *candidate) Routine {
	var routine Routine
	for _, typeID := range c.typeIDs {
		routine.Steps = append(routine.Steps, h.stepTypes[typeID].template)
		if h.stepTypes[typeID].hasVariableArg {
			routine.VariableArgPrograms = append(routine.VariableArgPrograms, h.stepTypes[typeID].template)
		}
	}
	slices.SortFunc(c.runs, func(a, b []int) int { return a[0] - b[0] })
	setup := h.findCommonSetupCommands(c)
	for _, positions := range c.runs {
		first, last := h.steps[slices.Min(positions)], h.steps[slices.Max(positions)]
		// An incomplete run at the end of the history may be in progress, so it is deferred to the next scan.
		if len(positions) < len(c.typeIDs) && last.lastCommand+maxGapCommandCount >= len(h.commands) {
			continue
		}
		run := Run{SessionStartIndex: last.sessionStart, EndIndex: last.firstCommand}
		for i, end := h.findCommandRange(positions); i < end; i++ {
			isStep := i >= first.firstCommand && slices.ContainsFunc(h.commandTypeIDs[i], func(typeID int) bool { return slices.Contains(c.typeIDs, typeID) })
			if isStep || setup[h.commands[i].Text] {
				run.Commands = appendCollapsingRetries(run.Commands, h.commands[i])
			}
		}
		routine.Runs = append(routine.Runs, run)
	}
	return routine
}

// findCommandRange returns the half-open range of command indexes for the run at
// positions, including up to maxSetupCommandCount preceding commands.
func (h *history) findCommandRange(positions []int) (start, end int) {
	const maxSetupCommandCount = 4
	position := slices.Min(positions)
	first := h.steps[position]
	start = max(first.sessionStart, first.firstCommand-maxSetupCommandCount)
	for position--; position >= 0 && h.steps[position].lastCommand >= start; position-- {
		if h.steps[position].isClaimed {
			start = h.steps[position].lastCommand + 1
		}
	}
	return min(start, first.firstCommand), h.steps[slices.Max(positions)].lastCommand + 1
}

// findCommonSetupCommands returns the cd, source and export commands near the runs of c,
// each mapped to whether at least majorityRatio of the runs have it.
func (h *history) findCommonSetupCommands(c *candidate) map[string]bool {
	runCounts := map[string]int{}
	for _, positions := range c.runs {
		var texts []string
		for i, end := h.findCommandRange(positions); i < end; i++ {
			text := h.commands[i].Text
			switch program, _, hasOperand := strings.Cut(text, " "); program {
			case "cd", "source", ".", "export":
				if hasOperand && !slices.Contains(texts, text) && len(texts) < maxStepCount {
					texts = append(texts, text)
					runCounts[text]++
				}
			}
		}
	}
	isCommon := map[string]bool{}
	for text, count := range runCounts {
		isCommon[text] = float64(count) >= majorityRatio*float64(len(c.runs))
	}
	return isCommon
}

// appendCollapsingRetries appends command to commands. If it repeats the last
// element, only that element's Failed field is updated.
func appendCollapsingRetries(commands []turn.ShellCommand, command turn.ShellCommand) []turn.ShellCommand {
	const maxCommands = 2 * maxStepCount
	if last := len(commands) - 1; last >= 0 && commands[last].Text == command.Text {
		commands[last].Failed = command.Failed
		return commands
	}
	return append(commands[:min(len(commands), maxCommands-1)], command)
}
