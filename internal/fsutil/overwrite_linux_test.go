package fsutil

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFailedWriteKeepsHardLinkedContent(t *testing.T) {
	original := strings.Repeat("existing line\n", 10_000)
	// The limits make the backup, or the growth of the file, fail as on a full disk.
	for _, sizeLimit := range []int{len(original) / 2, len(original) + 3} {
		for _, updated := range []string{original + "appended\n", "inserted\n" + original} {
			dir := t.TempDir()
			path := filepath.Join(dir, "a")
			requireNoError(t, os.WriteFile(path, []byte(original), 0o600))
			requireNoError(t, os.Link(path, filepath.Join(dir, "b")))
			var previous syscall.Rlimit
			requireNoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &previous))
			requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(sizeLimit), Max: previous.Max}))
			err := WriteFile(path, []byte(updated), 0o600)
			requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &previous))
			actual, _ := os.ReadFile(path)
			if entries, _ := os.ReadDir(dir); err == nil || string(actual) != original || len(entries) != 2 {
				t.Errorf("limit %d: error = %v, content unchanged = %v, entries = %v", sizeLimit, err, string(actual) == original, entries)
			}
		}
	}
}
