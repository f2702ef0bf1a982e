//go:build unix

package track

import (
	"os"
	"os/exec"
	"syscall"
)

func buildShellArgs(line string) []string { return []string{"sh", "-ec", line} }

// acquireBusyLock locks a file for as long as a command or anything that it starts is running, or until the
// function that it returns is called. The lock outlives this process if that is killed.
func acquireBusyLock(cmd *exec.Cmd, path string) (func(), error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	// A failure only disables the detection of orphaned builds.
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	return func() {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
		file.Close()
	}, nil
}
