// Package listing lays a result's assembly beside its profile and source, and aligns two of them.
package listing

import (
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// Instruction is one line of assembly with what it cost.
type Instruction struct {
	// Offset is -1 in a toolchain's own listing.
	Offset int    `json:"offset"`
	Label  string `json:"label,omitempty"`
	Text   string `json:"text"`
	// BranchTargets are the instructions that Text names by label, in order.
	BranchTargets  []int  `json:"targets,omitempty"`
	ExecutionCount uint64 `json:"count"`
	Cycles         uint64 `json:"cycles"`
	// MeanActiveLanes is the mean number of active lanes.
	MeanActiveLanes float64 `json:"lanes"`
	FileIndex       int     `json:"file"`
	Line            int     `json:"line,omitempty"`
}

// LabelPattern matches a label in an instruction's text.
var LabelPattern = lazyregexp.New(`\bL\d+\b`)

// BuildAssembly returns a result's instructions, or nil if its code was not kept.
func BuildAssembly(r *bench.Result) []Instruction {
	if r.Detail == nil {
		return nil
	}
	if target, isKnown := compiler.FindAnyTarget(r.Target); isKnown && len(r.Detail.Code) > 0 {
		if lines, err := disassembleCode(target, r.Detail.Code); err == nil {
			return annotateInstructions(lines, r.Detail)
		}
	}
	var code []Instruction
	for line := range strings.Lines(r.Detail.Listing) {
		code = append(code, Instruction{Offset: -1, Text: strings.TrimRight(line, "\r\n")})
	}
	return code
}

func annotateInstructions(lines []compiler.Line, detail *bench.Detail) []Instruction {
	labels := map[string]int{}
	for i, line := range lines {
		if line.Label != "" {
			labels[line.Label] = i
		}
	}
	code := make([]Instruction, len(lines))
	profile, sourceLines := detail.Profile, detail.Lines
	var sourceLine bench.SourceLine
	for i, line := range lines {
		for ; len(sourceLines) > 0 && int(sourceLines[0].Offset) <= line.Offset; sourceLines = sourceLines[1:] {
			sourceLine = sourceLines[0]
		}
		in := Instruction{Offset: line.Offset, Label: line.Label, Text: line.Text, FileIndex: sourceLine.FileIndex, Line: sourceLine.Line}
		for ; len(profile) > 0 && int(profile[0].Offset) <= line.Offset; profile = profile[1:] {
			if p := profile[0]; int(p.Offset) == line.Offset && p.ExecutionCount > 0 {
				in.ExecutionCount, in.Cycles, in.MeanActiveLanes = p.ExecutionCount, p.Cycles, float64(p.ActiveLaneSum)/float64(p.ExecutionCount)
			}
		}
		if strings.Contains(line.Text, " L") {
			for _, label := range LabelPattern.FindAllString(line.Text, -1) {
				in.BranchTargets = append(in.BranchTargets, labels[label])
			}
		}
		code[i] = in
	}
	return code
}
