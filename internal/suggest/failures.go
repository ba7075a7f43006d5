package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/matcher"
)

// CountFailuresSinceSave returns the number of turns that began after the failure e was saved, and had it again.
func (e Entry) CountFailuresSinceSave() (count int) {
	for runTime := range e.Runs.Times() {
		if runTime.After(e.DecidedAt) {
			count++
		}
	}
	return count
}

// FormatOutcome returns whether a saved failure has stopped, or "" if e is not a saved failure.
func (e Entry) FormatOutcome() string {
	if e.Kind != pattern.Failure || e.State != Saved {
		return ""
	}
	if count := e.CountFailuresSinceSave(); count > 0 {
		return "failed again in " + display.FormatCount(count, "turn")
	}
	return "stopped: no failure since " + e.DecidedAt.Format("2006-01-02")
}

func (checker HealthChecker) checkFailure(entry Entry) []Notice {
	count := checker.countRunsSince(entry, entry.DecidedAt, nil)
	if entry.State != Saved || count < minRecurrenceCount {
		return nil
	}
	return []Notice{{"still-failing", entry.ID, fmt.Sprintf("%s is saved in %s, but the command still failed in %s; a more explicit rule may help",
		entry.ID, display.FormatPath(entry.SavedAs), display.FormatCount(count, "turn"))}}
}

// checkSkillSteps returns a notice for each command in the text of s that failed in three sessions since the file last changed.
func (checker HealthChecker) checkSkillSteps(s SkillUsage) (notices []Notice, err error) {
	const maxUseCount = 16
	minSessionCount, since := pattern.Failure.MinSessionCount(), checker.Now.Add(-pattern.RecurrenceWindow)
	if s.file.Path == "" || s.UseCount < minSessionCount || s.lastUsedAt.Before(since) {
		return nil, nil
	}
	ids, err := checker.Store.ListTurnIDsBySkill(s.Name, maxUseCount)
	if err != nil {
		return nil, err
	}
	turns, err := checker.Store.LoadTurns(ids...)
	sessionsByCommand, modTime := map[string][]string{}, getModTime(s.file)
	for _, t := range turns {
		if t.Time.Before(since) || t.Time.Before(modTime) {
			continue
		}
		for _, command := range matcher.ListFailedCommands(t) {
			if strings.Contains(s.file.Body, command) && !slices.Contains(sessionsByCommand[command], t.Session) {
				sessionsByCommand[command] = append(sessionsByCommand[command], t.Session)
			}
		}
	}
	for _, command := range slices.Sorted(maps.Keys(sessionsByCommand)) {
		if count := len(sessionsByCommand[command]); count >= minSessionCount {
			notices = append(notices, Notice{"failing-step", s.Name, fmt.Sprintf("The step `%s` of /%s failed in %s: %s",
				display.EscapeText(command), display.EscapeText(s.Name), display.FormatCount(count, "session"), display.FormatPath(s.file.Path))})
		}
	}
	return notices, err
}
