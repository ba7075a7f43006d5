package review

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/suggest"
)

const (
	// dialogHeaderHeight is the number of lines above a dialog's options.
	dialogHeaderHeight = 2
	paneSeparator      = " │ "
	// maxListedRunCount leaves room for the draft on a screen of 24 lines.
	maxListedRunCount = 5
)

func renderBold(text string) string  { return lipgloss.NewStyle().Bold(true).Render(text) }
func renderFaint(text string) string { return lipgloss.NewStyle().Faint(true).Render(text) }
func renderAccent(text string) string {
	return lipgloss.NewStyle().Foreground(lipgloss.Cyan).Render(text)
}
func renderError(text string) string {
	return lipgloss.NewStyle().Foreground(lipgloss.Red).Render(text)
}

// fitLine truncates or pads line to width cells.
func fitLine(line string, width int) string {
	line = ansi.Truncate(line, width, "…")
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}

// wrapText escapes text, wraps it to width cells, and applies render to each line.
func wrapText(text string, width int, render func(string) string) []string {
	lines := strings.Split(ansi.Wrap(strings.ReplaceAll(display.EscapeText(text), "\t", "    "), width, ""), "\n")
	for i := range lines {
		lines[i] = render(lines[i])
	}
	return lines
}

func renderPlain(text string) string { return text }

func renderItem(label string, width int, isSelected bool) string {
	if isSelected {
		return lipgloss.NewStyle().Reverse(true).Render(fitLine("> "+label, width))
	}
	return "  " + label
}

func (m *model) getListWidth() int {
	const maxWidth = 44
	return min(m.width*3/10+2, maxWidth)
}

func (m *model) getDetailWidth() int {
	return max(m.width-m.getListWidth()-ansi.StringWidth(paneSeparator), 2)
}

func (m *model) getBodyHeight() int { return max(m.height-len(m.renderFooter()), 1) }

// View implements tea.Model.
func (m *model) View() tea.View {
	list, detail, height := m.renderList(), m.renderDetail(), m.getBodyHeight()
	detail = detail[max(min(m.scrollOffset, len(detail)-height), 0):]
	if len(detail) > height {
		detail[height-1] = renderFaint(fmt.Sprintf("… %d more lines (space, b)", len(detail)-height+1))
	}
	list, detail = append(list, make([]string, height)...), append(detail, make([]string, height)...)
	var lines []string
	for i := range height {
		lines = append(lines, fitLine(list[i], m.getListWidth())+renderFaint(paneSeparator)+fitLine(detail[i], m.getDetailWidth()))
	}
	view := tea.NewView(strings.Join(append(lines, m.renderFooter()...), "\n"))
	view.AltScreen = true
	return view
}

func (m *model) renderFooter() []string {
	const maxMessageHeight = 3
	lines := []string{renderFaint(strings.Repeat("─", m.width))}
	if m.message != "" {
		render := renderPlain
		if m.isError {
			render = renderError
		}
		messageLines := wrapText(m.message, m.width, render)
		lines = append(lines, messageLines[:min(len(messageLines), maxMessageHeight)]...)
	}
	keys := []string{"s save", "e edit", "r rename", "x remove run", "m merge", "z snooze", "d dismiss", "↑↓ select", "space scroll", "u undo snooze or dismissal", "q quit"}
	if m.nameInput != nil {
		lines, keys = append(lines, "Name: "+m.nameInput.render()), []string{"enter rename", "esc cancel"}
	} else if m.dialog != nil {
		keys = []string{"↑↓ select", "enter confirm", "esc cancel"}
	}
	line := ""
	for _, help := range keys {
		if line != "" && ansi.StringWidth(line+help) > m.width {
			lines, line = append(lines, line), ""
		}
		key, effect, _ := strings.Cut(help, " ")
		line += renderAccent(key) + " " + effect + "  "
	}
	return append(lines, line)
}

