package draft

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"spotter/internal/nlp"
	"spotter/internal/skill"
)

// parameter is a value that varies between runs.
type parameter struct {
	name     string
	values   map[int]string // by run, where they are known
	isSecret bool
	// isInRequest is true if the value occurs in the user's request.
	isInRequest bool
	// purpose is that of the first command that has the parameter.
	purpose string
}

// matchRequest sets purpose, and isInRequest if the value of p occurs in the request of a. It replaces a
// generic name with the preceding word, as in "onboard customer acme".
func (p parameter) matchRequest(a action) parameter {
	fields := strings.Fields(strings.ToLower(a.request))
	index := slices.IndexFunc(fields, func(field string) bool {
		value := strings.ToLower(p.values[a.runIndex])
		field = strings.Trim(field, `#"'.,:;!?()`+"`")
		return value != "" && (field == value || field == "v"+value)
	})
	p.isInRequest, p.purpose = index >= 0, inferPurpose(a)
	if index > 1 && isOneOf(p.name, fallbackName+" number") && isPlainWord(fields[index-1]) && len(nlp.ExtractStems(fields[index-1])) == 1 {
		p.name = cmp.Or(nlp.Slugify(fields[index-1]), p.name)
	}
	return p
}

// parameters lists one skill's parameters in order of first use.
type parameters []parameter

// add registers p and returns its placeholder. Parameters with equal values in the same runs are
// merged, so a version that is set, tagged and pushed is one parameter.
func (list *parameters) add(p parameter) string {
	base := p.name
	index := slices.IndexFunc(*list, func(other parameter) bool {
		equalCount, unequalCount := other.compareValues(p)
		return equalCount > 2*unequalCount && other.name != filesName && p.name != filesName
	})
	for number := 2; index < 0; number++ {
		index = slices.IndexFunc(*list, func(other parameter) bool { return other.name == p.name })
		if index < 0 {
			index, *list = len(*list), append(*list, p)
		} else if equalCount, unequalCount := (*list)[index].compareValues(p); 2*unequalCount > equalCount && !isOneOf(base, filesName+" pr issue") {
			index, p.name = -1, base+"-"+strconv.Itoa(number)
		}
	}
	return "<" + (*list)[index].name + ">"
}

// composeFromExisting expresses the value of p with the placeholders in list, if that reproduces it in
// every run: `gzip backups/<name>.sql` after `pg_dump > backups/<name>.sql`.
func (list parameters) composeFromExisting(p parameter, run int) (string, bool) {
	candidates := slices.DeleteFunc(slices.Clone(list), func(other parameter) bool {
		// A constant value may be a substring of p by coincidence.
		hasVariation := len(slices.Compact(slices.Sorted(maps.Values(other.values)))) > 1
		return !hasVariation || other.values[run] == "" || other.name == filesName
	})
	slices.SortStableFunc(candidates, func(a, b parameter) int { return len(b.values[run]) - len(a.values[run]) })
	substitute := func(getReplacement func(parameter) string) string {
		var pairs []string
		for _, other := range candidates {
			pairs = append(pairs, other.values[run], getReplacement(other))
		}
		return strings.NewReplacer(pairs...).Replace(p.values[run])
	}
	for otherRun, value := range p.values {
		if substitute(func(other parameter) string { return other.values[otherRun] }) != value {
			return "", false
		}
	}
	text := substitute(func(other parameter) string { return "<" + other.name + ">" })
	return text, len(p.values) > 1 && text != p.values[run]
}

// renamePlaceholders replaces the generic placeholders in request with parameter
// names: "review PR `<number>`" becomes "review PR `<pr>`".
func (list parameters) renamePlaceholders(request string) string {
	for _, p := range list {
		if !p.isInRequest || len(p.values) == 0 {
			continue
		}
		value := slices.Max(slices.Collect(maps.Values(p.values)))
		if genericName := cmp.Or(inferNameFromFormat(value), inferGenericName(value)); !slices.Contains(list.listNames(), genericName) {
			request = strings.Replace(request, "`<"+genericName+">`", "`<"+p.name+">`", 1)
		}
	}
	return request
}

