package cputime

import (
	"syscall"
	"time"
)

// ReadProcessTime returns the user and system time that the process has used.
func ReadProcessTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user) // it fails only on a bad handle
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 + time.Duration(t.LowDateTime)
	}
	return (ticks(kernel) + ticks(user)) * 100
}
