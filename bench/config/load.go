package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

const maxFileBytes = 4 << 20

// Find loads the shaderbench.toml in dir or the nearest directory above it, looking
// no higher than the root of a git repository. With none it returns the defaults.
func Find(dir string) (*Config, error) {
	for {
		cfg, err := Load(filepath.Join(dir, FileName))
		if !errors.Is(err, fs.ErrNotExist) {
			return cfg, err
		}
		abs, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || abs == filepath.Dir(abs) {
			return NewDefault(), nil
		}
		dir = filepath.Join(dir, "..")
	}
}

// Load reads and checks a configuration file.
func Load(path string) (*Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("configuration: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("configuration: %w", err)
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file size exceeds the limit of %d MiB", path, maxFileBytes>>20)
	}
	return Parse(path, text)
}

// Parse reads and checks the text of the configuration file at path.
func Parse(path string, text []byte) (*Config, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	cfg := NewDefault()
	cfg.Path, cfg.sourceText = path, text
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(cfg); err != nil {
		return nil, formatDecodeError(path, err)
	}
	for _, check := range validators {
		if err := check(cfg); err != nil {
			return nil, err
		}
	}
	return cfg, nil
}

// typeMismatchPattern matches the decoder's error about a value, which names a Go type.
var typeMismatchPattern = lazyregexp.New(`^cannot decode TOML (.+?) into .*?(\S+)$`)

func describeGoType(goType string) string {
	switch name := strings.TrimPrefix(goType, "*"); {
	case strings.HasPrefix(name, "[]"):
		return "a list in [ ]"
	case strings.HasPrefix(name, "int"):
		return "an integer"
	case name == "float64":
		return "a number"
	case name == "bool":
		return "true or false"
	case name == "string":
		return "a string in quotes"
	}
	return "a table"
}

func describeDecodeError(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if m := typeMismatchPattern.FindStringSubmatch(message); m != nil {
		return fmt.Sprintf("expected %s, not a TOML %s", describeGoType(m[2]), m[1])
	}
	return message
}

func formatDecodeError(path string, err error) error {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s:%d: unknown key %q", path, line, strings.Join(first.Key(), "."))
	}
	var decodeErr *toml.DecodeError
	if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := decodeErr.Position()
	message := describeDecodeError(decodeErr)
	if key := decodeErr.Key(); len(key) > 0 {
		message = strings.Join(key, ".") + ": " + message
	}
	return fmt.Errorf("%s:%d: %s", path, line, message)
}
