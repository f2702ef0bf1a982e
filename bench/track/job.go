package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
	"github.com/shaderbench/shaderbench/internal/subprocess"
)

// job is one commit in a checkout.
type job struct {
	*checkout
	commitID, configPath string
	log                  *tailBuffer
	// extraEnv is added to the commands' environment.
	extraEnv []string
}

func (c *checkout) newJob(commitID string, log *tailBuffer) job {
	return job{checkout: c, commitID: commitID, log: log, configPath: filepath.Join(c.dir, filepath.FromSlash(c.configDir), configName)}
}

func (j job) newBrokenError(problem string, args ...any) *BrokenCommitError {
	return &BrokenCommitError{Message: format.SanitizeText(j.secrets.redact(fmt.Sprintf(problem, args...))), Log: j.secrets.redact(j.log.readTail(maxLogBytes))}
}

// writeConfig writes the runner's configuration with overrides applied. It never follows a symbolic link
// out of the checkout.
func (j job) writeConfig(overrides map[string]any) error {
	text, err := j.cfg.MarshalMeasureSections(overrides)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(j.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err = root.MkdirAll(j.configDir, 0o700); err == nil {
		err = root.WriteFile(filepath.Join(j.configDir, configName), text, 0o600)
	}
	if err != nil && subprocess.FindResourceError(err.Error()) != "" {
		return &bench.EnvironmentError{Err: err}
	} else if err != nil {
		return j.newBrokenError("cannot write the configuration: %v", err)
	}
	return nil
}

func formatCommand(c config.Command) string { return c.Line + strings.Join(c.Args, " ") }

// runCommand runs command in the checkout. An exit status above maxExitStatus is an error.
func (j job) runCommand(ctx context.Context, name string, command config.Command, stdout io.Writer, maxExitStatus int) (int, error) {
	words := buildShellArgs(command.Line)
	if command.Line == "" {
		words = slices.Clone(command.Args)
		placeholders := strings.NewReplacer("{config}", j.configPath, "{commit}", j.commitID, "{shaderbench}", j.executablePath)
		for i := range words {
			words[i] = placeholders.Replace(words[i])
		}
	}
	fmt.Fprintf(j.log, "$ %s\n", formatCommand(command))
	timeoutCtx, cancel := j.applyTimeout(ctx)
	defer cancel()
	cmd := subprocess.NewProcessGroupCommand(timeoutCtx, words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, stdout, j.log
	cmd.Env = append(slices.Concat(buildEnvironment(j.cfg), j.extraEnv),
		"PWD="+j.dir, "SHADERBENCH_CONFIG="+j.configPath, "SHADERBENCH_COMMIT="+j.commitID, "SHADERBENCH_PROGRAM="+j.executablePath)
	unlock, err := acquireBusyLock(cmd.Cmd, j.buildBusyLockPath())
	if err != nil {
		return 0, err
	}
	defer unlock()
	touchFile(j.lock.Path())
	trimWorkRoot(filepath.Dir(j.workDir))
	err = cmd.Run()
	cmd.KillDescendants()
	switch status := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil && timeoutCtx.Err() != nil:
		return 0, j.newBrokenError("%s %v", name, context.Cause(timeoutCtx))
	case err == nil || status > 0 && status <= maxExitStatus:
		return status, nil
	case cmd.Process == nil && isCommitProgram(words[0], err):
	case cmd.Process == nil:
		return 0, &bench.EnvironmentError{Err: fmt.Errorf("%s cannot start: %w", name, err)}
	case subprocess.WasKilled(err):
		return 0, &bench.EnvironmentError{Err: fmt.Errorf("%s was killed: %w", name, err)}
	default:
		if fault := j.findEnvironmentError(name); fault != nil {
			return 0, fault
		}
	}
	return 0, j.newBrokenError("%s failed: %v", name, err)
}

// isCommitProgram reports whether a program did not start because the commit or its build left no executable file.
func isCommitProgram(program string, err error) bool {
	return !filepath.IsAbs(program) && strings.ContainsAny(program, `/\`) &&
		(errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC))
}

// missingProgramPattern matches a shell's message about a program that is not on the PATH.
var missingProgramPattern = lazyregexp.New(`(?m)^sh: (?:line )?(?:\d+: )?[\w+.-]+: (?:command )?not found$`)

// findEnvironmentError returns a *bench.EnvironmentError if the log of a failed command blames the machine, or else nil.
func (j job) findEnvironmentError(name string) error {
	const maxTailBytes = 16 << 10
	log := j.secrets.redact(j.log.readTail(maxTailBytes))
	cause := cmp.Or(subprocess.FindResourceError(log), missingProgramPattern.FindString(log))
	if match := finalErrorPattern.FindStringSubmatch(log); match != nil {
		if message, ok := strings.CutPrefix(match[1], bench.EnvironmentErrorPrefix); ok {
			return &bench.EnvironmentError{Err: errors.New(format.SanitizeText(message))}
		}
	}
	if cause == "" {
		return nil
	}
	return &bench.EnvironmentError{Err: fmt.Errorf("%s failed: %s", name, cause)}
}

func (j job) runMeasureCommand(ctx context.Context, command config.Command) (*bench.Set, error) {
	// Read the output concurrently, so that its size limit applies while the command runs.
	output, stdout := io.Pipe()
	var set *bench.Set
	var readErr error
	var reading sync.WaitGroup
	reading.Go(func() {
		set, readErr = format.Read(output, "its output", format.Options{Directions: j.cfg.CollectDirections()})
		output.Close()
	})
	// Exit status 1 means that some results are failures, and 2 that the command could not measure.
	const badShaders, fatalError = 1, 2
	status, err := j.runCommand(ctx, "the measuring command", command, stdout, fatalError)
	stdout.Close()
	reading.Wait()
	switch {
	case err != nil && !errors.Is(readErr, format.ErrTooLarge):
		return nil, err
	case status > badShaders || readErr != nil && status != 0:
		return nil, j.diagnoseMeasureFailure(status)
	case readErr != nil:
		return nil, cmp.Or[error](j.findEnvironmentError("the measuring command"), j.newBrokenError("the measuring command failed: %v", readErr))
	case status != 0 && set.CountStatus(bench.Failed)+set.CountStatus(bench.Wrong) == 0: // the output may be incomplete
		return set, j.findEnvironmentError("the measuring command")
	}
	return set, nil
}

// finalErrorPattern matches the error message that a shaderbench process prints last.
var finalErrorPattern = lazyregexp.New(`(?m)^shaderbench: (.*)\n\z`)

// diagnoseMeasureFailure returns the error for a measuring command without results, quoting a shaderbench error if the log ends with one.
func (j job) diagnoseMeasureFailure(status int) error {
	if fault := j.findEnvironmentError("the measuring command"); fault != nil {
		return fault
	}
	match := finalErrorPattern.FindStringSubmatch(j.log.readTail(maxLogBytes))
	switch {
	case match == nil:
		return j.newBrokenError("the measuring command failed: exit status %d", status)
	case strings.HasPrefix(match[1], corpus.ErrNoShaders.Error()):
		return j.newEmptyCorpusError()
	}
	return j.newBrokenError("the measuring command failed: %.300s", match[1])
}

func (j job) newEmptyCorpusError() error {
	err := j.newBrokenError("%v", corpus.ErrNoShaders)
	err.IsCorpusEmpty = true
	return err
}
