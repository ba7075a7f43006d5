package report

import (
	"fmt"

	"spotter/internal/app"
	"spotter/internal/display"
)

// PrintStats prints the totals in st and the most used skills.
func PrintStats(s Screen, st app.Stats) {
	s.printTable(nil, [][]string{
		{s.renderFaint("recorded"), fmt.Sprintf("%s and %s in %s",
			display.FormatCount(st.TurnCount, "turn"), display.FormatCount(st.ToolCallCount, "tool call"), display.FormatCount(st.SessionCount, "session"))},
		{s.renderFaint("patterns"), fmt.Sprint(st.PatternCount)},
		{s.renderFaint("suggestions"), fmt.Sprintf("%d made, %d accepted, %d used", st.Suggestions.ShownCount, st.Suggestions.AcceptedCount, st.Suggestions.UsedCount)},
	})
	var rows [][]string
	for _, skill := range st.Skills[:min(len(st.Skills), maxRows)] {
		if skill.UseCount > 0 {
			rows = append(rows, []string{fmt.Sprintf("%4d", skill.UseCount), "/" + display.EscapeText(skill.Name)})
		}
	}
	if len(rows) > 0 {
		s.PrintLine("")
		s.printTable([]string{"USES", "SKILL"}, rows)
	}
}
