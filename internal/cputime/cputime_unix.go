//go:build unix

// Package cputime reads CPU time, which a busy machine disturbs less than the clock. It is for benchmarks.
package cputime

import (
	"syscall"
	"time"
)

// ReadProcessTime returns the user and system time that the process has used.
func ReadProcessTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
