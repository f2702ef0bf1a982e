// Package format reads and writes results: shaderbench's text, CSV and JSON, Go's benchfmt,
// shader-db logs and Fossilize statistics. Each format has a file; writers are listed in
// write.go and readers in read.go.
package format

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shaderbench/shaderbench/bench"
)

// OutputFormat names a format that can be written.
type OutputFormat string

// The formats that can be written.
const (
	Text  OutputFormat = "text"
	CSV   OutputFormat = "csv"
	JSON  OutputFormat = "json"
	Bench OutputFormat = "bench"
)

// Run is a set of results with the commit that it belongs to, if any.
type Run struct {
	Commit string
	*bench.Set
}

// writerFactory writes a file's header, and returns a function that writes one run.
type writerFactory func(w *bufio.Writer, metrics []bench.Metric) func(Run) error

var writerFactories = map[OutputFormat]writerFactory{Text: newTextWriter, CSV: newCSVWriter, JSON: newJSONWriter, Bench: newBenchWriter}

// ListOutputFormats lists the formats that can be written.
func ListOutputFormats() []string { return ListFormatNames(writerFactories) }

// ParseOutputFormat checks the name of a format, in any letter case.
func ParseOutputFormat(text string) (OutputFormat, error) { return LookupFormat(writerFactories, text) }

// ListFormatNames returns the sorted keys of formats.
func ListFormatNames[N ~string, W any](formats map[N]W) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		names = append(names, string(name))
	}
	return names
}

// LookupFormat returns the key of formats that matches text, ignoring case.
func LookupFormat[N ~string, W any](formats map[N]W, text string) (N, error) {
	name := N(strings.ToLower(text))
	if _, known := formats[name]; !known {
		return "", fmt.Errorf("unknown format %q; expected one of %s", text, strings.Join(ListFormatNames(formats), ", "))
	}
	return name, nil
}

// Write writes a set of results.
func Write(w io.Writer, name OutputFormat, set *bench.Set) error {
	return WriteRuns(w, name, set.ListMetrics(), func(yield func(Run, error) bool) { yield(Run{Set: set}, nil) })
}

// WriteRuns writes several runs one after another, without holding more than one.
// The metrics must include those of every run.
func WriteRuns(w io.Writer, name OutputFormat, metrics []bench.Metric, runs iter.Seq2[Run, error]) error {
	name, err := ParseOutputFormat(string(name))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	write := writerFactories[name](buffered, metrics)
	for run, err := range runs {
		if err != nil {
			return err
		}
		if err := write(run); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// FormatExact formats v with full precision and no exponent.
func FormatExact(v float64) string { return string(appendExact(make([]byte, 0, 24), v)) }

func appendExact(text []byte, v float64) []byte {
	if v == math.Trunc(v) && math.Abs(v) < 1<<53 { // fast path for integers
		return strconv.AppendInt(text, int64(v), 10)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// FormatRounded formats v for display: integers in full, other values to two decimals or, below 1, three significant digits.
func FormatRounded(v float64) string {
	switch {
	case math.Abs(v-math.Round(v)) <= 1e-12*math.Abs(v): // an integer with rounding error, such as a geomean of equal values
		return FormatExact(math.Round(v))
	case math.Abs(v) < 1:
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return strconv.FormatFloat(v, 'f', 2, 64)
}

// SanitizeText replaces control characters with spaces, and removes bidirectional controls, so that text
// cannot inject lines or terminal escapes, or reorder what is shown around it.
func SanitizeText(text string) string { return strings.Map(sanitizeRune, text) }

func sanitizeRune(r rune) rune {
	switch {
	case ' ' <= r && r <= '~':
	case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
		return ' '
	case unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}

// SanitizeLines is SanitizeText for text of several lines. It keeps line endings and tabs.
func SanitizeLines(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return sanitizeRune(r)
	}, text)
}
