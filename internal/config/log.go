package config

import (
	"fmt"
	"os"
	"time"

	"spotter/redact"
)

// maxLogBytes is the size at which the log is rotated. One rotated file is kept.
const maxLogBytes = 512 << 10

// LogFiles returns the paths of the current log and of the rotated log.
func (h Home) LogFiles() (current, previous string) {
	return h.Path("spotter.log"), h.Path("spotter.log.1")
}

// LogError appends loggedErr, redacted, to the log, for processes without a terminal. source is "hook" or
// "daemon". Write errors are ignored, because there is no other channel to report them.
func (h Home) LogError(source string, loggedErr error) {
	current, previous := h.LogFiles()
	if info, err := os.Stat(current); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(current, previous)
	}
	_ = h.Create()
	file, err := os.OpenFile(current, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	fmt.Fprintf(file, "%s %s: %.2000q\n", time.Now().Format(time.RFC3339), source, redact.Text(loggedErr.Error()))
}
