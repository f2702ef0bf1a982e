//go:build !linux

package corpus

// limitMemory is a no-op on this platform, so only the timeout stops a process.
func limitMemory(int, uint64) {}
