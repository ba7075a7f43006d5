package store

import (
	"database/sql"
	"math"
	"path/filepath"
	"slices"
	"time"

	"spotter/internal/codec"
)

// ExcludedIntervals are the time ranges that must not be imported: erased ranges, and those in which recording was off.
type ExcludedIntervals struct {
	intervals []interval
	now       int64
	// behindSince is when the last interval was closed, on the current clock, if that clock is earlier than the end of one. Otherwise it is 0.
	behindSince int64
}

// interval is an inclusive interval in Unix milliseconds. Project is 0 for all
// projects, or else the hash of one project or of a directory tree.
type interval struct {
	Project int64 `json:"project"`
	First   int64 `json:"first"`
	Last    int64 `json:"last"`
}

const (
	openIntervalEnd = math.MaxInt64

	clockBehindKey MetadataKey = "clock behind since"
)

func hashTree(dir string) int64 { return codec.Hash(dir, "tree") }

func (span interval) appliesTo(project string) bool {
	if span.Project == 0 || span.Project == codec.Hash(project) {
		return true
	}
	for child, dir := "", project; dir != child; child, dir = dir, filepath.Dir(dir) {
		if span.Project == hashTree(dir) {
			return true
		}
	}
	return false
}

func (span interval) isOpen() bool { return span.Last == openIntervalEnd }

// endsAfter reports whether the interval is closed and ends after now, which means that the clock was set back.
func (span interval) endsAfter(now int64) bool { return !span.isOpen() && span.Last > now }

// Contains reports whether an event in project at timestamp is in an excluded interval.
//
// If an interval ends in the future, events since the clock was set back are exempt, because they occurred after the
// interval was closed. The interval is not shortened, because the current clock may be the incorrect one.
func (excluded ExcludedIntervals) Contains(project string, timestamp time.Time) bool {
	eventTime := toUnixMillis(timestamp)
	isAfterClockChange := excluded.behindSince != 0 && excluded.behindSince <= eventTime && eventTime <= excluded.now
	return slices.ContainsFunc(excluded.intervals, func(span interval) bool {
		isExempt := isAfterClockChange && span.endsAfter(excluded.now)
		return span.First <= eventTime && eventTime <= span.Last && !isExempt && span.appliesTo(project)
	})
}

// IsPaused reports whether any interval is open.
func (excluded ExcludedIntervals) IsPaused() bool {
	return slices.ContainsFunc(excluded.intervals, interval.isOpen)
}

// LoadExcludedIntervals returns all intervals. It also records when the clock was set back to before the end of one.
func (s *Store) LoadExcludedIntervals() (excluded ExcludedIntervals, err error) {
	excluded.now = toUnixMillis(s.Now())
	if excluded.intervals, err = s.loadIntervals(); err != nil || len(excluded.intervals) == 0 {
		return excluded, err
	}
	if excluded.behindSince, err = s.GetMetadataInt(clockBehindKey); err != nil {
		return excluded, err
	}
	isBehind := slices.ContainsFunc(excluded.intervals, func(span interval) bool { return span.endsAfter(excluded.now) })
	switch {
	case isBehind && (excluded.behindSince == 0 || excluded.behindSince > excluded.now):
		// The clock may have been set back at any time since the interval was closed.
		elapsed, err := s.measureTimeSinceClosing()
		if err != nil {
			return excluded, err
		}
		excluded.behindSince = excluded.now - elapsed.Milliseconds()
	case !isBehind && excluded.behindSince != 0:
		excluded.behindSince = 0
	default:
		return excluded, nil
	}
	return excluded, s.SetMetadata(clockBehindKey, excluded.behindSince)
}

func (s *Store) loadIntervals() ([]interval, error) {
	scanInterval := func(rows *sql.Rows, span *interval) error { return rows.Scan(&span.Project, &span.First, &span.Last) }
	// DISTINCT would create a temporary index on each call, even for an empty table.
	intervals, err := queryRows(s, scanInterval, "SELECT project, first, last FROM gaps")
	isListed := map[interval]bool{}
	return slices.DeleteFunc(intervals, func(span interval) bool {
		isDuplicate := isListed[span]
		isListed[span] = true
		return isDuplicate
	}), err
}

func (s *Store) addInterval(span interval) error {
	return s.exec("INSERT INTO gaps VALUES (?, ?, ?)", span.Project, span.First, span.Last)
}

// PauseRecording opens an excluded interval at timestamp, in the caller's transaction.
func (s *Store) PauseRecording(timestamp time.Time) error {
	return s.addInterval(interval{First: toUnixMillis(timestamp), Last: openIntervalEnd})
}

// ResumeRecording closes the open interval at timestamp, in the caller's transaction.
func (s *Store) ResumeRecording(timestamp time.Time) error {
	if err := s.saveClosingUptime(); err != nil {
		return err
	}
	now := toUnixMillis(timestamp)
	// If the clock was set back during the pause, the pause began after the latest turn
	// that is not in the future. That bounds its length on both clocks.
	const query = "SELECT coalesce(max(time) + 1, ?2) FROM turns WHERE time < ?1 AND " + notErasedCondition
	earliestStart, err := queryValue[int64](s, query, now, toUnixMillis(timestamp.AddDate(0, 0, -1)))
	if err != nil {
		return err
	}
	return s.exec("UPDATE gaps SET first = iif(first > ?1, ?2, first), last = iif(first > ?1, first + ?1 - ?2, ?1) WHERE last = ?3",
		now, earliestStart, int64(openIntervalEnd))
}
