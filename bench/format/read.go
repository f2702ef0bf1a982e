package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/shaderbench/shaderbench/bench"
)

// DefaultMaxBytes is the default limit on a result file's decompressed size.
const DefaultMaxBytes = 2 << 30

// ErrTooLarge reports input that exceeds the size limit.
var ErrTooLarge = errors.New("larger than the limit")

// Options configure reading. The zero value selects the defaults.
type Options struct {
	// Target names the target of results that name none. It defaults to the name of their format.
	Target   string
	MaxBytes int64
	// Directions overrides the direction of the named metrics.
	Directions map[string]bench.Direction
}

// formatReaders are tried on each line in turn, until one recognises its format.
var formatReaders = []struct {
	name    string
	matches func(line string) bool
	read    func(b *setBuilder) error
}{
	{"json", isJSONStart, readJSON},
	{"shader-db", isShaderDBResult, readShaderDB},
	{"benchfmt", isBenchStart, readBench},
	{"fossilize", isFossilizeHeader, readFossilize},
	{"csv", isCSVHeader, readCSV},
}

// ReadFile reads the results in a file of any known format, plain or gzipped.
func ReadFile(path string, options Options) (*bench.Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path, options)
}

// Read reads results in any known format, plain or gzipped. Errors begin with the name and,
// where there is one, the line. Input without results is an error.
func Read(r io.Reader, name string, options Options) (*bench.Set, error) {
	in, err := openTextInput(r, cmp.Or(options.MaxBytes, DefaultMaxBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	b := newSetBuilder(in, options.Target)
	if err = readResults(b); !errors.Is(err, ErrTooLarge) {
		if inputErr := in.discardRemainingInput(); inputErr != nil {
			return nil, fmt.Errorf("%s: %w", name, inputErr)
		}
	}
	switch {
	case err == nil:
		b.set.ApplyDirections(options.Directions)
		return b.set, nil
	case b.lineNumber > 0:
		return nil, fmt.Errorf("%s:%d: %w", name, b.lineNumber, err)
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

// readResults detects the format, and reads the whole input with its reader.
func readResults(b *setBuilder) error {
	for _, line := range b.input.iterateLines() {
		for _, reader := range formatReaders {
			if !reader.matches(line) {
				continue
			}
			b.defaultTarget, b.reservedRowCount = cmp.Or(b.defaultTarget, reader.name), min(b.input.rewind(), maxReservedRows)
			if err := reader.read(b); err != nil {
				return err
			}
			return b.finalizeSet()
		}
	}
	return errors.New(`no results: expected a shader-db log, Fossilize CSV, benchfmt, shaderbench JSON, or CSV with a header row that has a "shader" column`)
}
