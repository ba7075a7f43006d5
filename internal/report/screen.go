// Package report renders the results of spotter's commands for a terminal.
package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Screen is an output writer with its width in columns.
type Screen struct {
	io.Writer
	Width int
	// IsTerminal makes PrintLine wrap at Width. Piped output keeps each message on one line.
	IsTerminal bool
	// IsStyled enables ANSI styles. If it is false, the output contains no escape sequences.
	IsStyled bool
}

// PrintLine prints a formatted message and a newline.
func (s Screen) PrintLine(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if s.IsTerminal {
		text = wrapText(text, s.Width)
	}
	fmt.Fprintln(s, text)
}

func (s Screen) applyStyle(style lipgloss.Style, text string) string {
	if !s.IsStyled || text == "" {
		return text
	}
	return style.Render(text)
}

func (s Screen) renderBold(text string) string {
	return s.applyStyle(lipgloss.NewStyle().Bold(true), text)
}
func (s Screen) renderFaint(text string) string {
	return s.applyStyle(lipgloss.NewStyle().Faint(true), text)
}

// renderAccent uses a color of the terminal's ANSI palette, which is legible on both light and dark backgrounds.
func (s Screen) renderAccent(text string) string {
	return s.applyStyle(lipgloss.NewStyle().Foreground(lipgloss.Cyan), text)
}

func (s Screen) renderWarning(text string) string {
	return s.applyStyle(lipgloss.NewStyle().Foreground(lipgloss.Yellow), text)
}

// printTable aligns the cells of rows by display width, and truncates the last column to s.Width. It omits columns
// that are empty in all rows, and drops optionalColumns in order until the table fits.
func (s Screen) printTable(header []string, rows [][]string, optionalColumns ...string) {
	const minLastColumnWidth = 12
	if len(rows) == 0 {
		return
	}
	lastColumn := len(rows[0]) - 1
	widths := make([]int, lastColumn)
	for _, row := range rows {
		for i, cell := range row[:lastColumn] {
			widths[i] = max(widths[i], measureWidth(cell))
		}
	}
	if header != nil {
		for i, title := range header[:lastColumn] {
			if widths[i] > 0 {
				widths[i] = max(widths[i], len(title))
			}
		}
		for _, title := range optionalColumns {
			if sumColumnWidths(widths)+minLastColumnWidth > s.Width {
				widths[slices.Index(header, title)] = 0
			}
		}
		for i, title := range header {
			header[i] = s.renderFaint(title)
		}
		rows = slices.Insert(rows, 0, header)
	}
	var text []byte
	for _, row := range rows {
		for i, cell := range row[:lastColumn] {
			if widths[i] > 0 {
				text = append(append(text, cell...), strings.Repeat(" ", widths[i]+columnGap-measureWidth(cell))...)
			}
		}
		text = append(text, truncateCell(row[lastColumn], max(s.Width-sumColumnWidths(widths), minLastColumnWidth))...)
		text = append(bytes.TrimRight(text, " "), '\n')
	}
	_, _ = s.Write(text)
}

// isNarrow reports whether each rune of text is printable ASCII, an ellipsis or a bar of a sparkline. Each of those takes
// one column, so such a text needs no grapheme segmentation, which is most of the time to print a long table.
func isNarrow(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && (r < '▁' || r > '█') && r != '…' {
			return false
		}
	}
	return true
}

func measureWidth(cell string) int {
	if isNarrow(cell) {
		return utf8.RuneCountInString(cell)
	}
	return ansi.StringWidth(cell)
}

func truncateCell(cell string, width int) string {
	switch {
	case !isNarrow(cell):
		return ansi.Truncate(cell, width, "…")
	case utf8.RuneCountInString(cell) > width:
		return string([]rune(cell)[:width-1]) + "…"
	}
	return cell
}

// columnGap is the number of spaces between two columns.
const columnGap = 2

// sumColumnWidths returns the total of widths, including the gap after each non-empty column.
func sumColumnWidths(widths []int) (totalWidth int) {
	for _, width := range widths {
		if width > 0 {
			totalWidth += width + columnGap
		}
	}
	return totalWidth
}
