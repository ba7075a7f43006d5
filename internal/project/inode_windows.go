package project

import "io/fs"

// getInode returns 0, because a FileInfo does not expose the NTFS file index.
func getInode(fs.FileInfo) int64 { return 0 }
