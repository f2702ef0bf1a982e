package subprocess

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

// externalSignals end a process from outside, unlike the signals of a crash. They are SIGHUP, SIGINT, SIGKILL,
// SIGTERM, SIGXCPU and SIGXFSZ; Windows has no names for the last two.
var externalSignals = []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM, 24, 25}

// WasKilled reports whether err says that a user, the kernel or a resource limit ended a process,
// or the child of a shell.
func WasKilled(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return slices.Contains(externalSignals, status.Signal())
	}
	const shellSignalBase = 128
	return slices.Contains(externalSignals, syscall.Signal(exit.ExitCode()-shellSignalBase))
}

var resourceErrorPattern = regexp.MustCompile(`(?i)no space left on device|disk quota exceeded|not enough space on the disk|` +
	`cannot allocate memory|too many open files|killed signal terminated program|error while loading shared libraries`)

// FindResourceError returns the words with which a failed program's output blames the machine, or "".
func FindResourceError(output string) string { return resourceErrorPattern.FindString(output) }

// FindEnvironmentFault takes the error and the output of the finished command. It returns the cause if the command
// could not start, was killed or ran out of a resource, and nil if it succeeded or failed on its own.
func (c *Cmd) FindEnvironmentFault(err error, output string) error {
	if err == nil || c.Process == nil || WasKilled(err) {
		return err
	}
	if cause := FindResourceError(output); cause != "" {
		return fmt.Errorf("%w: %s", err, cause)
	}
	return nil
}

// CheckFreeSpace returns an error if dir cannot take another file. Some programs truncate their output
// on a full disk and still exit with 0.
func CheckFreeSpace(dir string) error {
	const probeBytes = 4096
	probe := filepath.Join(dir, ".shaderbench-probe")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, probeBytes), 0o600)
}
