package fsutil

import (
	"fmt"

	"github.com/gofrs/flock"
)

// RunWithLock blocks until it acquires an exclusive lock on the file at path, and holds the lock while action runs.
func RunWithLock(path string, action func() error) error {
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("acquire file lock: %w", err)
	}
	defer lock.Close()
	return action()
}
