//go:build unix

package vulkan

import (
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// openLoader returns the address of vkGetInstanceProcAddr.
func openLoader() (uintptr, error) {
	name := "libvulkan.so.1"
	if runtime.GOOS == "darwin" {
		name = "libvulkan.1.dylib"
	}
	library, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(library, "vkGetInstanceProcAddr")
}

// readThreadTime returns the CPU time that the calling thread has used.
func readThreadTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) // this clock always exists
	return time.Duration(t.Nano())
}

// detachStandardStreams duplicates the standard input and output, because the driver may close the first or print to the second.
func detachStandardStreams() (in, out *os.File, err error) {
	input, inputErr := unix.Dup(unix.Stdin)
	output, outputErr := unix.Dup(unix.Stdout)
	err = errors.Join(inputErr, outputErr, unix.Dup2(unix.Stderr, unix.Stdout))
	return os.NewFile(uintptr(input), "requests"), os.NewFile(uintptr(output), "replies"), err
}
