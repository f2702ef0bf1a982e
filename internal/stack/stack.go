// Package stack locates the source of a panic, for reports of internal errors.
package stack

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// maxFrameCount bounds the frames searched: the deferred calls, then the runtime's frames that raised the panic.
const maxFrameCount = 32

// FindPanicSite returns the function and line that raised the current panic, as "mir.colorBlock (color.go:42)".
// Call it from a deferred function, at any depth. Without a panic it returns "an unknown function".
func FindPanicSite() string {
	var callers [maxFrameCount]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	belowPanic := false
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch {
		case frame.Function == "runtime.gopanic":
			belowPanic = true
		case belowPanic && !isRuntimeFunction(frame.Function):
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
	return "an unknown function"
}

func isRuntimeFunction(name string) bool {
	return strings.HasPrefix(name, "runtime.") || strings.HasPrefix(name, "internal/runtime/")
}
