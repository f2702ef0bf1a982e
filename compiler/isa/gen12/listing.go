package gen12

import "github.com/shaderbench/shaderbench/compiler/object"

// Disassemble returns a line for each instruction of code.
func Disassemble(code []byte) ([]object.Instruction, error) {
	var lines []object.Instruction
	targets := map[int]bool{}
	err := WalkInstructions(code, func(offset int, in *Inst) {
		line := object.Instruction{Offset: offset, Text: in.FormatAtOffset(offset)}
		if in.Op.Format() == FormatBranch {
			targets[offset+int(in.JIP)] = true
			if in.Op.HasUIP() {
				targets[offset+int(in.UIP)] = true
			}
		}
		lines = append(lines, line)
	})
	for i := range lines {
		if line := &lines[i]; targets[line.Offset] {
			line.Label = formatLabel(line.Offset)
		}
	}
	return lines, err
}

// FormatListing returns code as text that iga64 can assemble.
func FormatListing(code []byte) (string, error) {
	lines, err := Disassemble(code)
	return object.FormatListing(lines, ""), err
}

// Statistics holds the static instruction counts of a program.
type Statistics struct {
	InstructionCount int // including sync
	BranchCount      int // every branch except endif
	LoopCount        int
	SendCount        int
	SyncCount        int
	CompactedCount   int
}

// CountInstruction counts one instruction.
func (c *Statistics) CountInstruction(op Op, compacted bool) {
	c.InstructionCount++
	if compacted {
		c.CompactedCount++
	}
	switch op.Format() {
	case FormatSend:
		c.SendCount++
	case FormatSync:
		c.SyncCount++
	case FormatBranch:
		if op != EndIf {
			c.BranchCount++
		}
		if op == While {
			c.LoopCount++
		}
	}
}

// ComputeStatistics returns the static instruction counts of code.
func ComputeStatistics(code []byte) (Statistics, error) {
	var c Statistics
	err := WalkInstructions(code, func(_ int, in *Inst) { c.CountInstruction(in.Op, in.Compacted) })
	return c, err
}
