// Package review is the full-screen terminal UI in which the user decides on patterns.
package review

import (
	"context"
	"fmt"
	"io"

	tea "charm.land/bubbletea/v2"

	"spotter/internal/app"
	"spotter/internal/project"
)

// model is the state of the UI. Its operations are synchronous, because an app.App is not safe for concurrent use.
type model struct {
	app      *app.App
	location project.Location
	// patterns are those that were ready at the start. A decided one stays listed, so that the decision can be undone.
	patterns []app.Pattern
	// mergeCandidates are all patterns in scope, in any state.
	mergeCandidates []app.Pattern
	selectedIndex   int
	preview         preview
	// editedTexts holds the unsaved result of the editor by pattern ID.
	editedTexts map[string]string

	width, height int
	scrollOffset  int
	dialog        *dialog
	nameInput     *lineInput // nil unless a pattern is being renamed
	message       string
	isError       bool
	// results describes each change, for printing after the screen is restored.
	results []string
}

// dialog asks the user to select one of several options.
type dialog struct {
	title         string
	body          string
	options       []option
	selectedIndex int
}

type option struct {
	label  string
	action action
}

// action performs an operation and describes its result. The description is empty if nothing changed.
type action func() (result string, err error)

// Run shows the UI on the terminal input and output until the user quits, and returns a description of each change.
// ready must not be empty. Any of candidates can be merged into one of ready.
func Run(ctx context.Context, application *app.App, location project.Location, ready, candidates []app.Pattern, input io.Reader, output io.Writer) ([]string, error) {
	m := newModel(application, location, ready, candidates)
	if _, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(input), tea.WithOutput(output), tea.WithoutSignalHandler()).Run(); err != nil && ctx.Err() == nil {
		return m.results, fmt.Errorf("run the review screen: %w", err)
	}
	return m.results, nil
}

func newModel(application *app.App, location project.Location, ready, candidates []app.Pattern) *model {
	const defaultWidth, defaultHeight = 80, 24
	m := &model{
		app: application, location: location, patterns: ready, mergeCandidates: candidates,
		editedTexts: map[string]string{}, width: defaultWidth, height: defaultHeight,
	}
	m.loadPreview()
	return m
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd { return nil }

// Update implements tea.Model.
func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		if message.Width > 0 && message.Height > 0 {
			m.width, m.height = message.Width, message.Height
		}
	case editorResult:
		m.runAction(func() (string, error) { return "", m.applyEditorResult(message) })
	case tea.KeyPressMsg:
		return m, m.handleKey(message)
	case tea.PasteMsg:
		if m.nameInput != nil {
			m.nameInput.insertText(message.Content)
		}
	}
	return m, nil
}

func (m *model) handleKey(key tea.KeyPressMsg) tea.Cmd {
	hasQuitWarning := m.message == unsavedEditWarning
	m.message, m.isError = "", false
	switch name := key.String(); {
	case name == "ctrl+c":
		return tea.Quit
	case m.nameInput != nil:
		m.handleNameKey(key)
	case name == "pgdown" || name == "space":
		m.scroll(m.getBodyHeight() - 1)
	case name == "pgup" || name == "b":
		m.scroll(1 - m.getBodyHeight())
	case m.dialog != nil:
		m.handleDialogKey(name)
	case name == "q" && len(m.editedTexts) > 0 && !hasQuitWarning:
		m.message, m.isError = unsavedEditWarning, true
	case name == "q":
		return tea.Quit
	case name == "e":
		return m.startEditor()
	default:
		m.handleListKey(name)
	}
	return nil
}

const unsavedEditWarning = "An edited draft is not saved. Press q again to discard it."

func (m *model) handleListKey(name string) {
	actions := map[string]action{
		"s": m.save, "r": m.startRename, "x": m.startRunRemoval, "m": m.startMerge, "z": m.snooze, "d": m.dismiss, "u": m.restore,
	}
	if selected := actions[name]; selected != nil {
		m.runAction(selected)
	} else if index := moveSelection(name, m.selectedIndex, len(m.patterns)); index != m.selectedIndex {
		m.selectedIndex, m.scrollOffset = index, 0
		m.loadPreview()
	}
}

func (m *model) handleDialogKey(name string) {
	switch current := m.dialog; name {
	case "esc", "q":
		m.dialog, m.scrollOffset = nil, 0
	case "enter":
		m.dialog, m.scrollOffset = nil, 0
		m.runAction(current.options[current.selectedIndex].action)
	default:
		current.selectedIndex = moveSelection(name, current.selectedIndex, len(current.options))
		m.scrollOffset = max(current.selectedIndex+dialogHeaderHeight+1-m.getBodyHeight(), 0)
	}
}

func (m *model) handleNameKey(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		m.nameInput = nil
	case "enter":
		m.runAction(m.rename)
	default:
		m.nameInput.handleKey(key)
	}
}

// moveSelection returns the index, among count items, that the key name selects when index is selected.
func moveSelection(name string, index, count int) int {
	switch name {
	case "up", "k":
		return max(index-1, 0)
	case "down", "j":
		return min(index+1, count-1)
	case "home", "g":
		return 0
	case "end", "G":
		return count - 1
	}
	return index
}

func (m *model) scroll(lineCount int) {
	m.scrollOffset = max(min(m.scrollOffset+lineCount, len(m.renderDetail())-m.getBodyHeight()), 0)
}

func (m *model) runAction(selected action) {
	result, err := selected()
	if m.loadPreview(); err != nil {
		m.message, m.isError = err.Error(), true
	} else if result != "" {
		m.message, m.results = result, append(m.results, result)
	}
}

func (m *model) openDialog(title, body string, options ...option) {
	m.dialog, m.scrollOffset = &dialog{title: title, body: body, options: options}, 0
}
