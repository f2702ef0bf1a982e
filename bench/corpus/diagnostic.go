package corpus

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// missingEntryPointMessage is DXC's wording, which we also use for glslang.
const missingEntryPointMessage = "missing entry point definition"

// compileError is the first error that a front end printed.
type compileError struct {
	// location is FILE:LINE, or empty.
	location, program, message string
	hasCrashed                 bool
}

func (e *compileError) Error() string {
	if e.location == "" {
		return fmt.Sprintf("%s: %.300s", e.program, e.message)
	}
	return fmt.Sprintf("%s: %.300s (%s)", e.location, e.message, e.program)
}

var (
	errorLinePattern  = lazyregexp.New(`(?i)\berror(?: \w+|\[\w+\])?:`)
	errorLabelPattern = lazyregexp.New(`(?i)^(?:fatal )?error(?: \w+|\[\w+\])?:\s*`)
	// locationPattern matches FILE:LINE[:COLUMN] and FILE(LINE[,COLUMN]) at the start of a line, or after an arrow.
	locationPattern = lazyregexp.New(`^(?:(?:-->|┌─|╭[─▸]+\[?)\s*)?((?:\w:)?[^:'"]+?\.\w+)(?::(\d+)(?::\d+)?|\((\d+)(?:,[\d -]+)?\))\]?(?::\s*|$)`)
	colorPattern    = lazyregexp.New("\x1b\\[[\\d;]*m")
)

// parseCompileError finds the first error in a front end's log, or else takes its last line or the exit status.
func parseCompileError(program, log string, exitErr error) *compileError {
	lines := []string{exitErr.Error()}
	for line := range strings.Lines(colorPattern.ReplaceAllString(log, "")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	index := slices.IndexFunc(lines, errorLinePattern.MatchString)
	if index < 0 {
		index = len(lines) - 1
	}
	e := &compileError{program: program, message: errorLabelPattern.ReplaceAllString(lines[index], "")}
	match := locationPattern.FindStringSubmatch(e.message)
	if match != nil {
		e.message = errorLabelPattern.ReplaceAllString(e.message[len(match[0]):], "")
	} else if index+1 < len(lines) {
		// naga, and recent versions of slangc, give the location on the next line.
		match = locationPattern.FindStringSubmatch(lines[index+1])
	}
	if match != nil {
		e.location = path.Clean(match[1]) + ":" + match[2] + match[3]
	}
	return e
}
