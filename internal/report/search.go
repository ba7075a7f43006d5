package report

import (
	"spotter/internal/app"
	"spotter/internal/display"
)

// PrintSearchResult prints the turns in result. isAllProjects reports whether the search covered every project.
func PrintSearchResult(s Screen, result app.SearchResult, isAllProjects bool) {
	switch {
	case len(result.Turns) > 0:
	case isAllProjects:
		s.PrintLine("No prompt matches.")
		return
	default:
		s.PrintLine("No prompt in this project matches. --all searches every project.")
		return
	}
	var rows [][]string
	for _, t := range result.Turns {
		rows = append(rows, []string{t.ID, t.Time.Format("2006-01-02 15:04"), t.PatternID, display.FormatLine(t.Prompt, s.Width)})
	}
	s.printTable([]string{"TURN", "WHEN", "PATTERN", "YOU TYPED"}, rows)
	if result.HasMore {
		s.PrintLine("%s", s.renderFaint("Older prompts match too; --limit lists more."))
	}
	s.PrintLine("\n%s", s.renderFaint("Make a pattern with `spotter create --turns "+result.Turns[0].ID+",…`."))
}
