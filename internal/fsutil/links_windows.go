package fsutil

import (
	"syscall"
)

// hasHardLinks reports whether the regular file at path has more than one name.
func hasHardLinks(path string) bool {
	file, _, err := OpenRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}
