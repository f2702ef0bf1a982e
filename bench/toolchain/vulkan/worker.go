package vulkan

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/subprocess"
)

// Worker is a process with a driver loaded. It starts on first use, and again after a crash or a
// timeout. It is not safe for concurrent use.
type Worker struct {
	Driver DriverID
	// WrapperCommand is a command prefix for the worker, and Env holds NAME=VALUE pairs for it.
	WrapperCommand, Env []string
	// BaseEnv, unless it is nil, replaces the environment of this process.
	BaseEnv []string
	// WorkingDirectory is its working directory, if not ours.
	WorkingDirectory string
	// DumpVariable, if not empty, is the environment variable that names the directory to which the driver writes its code.
	DumpVariable string

	process           *subprocess.Cmd
	stdin             io.Closer
	stdout            io.Closer
	requestEncoder    *gob.Encoder
	responseDecoder   *gob.Decoder
	stderr            *subprocess.PrefixBuffer
	deviceDescription DeviceDescription
	// dumpDirectory is within a temporary directory that lives as long as the process.
	dumpDirectory string
	// hasCompiled is set once the process has received a shader.
	hasCompiled bool
}

// exitTimeout is the time that a worker has to exit before it is killed.
const exitTimeout = time.Second

// DescribeDevice returns the worker's device.
func (w *Worker) DescribeDevice(ctx context.Context) (DeviceDescription, error) {
	err := w.startProcess(ctx)
	return w.deviceDescription, err
}

// Compile compiles a pipeline with the driver. A crash in a reused process is retried in a new one,
// because RADV can crash after a few hundred shaders regardless of their content.
func (w *Worker) Compile(ctx context.Context, p *Pipeline) (*CompileResult, error) {
	process, wasReused := w.process, w.hasCompiled
	response, err := w.sendRequest(ctx, p)
	if wasReused && w.process == nil && ctx.Err() == nil && process.ProcessState.Exited() {
		response, err = w.sendRequest(ctx, p)
	}
	return response.Report, err
}

func (w *Worker) sendRequest(ctx context.Context, p *Pipeline) (workerResponse, error) {
	if err := w.startProcess(ctx); err != nil {
		return workerResponse{}, err
	}
	w.stderr.Reset()
	w.hasCompiled = true
	return w.receiveResponse(ctx, func() error { return w.requestEncoder.Encode(compileRequest{p, w.dumpDirectory}) })
}

func (w *Worker) startProcess(ctx context.Context) error {
	if w.process != nil {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := append(slices.Clip(w.WrapperCommand), self)
	// The worker outlives the request that starts it.
	process := subprocess.NewCommand(context.WithoutCancel(ctx), command[0], command[1:]...)
	w.stderr = new(subprocess.PrefixBuffer)
	if process.Env = w.BaseEnv; w.BaseEnv == nil {
		process.Env = os.Environ()
	}
	process.Env = slices.Concat(process.Env, w.Env, []string{fmt.Sprint(workerEnvVariable, "=", uint32(w.Driver))})
	process.Dir, process.Stderr = w.WorkingDirectory, w.stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if w.DumpVariable != "" {
		parent, err := os.MkdirTemp("", "shaderbench")
		if err != nil {
			return err
		}
		w.dumpDirectory = filepath.Join(parent, "dump")
		process.Env = append(process.Env, w.DumpVariable+"="+w.dumpDirectory)
	}
	if err := process.Start(); err != nil {
		w.removeDumpDirectory()
		return &bench.EnvironmentError{Err: err}
	}
	reader := bufio.NewReader(output)
	w.process, w.stdin, w.stdout, w.requestEncoder, w.responseDecoder = process, input, output, gob.NewEncoder(input), gob.NewDecoder(reader)
	response, err := w.receiveResponse(ctx, func() (err error) {
		for line := ""; line != handshakeLine && err == nil; {
			line, err = reader.ReadString('\n')
		}
		return err
	})
	if w.deviceDescription = response.Description; err != nil {
		w.Close()
	}
	return err
}

// receiveResponse calls send and waits for the reply. If none arrives, it stops the process.
func (w *Worker) receiveResponse(ctx context.Context, send func() error) (response workerResponse, err error) {
	input, output := w.stdin, w.stdout
	stop := context.AfterFunc(ctx, func() { input.Close(); output.Close() })
	if err = send(); err == nil {
		err = w.responseDecoder.Decode(&response)
	}
	switch {
	case !stop():
		w.Close()
		return workerResponse{}, context.Cause(ctx)
	case err != nil:
		status, wasKilled := w.stopProcess()
		if err = fmt.Errorf("the driver's process ended (%s)%s", status, w.formatFirstErrorLine()); wasKilled {
			err = &bench.EnvironmentError{Err: err}
		}
		return workerResponse{}, err
	case response.MissingFeature != "":
		return workerResponse{}, response.MissingFeature
	case response.Error != "":
		return workerResponse{}, fmt.Errorf("%s%s", response.Error, w.formatFirstErrorLine())
	}
	return response, nil
}

// stopProcess stops the process and returns its exit status, and whether something else killed it.
func (w *Worker) stopProcess() (status string, wasKilled bool) {
	process := w.process
	w.process, w.hasCompiled = nil, false
	w.stdin.Close()
	timer := time.AfterFunc(exitTimeout, func() { _ = process.Process.Kill() })
	err := process.Wait()
	w.removeDumpDirectory()
	return process.ProcessState.String(), timer.Stop() && subprocess.WasKilled(err)
}

// Close ends the process, if there is one.
func (w *Worker) Close() error {
	if w.process != nil {
		w.stopProcess()
	}
	return nil
}

var indentedLinesPattern = regexp.MustCompile(`^([ \t].*\n?)*`)

// formatFirstErrorLine returns the first line that the worker printed, ready to be appended to a message, or nothing.
func (w *Worker) formatFirstErrorLine() string {
	line, rest, _ := strings.Cut(strings.TrimSpace(w.stderr.String()), "\n")
	if strings.HasSuffix(line, ":") { // ACO indents its message under a heading
		line = strings.Join(strings.Fields(line+" "+indentedLinesPattern.FindString(rest)), " ")
	}
	if line == "" {
		return ""
	}
	return fmt.Sprintf(": %.300s", line)
}

func (w *Worker) removeDumpDirectory() {
	if w.dumpDirectory != "" {
		os.RemoveAll(filepath.Dir(w.dumpDirectory))
	}
}
