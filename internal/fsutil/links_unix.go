//go:build unix

package fsutil

import (
	"os"
	"syscall"
)

// hasHardLinks reports whether the regular file at path has more than one name.
func hasHardLinks(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink > 1
}
