package draft

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/step"
	"spotter/redact"
)

// renderValue returns the slot's value unchanged, with placeholders for some segments, or as one placeholder.
func (s argumentSlot) renderValue(params *parameters) string {
	value := s.value()
	name := inferParameterName(s.representative.Template, s.label, value)
	if s.isList && name != filesName {
		name = "paths"
	}
	switch {
	case strings.Contains(value, redact.Mark) && !isOmitted(s.Token):
		return parameterizeSecrets(value, s.label, params)
	case s.Text == step.OmissionMarker:
		return params.add(parameter{name: restName})
	case isOmitted(s.Token) && s.Kind != step.Script, isOneOf(name, "message-file body-file") && value != "-":
		return s.parameterizeValue(name, params)
	}
	segments := splitSegments(value)
	isVarying := s.findVaryingSegments(segments, name)
	if !slices.Contains(isVarying, true) {
		if s.isMinorityValue() {
			return s.parameterizeValue(name, params)
		}
		return s.reuseParameter(name, *params)
	}
	if s.isList {
		return s.parameterizeValue(name, params)
	}
	if text, ok := s.parameterizeSegments(segments, isVarying, name, params); ok {
		return text
	}
	return s.parameterizeValue(name, params)
}

// isMinorityValue reports whether most runs have a different value, even though it
// contains the same words, as with "api" and "api-v2".
func (s argumentSlot) isMinorityValue() bool {
	ownValue, _ := splitQuotes(s.value())
	differingCount := 0
	for _, other := range s.peerValues {
		if otherValue, _ := splitQuotes(other); strings.TrimPrefix(otherValue, "origin/") != strings.TrimPrefix(ownValue, "origin/") {
			differingCount++
		}
	}
	return !s.isCode && s.representative.Class != step.Reads && 2*differingCount > len(s.peerValues)+1
}

// reuseParameter returns the slot's constant value, or an earlier placeholder that has this value in
// every run: `git merge origin/main` after `git fetch origin <branch>`.
func (s argumentSlot) reuseParameter(name string, params parameters) string {
	unquote := func(value string) string {
		value, _ = splitQuotes(value)
		return strings.TrimPrefix(value, "origin/")
	}
	unquoted := unquote(s.value())
	p := parameter{values: map[int]string{s.representative.runIndex: unquoted}}
	for run, value := range s.peerValues {
		p.values[run] = unquote(value)
	}
	for _, earlier := range params {
		if equalCount, unequalCount := earlier.compareValues(p); earlier.name == name && name != filesName && equalCount > 1 && unequalCount == 0 && earlier.values[s.representative.runIndex] == unquoted {
			index := strings.LastIndex(s.value(), unquoted)
			return s.value()[:index] + "<" + name + ">" + s.value()[index+len(unquoted):]
		}
	}
	return s.value()
}

// findVaryingSegments returns, for each of segments, whether it differs across runs or is a run-specific identifier.
func (s argumentSlot) findVaryingSegments(segments []string, name string) []bool {
	var others [][]string
	unquoted, _ := splitQuotes(s.value())
	repository, otherRepositoryCount := extractRepository(unquoted), 0
	for _, other := range s.peerValues {
		// A REST path is compared only with other REST paths.
		if otherRepository := extractRepository(other); repository == "" || otherRepository != "" {
			others = append(others, splitSegments(other))
			if otherRepository != repository && !strings.Contains(repository+otherRepository, "owner") { // gh fills in {owner} and :owner
				otherRepositoryCount++
			}
		}
	}
	isVarying := make([]bool, len(segments))
	for i := 1; i < len(segments); i += 2 {
		if isInRepository := strings.Count(strings.TrimLeft(strings.Join(segments[:i], ""), `"'/`), "/") < strings.Count("repos/OWNER/NAME/", "/"); repository != "" && isInRepository {
			isVarying[i] = 3*otherRepositoryCount > len(others) && i > 1
		} else {
			isVarying[i] = s.isSegmentVarying(segments, i, name, others)
		}
	}
	// A hyphenated id in code is one value, even if all ids share a prefix.
	for i := len(segments) - 1 - len(segments)%2; i > 2; i -= 2 {
		isVarying[i-2] = isVarying[i-2] || isVarying[i] && s.isCode && segments[i-1] == "-"
	}
	return isVarying
}

