// Package config reads shaderbench.toml. Unknown keys and bad values are errors
// that name the file and the line.
package config

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench/compare"
)

// Default file names.
const (
	FileName        = "shaderbench.toml"
	DefaultDatabase = "shaderbench.db"
)

// Config is the whole configuration. To add a section, add its field here, its
// defaults to Default and its check to the list in check.go.
type Config struct {
	// Path is the file that was read, or empty when these are the defaults.
	Path string `toml:"-"`

	// Database is the SQLite file.
	Database string         `toml:"database"`
	Corpus   Corpus         `toml:"corpus"`
	Measure  MeasureSection `toml:"measure"`
	// Variants are the user's own named sets of pass options.
	Variants   map[string]map[string]any `toml:"variant"`
	Toolchains map[string]Toolchain      `toml:"toolchain"`
	// GPUs are the user's own descriptors for the timing model.
	GPUs    map[string]GPUSection `toml:"gpu"`
	Track   Track                 `toml:"track"`
	Webhook Webhook               `toml:"webhook"`
	// Metrics describes imported metrics, by name.
	Metrics map[string]MetricSection `toml:"metric"`
	// Policy is the [thresholds] section and the [[budget]] list.
	compare.Policy
	Server Server `toml:"server"`

	sourceText []byte
}

// MeasureSection says what is measured when no flag says otherwise.
type MeasureSection struct {
	Targets   []string `toml:"targets"`
	Variants  []string `toml:"variants"`
	Toolchain string   `toml:"toolchain"`
	// GPU is modelled for the targets of its architecture.
	GPU string `toml:"gpu"`
	// Static skips simulation.
	Static bool `toml:"static"`
	// Count is how many times each shader is compiled, for compile time.
	Count int `toml:"count"`
	// Timeout limits the time spent on one workload for one target and variant.
	Timeout Duration `toml:"timeout"`
}

// NewDefault returns the configuration that applies when there is no file.
func NewDefault() *Config {
	return &Config{
		Database: DefaultDatabase,
		Track:    newDefaultTrack(),
		Server:   Server{Addr: DefaultAddr, MaxUploadMiB: 256},
		Measure:  MeasureSection{Count: 1, Timeout: Duration{2 * time.Minute}},
	}
}

// Dir returns the directory that the configuration's paths are relative to.
func (c *Config) Dir() string {
	return filepath.Dir(c.Path)
}

// ResolvePath turns a path written in the configuration into one that can be opened.
func (c *Config) ResolvePath(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir(), filepath.FromSlash(path))
}

// Duration is a time.Duration written as text, such as "90s" or "1h30m".
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
// Invalid text becomes zero, which validation rejects with a line number; the decoder's error would have none.
func (d *Duration) UnmarshalText(text []byte) error {
	d.Duration, _ = time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	return nil
}
