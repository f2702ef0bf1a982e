// Package bench defines what a measurement yields: metrics, statuses, and sets of results.
// Its sub-packages produce, read, write and compare them.
package bench

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// Status is the outcome of compiling and validating a shader.
type Status uint8

// The statuses, from best to worst.
const (
	OK          Status = iota // ran and passed validation
	Static                    // compiled; not run, or not checkable
	Unsupported               // valid, but needs a feature that we or the target lack
	Failed                    // malformed shader, front-end error, internal compiler error or timeout
	Wrong                     // failed an EXPECT, differed from the reference, or faulted
)

var statusNames = [...]string{"ok", "static", "unsupported", "failed", "wrong"}

func (s Status) String() string { return statusNames[s] }

// HasValidMetrics reports whether a result's values may enter totals and comparisons.
func (s Status) HasValidMetrics() bool { return s <= Static }

// IsFailure reports whether a result makes measuring exit with an error.
func (s Status) IsFailure() bool { return s >= Failed }

// MarshalText returns the status's name.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a status's name in any letter case.
func (s *Status) UnmarshalText(text []byte) error {
	for i, name := range statusNames {
		if strings.EqualFold(name, strings.TrimSpace(string(text))) {
			*s = Status(i)
			return nil
		}
	}
	return fmt.Errorf("unknown status %q; expected one of %s", text, strings.Join(statusNames[:], ", "))
}

// Hash identifies content by the first 64 bits of its SHA-256. Zero means unknown.
type Hash uint64

// ComputeHash hashes a sequence of parts; moving a byte from one part to the next changes the hash.
func ComputeHash(parts ...[]byte) Hash {
	h := sha256.New()
	var scratch [sha256.Size]byte
	for _, part := range parts {
		h.Write(binary.AppendUvarint(scratch[:0], uint64(len(part))))
		h.Write(part)
	}
	return Hash(binary.BigEndian.Uint64(h.Sum(scratch[:0])))
}

// String returns 16 hexadecimal digits, or "" for an unknown hash.
func (h Hash) String() string {
	if h == 0 {
		return ""
	}
	var digits [16]byte
	for i := range digits {
		digits[i] = "0123456789abcdef"[h>>(60-4*i)&15]
	}
	return string(digits[:])
}

// MarshalText returns the same as String.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads up to 16 hexadecimal digits, with or without 0x.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*h = 0
		return nil
	}
	v, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(string(text)), "0x"), 16, 64)
	if err != nil {
		return fmt.Errorf("%q is not a hash of up to 16 hexadecimal digits", text)
	}
	*h = Hash(v)
	return nil
}

// DiffersFrom reports whether both hashes are known and unequal.
func (h Hash) DiffersFrom(other Hash) bool { return h != 0 && other != 0 && h != other }

// Names with a fixed meaning in a Config.
const (
	BuiltinToolchain  = "builtin"  // the toolchain of our own compiler
	ImportedToolchain = "imported" // the toolchain of results that name none
	DefaultVariant    = "default"
)

// Config says what compiled a shader, for which machine, and with which options.
type Config struct {
	Toolchain string `json:"toolchain"`
	Target    string `json:"target"`
	Variant   string `json:"variant"`
}

// String returns the target, followed by the variant and toolchain unless they are the defaults.
func (c Config) String() string {
	s := c.Target
	if c.Variant != DefaultVariant {
		s += " " + c.Variant
	}
	if c.Toolchain != BuiltinToolchain && c.Toolchain != ImportedToolchain {
		s += " (" + c.Toolchain + ")"
	}
	return s
}

// Versions records what produced a table's values.
type Versions struct {
	ToolchainVersion string `json:"toolchainVersion,omitempty"`
	// TimingModel is the timing model's version. Modelled metrics do not compare across versions.
	TimingModel string `json:"model,omitempty"`
}

