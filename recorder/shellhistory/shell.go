// Package shellhistory finds and reads the histories of zsh, bash, fish and atuin, and records their routines.
package shellhistory

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spotter/internal/turn"
)

// maxFileSize is the size limit in bytes for a history file, which allows several million commands.
const maxFileSize = 256 << 20

// History is the parsed content of one history file.
type History struct {
	// IsDatabase reports whether the file is an atuin database, which duplicates the commands in the shells' history files.
	IsDatabase bool
	Commands   []turn.ShellCommand // oldest first
}

// FindHistoryFiles returns the existing history files in the shells' configured and default locations.
func FindHistoryFiles() []string {
	home, _ := os.UserHomeDir()
	stateDir := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state"))
	zshDir := cmp.Or(os.Getenv("ZDOTDIR"), home)
	var paths []string
	var found []os.FileInfo
	for _, path := range []string{
		findAtuinDatabase(home),
		os.Getenv("HISTFILE"),
		filepath.Join(zshDir, ".zsh_history"), filepath.Join(home, ".zsh_history"),
		filepath.Join(zshDir, ".zhistory"), filepath.Join(home, ".histfile"), filepath.Join(stateDir, "zsh", "history"),
		filepath.Join(home, ".bash_history"), filepath.Join(stateDir, "bash", "history"),
		filepath.Join(getXDGDataHome(home), "fish", "fish_history"),
	} {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() &&
			!slices.ContainsFunc(found, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			paths, found = append(paths, path), append(found, info)
		}
	}
	return paths
}

// ReadHistory parses the history file at path, detecting its format from its content.
func ReadHistory(path string) (History, error) {
	file, err := os.Open(path)
	if err != nil {
		return History{}, err
	}
	defer file.Close()
	reader := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	head, _ := reader.Peek(reader.Size())
	if strings.HasPrefix(string(head), sqliteHeader) {
		commands, err := readAtuin(path)
		if err != nil {
			return History{}, fmt.Errorf("%s: not a readable atuin database: %w", path, err)
		}
		return History{true, commands}, nil
	}
	if isBinary(head) {
		return History{}, fmt.Errorf("%s: not a shell history: the file is binary", path)
	}
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), maxFileSize)))
	}
	if _, err := io.Copy(&text, io.LimitReader(reader, maxFileSize+1)); err != nil {
		return History{}, err
	}
	if text.Len() > maxFileSize {
		return History{}, fmt.Errorf("%s: larger than %d MB", path, maxFileSize>>20)
	}
	return History{Commands: parseHistory(filepath.Base(path), text.String())}, nil
}

// isBinary reports whether head has too many control characters to be text. It tolerates a
// few, and the NUL bytes that a crash leaves in a history file.
func isBinary(head []byte) bool {
	controlCount := 0
	for _, b := range head {
		if b != 0 && b < ' ' && !strings.ContainsRune("\t\n\r\x1b", rune(b)) {
			controlCount++
		}
	}
	return controlCount > 2+len(head)/50
}
