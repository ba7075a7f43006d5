package suggest

import (
	"fmt"
	"os"
	"slices"
	"time"

	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/turn"
	"spotter/store"
)

// Notice reports a skill or rule that is ineffective, outdated or unused.
type Notice struct {
	Kind    string `json:"kind"` // not-triggering, still-typed, still-failing, failing-step, drifted or unused
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

const (
	unusedThreshold = 60 * day
	// minRecurrenceCount is 2, because a single run may be coincidental, or may be the turn during which the file was saved.
	minRecurrenceCount = 2
)

// HealthChecker generates notices about existing skills and saved rules.
type HealthChecker struct {
	Store     *store.Store
	Inventory *Inventory
	Now       time.Time
	// HasDrifted reports whether the steps in a skill's latest uses differ from those in its text.
	HasDrifted func(skill.Skill, []turn.Turn) bool
}

// ListNotices returns the notices for the skills and rules that cover entries, and for the unused elements of skills.
func (checker HealthChecker) ListNotices(entries []Entry, skills []SkillUsage) ([]Notice, error) {
	notices := []Notice{}
	for _, entry := range entries {
		found, err := checker.checkEntry(entry)
		if err != nil {
			return nil, err
		}
		notices = append(notices, found...)
	}
	for _, s := range skills {
		found, err := checker.checkSkillSteps(s)
		if err != nil {
			return nil, err
		}
		notices = append(notices, found...)
	}
	unused, err := checker.checkUnusedSkills(skills)
	return append(notices, unused...), err
}

func (checker HealthChecker) checkEntry(entry Entry) ([]Notice, error) {
	if entry.State != Saved && (entry.State != Covered || entry.ParentKey != 0) {
		return nil, nil
	}
	if entry.Kind == pattern.Rule {
		return checker.checkRule(entry)
	}
	if entry.Kind == pattern.Failure {
		return checker.checkFailure(entry), nil
	}
	s, ok := checker.Inventory.FindSkill(entry.Pattern)
	if !ok {
		return nil, nil
	}
	useTurnIDs, err := checker.Store.ListTurnIDsBySkill(s.Name, pattern.MaxRuns)
	if err != nil {
		return nil, err
	}
	var notices []Notice
	modTime, name := getModTime(s), display.EscapeText(s.Name)
	if uninvokedRunCount := checker.countRunsSince(entry, modTime, useTurnIDs); uninvokedRunCount >= minRecurrenceCount {
		hint := fmt.Sprintf("its description does not trigger: `spotter verify %s --revise`", name)
		if s.IsManual || s.IsCommand {
			hint = "it only starts when you type /" + name
		}
		notices = append(notices, Notice{"not-triggering", s.Name,
			fmt.Sprintf("/%s exists, but you requested its task without it %s; %s", name, display.FormatCount(uninvokedRunCount, "time"), hint)})
	}
	latest, err := checker.Store.LoadTurns(useTurnIDs[:min(len(useTurnIDs), pattern.MinRunCount+2)]...)
	if checker.HasDrifted(s, slices.DeleteFunc(latest, func(t turn.Turn) bool { return t.Time.Before(modTime) })) {
		notices = append(notices, Notice{"drifted", s.Name,
			fmt.Sprintf("/%s now runs steps that differ from its text; `spotter draft %s` shows the difference", name, entry.ID)})
	}
	return notices, err
}

func (checker HealthChecker) checkRule(entry Entry) ([]Notice, error) {
	if entry.State != Saved || checker.countRunsSince(entry, entry.DecidedAt.Add(-time.Second), nil) < minRecurrenceCount {
		return nil, nil
	}
	// A rule's runs have one-second resolution, so the turn timestamps determine which came after DecidedAt.
	turns, err := checker.Store.LoadTurns(entry.Runs.TurnIDs()...)
	turns = slices.DeleteFunc(turns, func(t turn.Turn) bool {
		return !t.Time.After(entry.DecidedAt) || checker.Now.Sub(t.Time) >= pattern.RecurrenceWindow
	})
	if len(turns) < minRecurrenceCount {
		return nil, err
	}
	return []Notice{{"still-typed", entry.ID, fmt.Sprintf("%s is saved in %s, but you still typed it %s; a more explicit rule may help",
		entry.ID, display.FormatPath(entry.SavedAs), display.FormatCount(len(turns), "time"))}}, err
}

// countRunsSince counts the runs of entry that are later than since, are within
// pattern.RecurrenceWindow, and contain none of excludedTurnIDs.
func (checker HealthChecker) countRunsSince(entry Entry, since time.Time, excludedTurnIDs []int64) int {
	count := 0
	for _, run := range entry.Runs.All() {
		isExcluded := slices.ContainsFunc(slices.Concat(run.Parts...), func(id int64) bool { return slices.Contains(excludedTurnIDs, id) })
		if !isExcluded && run.Time.After(since) && checker.Now.Sub(run.Time) < pattern.RecurrenceWindow {
			count++
		}
	}
	return count
}

func (checker HealthChecker) checkUnusedSkills(skills []SkillUsage) ([]Notice, error) {
	// If no stored turn is older than cutoff, only a skill's own last use proves that recording was active then.
	firstTurnTime, err := checker.Store.GetFirstTurnTime()
	cutoff := checker.Now.Add(-unusedThreshold)
	hasEnoughHistory := !firstTurnTime.IsZero() && firstTurnTime.Before(cutoff)
	var notices []Notice
	for _, s := range skills {
		if s.file.Path != "" && s.lastUsedAt.Before(cutoff) && (s.UseCount > 0 || hasEnoughHistory) && getModTime(s.file).Before(cutoff) {
			notices = append(notices, Notice{"unused", s.Name, fmt.Sprintf("/%s has been unused for %d days or more: %s",
				display.EscapeText(s.Name), unusedThreshold/day, display.FormatPath(s.file.Path))})
		}
	}
	return notices, err
}

func getModTime(s skill.Skill) time.Time {
	info, err := os.Stat(s.Path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
