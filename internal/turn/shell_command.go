package turn

import "time"

// ShellCommand is one entry of a shell history, as it was typed. It is not redacted.
type ShellCommand struct {
	Text string
	Time time.Time // zero if the history has no timestamp

	// Only atuin records the following fields.
	Dir      string
	Terminal string
	Failed   bool
}
