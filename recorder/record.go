package recorder

import (
	"errors"
	"time"

	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/store"
)

// ErrRecordingOff reports an attempt to record while the recording setting is false.
var ErrRecordingOff = errors.New("recording is off; `spotter on` resumes it")

// eventsPerTransaction limits the duration of a transaction to tens of milliseconds.
const eventsPerTransaction = 1000

// RecordEvents redacts and stores events whose source is neither a hook nor a session log, in its own transactions. The
// events of each turn must be adjacent. Events that are expired at the time now are dropped.
func RecordEvents(s *store.Store, settings config.Settings, now time.Time, events []turn.Event) error {
	if !settings.Recording {
		return ErrRecordingOff
	}
	minTime := now.Add(-settings.Retention())
	sanitizer := NewSanitizer(settings)
	for len(events) > 0 {
		end := min(eventsPerTransaction, len(events))
		for end < len(events) && events[end].Kind != turn.Prompted {
			end++
		}
		var recent []turn.Event
		for _, event := range events[:end] {
			if !event.Time.Before(minTime) {
				recent = append(recent, event)
			}
		}
		recent, events = sanitizer.SanitizeEvents(recent), events[end:]
		if err := s.WriteAndYield(func() error { return IngestLogEvents(s, recent) }); err != nil {
			return err
		}
	}
	return nil
}
