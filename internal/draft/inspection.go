package draft

import (
	"slices"
	"strings"

	"spotter/internal/step"
)

// isIncidentalInspection reports whether shared inspects the git history or diff with arguments that vary by run,
// and so would add a parameter. isFirstStep exempts the step that starts the task.
func isIncidentalInspection(shared sharedStep, params parameters, isFirstStep bool) bool {
	return inferPurpose(shared.lastAction()) == purposeReviewChanges && !isFirstStep && len(listNewParameters(shared, params)) > 0
}

// isIncidentalCommand reports whether shared has no known purpose, and is mostly values that the request does not supply.
func isIncidentalCommand(shared sharedStep, params parameters) bool {
	a := shared.lastAction()
	if inferPurpose(a) != "" || shared.hasDangerousAction() || a.Class == step.Edits {
		return false
	}
	unexplained := slices.DeleteFunc(listNewParameters(shared, params), func(p parameter) bool { return p.isInRequest || p.isSecret })
	isTruncated := slices.ContainsFunc(unexplained, func(p parameter) bool { return p.name == restName })
	isScript := slices.ContainsFunc(a.tokens, func(t step.Token) bool { return t.Kind == step.Script })
	return len(unexplained) > 1 && (a.Class == step.Reads && !shared.isRequested || isTruncated || isScript && len(unexplained) > 2)
}

// listNewParameters returns the parameters that the item for shared would add to params.
func listNewParameters(shared sharedStep, params parameters) []parameter {
	extended := slices.Clone(params)
	buildItem(shared, &extended)
	return extended[len(params):]
}

func isParameterlessInspection(shared sharedStep) bool {
	return inferPurpose(shared.lastAction()) == purposeReviewChanges && !isIncidentalInspection(shared, nil, false)
}

// preferGenericInspections returns the git inspections in shared that name no commit or file, if several
// runs and at least half have one. Of the views of a CI run it returns those that print logs, and of
// the views of an issue those that print its text. Otherwise it returns all actions of shared.
func preferGenericInspections(shared sharedStep) []action {
	switch a := shared.lastAction(); {
	case a.Template == "gh run view":
		return preferActions(shared.actions, func(a action) bool { return a.hasArgumentPrefix("--log") })
	case a.Template == "gh issue view":
		return preferActions(shared.actions, func(a action) bool {
			return !a.hasArgumentPrefix("--json") || strings.Contains(a.Command, "title") && strings.Contains(a.Command, "body")
		})
	case inferPurpose(a) != purposeReviewChanges:
		return shared.actions
	}
	generic := slices.DeleteFunc(slices.Clone(shared.actions), func(a action) bool {
		return slices.ContainsFunc(parseArguments(a), func(arg argument) bool {
			return arg.isValue() && !arg.isCommandName && (hasDigit(arg.Text) || strings.Contains(strings.TrimPrefix(arg.Text, "origin/"), "/"))
		})
	})
	if runCount := len(groupByRun(generic)); runCount > 1 && 2*runCount >= len(groupByRun(shared.actions)) {
		return generic
	}
	return shared.actions
}
