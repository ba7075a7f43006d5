package failures

import (
	"slices"

	"spotter/internal/errorclass"
	"spotter/internal/wordlist"
)

// findCorrection returns the first candidate that later commands correct, or else the first candidate.
// An edit takes precedence over a prerequisite, and that over another program.
func (f *failedCall) findCorrection() (command, remedy) {
	findEditOrInstallation := func(failed, fixed command) remedy {
		if r := f.findInstallation(failed, fixed); r.id != "" {
			return r
		}
		return f.findEdit(failed, fixed)
	}
	if failed, r := f.findPair(findEditOrInstallation); r.id != "" {
		return failed, r
	}
	if f.Class == errorclass.Unclassified || f.Class == errorclass.StoppedService || f.Class == errorclass.MissingDependency {
		for _, failed := range f.candidates {
			if r := f.findPrerequisite(failed); r.id != "" && isPlainText(failed.formatHead()) &&
				isSafeEdit(f.Class, failed, failed) && !wordlist.Has("curl wget nc", failed.getProgram()) {
				return failed, r
			}
		}
	}
	failed, r := f.findPair(f.findSubstitution)
	if r.id == "" && f.Class == errorclass.CommandNotFound && f.isFollowedBySearch && wordlist.Has("rg ag ack fd tree", f.subject) {
		r = newRemedy("search tool", targetPlaceholder+" is not installed: use the built-in search tools instead.", f.subject, "", "`"+f.subject+"`", "search")
	}
	return failed, r
}

// findPair returns the first safe remedy that findRemedy reports for a candidate and a later command.
func (f *failedCall) findPair(findRemedy func(failed, fixed command) remedy) (command, remedy) {
	for _, fixed := range f.later {
		// After a file edit, a success does not show that the changed command was the remedy.
		if f.Class == errorclass.Unclassified && (fixed.isAfterEdit || fixed.hasFailed) {
			continue
		}
		for _, failed := range f.candidates {
			fixed := moveWrapperToLauncher(failed, fixed)
			r := findRemedy(failed, fixed)
			// A command that the failed call also has is not a correction of another.
			if r.id == "" || !isSafeEdit(f.Class, failed, fixed) || !isPlainText(r.worked) || !isPlainText(failed.formatHead()) ||
				slices.ContainsFunc(f.commands, fixed.isSame) {
				continue
			}
			if f.Class == errorclass.StoppedService && !wordlist.Has("docker docker-compose podman", fixed.launcher[0]) ||
				f.Class == errorclass.Unclassified && f.isRepeated(failed) {
				continue
			}
			if fixed.hasFailed {
				r.worked, r.isConclusive = "", false
			}
			return failed, r
		}
	}
	return f.candidates[0], remedy{}
}

// isRepeated reports whether failed later succeeded unchanged.
func (f *failedCall) isRepeated(failed command) bool {
	return slices.ContainsFunc(f.later, func(c command) bool { return c.isSame(failed) && !c.hasFailed && !c.isPiped })
}
