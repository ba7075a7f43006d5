package store

import (
	"time"

	"golang.org/x/sys/windows"
)

// readUptime returns the time since boot.
func readUptime() time.Duration { return windows.DurationSinceBoot() }
