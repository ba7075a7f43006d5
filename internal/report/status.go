package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/suggest"
)

// Row limits that keep the status within 24 terminal lines.
const (
	maxRows    = 10
	maxNotices = 3
	maxSkills  = 5
)

// PrintStatus prints the top patterns that are neither covered nor dismissed, and the first notices.
func PrintStatus(s Screen, st app.Status) {
	shown := slices.DeleteFunc(slices.Clone(st.Patterns), func(p app.Pattern) bool {
		return p.State == suggest.Covered || p.State == suggest.Dismissed
	})
	printOverview(s, st, shown[:min(len(shown), maxRows)], maxNotices)
}

// PrintFullStatus prints every pattern and notice in st.
func PrintFullStatus(s Screen, st app.Status) { printOverview(s, st, st.Patterns, len(st.Notices)) }

// PrintRanking prints the highest-ranked ready patterns, at most maxRows.
func PrintRanking(s Screen, st app.Status) {
	printOverview(s, st, st.Patterns[:min(countReady(st), maxRows)], 0)
}

// PrintReadyTable prints the table of ready patterns, without headline or hints.
func PrintReadyTable(s Screen, st app.Status) { printPatterns(s, st, st.Patterns[:countReady(st)]) }

func countReady(st app.Status) int {
	count := 0
	for _, p := range st.Patterns {
		if p.State == suggest.Ready {
			count++
		}
	}
	return count
}

func printOverview(s Screen, st app.Status, shown []app.Pattern, noticeLimit int) {
	s.PrintLine("%s", s.renderBold(formatHeadline(st)))
	if len(shown) > 0 {
		s.PrintLine("")
		printPatterns(s, st, shown)
	}
	notes := formatNotes(s, st, noticeLimit)
	for _, hints := range formatHints(st, len(shown)) {
		notes = append(notes, s.renderFaint(hints))
	}
	if len(notes) > 0 {
		s.PrintLine("\n%s", strings.Join(notes, "\n"))
	}
}

func formatHeadline(st app.Status) string {
	scope := ""
	if st.Project != "" {
		scope = " in " + display.FormatPath(st.Project)
	}
	switch readyCount := countReady(st); {
	case readyCount > 0:
		return fmt.Sprintf("%s worth saving%s", display.FormatCount(readyCount, "repeat"), scope)
	case !st.HasTurns && len(st.Patterns) == 0:
		return "Nothing is recorded yet"
	}
	return "Nothing to save" + scope + " yet"
}

func printPatterns(s Screen, st app.Status, shown []app.Pattern) {
	const maxNameLength, maxProjectLength = 28, 16
	areAllReady := !slices.ContainsFunc(shown, func(p app.Pattern) bool { return p.State != suggest.Ready })
	isSingleProject := st.Project != "" || !slices.ContainsFunc(shown, func(p app.Pattern) bool { return p.Project != shown[0].Project })
	rows := make([][]string, len(shown))
	for i, p := range shown {
		id, state, project := p.ID, string(p.State), "(all)"
		if p.State == suggest.Ready {
			id = s.renderBold(id)
		}
		if areAllReady {
			state = ""
		}
		if isSingleProject {
			project = ""
		} else if p.Project != "" {
			project = display.FormatLine(filepath.Base(p.Project), maxProjectLength)
		}
		rows[i] = []string{
			id, string(p.Kind), state, display.FormatLine(formatTitle(p), maxNameLength), project,
			fmt.Sprintf("%5d", p.Count), s.renderAccent(renderSparkline(p.Entry.Runs, st.Now)), formatPromptText(p, s.Width),
		}
	}
	s.printTable([]string{"ID", "KIND", "STATE", "NAME", "PROJECT", "TIMES", "30 DAYS", "LATEST"}, rows, "30 DAYS", "KIND", "NAME", "PROJECT")
}

func formatNotes(s Screen, st app.Status, noticeLimit int) []string {
	var notes, usedSkills []string
	for _, skill := range st.Skills[:min(len(st.Skills), maxSkills)] {
		if skill.UseCount > 0 && noticeLimit > 0 {
			usedSkills = append(usedSkills, "/"+display.EscapeText(skill.Name)+" "+strconv.Itoa(skill.UseCount)+"×")
		}
	}
	if len(usedSkills) > 0 {
		notes = append(notes, "Skills used: "+strings.Join(usedSkills, ", "))
	}
	for _, notice := range st.Notices[:min(len(st.Notices), noticeLimit)] {
		notes = append(notes, s.renderWarning("! ")+notice.Text)
	}
	switch {
	case !st.IsRecording:
		notes = append(notes, s.renderWarning("! ")+"Recording is off; `spotter on` resumes it")
	case st.IsExcluded:
		notes = append(notes, s.renderWarning("! ")+"This project is excluded from recording; see `spotter config get exclude`")
	case !st.AreSuggestionsEnabled:
		notes = append(notes, s.renderWarning("! ")+"Suggestions are off; `spotter on` resumes them")
	}
	return notes
}

func formatHints(st app.Status, shown int) []string {
	var hints []string
	switch {
	case countReady(st) > 0:
		hints = append(hints, fmt.Sprintf("Preview with `%s`, or go through them with `spotter review`.", formatSaveCommand(st.Patterns[0])))
	case !st.HasTurns && st.IsInstalled:
		hints = append(hints, "Work as usual, and spotter notifies you when something recurs; `spotter demo` shows an example.")
	case !st.HasTurns:
		hints = append(hints, "`spotter install` connects your agents and reads their history; `spotter demo` shows an example.")
	case shown == 0:
		hints = append(hints, fmt.Sprintf("A task or an instruction is ready once it recurs %d times in 30 days.", pattern.MinRunCount))
	}
	var omitted []string
	if hiddenCount := len(st.Patterns) - shown; hiddenCount > 0 {
		omitted = append(omitted, strconv.Itoa(hiddenCount)+" more")
	}
	if st.OtherProjectReadyCount > 0 {
		omitted = append(omitted, strconv.Itoa(st.OtherProjectReadyCount)+" in other projects")
	}
	if len(omitted) > 0 {
		hints = append(hints, "`spotter status --all` lists "+strings.Join(omitted, ", and ")+".")
	}
	if st.Unread.PromptCount > 0 {
		hints = append(hints, formatDiscoveryHint(st))
	}
	return hints
}
