package store

// MetadataKey is a key in the notes table, which stores small values for other packages.
type MetadataKey string

// GetMetadataString returns the string value of key, or "" if it is not set.
func (s *Store) GetMetadataString(key MetadataKey) (string, error) {
	return queryValue[string](s, "SELECT value FROM notes WHERE name = ?", string(key))
}

// GetMetadataInt returns the integer value of key, or 0 if it is not set.
func (s *Store) GetMetadataInt(key MetadataKey) (int64, error) {
	return queryValue[int64](s, "SELECT value FROM notes WHERE name = ?", string(key))
}

// SetMetadata sets key to value, which must be a string or an integer.
func (s *Store) SetMetadata(key MetadataKey, value any) error {
	return s.exec("INSERT OR REPLACE INTO notes VALUES (?, ?)", string(key), value)
}

// reserveCounterValues increments the counter key by count, and returns the first reserved value.
func (s *Store) reserveCounterValues(key MetadataKey, count int) (int64, error) {
	lastValue, err := s.GetMetadataInt(key)
	if err != nil {
		return 0, err
	}
	return lastValue + 1, s.SetMetadata(key, lastValue+int64(count))
}
