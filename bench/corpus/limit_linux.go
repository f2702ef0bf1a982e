package corpus

import "golang.org/x/sys/unix"

// limitMemory sets RLIMIT_DATA of a running process. If that fails, the timeout still applies.
func limitMemory(pid int, bytes uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
}
