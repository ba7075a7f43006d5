package catalog

import (
	"time"

	"spotter/store"
)

const (
	lastMaintenanceKey  store.MetadataKey = "trained"
	maintenanceInterval                   = 24 * time.Hour
)

// MarkMaintained records that expired turns were deleted and the index was rebuilt.
func MarkMaintained(s *store.Store, now time.Time) error {
	return s.SetMetadata(lastMaintenanceKey, now.UnixMilli())
}

// IsMaintenanceDue reports whether now differs from the last maintenance time by at least maintenanceInterval.
func IsMaintenanceDue(s *store.Store, now time.Time) (bool, error) {
	last, err := s.GetMetadataInt(lastMaintenanceKey)
	return now.Sub(time.UnixMilli(last)).Abs() >= maintenanceInterval, err
}

// IsExpiryDue reports whether turns have expired and the daily maintenance is due. It also returns true if a turn
// expired more than maintenanceInterval ago, as happens when retention is shortened.
func IsExpiryDue(s *store.Store, retention time.Duration, now time.Time) (bool, error) {
	isDue, err := IsMaintenanceDue(s, now)
	if err != nil {
		return false, err
	}
	if !isDue {
		retention += maintenanceInterval
	}
	return s.HasTurnsBefore(now.Add(-retention))
}
