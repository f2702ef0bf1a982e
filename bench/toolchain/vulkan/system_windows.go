package vulkan

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func openLoader() (uintptr, error) {
	lookup := windows.NewLazySystemDLL("vulkan-1.dll").NewProc("vkGetInstanceProcAddr")
	if err := lookup.Find(); err != nil {
		return 0, err
	}
	return lookup.Addr(), nil
}

var startTime = time.Now()

// readThreadTime falls back on the wall clock, as Windows counts a thread's time in coarse ticks.
func readThreadTime() time.Duration { return time.Since(startTime) }

func detachStandardStreams() (in, out *os.File, err error) { return os.Stdin, os.Stdout, nil }
