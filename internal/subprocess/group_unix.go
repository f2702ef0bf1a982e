//go:build unix

package subprocess

import (
	"os/exec"
	"syscall"
)

// setProcessGroup starts a new session, which also has no terminal to block on.
func setProcessGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killProcessGroup(cmd *exec.Cmd) error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

// KillDescendants kills the processes that a finished NewProcessGroupCommand left running.
func (c *Cmd) KillDescendants() {
	if c.Process != nil {
		_ = killProcessGroup(c.Cmd) // the group is usually empty
	}
}
