package draft

import (
	"slices"
	"strings"
	"unicode"

	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// maxActionsPerRun limits how many actions of one step are compared in each run.
const maxActionsPerRun = 6

// selectRepresentative returns the action with the lowest total distance to the
// other runs, and the nearest action of each of those runs.
func selectRepresentative(actions []action) (representative action, peers []action) {
	runs := groupByRun(actions)
	for i, run := range runs {
		runs[i] = run[:min(len(run), maxActionsPerRun)]
	}
	dropRareFilters(runs)
	dropRareOptions(runs)
	counts := countRunsByKey(runs, extractFeatures)
	featureSets := make([][][]string, len(runs))
	for i, run := range runs {
		for _, a := range run {
			featureSets[i] = append(featureSets[i], normalizeFeatures(a, counts))
		}
	}
	minCost := -1
	for i, run := range slices.Backward(runs) { // the newest wins a tie
		for j, candidate := range run {
			cost, nearest := computePenalty(candidate, len(runs))+computeSpecificityPenalty(candidate, counts), []action(nil)
			for other := range runs {
				if other != i {
					index, distance := findNearest(featureSets[i][j], featureSets[other])
					cost, nearest = cost+distance, append(nearest, runs[other][index])
				}
			}
			if minCost < 0 || cost < minCost {
				representative, peers, minCost = candidate, nearest, cost
			}
		}
	}
	return representative, peers
}

// computePenalty returns the extra cost of a as a representative: high if it is truncated,
// repetitive or depends on context, and 1 to break ties against a dangerous command.
func computePenalty(a action, runs int) int {
	cost := 0
	if a.Dangerous {
		cost++
	}
	// Penalize a command that repeats its features, such as a batched query.
	if words := slices.Sorted(slices.Values(extractFeatures(a))); len(words) > 2*len(slices.Compact(words)) {
		cost += 2 * runs
	}
	if slices.ContainsFunc(a.tokens, func(t step.Token) bool { return strings.Contains(t.Text, step.OmissionMarker) || t.Kind == step.Script }) {
		cost += 2 * runs
	}
	// A timestamp restricts a command to the time of its run.
	if slices.ContainsFunc(a.tokens, func(t step.Token) bool { return slices.ContainsFunc(splitSegments(t.Text), isTimestamp) }) {
		cost += 4 * runs
	}
	// A shell variable or a heredoc makes a command depend on the rest of its run.
	if slices.ContainsFunc(a.tokens, func(t step.Token) bool {
		return t.Kind == step.Heredoc || !isOmitted(t) && strings.Contains(t.Text, "$")
	}) {
		cost += 2 * runs
	}
	return cost
}

// computeSpecificityPenalty returns the extra cost of a read-only command for long
// expressions that no other run has, such as a query written for one request.
func computeSpecificityPenalty(a action, runCountByFeature map[string]int) int {
	const bytesPerCost = 16
	cost := 0
	for _, feature := range extractFeatures(a) {
		if a.Class == step.Reads && runCountByFeature[feature] < 2 && strings.Contains(feature, " ") {
			cost += len(feature) / bytesPerCost
		}
	}
	return cost
}

// dropRareFilters removes a pipeline's last commands, such as a grep, unless most runs have them.
func dropRareFilters(runs [][]action) {
	for dropped := true; dropped; {
		dropped = false
		counts := countRunsByKey(runs, func(a action) []string {
			_, filter := cutFilter(a.tokens)
			return []string{joinTokens(filter)}
		})
		forEachAction(runs, func(a *action) {
			if head, filter := cutFilter(a.tokens); filter != nil && !isMajority(counts[joinTokens(filter)], len(runs)) {
				a.tokens, dropped = stripOutputFilters(slices.Clone(head)), true
			}
		})
	}
}

// dropRareOptions removes the `timeout` wrapper and the jq filter of gh, unless most runs have the same one.
func dropRareOptions(runs [][]action) {
	listOptions := func(a action) (options []string) {
		for i, t := range a.tokens[:max(0, len(a.tokens)-1)] {
			isTimeout := i == 0 && t.Text == "timeout" && isNumber(a.tokens[1].Text)
			if isTimeout || isOneOf(t.Text, "--jq -q") && a.Class == step.Reads && strings.HasPrefix(a.Template, "gh ") {
				options = append(options, joinTokens(a.tokens[i:i+2]))
			}
		}
		return options
	}
	counts := countRunsByKey(runs, listOptions)
	forEachAction(runs, func(a *action) {
		options := listOptions(*a)
		for i := len(a.tokens) - 2; i >= 0 && len(options) > 0; i-- {
			option := joinTokens(a.tokens[i:min(i+2, len(a.tokens))])
			if _, filter := cutFilter(a.tokens); slices.Contains(options, option) && filter == nil && (counts[option] < 2 || 2*counts[option] <= len(runs)) {
				a.tokens = slices.Delete(slices.Clone(a.tokens), i, i+2)
			}
		}
	})
}

func extractFeatures(a action) []string {
	features := []string{"cd " + a.Dir}
	for _, arg := range parseArguments(a) {
		switch {
		case isOmitted(arg.Token):
			features = append(features, arg.label+wildcardFeature)
		case isCountFlag(arg.Text):
		case arg.isCode && !isOutputFormatFlag(a.Template, arg.label):
			features = append(features, strings.FieldsFunc(arg.Text, func(r rune) bool { return !unicode.IsLetter(r) })...)
		case arg.prefix != "":
			features = append(features, arg.prefix, arg.Text)
		case a.Class == step.Reads && strings.Count(arg.Text, "/") > 2:
			features = append(features, strings.Split(arg.Text, "/")...) // a REST path
		default:
			features = append(features, arg.Text)
		}
	}
	return features
}

// wildcardFeature replaces numbers and values that occur in only one run.
const wildcardFeature = "\x00"

func normalizeFeatures(a action, counts map[string]int) []string {
	featureSet := extractFeatures(a)
	for i, feature := range featureSet {
		if counts[feature] < 2 && !isFlag(feature) || isNumber(feature) {
			featureSet[i] = wildcardFeature
		}
	}
	slices.Sort(featureSet)
	return slices.Compact(featureSet)
}

// findNearest returns the index of the element of others with the smallest symmetric
// difference from featureSet, and that difference's size.
func findNearest(featureSet []string, others [][]string) (index, distance int) {
	for i, other := range others {
		if d := len(featureSet) + len(other) - 2*wordlist.CountShared(featureSet, other); i == 0 || d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}
