// Package igatest checks machine code against Intel's disassembler, iga64, in tests.
package igatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

const maxReportedMismatchCount = 20

// CheckDisassembly fails the test unless iga64 disassembles code as package isa does, ignoring whitespace and comments.
func CheckDisassembly(t testing.TB, code []byte) {
	t.Helper()
	actual, err := isa.Disassemble(code)
	if err != nil {
		t.Fatal(err)
	}
	expected := disassembleWithIGA(t, code)
	if len(actual) != len(expected) {
		t.Fatalf("disassembled %d instructions, but iga64 prints %d", len(actual), len(expected))
	}
	mismatchCount := 0
	for i, line := range actual {
		if text := normalizeWhitespace(line.Text); text != expected[i] && mismatchCount < maxReportedMismatchCount {
			mismatchCount++
			t.Errorf("offset %d:\n  got: %s\niga64: %s", line.Offset, text, expected[i])
		}
	}
}

func disassembleWithIGA(t testing.TB, code []byte) (lines []string) {
	t.Helper()
	testenv.RequireProgram(t, "iga64")
	file := filepath.Join(t.TempDir(), "code.bin")
	if err := os.WriteFile(file, code, 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "iga64", "-d", "-p=12p1", file)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("iga64: %v\n%.2000s", err, &stderr)
	}
	for line := range strings.Lines(string(out)) {
		line, _, _ = strings.Cut(line, "//")
		if line = normalizeWhitespace(line); line != "" && !strings.HasSuffix(line, ":") {
			lines = append(lines, line)
		}
	}
	return lines
}

func normalizeWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }
