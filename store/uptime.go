package store

import (
	"fmt"
	"os"
	"time"

	"spotter/internal/codec"
)

// closingUptimeKey is the key of the host's hash and its uptime when an excluded interval was last closed.
const closingUptimeKey MetadataKey = "interval closed at uptime"

func hashHostname() int64 {
	hostname, _ := os.Hostname() // on error all hosts have the same hash
	return codec.Hash(hostname)
}

func (s *Store) saveClosingUptime() error {
	return s.SetMetadata(closingUptimeKey, fmt.Sprint(hashHostname(), " ", int64(s.Uptime())))
}

// measureTimeSinceClosing returns a lower bound of the time since saveClosingUptime, which does not
// depend on the wall clock. It is 0 if the uptime was not saved, or was saved on another host.
func (s *Store) measureTimeSinceClosing() (time.Duration, error) {
	text, err := s.GetMetadataString(closingUptimeKey)
	if err != nil || text == "" {
		return 0, err
	}
	var hostHash int64
	var closingUptime time.Duration
	if _, err := fmt.Sscan(text, &hostHash, &closingUptime); err != nil {
		return 0, fmt.Errorf("parse metadata %q: %w", closingUptimeKey, err)
	}
	uptime := s.Uptime()
	switch {
	case hostHash != hashHostname() || closingUptime == 0:
		return 0, nil
	case uptime < closingUptime: // the system has rebooted
		return uptime, nil
	}
	return uptime - closingUptime, nil
}
