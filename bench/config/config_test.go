package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const sampleConfig = "[corpus]\npaths = [\"a/**\"]\n\n[measure]\ntimeout = \"5s\"\n"

func TestParseAcceptsEncodingVariants(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sampleConfig)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":  sampleConfig,
		"crlf":   strings.ReplaceAll(sampleConfig, "\n", "\r\n"),
		"cr":     strings.ReplaceAll(sampleConfig, "\n", "\r"),
		"unit":   strings.ReplaceAll(sampleConfig, "5s", "5 S"),
		"bom":    "\uFEFF" + sampleConfig,
		"utf-16": wide,
		"case":   strings.NewReplacer("corpus", "Corpus", "paths", "PATHS").Replace(sampleConfig),
	} {
		cfg, err := Parse("x.toml", []byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.Equal(cfg.Corpus.Paths, []string{"a/**"}) || cfg.Measure.Timeout.Duration != 5*time.Second {
			t.Errorf("%s: got %+v", name, cfg)
		}
	}
}

func TestParseErrorsIncludeLine(t *testing.T) {
	const frontEnd = "[[corpus.front-end]]\nmatch = \"*.x\"\n"
	for text, expected := range map[string]string{
		"\n[corpus]\npath = []\n":                       `x.toml:3: unknown key "corpus.path"`,
		"[measure]\n\ncount = 0\n":                      "x.toml:3: count must be at least 1",
		"[measure]\ncount = \"two\"\n":                  "x.toml:2: measure.count: expected an integer, not a TOML string",
		"[track]\nbranches = 'main'\n":                  "x.toml:2: track.branches: expected a list in [ ], not a TOML string",
		"[track]\ntimeout = 60\n":                       "x.toml:2: timeout must be a positive duration",
		"[track]\ninputs = ['src\\nir']\n":              `x.toml:2: write "src\\nir" with forward slashes`,
		"[[budget]]\nmax = { spills = 0 }\n":            "x.toml:1: match needs a file, directory or glob",
		frontEnd + "stage = 'pixle'\n":                  `x.toml:3: unknown stage "pixle"`,
		frontEnd + "language = 'msl'\n":                 `x.toml:3: unknown language "msl"`,
		frontEnd + "defines = { N = [1, 2] }\n":         "x.toml:3: the define N must have one value",
		frontEnd + "flags = ['-O3']\ncommand = ['c']\n": "x.toml:3: flags extend a preset",
		"database = ''\n":                               "x.toml:1: database must name a file",
		"[measure]\ntimeout = \"x\"\n":                  "x.toml:2: ",
		"[corpus]\npaths = [\"a[\"]\n":                  `x.toml:2: "a[" is not a valid glob`,
		"database = \"a\"\n[measure\n ":                 "x.toml:2: ",
		frontEnd + "command = [\"c\", \"{input}\", \"{output}\"]\n" + frontEnd + "command = [\"c\"]\n": "x.toml:6: a front end's command must use {input}",
	} {
		if _, err := Parse("x.toml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestFindStopsAtRepositoryRoot(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{"a/b", "inner/.git"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(top, FileName), []byte(sampleConfig), 0o644); err != nil {
		t.Fatal(err)
	}
	for dir, expected := range map[string]string{"a/b": filepath.Join(top, FileName), "inner": ""} {
		cfg, err := Find(filepath.Join(top, dir))
		if err != nil || cfg.Path != expected {
			t.Errorf("from %s: got %+v, %v; expected %q", dir, cfg, err, expected)
		}
	}
}
