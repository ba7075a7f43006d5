//go:build unix

package store

import (
	"time"

	"golang.org/x/sys/unix"
)

// readUptime returns the time since boot, or 0 on error.
func readUptime() time.Duration {
	var uptime unix.Timespec
	if unix.ClockGettime(uptimeClock, &uptime) != nil {
		return 0
	}
	return time.Duration(uptime.Nano())
}
