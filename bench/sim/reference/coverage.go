package reference

import "github.com/shaderbench/shaderbench/compiler/ir"

// ListSkippedInstructions returns the instructions that have not run so far, in order, and the number of all instructions.
func (it *Interpreter) ListSkippedInstructions() (skipped []ir.Value, instructionCount int) {
	for i := range it.code {
		// An instruction may be decoded into several steps, of which the first always runs.
		if s := &it.code[i]; i == 0 || s.value != it.code[i-1].value {
			if instructionCount++; !s.wasExecuted {
				skipped = append(skipped, s.value)
			}
		}
	}
	return skipped, instructionCount
}
