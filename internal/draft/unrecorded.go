package draft

import (
	"slices"
	"strings"

	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// FindUnrecordedCommands returns the commands in body that succeeded in none of runs, for any values of their parameters.
func FindUnrecordedCommands(body string, runs turn.Runs) []string {
	var recorded []action
	for _, run := range runs {
		for _, t := range slices.Concat(run...) {
			for _, a := range parseTurnCalls(t) {
				if a.Command != "" && (!a.Failed || a.isMergeOrRebase()) {
					a.tokens = step.TokenizeCommand(a.Command)
					recorded = append(recorded, a)
				}
			}
		}
	}
	var unrecorded []string
	for _, documented := range parseOutlineActions(body) {
		// A placeholder would parse as two redirections, so its brackets are replaced by word characters.
		script := placeholderRegexp().ReplaceAllString(skill.Unescape(strings.Join(documented.Commands, "\n")), "‹$1›")
		for _, s := range mergeCompoundSteps(parseSteps(script)) {
			command := strings.NewReplacer("‹", "<", "›", ">").Replace(s.Command)
			tokens := step.TokenizeCommand(s.Command)
			isInstance := func(a action) bool {
				return (a.Dangerous || !s.Dangerous || command != s.Command) && hasAllTokens(a.tokens, tokens)
			}
			if !slices.ContainsFunc(recorded, isInstance) && !slices.Contains(unrecorded, command) {
				unrecorded = append(unrecorded, command)
			}
		}
	}
	return unrecorded
}

// hasAllTokens reports whether each of templates matches a token of recorded. Quotes are ignored.
func hasAllTokens(recorded, templates []step.Token) bool {
	unquoter := strings.NewReplacer(`"`, "", "'", "")
	for _, template := range templates {
		literals := strings.Split(unquoter.Replace(template.Text), "‹")
		for i := 1; i < len(literals); i++ {
			_, literals[i], _ = strings.Cut(literals[i], "›")
		}
		if !slices.ContainsFunc(recorded, func(t step.Token) bool {
			text := unquoter.Replace(t.Text)
			return text == literals[0] && len(literals) == 1 || extractBetweenLiterals(literals, text) != nil
		}) {
			return false
		}
	}
	return true
}
