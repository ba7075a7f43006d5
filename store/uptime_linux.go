package store

import "golang.org/x/sys/unix"

// uptimeClock continues while the system is suspended.
const uptimeClock = unix.CLOCK_BOOTTIME
