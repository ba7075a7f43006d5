//go:build unix

package project

import (
	"io/fs"
	"syscall"
)

func getInode(info fs.FileInfo) int64 { return int64(info.Sys().(*syscall.Stat_t).Ino) }