// isSegmentVarying reports whether segments[i] is a parameter, given the segments of the other runs' values.
func (s argumentSlot) isSegmentVarying(segments []string, i int, name string, others [][]string) bool {
	unquoted, _ := splitQuotes(s.value())
	agreeingCount := 1 + countFunc(others, func(other []string) bool { return slices.Contains(other, segments[i]) })
	switch {
	case i == 1 && isOneOf(segments[i], "origin upstream") && len(segments) > 2 && segments[2] == "/":
		return false
	case isRunSpecific(cmp.Or(inferNameFromContext(segments[:i]), name), segments[i], unquoted):
		return true
	case name == filesName && len(others) < 2:
		return unquoted != "."
	case name == "branch" && s.representative.Template == "git push" && (len(others) < 2 || len(others) < s.peerCount):
		// Runs that push without naming a branch show that it is the current one.
		return !isOneOf(segments[i], "HEAD origin upstream") && !s.isRemoteName()
	case name == "branch" && len(others) == 0:
		// One run is no evidence of a constant, except for a default branch that is only read.
		return !isOneOf(segments[i], "HEAD origin upstream") && !isOneOf(segments[i], "main master trunk develop")
	case name == "test" && len(others) < s.peerCount:
		return true
	case len(others) == 0, 2*len(others) < s.peerCount && !slices.ContainsFunc(others, func(other []string) bool { return !slices.Equal(other, segments) }):
		// A value that only a minority of runs have is no evidence of a constant.
		return !isPlainWord(unquoted) && !strings.HasPrefix(unquoted, "$") && (s.label == "" || !isNumber(unquoted)) &&
			(!strings.HasPrefix(s.label, "--") || isFreeText(name) || inferNameFromFormat(segments[i]) != "")
	case !hasDigit(segments[i]) &&
		(s.representative.Class == step.Reads && !isEnvironment(segments[i]) || s.representative.Class == step.Checks && name == fallbackName):
		// A wrong default is harmless in a read-only command, so a two-thirds majority
		// suffices. Environment names use the stricter threshold.
		return 3*agreeingCount < 2*(len(others)+1)
	default:
		// The segment is constant if at least 6 of 7 runs agree.
		return 7*agreeingCount < 6*(len(others)+1)
	}
}

// extractRepository returns OWNER/NAME if value is a REST path repos/OWNER/NAME/…, or else "".
func extractRepository(value string) string {
	if parts := strings.Split(strings.TrimLeft(value, `"'/`), "/"); len(parts) > 3 && parts[0] == "repos" {
		return parts[1] + "/" + parts[2]
	}
	return ""
}

// isRemoteName reports whether the slot is the first operand of a git command that takes a remote.
func (s argumentSlot) isRemoteName() bool {
	args := parseArguments(s.representative)
	return args[slices.IndexFunc(args, func(arg argument) bool {
		return arg.isValue() && !arg.isCommandName && arg.label == "" || arg == s.argument
	})] == s.argument
}

// parameterizeSegments replaces the varying segments with placeholders and keeps the literal text, as in
// "pulls/<pr>/comments". It returns false if the whole value should be one parameter.
func (s argumentSlot) parameterizeSegments(segments []string, isVarying []bool, name string, params *parameters) (string, bool) {
	literals, placeholders := []string{segments[0]}, []parameter(nil)
	literalCount, freeTextCount := 0, 0
	for i := 1; i < len(segments); i += 2 {
		start := i
		for isVarying[i] && i+2 < len(segments) && isVarying[i+2] && (!s.isCode || segments[i+1] == "-") &&
			(segments[i+1] != ":" || inferNameFromFormat(segments[i+2]) == "") {
			i += 2
		}
		text := strings.Join(segments[start:i+1], "")
		if isVarying[start] && i+1 < len(segments) && strings.HasPrefix(segments[i+1], `-"`) {
			text, segments[i+1] = text+"-", segments[i+1][1:] // an id may end in a hyphen
		}
		inferredName := s.inferSegmentName(text, name, segments[:start])
		// In code, a varying word without an inferred name is a stylistic difference, not a parameter.
		if isVarying[start] && (!s.isCode || inferredName != "" || isIdentifierNumber(text)) {
			if inferNameFromFormat(text) == "" && !isNumber(text) && !s.isCode {
				freeTextCount++
			}
			placeholders = append(placeholders, parameter{name: cmp.Or(inferredName, inferSubstringName(name, text)), values: map[int]string{s.representative.runIndex: text}})
			literals = append(literals, "")
		} else {
			literals[len(literals)-1] += text
			literalCount++
		}
		if i+1 < len(segments) {
			literals[len(literals)-1] += segments[i+1]
		}
	}
	if freeTextCount > 1 || freeTextCount == 1 && !isOneOf(literals[0], "origin/ upstream/") && (literalCount == 0 || isAtomicValue(name)) {
		return "", false
	}
	return s.renderTemplate(literals, placeholders, params), true
}

