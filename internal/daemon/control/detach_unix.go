//go:build unix

package control

import "syscall"

func newDetachedProcAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
