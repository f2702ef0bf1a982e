// Package subprocess starts programs that end when a context is cancelled or times out.
package subprocess

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// pipeTimeout is how long Wait waits for a descendant that keeps the program's output open.
const pipeTimeout = 2 * time.Second

// Cmd is an exec.Cmd whose Wait reports the cause of a cancellation.
type Cmd struct {
	*exec.Cmd
	ctx context.Context
}

// NewCommand returns a command that is killed when ctx is done.
func NewCommand(ctx context.Context, program string, args ...string) *Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = pipeTimeout
	return &Cmd{cmd, ctx}
}

// NewProcessGroupCommand is Command in a process group of its own, so that cancellation also kills its descendants.
func NewProcessGroupCommand(ctx context.Context, program string, args ...string) *Cmd {
	c := NewCommand(ctx, program, args...)
	setProcessGroup(c.Cmd)
	c.Cancel = func() error { return killProcessGroup(c.Cmd) }
	return c
}

// Run starts the command and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return c.translateError(err)
	}
	return c.Wait()
}

// Wait waits for the command. If it failed after its context was done, the error is the context's cause.
func (c *Cmd) Wait() error { return c.translateError(c.Cmd.Wait()) }

func (c *Cmd) translateError(err error) error {
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	}
	return err
}
