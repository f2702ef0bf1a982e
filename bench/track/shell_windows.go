package track

import (
	"os/exec"
)

func buildShellArgs(line string) []string { return []string{"cmd", "/C", line} }

func acquireBusyLock(*exec.Cmd, string) (func(), error) { return func() {}, nil }
