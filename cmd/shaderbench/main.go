// Command shaderbench compiles shaders for AMD and Intel GPUs, runs the machine
// code in a simulator, checks the results and tracks them commit by commit.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/shaderbench/shaderbench/bench/format"
)

// Exit codes.
const (
	exitOK          = 0
	exitCheckFailed = 1   // a failed or wrong shader, or a regression
	exitError       = 2   // bad flags, configuration, paths or files
	exitInterrupted = 130 // a signal ended the command before its work was done
)

// errCheckFailed is returned by a command that did its work and has already printed
// why the outcome is bad. Every other error is printed, and gives exitError.
var errCheckFailed = errors.New("a check failed")

func main() {
	os.Exit(executeCommand(os.Args[1:]))
}

func executeCommand(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)

	root := newRootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "shaderbench: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "shaderbench:", format.SanitizeLines(err.Error()))
	return exitError
}
