package listing

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// SourceLine is one line of source with the cost of its instructions.
type SourceLine struct {
	Number           int    `json:"number"`
	Text             string `json:"text"`
	InstructionCount int    `json:"instructions"`
	Cycles           uint64 `json:"cycles"`
	// FirstInstructionIndex is the index of its first instruction.
	FirstInstructionIndex int `json:"first"`
}

// Source is one file of a shader.
type Source struct {
	Name  string       `json:"name"`
	Lines []SourceLine `json:"lines"`
}

// AnnotateSources attributes each instruction to its line.
func AnnotateSources(r *bench.Result, code []Instruction) []Source {
	if r.Detail == nil {
		return nil
	}
	sources := make([]Source, len(r.Detail.Sources))
	for i, file := range r.Detail.Sources {
		lines := make([]SourceLine, 0, strings.Count(file.Text, "\n")+1)
		for text := range strings.Lines(file.Text) {
			lines = append(lines, SourceLine{Number: len(lines) + 1, Text: strings.TrimRight(text, "\r\n")})
		}
		sources[i] = Source{file.Name, lines}
	}
	for i, in := range code {
		if in.FileIndex < 0 || in.FileIndex >= len(sources) || in.Line < 1 || in.Line > len(sources[in.FileIndex].Lines) {
			continue
		}
		line := &sources[in.FileIndex].Lines[in.Line-1]
		if line.InstructionCount == 0 {
			line.FirstInstructionIndex = i
		}
		line.InstructionCount++
		line.Cycles += in.Cycles
	}
	return sources
}

// LocatedLine is a source line with its file.
type LocatedLine struct {
	FileIndex int    `json:"file"`
	FileName  string `json:"fileName"`
	SourceLine
}

// FindCostliestLines returns up to limit lines with the most cycles or, if the code did not run, the most instructions.
func FindCostliestLines(sources []Source, limit int) (lines []LocatedLine) {
	for i, source := range sources {
		for _, line := range source.Lines {
			if line.InstructionCount > 0 {
				lines = insertRankedItem(lines, LocatedLine{i, source.Name, line}, limit, func(a, b LocatedLine) int {
					return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), b.InstructionCount-a.InstructionCount)
				})
			}
		}
	}
	return lines
}

// insertRankedItem inserts item into a sorted list, after its equals, and keeps at most limit items.
func insertRankedItem[T any](list []T, item T, limit int, order func(a, b T) int) []T {
	index := len(list)
	for index > 0 && order(item, list[index-1]) < 0 {
		index--
	}
	if index == limit {
		return list
	}
	list = slices.Insert(list, index, item)
	return list[:min(len(list), limit)]
}

var errorLocationPattern = lazyregexp.New(`([^\s:(]+)[:(](\d+)[:,)]`)

// FindErrorLine returns the line that a front end's error message names, or nil.
func FindErrorLine(sources []Source, message string) *LocatedLine {
	for _, match := range errorLocationPattern.FindAllStringSubmatch(message, -1) {
		file := slices.IndexFunc(sources, func(s Source) bool { return path.Base(s.Name) == path.Base(match[1]) })
		if number, err := strconv.Atoi(match[2]); err == nil && file >= 0 && number >= 1 && number <= len(sources[file].Lines) {
			return &LocatedLine{file, sources[file].Name, sources[file].Lines[number-1]}
		}
	}
	return nil
}
