package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

// CompleteRule returns the sentence to save for a rule. If sentence only names a flag that most runs then
// pass to one command, as "No verify." does, the result names the command. It gains a condition that recurs in the
// prompts. isThin reports whether the result has one content word, refers to the conversation, or is not what recurs.
func CompleteRule(sentence string, runs turn.Runs) (completed string, isThin bool) {
	flag := "--" + strings.TrimPrefix(nlp.Slugify(sentence), "use-")
	runCountByTemplate := map[string]int{}
	for index, run := range runs {
		var templates []string
		for _, a := range extractActions(index, slices.Concat(run...), nil) {
			if !a.Failed && slices.Contains(a.tokens, step.Token{Text: flag}) && !slices.Contains(templates, a.Template) {
				templates = append(templates, a.Template)
				if runCountByTemplate[a.Template]++; isMajority(runCountByTemplate[a.Template], len(runs)) {
					return "Pass " + skill.FormatCodeSpan(flag) + " to " + skill.FormatCodeSpan(a.Template) + ".", false
				}
			}
		}
	}
	prompts := make([]string, len(runs))
	for i, run := range runs {
		prompts[i] = run[0][0].Prompt
	}
	completed = addRecurringCondition(sentence, prompts)
	stems := extractDistinctStems(strings.TrimPrefix(sentence, "Always "))
	// The stock sentence of a well-known practice is in no prompt.
	isTyped := slices.ContainsFunc(prompts, func(prompt string) bool {
		return 4*wordlist.CountShared(stems, extractDistinctStems(prompt)) >= 3*len(stems)
	})
	return completed, isContextSpecific(sentence) || len(extractDistinctStems(completed)) < 2 ||
		isTyped && (hasRunSpecificObject(sentence, prompts) || hasRareCondition(sentence, prompts) || !hasNonLatinLetter(sentence) && isUnsupported(stems, prompts))
}

// hasRunSpecificObject reports whether sentence has a definite noun, such as "the login fix", that exactly one of prompts mentions.
func hasRunSpecificObject(sentence string, prompts []string) bool {
	runCountByStem := map[string]int{}
	for _, prompt := range prompts {
		for _, stem := range extractDistinctStems(prompt) {
			runCountByStem[stem]++
		}
	}
	words := nlp.Split(sentence)
	for i := 1; i+1 < len(words) && len(prompts) > 2; i++ {
		if words[i-1].Stem == "the" && words[i+1].Kind != nlp.Stop && runCountByStem[words[i].Stem] == 1 && runCountByStem[words[i+1].Stem] == 1 {
			return true
		}
	}
	return false
}

// isContextSpecific reports whether sentence refers to the conversation or to one ticket, or is a remark instead of an order.
func isContextSpecific(sentence string) bool {
	return nlp.DependsOnContext(sentence) || contextRegexp().MatchString(sentence)
}

var contextRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)#\d|\b(?:also|again|just now)\b|\bthe (?:fix|bug|last \d+)\b|^(?:can|could|why|what|how|is|are|i (?:need|want|think)|add a memory)\b`)
})

// isUnsupported reports whether few of prompts have most of a sentence's stems, and none of those calls it a standing instruction.
func isUnsupported(stems, prompts []string) bool {
	stating := slices.DeleteFunc(slices.Clone(prompts), func(prompt string) bool {
		return 3*wordlist.CountShared(stems, extractDistinctStems(prompt)) < 2*len(stems)
	})
	return len(prompts) >= pattern.MinRunCount && len(stating) < max(2, len(prompts)/4) && !slices.ContainsFunc(stating, standingRegexp().MatchString)
}

// hasRareCondition reports whether sentence has a temporal conjunction that less than a quarter of prompts have.
func hasRareCondition(sentence string, prompts []string) bool {
	match := conditionRegexp().FindStringSubmatch(sentence)
	return match != nil && 4*countFunc(prompts, func(prompt string) bool { return strings.Contains(strings.ToLower(prompt), strings.ToLower(match[1])) }) < len(prompts)
}

var standingRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:always|never|ever|every|remember|forget|stop|only|don.?t|instead|from now on)\b`)
})

// addRecurringCondition appends to an English sentence without a condition the shortest form of one,
// such as "before pushing", that half of the prompts' statements of the rule have.
func addRecurringCondition(sentence string, prompts []string) string {
	stems := extractDistinctStems(sentence)
	if conditionRegexp().MatchString(sentence) || hasNonLatinLetter(sentence) {
		return sentence
	}
	conditionsByKey, statementCount := map[string][]string{}, 0
	var best []string
	for _, prompt := range prompts {
		// A condition that follows "and" or "so" belongs to another clause.
		texts := splitSentences(strings.NewReplacer(" and ", ". ", " so ", ". ").Replace(prompt))
		index := slices.IndexFunc(texts, func(text string) bool { return 2*wordlist.CountShared(stems, extractDistinctStems(text)) > len(stems) })
		if index < 0 {
			continue
		}
		statementCount++
		match := conditionRegexp().FindStringSubmatch(texts[index])
		if match == nil || len(nlp.ExtractStems(match[2])) == 0 {
			continue
		}
		key := strings.ToLower(match[1]) + " " + nlp.ExtractStems(match[2])[0]
		conditionsByKey[key] = append(conditionsByKey[key], strings.ToLower(match[1])+match[2])
		if len(conditionsByKey[key]) > len(best) {
			best = conditionsByKey[key]
		}
	}
	if len(best) < 2 || 2*len(best) < statementCount {
		return sentence
	}
	condition := slices.MinFunc(best, func(a, b string) int { return len(a) - len(b) })
	if wordlist.CountShared(extractDistinctStems(condition), stems) > 0 {
		return sentence // its end was not found, or the sentence has it in other words
	}
	return strings.TrimSuffix(sentence, ".") + " " + condition + "."
}

// conditionRegexp matches a temporal conjunction, and the rest of its clause.
var conditionRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(before|after|when|whenever)((?: [\w'/-]+)+)`)
})
