//go:build unix && !linux

package store

import "golang.org/x/sys/unix"

const uptimeClock = unix.CLOCK_MONOTONIC
