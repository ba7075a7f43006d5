package draft

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// buildDescription returns the skill description: a summary of the steps in stages,
// and a trigger sentence that quotes the user's requests.
func buildDescription(name string, stages []stage) string {
	const maxPhrases = 8
	title := formatSkillTitle(name)
	var phrases []string
	needsTitle := false
	for _, st := range stages {
		// The steps of these categories need not say their purpose.
		needsTitle = needsTitle || len(stages) == 1 && isOneOf(st.category, "update-dependencies run-checks")
		for _, it := range st.items {
			phrase := it.formatPhrase()
			if isPersonalTask := len(stages) == 1 && st.category == ""; isPersonalTask && phrase == "" && it.isProseEdit() && isImperativeVerb(getFirstWord(title)) {
				phrase = title // the step that is the task
			} else if isPersonalTask && (it.isGeneric() || it.class > step.Reads && (it.purpose == "" || len(it.commands) == 0)) {
				needsTitle = true
			}
			if phrase != "" && !slices.Contains(phrases, phrase) {
				phrases = append(phrases, phrase)
			}
		}
	}
	if len(phrases) > maxPhrases {
		phrases = slices.Delete(phrases, maxPhrases/2, len(phrases)-maxPhrases/2)
	}
	summary := joinInstructions(phrases)
	if len(phrases) == 0 || summary == getFirstWord(title) {
		summary = title // "deploy staging" is more specific than "deploy"
	} else if nameWords := strings.Split(name, "-"); needsTitle && wordlist.CountShared(nameWords, nlp.SplitIdentifier(summary)) < len(nameWords) {
		summary = title + ". " + capitalize(summary)
	}
	// A rune is at most two UTF-16 code units, so both sentences together fit the limit.
	const maxPartLength = skill.MaxDescriptionLength/4 - 1
	// Agents put descriptions between XML tags, and some refuse angle brackets there.
	return strings.NewReplacer("<", "", ">", "").Replace(truncateText(terminateSentence(capitalize(summary)), maxPartLength) + " " + truncateText(describeTrigger(title, summary, stages), maxPartLength))
}

// joinInstructions joins phrases with "and", or with "then" if one of the last two already contains "and".
func joinInstructions(phrases []string) string {
	if len(phrases) > 1 && strings.Contains(strings.Join(phrases[len(phrases)-2:], ""), " and ") {
		return strings.Join(phrases[:len(phrases)-1], ", ") + ", then " + phrases[len(phrases)-1]
	}
	return joinList(phrases, "and")
}

// describeTrigger returns the "Use when asked" sentence of the description. For a well-known task it omits
// an English request for a part of the task, and a long one that has no word in common with title and summary.
func describeTrigger(title, summary string, stages []stage) string {
	const maxShortStemCount = 3
	subject := nlp.ExtractStems(title + " " + summary)
	selectRelated := func(st stage) []string {
		// A request that lacks the last word of a category such as "commit-and-push" asks for less than the steps do.
		goal := nlp.ExtractStems(st.category[strings.LastIndexByte(st.category, '-')+1:])
		return slices.DeleteFunc(slices.Clone(st.triggers), func(request string) bool {
			stems := nlp.ExtractStems(request)
			isLong := len(stems) > maxShortStemCount || strings.HasSuffix(request, step.OmissionMarker)
			isPartial := isOneOf(st.category, "commit-and-push open-pr") && wordlist.CountShared(stems, goal) == 0 && gitOperationRegexp().MatchString(request) && !strings.Contains(request, "pull request")
			return st.category != "" && !hasNonLatinLetter(request) && (isPartial || isLong && wordlist.CountShared(stems, subject) == 0)
		})
	}
	requests, conjunction := selectRelated(stages[0]), "or"
	if len(stages) > 1 {
		requests, conjunction = nil, "and then"
		for _, st := range stages {
			switch triggers := selectRelated(st); {
			case st.slashCommand != "":
				requests = append(requests, "/"+st.slashCommand)
			case len(triggers) > 0:
				requests = append(requests, triggers[0])
			default:
				requests = append(requests, "")
			}
		}
	}
	link := ""
	if linkKind := stages[0].linkKind; linkKind != "" && len(stages) == 1 {
		link = ", or given a link to " + cmp.Or(map[string]string{"issue": "an issue", "pr": "a pull request", "ci": "a CI run"}[linkKind], linkKind)
	}
	if len(requests) == 0 || slices.Contains(requests, "") {
		return "Use when asked to " + title + link + "."
	}
	for i, request := range requests {
		requests[i] = `"` + request + `"`
	}
	return "Use when asked something like " + joinList(requests, conjunction) + link + "."
}

// formatPhrase returns the phrase for it in a description, or "".
func (it item) formatPhrase() string {
	switch {
	case it.isSignificant():
		return it.purpose
	case it.purpose == "" && it.class == step.Effect && len(it.commands) > 0 && !strings.HasSuffix(it.template, step.InlineSuffix) && !strings.HasPrefix(it.template, "gh api") && !strings.HasSuffix(it.template, " run"):
		return "run " + it.template
	}
	return ""
}

// isSignificant reports whether the purpose of it belongs in a description. Generic inspections and optional steps do not.
func (it item) isSignificant() bool {
	return it.purpose != "" && !it.isGeneric() && it.condition != conditionRequested &&
		(it.class > step.Reads || slices.Contains([]string{purposeReadCI, purposeReadComments, purposeReadIssue}, it.purpose))
}

func filterValidName(name string) string {
	if skill.ValidateName(name) != nil {
		return ""
	}
	return name
}

// deriveSkillName returns a name for an unnamed pattern, from the last step of the last stage, or else from its request.
func deriveSkillName(stages []stage) string {
	const maxWords = 3
	last := stages[len(stages)-1]
	phrases := []string{last.typicalRequest}
	for _, it := range last.items {
		if it.isSignificant() {
			phrases = append(phrases, it.purpose)
		} else if it.class == step.Effect {
			phrases = append(phrases, "run "+strings.TrimSuffix(it.template, path.Ext(it.template)))
		}
	}
	for _, phrase := range slices.Backward(phrases) {
		words := slices.DeleteFunc(strings.Split(nlp.Slugify(phrase), "-"), func(word string) bool {
			return isOneOf(word, "the a an to in of for and md that")
		})
		if name := filterValidName(strings.Join(words[:min(len(words), maxWords)], "-")); name != "" {
			return name
		}
	}
	return "routine"
}