// renderList returns the visible part of the list, in which each pattern has two lines.
func (m *model) renderList() []string {
	lines := []string{renderBold(fmt.Sprintf("Pattern %d of %d", m.selectedIndex+1, len(m.patterns))), ""}
	visibleCount := max((m.getBodyHeight()-len(lines))/2, 1)
	first := m.selectedIndex / visibleCount * visibleCount
	for i, p := range m.patterns[first:min(first+visibleCount, len(m.patterns))] {
		summary := display.FormatCount(p.Count, "run")
		if p.State != suggest.Ready {
			summary = string(p.State)
		}
		title := display.FormatLine(cmp.Or(p.Sentence, p.Name, p.Entry.DisplayText()), m.width)
		lines = append(lines, renderItem(p.ID+" "+title, m.getListWidth(), first+i == m.selectedIndex), renderFaint(fmt.Sprintf("  %s, %s", p.Kind, summary)))
	}
	return lines
}

// renderDetail returns all lines of the right pane.
func (m *model) renderDetail() []string {
	width := m.getDetailWidth()
	if m.dialog != nil {
		lines := []string{renderBold(display.EscapeText(m.dialog.title)), ""}
		for i, item := range m.dialog.options {
			lines = append(lines, renderItem(item.label, width, i == m.dialog.selectedIndex))
		}
		return append(append(lines, ""), wrapText(m.dialog.body, width, renderPlain)...)
	}
	p, runs := m.getSelected(), m.preview.detail.Runs
	lines := []string{
		renderBold(fmt.Sprintf("%s %s is %s", p.Kind, p.ID, p.Entry.FormatState())),
		renderFaint(fmt.Sprintf("%s in %s  %s", display.FormatCount(p.Count, "time"), display.FormatCount(p.SessionCount, "session"), display.FormatPath(p.Project))),
	}
	for _, run := range runs[:min(len(runs), maxListedRunCount)] {
		lines = append(lines, formatRun(run))
	}
	if len(runs) > maxListedRunCount {
		lines = append(lines, renderFaint(fmt.Sprintf("and %d more, which x lists", len(runs)-maxListedRunCount)))
	}
	return append(append(lines, ""), m.renderDraft(width)...)
}

func formatRun(run app.Run) string {
	const maxPromptLength = 300
	return fmt.Sprintf("%-6s %s  %s", run.TurnIDs[0], run.Time.Format("Jan _2"), display.FormatLine(strings.Join(run.Prompts, " → "), maxPromptLength))
}

func (m *model) renderDraft(width int) []string {
	title := "DRAFT"
	if _, isEdited := m.editedTexts[m.getSelected().ID]; isEdited {
		title += " (edited)"
	}
	lines := []string{renderBold(title)}
	if m.preview.err != nil {
		return append(lines, wrapText(m.preview.err.Error(), width, renderError)...)
	}
	if warning := m.preview.formatThinWarning(); warning != "" {
		lines = append(lines, wrapText(warning, width, renderError)...)
	}
	if m.preview.skill != nil {
		for _, correction := range m.preview.skill.Corrections {
			lines = append(lines, wrapText(correction, width, renderError)...)
		}
	}
	return append(lines, renderMarkdown(m.getDraftText(), width)...)
}

// renderMarkdown styles the frontmatter, headings and code blocks of text. It hides only their
// delimiters, so that the user reviews all that an agent would read.
func renderMarkdown(text string, width int) (lines []string) {
	closingDelimiter, renderBlock := "", renderPlain
	for i, line := range strings.Split(strings.TrimRight(text, "\n"), "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case closingDelimiter != "" && trimmed == closingDelimiter:
			closingDelimiter, renderBlock = "", renderPlain
		case closingDelimiter != "":
			lines = append(lines, wrapText(line, width, renderBlock)...)
		case i == 0 && line == "---":
			closingDelimiter, renderBlock = line, renderFaint
		case strings.HasPrefix(trimmed, "```") && !strings.Contains(trimmed, " "):
			closingDelimiter, renderBlock = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))], renderAccent
		case strings.HasPrefix(line, "#"):
			lines = append(lines, wrapText(strings.TrimLeft(line, "# "), width, renderBold)...)
		default:
			lines = append(lines, wrapText(line, width, renderPlain)...)
		}
	}
	return lines
}