// Key identifies a shader within one Config.
type Key struct {
	Shader string `json:"shader"`
	Stage  string `json:"stage"`
}

func (k Key) String() string { return strings.TrimSpace(k.Shader + " " + k.Stage) }

// Row is all of a result except its values.
type Row struct {
	Key
	// Reason says why Status is not OK.
	Reason string `json:"reason,omitempty"`
	// SourceHash covers the shader's source but not its name, so that a rename can be recognised.
	SourceHash   Hash `json:"sourceHash,omitempty"`
	WorkloadHash Hash `json:"workloadHash,omitempty"`
	CodeHash     Hash `json:"codeHash,omitempty"`
	// FrontEnd is the program that made the SPIR-V, its version and any dialect, as in "glslang 16.6.0 (HLSL)".
	FrontEnd string `json:"frontEnd,omitempty"`
	// Detail is nil when it was not kept or not loaded.
	Detail *Detail `json:"-"`
	Status Status  `json:"status"`
	// HasGeneratedInputs marks a shader that ran on seeded inputs instead of a written workload.
	HasGeneratedInputs bool `json:"generated,omitempty"`
	// IsSampled marks dynamic metrics that were estimated from a sample of a dispatch's workgroups.
	IsSampled bool `json:"sampled,omitempty"`
	// Bottleneck is the resource that bounds the cycles.
	Bottleneck Resource `json:"bottleneck,omitempty"`
	// InputRuns is empty unless HasGeneratedInputs is set.
	InputRuns InputRuns `json:"inputRuns,omitempty"`
}

// HasFrontEndChanged reports whether two rows are known to come from different front ends or versions.
// The dialect does not count, because it follows from the source.
func HasFrontEndChanged(base, head *Row) bool {
	baseProgram, _, _ := strings.Cut(base.FrontEnd, " (")
	headProgram, _, _ := strings.Cut(head.FrontEnd, " (")
	return baseProgram != "" && headProgram != "" && baseProgram != headProgram
}

// Result is one shader measured in one Config.
type Result struct {
	Config
	Versions
	Row
	// Values holds a value for each metric that was measured, by the metric's name.
	Values map[string]float64
	// Samples holds the repeats of noisy metrics. Their median is used where Values has no entry.
	Samples map[string][]float64
}

// Detail holds a result's code, profile and sources.
type Detail struct {
	// Code is the machine code, without end padding or constant data.
	Code []byte `json:"code,omitempty"`
	// Listing is the toolchain's own assembly text, for code that we cannot decode.
	Listing string `json:"listing,omitempty"`
	// Profile has an entry for each instruction that ran, in order of offset.
	Profile []InstructionProfile `json:"profile,omitempty"`
	// Lines maps code to source, in order of offset.
	Lines   []SourceLine `json:"lines,omitempty"`
	Sources []SourceFile `json:"sources,omitempty"`
	// Explanation is nil if the code did not run.
	Explanation *Explanation `json:"explanation,omitempty"`
	// Inputs is nil unless the code ran on generated inputs.
	Inputs *InputDescription `json:"inputs,omitempty"`
}

// InstructionProfile is the cost of one instruction over a whole workload.
type InstructionProfile struct {
	Offset uint32 `json:"offset"`
	// ExecutionCount is how many times a wave ran the instruction.
	ExecutionCount uint64 `json:"count"`
	Cycles         uint64 `json:"cycles"`
	// ActiveLaneSum is the sum of active lanes over all Count executions.
	ActiveLaneSum uint64 `json:"lanes"`
}

// SourceLine gives the source of the code from Offset up to the next entry.
type SourceLine struct {
	Offset uint32 `json:"offset"`
	// FileIndex indexes Detail.Sources.
	FileIndex int `json:"file,omitempty"`
	// Line counts from 1; 0 means that the code has no source line.
	Line int `json:"line"`
}

// SourceFile is the text of one file of a shader. Text is empty if only the name is known.
type SourceFile struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
}
