package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"spotter/internal/display"
)

// lineInput edits one line. The textinput package of Bubbles is not used, because it imports a
// clipboard package whose initialization searches PATH at the start of every spotter command.
type lineInput struct {
	runes       []rune
	cursorIndex int
}

func (l *lineInput) insertText(text string) {
	runes := []rune(display.EscapeText(text))
	runes = slices.DeleteFunc(runes, func(r rune) bool { return r == '\n' || r == '\t' })
	l.runes, l.cursorIndex = slices.Insert(l.runes, l.cursorIndex, runes...), l.cursorIndex+len(runes)
}

func (l *lineInput) handleKey(key tea.KeyPressMsg) {
	previousIndex, nextIndex := max(l.cursorIndex-1, 0), min(l.cursorIndex+1, len(l.runes))
	switch key.String() {
	case "left":
		l.cursorIndex = previousIndex
	case "right":
		l.cursorIndex = nextIndex
	case "home", "ctrl+a":
		l.cursorIndex = 0
	case "end", "ctrl+e":
		l.cursorIndex = len(l.runes)
	case "backspace", "ctrl+h":
		l.deleteRange(previousIndex, l.cursorIndex)
	case "delete":
		l.deleteRange(l.cursorIndex, nextIndex)
	case "ctrl+u", "ctrl+w":
		l.deleteRange(0, l.cursorIndex)
	default:
		l.insertText(key.Text)
	}
}

func (l *lineInput) deleteRange(start, end int) {
	l.runes, l.cursorIndex = slices.Delete(l.runes, start, end), start
}

func (l *lineInput) render() string {
	runes := append(slices.Clone(l.runes), ' ')
	return string(runes[:l.cursorIndex]) + lipgloss.NewStyle().Reverse(true).Render(string(runes[l.cursorIndex])) + string(runes[l.cursorIndex+1:])
}
