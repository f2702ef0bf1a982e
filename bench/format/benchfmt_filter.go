package format

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

var (
	benchResultPattern = lazyregexp.New(`^Benchmark\S*\s+\d+\s+[-+]?[\d.]+(e[-+]?\d+)?\s+\S+(\s+[-+]?[\d.]+(e[-+]?\d+)?\s+\S+)*$`)
	// malformedResultPattern tells a result that cannot be read from a log line that follows a benchmark's name.
	malformedResultPattern = lazyregexp.New(`^Benchmark\S*\s+\d[\d.,]*\s+([-+]?\d[\d.,]*(\s|$)|\S+\s+\S+/(op|s)\b)`)
	// benchValuesPattern matches the rest of a result whose name was followed by a log line.
	benchValuesPattern = lazyregexp.New(`^\d+\s*\t\s*[\d.]+ \S`)
	benchEndPattern    = lazyregexp.New(`^(--- FAIL|--- SKIP|(FAIL|PASS|ok)(\s|$))`)
	benchUnitPattern   = lazyregexp.New(`^Unit\s+\S+(\s+\w+=\S+)+$`)
	benchKeyPattern    = lazyregexp.New(`^(\p{Ll}[^\s\p{Lu}:]*):([ \t]|$)`)
)

// ignoredBenchKeys start log lines, or differ in every run, so they do not describe a configuration.
var ignoredBenchKeys = []string{
	"go", "panic", "fatal", "error", "warning", "warn", "info", "debug", "signal", "testing", "coverage",
	"date", "time", "timestamp", "branch", "ref", "revision", "runstamp", "upload", "upload-part", "upload-file", "upload-time",
}

func isBenchResult(line string) bool {
	return strings.HasPrefix(line, "Benchmark") && (benchResultPattern.MatchString(line) || malformedResultPattern.MatchString(line))
}

// isBenchStart also recognises an empty shard, and go test output in which log lines split every result.
func isBenchStart(line string) bool {
	return isBenchResult(line) || strings.HasPrefix(line, shardCommentPrefix) ||
		startsWithDigit(line) && strings.Contains(line, " ns/op") && benchValuesPattern.MatchString(line)
}

// benchFilter passes the lines that benchfmt defines to its reader, one at a time, and drops the logs between them.
type benchFilter struct {
	*setBuilder
	// unreadText is the rest of the current line.
	unreadText string
	// pendingName is the name of a benchmark whose values have not been printed.
	pendingName string
	// seenMetadata holds the keys and the Unit lines, which benchfmt's reader keeps.
	seenMetadata map[string]bool
}

func (f *benchFilter) Read(p []byte) (int, error) {
	for f.unreadText == "" {
		number, line := f.input.readLine()
		if number == 0 {
			return 0, io.EOF
		}
		f.lineNumber = number
		line, err := f.filterLine(line)
		if err != nil {
			return 0, err
		} else if line != "" {
			f.unreadText = line + "\n"
		}
	}
	n := copy(p, f.unreadText)
	f.unreadText = f.unreadText[n:]
	return n, nil
}

// filterLine returns the line to parse, or "".
func (f *benchFilter) filterLine(line string) (string, error) {
	switch {
	case isBenchResult(line):
		f.pendingName = ""
		return line, nil
	case strings.HasPrefix(line, "Benchmark"):
		// With -v, go test prints the name alone, and again with the values.
		if fields := strings.Fields(line); len(fields) > 1 && !strings.Contains(line, "--- ") {
			f.pendingName = fields[0]
		}
	case f.pendingName != "" && benchValuesPattern.MatchString(line):
		line, f.pendingName = f.pendingName+" "+line, ""
		return line, nil
	case benchEndPattern.MatchString(line):
		f.pendingName = ""
	case strings.HasPrefix(line, shardCommentPrefix):
		return "", f.addShard(line[len(shardCommentPrefix):])
	case len(line) >= bufio.MaxScanTokenSize/2:
	case benchUnitPattern.MatchString(line):
		return line, f.reserveMetadata(line)
	case f.pendingName == "" && !f.input.isLineIndented(): // otherwise a benchmark printed it
		if match := benchKeyPattern.FindStringSubmatch(line); match != nil && isConfigurationKey(match[1]) {
			return line, f.reserveMetadata(match[1])
		}
	}
	return "", nil
}

func isConfigurationKey(key string) bool {
	return !slices.Contains(ignoredBenchKeys, key) && !strings.HasSuffix(key, "-commit") && !strings.HasPrefix(key, "commit-") && !strings.Contains(key, ".go")
}

func (f *benchFilter) reserveMetadata(name string) error {
	if f.seenMetadata[name] {
		return nil
	}
	f.seenMetadata[strings.Clone(name)] = true
	return f.reserveMemory(bufio.MaxScanTokenSize)
}
