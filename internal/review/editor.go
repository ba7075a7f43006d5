package review

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"

	"spotter/internal/fsutil"
)

// editorResult is the message that follows the editor's exit.
type editorResult struct {
	text string
	err  error
}

// startEditor returns the command that opens the selected draft in the user's editor.
func (m *model) startEditor() tea.Cmd {
	directory, err := os.MkdirTemp("", "spotter-")
	path := filepath.Join(directory, "draft.md")
	finish := func(err error) tea.Msg {
		defer os.RemoveAll(directory)
		if err != nil {
			return editorResult{err: fmt.Errorf("edit the draft: %w", err)}
		}
		text, err := fsutil.ReadText(path)
		return editorResult{text, err}
	}
	var editor *exec.Cmd
	if err == nil {
		editor, err = prepareEditor(path, m.getDraftText())
	}
	if err != nil {
		return func() tea.Msg { return finish(err) }
	}
	return tea.ExecProcess(editor, finish)
}

// prepareEditor writes text to path, and returns the command that edits it.
func prepareEditor(path, text string) (*exec.Cmd, error) {
	defaultEditor := "vi"
	if runtime.GOOS == "windows" {
		defaultEditor = "notepad"
	}
	commandLine := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), defaultEditor)
	// The variable is either a path, which may contain spaces and backslashes, or a command line such as "code --wait".
	args := []string{commandLine}
	if _, err := exec.LookPath(commandLine); err != nil {
		if args, err = shell.Fields(commandLine, nil); err != nil {
			return nil, fmt.Errorf("parse the editor command %q: %w", commandLine, err)
		}
	}
	if len(args) == 0 {
		return nil, errors.New("VISUAL or EDITOR names no program")
	}
	return exec.Command(args[0], append(args[1:], path)...), os.WriteFile(path, []byte(text), 0o600)
}

func (m *model) applyEditorResult(result editorResult) error {
	if result.err == nil && result.text != m.getDraftText() {
		m.editedTexts[m.getSelected().ID] = result.text
		m.message = "The draft is edited; s saves it."
	}
	return result.err
}