// synchronize registers the placeholders that only the prose of stages has, and removes the parameters that stages do not use.
func (list *parameters) synchronize(stages []stage) {
	var texts []string
	for _, st := range stages {
		texts = append(texts, st.instruction)
		for _, it := range st.items {
			texts = append(append(texts, it.text, it.dir), it.commands...)
		}
	}
	text := strings.Join(texts, "\n")
	*list = slices.DeleteFunc(*list, func(p parameter) bool { return !strings.Contains(text, "<"+p.name+">") })
	for _, name := range findPlaceholders(text) {
		if strings.Contains(text, "`<"+name+">`") && !slices.Contains(list.listNames(), name) {
			*list = append(*list, parameter{name: name, isInRequest: true})
		}
	}
}

func (p parameter) compareValues(other parameter) (equalCount, unequalCount int) {
	for run, value := range p.values {
		if otherValue, ok := other.values[run]; ok && otherValue == value {
			equalCount++
		} else if ok {
			unequalCount++
		}
	}
	return equalCount, unequalCount
}

func (list parameters) listNames() []string {
	names := make([]string, len(list))
	for i, p := range list {
		names[i] = p.name
	}
	return names
}

// describeValue returns the description of p for the Parameters section.
func (p parameter) describeValue() string {
	switch {
	case p.isSecret:
		return "a secret, which is not recorded. Take it from the environment or ask for it, and never print it"
	case p.name == filesName:
		return "the files that belong to this change"
	case p.name == restName:
		return "the end of a command that was too long to record"
	}
	notes := []string{describeParameterName(p.name), p.formatExamples()}
	switch {
	case p.name == "branch" && p.purpose == purposeCreateBranch:
		notes[0] = "a short name for the change"
	case p.name == "branch" && slices.Contains([]string{purposePush, purposeOpenPR, purposeOpenDraftPR, purposeFindPR}, p.purpose):
		notes[0] = "the current branch"
	case strings.HasSuffix(p.name, "-file") && notes[0] != "":
		return notes[0]
	}
	if p.isInRequest {
		notes = slices.Insert(notes, 1, "from the request")
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", "), "different each time")
}

func describeParameterName(name string) string {
	switch name {
	case "pr", "mr":
		return "the pull request's number"
	case "issue":
		return "the issue's number"
	case "run":
		return "the id of the CI run"
	case "comment-id", "thread-id":
		return "as read in an earlier step"
	case "previous-version":
		return "that of the last release"
	case "commit", "previous-commit":
		return "a commit's hash"
	case "test", "tests":
		return "the tests that concern the change"
	case "message":
		return "what changed and why, in the project's usual style"
	case "title":
		return "one line"
	case "body", "comment", "notes", "description":
		return "a short Markdown text on what was done or found, and why"
	case "message-file":
		return "a temporary file with the commit message, which says what changed and why"
	case "body-file":
		return "a temporary file with a short Markdown text on what was done or found, and why"
	case "input":
		return "the command's input, which is not recorded"
	}
	return ""
}

// formatExamples returns the majority value of p, or else its most recent values, as Markdown.
func (p parameter) formatExamples() string {
	const maxExampleCount, maxExampleLength = 2, 60
	var recent []string
	counts := map[string]int{}
	for _, run := range slices.Backward(slices.Sorted(maps.Keys(p.values))) {
		value, _, _ := strings.Cut(p.values[run], "\n")
		counts[value]++
		if counts[value] == 1 && value != "" && utf8.RuneCountInString(value) <= maxExampleLength {
			recent = append(recent, value)
		}
	}
	for i, value := range recent {
		if isRunSpecific(p.name, value, "") || strings.Contains(value, "$") || p.name == "thread-id" {
			return ""
		}
		if 2*counts[value] > len(p.values) && counts[value] > 2 && !hasDigit(value) && len(recent) > 1 {
			return "usually " + skill.FormatCodeSpan(value)
		}
		recent[i] = skill.FormatCodeSpan(value)
	}
	if len(recent) == 0 {
		return ""
	}
	return "such as " + strings.Join(recent[:min(maxExampleCount, len(recent))], " or ")
}
