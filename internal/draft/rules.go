package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/wordlist"
)

// findRecurringConstraints returns the constraint clauses in sentences that
// occur in at least two runs and a quarter of all runs.
func findRecurringConstraints(sentences []sentence, runs int) []string {
	clauseSplitter := strings.NewReplacer(" but ", ", ", " - ", ", ", "; ", ", ", " and don", ", don", " and make sure", ", make sure")
	var found []sentence
	for _, current := range slices.Backward(sentences) {
		for clause := range strings.SplitSeq(clauseSplitter.Replace(current.text), ", ") {
			clause = stripFillerWords(clause)
			if isConstraint(clause) {
				found = append(found, sentence{text: clause, stems: nlp.ExtractStems(clause), runIndex: current.runIndex})
			}
		}
		for _, match := range fieldAssignmentRegexp().FindAllStringSubmatch(current.text, -1) {
			field, value := strings.ToLower(match[1]), match[2]
			found = append(found, sentence{text: "use " + value + " as the " + field, stems: nlp.ExtractStems(field + " " + value), runIndex: current.runIndex})
		}
	}
	var constraints []string
	for i, current := range found {
		isSimilarClause := func(other sentence) bool { return isSimilar(current.stems, other.stems) }
		statingRuns := map[int]bool{}
		for _, other := range found {
			if isSimilarClause(other) {
				statingRuns[other.runIndex] = true
			}
		}
		if len(statingRuns) > 1 && 4*len(statingRuns) >= runs && !slices.ContainsFunc(found[:i], isSimilarClause) {
			constraints = append(constraints, current.text)
		}
	}
	return constraints
}

// fieldAssignmentRegexp matches a field assignment in a request, such as "Project: Apollo".
var fieldAssignmentRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(project|team|label|milestone|priority|assignee|reviewer|channel|board|component) ?[:=] ?([\w#-]+)`)
})

func isSimilar(a, b []string) bool {
	return len(a) > 0 && 3*wordlist.CountShared(a, b) >= 2*max(len(a), len(b))
}

// isConstraint reports whether clause starts with a constraint word such as "never" or "make sure".
func isConstraint(clause string) bool {
	first, rest, ok := strings.Cut(strings.ToLower(clause), " ")
	return ok && isOneOf(first, "don't dont never always remember only without keep leave no") ||
		isOneOf(first+"-"+getFirstWord(rest), "do-not make-sure be-sure")
}

// namesOtherStep reports whether text names a git operation that stages lack.
func namesOtherStep(text string, stages []stage) bool {
	return slices.ContainsFunc(nlp.ExtractStems(text), func(stem string) bool {
		return isOneOf(stem, "commit push pr") && !slices.ContainsFunc(stages, func(st stage) bool {
			return slices.ContainsFunc(st.items, func(it item) bool { return it.getDeliveryTerm() == stem })
		})
	})
}

// selectRelevantRules returns the deduplicated sentences of the rules that co-occur
// with g or mention its name, and the constraints of stages.
func selectRelevantRules(g pattern.Group, stages []stage, rules []pattern.Group) []string {
	const maxMentionStemCount = 8
	var candidates, selected []string
	subject := nlp.ExtractStems(strings.ReplaceAll(g.Name, "-", " "))
	for _, rule := range rules {
		stems := nlp.ExtractStems(rule.Sentence)
		sharedTurnCount := wordlist.CountShared(rule.Runs.TurnIDs(), g.Runs.TurnIDs())
		isStatedInRuns := sharedTurnCount > 1 && 2*sharedTurnCount >= len(slices.Collect(g.Runs.Times()))
		// In a long sentence, the task's name may be incidental.
		mentionsTask := len(subject) > 0 && wordlist.CountShared(subject, stems) == len(subject) && len(stems) <= maxMentionStemCount &&
			(rule.Project == "" || rule.Project == g.Project)
		// A sentence that begins with the task's verb and object only restates it.
		isTask := wordlist.CountShared(stems, subject) == len(stems) || len(subject) > 1 && mentionsTask && strings.HasPrefix(rule.Sentence, "Always "+strings.Split(g.Name, "-")[0])
		isRelevant := isStatedInRuns && !namesOtherStep(conditionRegexp().FindString(rule.Sentence), stages) || mentionsTask && !namesOtherStep(rule.Sentence, stages)
		if isRelevant && !isTask && !isContextSpecific(rule.Sentence) {
			candidates = append(candidates, rule.Sentence)
		}
	}
	var recurringStems []string
	for _, st := range stages {
		candidates, recurringStems = append(candidates, st.constraints...), append(recurringStems, st.instructionStems...)
	}
	for _, text := range candidates {
		stems := nlp.ExtractStems(text)
		// A rule that only names a flag is redundant beside a command that has it.
		hasFlag := func(it item) bool {
			return strings.Contains(strings.Join(it.commands, " ")+" ", " --"+nlp.Slugify(text)+" ")
		}
		if !slices.ContainsFunc(stages[0].items, hasFlag) && wordlist.CountShared(stems, recurringStems) < len(stems) &&
			!slices.ContainsFunc(selected, func(other string) bool { return isSimilar(stems, nlp.ExtractStems(other)) }) {
			selected = append(selected, terminateSentence(capitalize(strings.Join(strings.Fields(text), " "))))
		}
	}
	return selected
}
