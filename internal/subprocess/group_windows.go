package subprocess

import (
	"os/exec"
	"strconv"
)

func setProcessGroup(*exec.Cmd) {}

func killProcessGroup(cmd *exec.Cmd) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
}

// KillDescendants does nothing, because Windows may have reused the id of a finished process.
func (*Cmd) KillDescendants() {}