// inferSegmentName returns a parameter name for text, which follows the segments preceding in a value called name, or an empty string.
func (s argumentSlot) inferSegmentName(text, name string, preceding []string) string {
	switch {
	case isHash(text) && name != filesName && strings.HasPrefix(s.representative.Template, "git "):
		return "commit"
	case text == s.value() && isDate(text):
		return name // --from and --to give more specific names than "date"
	}
	return cmp.Or(inferNameFromFormat(text), inferNameFromContext(preceding))
}

// renderTemplate interleaves literals and placeholders, after extracting each placeholder's values from peerValues.
func (s argumentSlot) renderTemplate(literals []string, placeholders []parameter, params *parameters) string {
	for run, other := range s.peerValues {
		for i, value := range extractBetweenLiterals(literals, other) {
			placeholders[i].values[run] = value
		}
	}
	var text strings.Builder
	for i, placeholder := range placeholders {
		if strings.HasPrefix(literals[i+1], "..") {
			placeholder.name = "previous-" + placeholder.name
		}
		text.WriteString(literals[i] + params.add(placeholder.matchRequest(s.representative)))
	}
	return text.String() + literals[len(placeholders)]
}

// extractBetweenLiterals returns the substrings of text between consecutive literals, or nil if text does not match.
func extractBetweenLiterals(literals []string, text string) []string {
	text, hasPrefix := strings.CutPrefix(text, literals[0])
	text, hasSuffix := strings.CutSuffix(text, literals[len(literals)-1])
	if !hasPrefix || !hasSuffix || len(literals) == 1 {
		return nil
	}
	var values []string
	for _, literal := range literals[1 : len(literals)-1] {
		value, rest, ok := strings.Cut(text, literal)
		if !ok {
			return nil
		}
		values, text = append(values, value), rest
	}
	return append(values, text)
}

func (s argumentSlot) parameterizeValue(name string, params *parameters) string {
	p := parameter{name: name, values: map[int]string{}}
	s.peerValues[s.representative.runIndex] = s.value()
	for run, value := range s.peerValues {
		if !isOmitted(step.Token{Text: value}) && !strings.Contains(value, redact.Mark) {
			p.values[run], _ = splitQuotes(value)
		}
		if p.name == fallbackName && isEnvironment(value) {
			p.name = "environment"
		}
	}
	_, quote := splitQuotes(s.value())
	if text, ok := params.composeFromExisting(p, s.representative.runIndex); ok && !isFreeText(name) && name != filesName && !s.isList {
		return quote + text + quote
	}
	if isFreeText(name) {
		quote = cmp.Or(quote, `"`)
	}
	if name == filesName || s.isList {
		quote = ""
	}
	return quote + params.add(p.matchRequest(s.representative)) + quote
}

// parameterizeSecrets replaces each redaction marker in text with a secret parameter, named after label if possible.
func parameterizeSecrets(text, label string, params *parameters) string {
	if !strings.Contains(text, redact.Mark) {
		return text
	}
	name := "secret"
	if labelName := nlp.Slugify(label); len(labelName) > 2 && strings.Trim(text, `"'`) == redact.Mark {
		name = labelName
	}
	return strings.ReplaceAll(text, redact.Mark, params.add(parameter{name: name, isSecret: true}))
}
